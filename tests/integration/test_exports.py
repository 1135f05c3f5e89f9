"""An institution's export is stored, decided on and deleted alike in both databases."""

import gc

from sqlalchemy import func, select

from application.results import report_of
from application.rosters.deletion import delete_roster
from byline.attribution.export import IndexedExport
from byline.results.clusters import open_clusters
from models.db.tables import export_parts, listings
from models.queue.tasks import NewTask, Stage
from tests.web.test_exports import ROWS, evaluate, export
from workers.pipeline import attribute


def test_an_export_is_shared_out_decided_on_and_deleted(bench):
    (key,) = open_clusters(evaluate(bench, export())["Ada Bruni"].items)
    bench.decider("Ada").reject(key)
    assert [bench.figure(name, "papers") for name in bench.people()] == [2, 2, 0]
    (whole,) = report_of(bench.context, bench.run).export.lists()
    assert len(whole.listings) == len(ROWS)
    delete_roster(bench.context, bench.run.roster_id)
    with bench.database.reading() as connection:
        assert connection.scalar(select(func.count()).select_from(export_parts)) == 0


def test_a_run_that_an_earlier_version_queued_by_lists_is_matched(bench, monkeypatch):
    def by_lists(_connection, _run, list_ids):
        yield NewTask(1, Stage.MATCH, list_ids)

    monkeypatch.setattr(attribute, "joint_match_tasks", by_lists)
    people = evaluate(bench, export())
    with bench.database.reading() as connection:
        assert all(connection.scalars(select(listings.c.matched)))
    assert len(people["Ada Bruni"].items) == 4


def test_a_large_export_leaves_no_index_in_memory(bench, monkeypatch):
    monkeypatch.setattr(attribute, "_WORTH_COLLECTING", 0)
    evaluate(bench, export())
    assert gc.isenabled()
    assert not any(type(each) is IndexedExport for each in gc.get_objects())

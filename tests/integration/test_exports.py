"""An institution's export is stored, decided on and deleted alike in both databases."""

from sqlalchemy import func, select

from application.results import report_of
from application.rosters.deletion import delete_roster
from byline.results.clusters import open_clusters
from models.db.tables import export_parts
from tests.web.test_exports import ROWS, evaluate, export


def test_an_export_is_shared_out_decided_on_and_deleted(bench):
    (key,) = open_clusters(evaluate(bench, export())["Ada Bruni"].items)
    bench.decider("Ada").reject(key)
    assert [bench.figure(name, "papers") for name in bench.people()] == [2, 2, 0]
    (whole,) = report_of(bench.context, bench.run).export.lists()
    assert len(whole.listings) == len(ROWS)
    delete_roster(bench.context, bench.run.roster_id)
    with bench.database.reading() as connection:
        assert connection.scalar(select(func.count()).select_from(export_parts)) == 0

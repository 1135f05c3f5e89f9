"""Deleting on both databases, with an institution's export among the files."""

from sqlalchemy import select

from application.rosters import deletion
from application.rosters.exports import ExportFile
from application.rosters.start import RosterSubmission, start_run
from application.run_control import refresh
from byline.indices.rules import Rules
from byline.records import Member
from byline.results.method import Method
from models.db.schema import METADATA
from tests.support.pipeline import listing, member

ADA, CARLO = Member("Ada Bruni"), Member("Carlo Dalla")
ROWS = (
    "Tidal heating of icy moons,Ada Bruni; Carlo Dalla,2020,9",
    "Coral reefs under warming seas,Ada Bruni; Ivo Jensen,2021,5",
)


def evaluate(bench, rows, *people):
    content = "\n".join(["Title,Authors,Year,Citations", *rows, ""]).encode()
    submission = RosterSubmission(
        "staff",
        [(each, None) for each in people],
        {}.get,
        Method(Rules(2026)),
        papers=[ExportFile("all.csv", lambda: content)],
    )
    bench.finish(start_run(bench.context, submission))
    return bench.run


def filled_tables(bench):
    with bench.database.reading() as connection:
        tables = METADATA.sorted_tables
        return {t.name for t in tables if connection.execute(select(t).limit(1)).first()}


def test_the_earlier_export_counts_again_and_nothing_outlasts_the_last_run(bench):
    first = evaluate(bench, ROWS, ADA)
    second = evaluate(bench, ROWS[:1], ADA, CARLO)
    assert bench.figure(ADA.name, "citations") == 9
    assert deletion.delete_run(bench.context, second).id == first.id
    assert list(bench.finish(refresh(bench.context, first))) == [ADA.name]
    assert bench.figure(ADA.name, "citations") == 14
    assert [run.id for run in deletion.prune_runs(bench.context, 0)] == [first.id]
    assert deletion.delete_run(bench.context, bench.run) is None
    assert filled_tables(bench) <= {"hosts"}


def test_a_list_that_a_mistaken_row_borrowed_stays_for_its_owner(bench):
    bench.answers["openalex", "A1"] = [listing("Tidal heating of icy moons", 30)]
    bench.evaluate(ada := member("Ada Bruni", openalex="A1"))
    bench.evaluate(member("Kim Lund", openalex="A1"), roster="mistake")
    deletion.delete_run(bench.context, bench.run)
    bench.asked.clear()
    bench.evaluate(ada)
    assert bench.figure(ada.name, "citations") == 30 and not bench.asked

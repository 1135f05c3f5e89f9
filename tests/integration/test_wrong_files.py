"""A file that is not a person's own gives them nothing, until staff accept it."""

from dataclasses import replace

import pytest

from application.decisions.decide import undo
from byline.errors import BylineError
from byline.records import Member
from byline.results.assessment import Status
from byline.sources.files import read_files
from models.results import review
from tests.support.pipeline import SIGNED
from tests.unit.results.test_ownership import HEADER, ROW, TITLES, sheet

ADA, CARLO = Member("Ada Bruni", files=("a.csv",)), Member("Carlo Dalla", files=("a.csv",))


def test_a_colleagues_file_counts_for_its_owner_alone(bench):
    bench.files["a.csv"] = sheet(*["Carlo Dalla; Eva Fermo"] * 4).encode()
    people = bench.evaluate(ADA, CARLO)
    assert people[ADA.name].assessment.status is Status.FAILED
    assert (bench.figure(ADA.name, "h"), bench.figure(CARLO.name, "h")) == (None, 4)


def test_a_file_on_several_rows_must_show_the_person(bench):
    bench.files["a.csv"] = sheet(*["Carlo Dalla; ..."] * 4).encode()
    bench.evaluate(ADA, CARLO, sources=("files",))
    assert (bench.figure(ADA.name, "h"), bench.figure(CARLO.name, "h")) == (None, 4)


def test_accepting_a_file_covers_its_next_version_and_no_other_file(bench):
    bench.files["a.csv"] = sheet(*["Ada Rossi"] * 3).encode()
    bench.evaluate(ADA)
    with bench.database.reading() as connection:
        assert review.length(connection, bench.run.id) == 1
    decision = bench.decider("Bruni").accept().decision
    assert bench.figure(ADA.name, "h") == 3
    with pytest.raises(BylineError):
        bench.decider("Bruni").accept()
    undo(bench.context, decision.id, SIGNED)
    assert bench.figure(ADA.name, "h") is None
    bench.decider("Bruni").accept()
    bench.files["a.csv"] = sheet(*["Ada Rossi"] * 4).encode()
    bench.evaluate(ADA)
    assert bench.figure(ADA.name, "h") == 4
    bench.files["b.csv"] = sheet("Gus Holm", "Gus Holm", start=4).encode()
    bench.evaluate(replace(ADA, files=("a.csv", "b.csv")))
    assert bench.figure(ADA.name, "papers") == (4, None)


@pytest.mark.parametrize(
    ("printed", "h"), [("Rossi, Ada (57000000001)", 3), ("Bruni, Ada (57000000002)", None)]
)
def test_the_rows_author_id_outranks_the_name(bench, printed, h):
    rows = "".join(f'"{printed}",{title},9,2-s2.0-{n}\n' for n, title in enumerate(TITLES[:3]))
    bench.files["a.csv"] = f"Author full names,Title,Cited by,EID\n{rows}".encode()
    bench.evaluate(replace(ADA, extra=(("scopus author id", "57000000001"),)))
    assert bench.figure(ADA.name, "h") == h


@pytest.mark.parametrize(("text", "h"), [(sheet(*["Gus Holm"] * 4), None), (HEADER + ROW * 5, 1)])
def test_a_list_stored_without_the_names_of_its_files_is_checked_too(bench, monkeypatch, text, h):
    def as_formerly(files, _):
        return [replace(each, files=()) for each in read_files(files)]

    monkeypatch.setattr("application.rosters.version_files.read_files", as_formerly)
    bench.files["a.csv"] = text.encode()
    bench.evaluate(ADA)
    assert bench.figure(ADA.name, "h") == h

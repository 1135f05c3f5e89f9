"""Next year's staff list and export, given without saying which roster they belong to."""

import json
from hashlib import sha256

import pytest

from application.rosters.overview import list_rosters, rename_roster
from application.runs import find_run
from byline.errors import BylineError
from byline.results import exports
from byline.sources.files import read_files
from models.rosters.runs import title_of
from tests.web.browsing import parsed, text
from tests.web.test_exports import BRUNI, CARLO, DALLA, OUTSIDER, export
from tests.web.test_queue import sent_as_it_stands
from tests.web.test_roles import ACCOUNTS, signed_in

NAMES = ["Ada Bruni", "Carlo Dalla", *(f"Ida Ler{letter}ni" for letter in "aeiouybcdf")]
NEXT_YEAR = [*NAMES[:-1], "Nuovo Arrivato"]


def staff_list(names):
    return "\n".join(["name", *names]).encode()


def papers_by(*authors):
    return export(
        (n, f"Survey {sha256(bytes([n])).hexdigest()}", 1, authors) for n in range(1, 101)
    )


@pytest.fixture
def evaluate(byline, tmp_path):
    def run(path, names, *options, papers=None):
        (file := tmp_path / path).parent.mkdir(exist_ok=True)
        file.write_bytes(staff_list(names))
        (tmp_path / "export.csv").write_bytes(papers or export())
        return byline("evaluate", str(file), "--papers", str(tmp_path / "export.csv"), *options)

    return run


@pytest.mark.parametrize("name", [(), ("--name", "University")])
def test_a_staff_list_in_a_new_folder_is_the_next_version(evaluate, bench, byline, tmp_path, name):
    evaluate("2026/staff 2026.csv", NAMES, *name)
    byline("decide", "reject", "Carlo Dalla", "Tidal heating", "--why", "Not his")
    assert "next version" in evaluate("2027/Staff_2027-01.csv", NEXT_YEAR, "--dry-run")
    evaluate("2027/Staff_2027-01.csv", NEXT_YEAR)
    [roster] = list_rosters(bench.context)
    assert roster.title == ("University" if name else "Staff_2027-01")
    run = find_run(bench.context, str(tmp_path / "2027/Staff_2027-01.csv"))
    assert (run.id, bench.figure("Carlo Dalla", "papers", run)) == (2, 1)
    assert title_of(find_run(bench.context, "1")) == ("University" if name else "staff 2026")
    with pytest.raises(BylineError, match="byline compare 1 2"):
        byline("compare", "University" if name else "staff 2026", "Staff_2027-01")


@pytest.mark.parametrize(
    ("path", "names", "options", "is_like"),
    [
        ("2027/professors.csv", NAMES[:10], (), True),
        ("2027/staff.csv", NAMES[:5], (), True),
        ("2027/staff.csv", NAMES, ("--name", "A trial"), True),
        ("2027/physics.csv", NAMES[:5], (), False),
        ("2027/staff.csv", [f"Ugo Z{letter}no" for letter in "aeiou"], (), False),
    ],
)
def test_less_evidence_starts_a_new_roster(evaluate, bench, path, names, options, is_like):
    evaluate("2026/staff.csv", NAMES)
    assert ("it looks like" in evaluate(path, names, "--dry-run", *options)) == is_like
    evaluate(path, names, *options)
    assert len(list_rosters(bench.context)) == 2


def test_a_list_that_two_rosters_could_have_goes_to_neither(evaluate, bench):
    for name in ("One", "Two"):
        evaluate("2026/staff.csv", NAMES, "--name", name)
    evaluate("2027/staff.csv", NAMES)
    assert len(list_rosters(bench.context)) == 3


def test_an_upload_is_recognised_and_can_still_be_a_separate_roster(evaluate, staff, bench):
    evaluate("2026/staff 2026.csv", NAMES)
    checked = staff.submit("/queue", files={"roster": ("staff 2027.csv", staff_list(NEXT_YEAR))})
    assert text(parsed(checked), "#joining") == "Nuovo Arrivato"
    separate = staff.page(parsed(checked).css("#recognised a::attr(href)").get())
    assert text(separate, "#start") == "Start as a separate roster"
    parsed(sent_as_it_stands(staff, str(checked.url)))
    assert (find_run(bench.context).roster_id, find_run(bench.context).roster) == (1, "staff 2027")
    assert [text(staff.page(f"/runs/{n}/progress"), "h1") for n in (1, 2)] == [
        "staff 2026",
        "staff 2027",
    ]
    rename_roster(bench.context, *list_rosters(bench.context), "University")
    assert text(staff.page("/runs/1/progress"), "h1") == "University"


@pytest.mark.parametrize(
    ("authors", "matched", "said"),
    [([OUTSIDER], 0, "another institution's"), ([BRUNI, DALLA], 2, "fits 2 of the roster's 12")],
)
def test_the_fit_of_an_export_is_said_before_the_start(evaluate, staff, authors, matched, said):
    papers = papers_by(*authors)
    assert said in evaluate("staff.csv", NAMES, "--dry-run", papers=papers)
    [fit] = json.loads(evaluate("staff.csv", NAMES, "--dry-run", "--json", papers=papers))["export"]
    assert (fit["people_matched"], bool(fit["warning"])) == (matched, not matched)
    files = {"roster": ("staff.csv", staff_list(NAMES)), "papers": ("export.csv", papers)}
    page = parsed(staff.submit("/queue", files=files))
    assert said in text(page, ".fit" if matched else ".misfit")
    assert (text(page, "#start") == "Start") == bool(matched)


def test_only_the_whole_export_can_show_that_it_is_the_wrong_one(monkeypatch):
    monkeypatch.setattr(exports, "_PAPERS_IN_A_SAMPLE", 50)
    monkeypatch.setattr(exports, "_FEWEST_PAPERS_TO_JUDGE", 50)
    monkeypatch.setattr(exports, "_FEWEST_PEOPLE_TO_JUDGE", 1)
    right, wrong = (
        exports.export_fit([CARLO], *read_files([("export.csv", papers_by(author))]))
        for author in (DALLA, OUTSIDER)
    )
    assert (right.papers, right.is_sample, wrong.papers, wrong.is_sample) == (50, True, 100, False)


def test_files_in_each_others_places_are_named_as_such(staff):
    papers = ("wos.csv", b'Authors,Article Title,Source Title,DOI\n"Bruni, A",Tides,Icarus,\n')
    people = ("staff.csv", staff_list(NAMES))
    swapped = parsed(staff.submit("/queue", files={"roster": papers, "papers": people}))
    assert "lists papers, and not people" in text(swapped, "[role=alert]")
    twice = parsed(staff.submit("/queue", files={"roster": people, "papers": people}))
    assert "cannot start" in text(twice, "#no-export")


@pytest.mark.parametrize(("name", "export_given"), [("Other", export()), ("Free", b"name\nAda")])
def test_a_refused_start_does_not_rename_the_roster(evaluate, staff, bench, name, export_given):
    evaluate("2026/staff 2026.csv", NAMES)
    evaluate("2026/other.csv", NAMES[:2], "--name", "Other")
    files = {"roster": ("staff 2027.csv", staff_list(NEXT_YEAR)), "papers": ("e.csv", export_given)}
    checked = staff.submit("/queue", files=files)
    assert sent_as_it_stands(staff, str(checked.url), name=name).is_client_error
    assert {each.title for each in list_rosters(bench.context)} == {"staff 2026", "Other"}


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ("1,Ada Bruni,Optics,Science\n1,Ada Bruni,Geology,Science", "Geology in Science"),
        ("1,Ada Bruni,Optics,Science\n1,Ada Bruni,Physics,Science", None),
    ],
)
def test_a_change_of_a_second_department_is_shown(staff, rows, said):
    header = "id,name,department,faculty\n"
    before = header + "1,Ada Bruni,Optics,Science\n1,Ada Bruni,Physics,Science"
    first = staff.submit("/queue", files={"roster": ("staff.csv", before.encode())})
    parsed(sent_as_it_stands(staff, str(first.url)))
    again = {"roster": ("staff.csv", (header + rows).encode())}
    page = parsed(staff.submit("/rosters/1/queue", files=again))
    assert said in text(page, "#changing") if said else not page.css("#changing")


def test_only_an_administrator_names_the_new_version_of_a_chosen_roster(evaluate, staff, app):
    evaluate("2026/staff 2026.csv", NAMES)
    files = {"roster": ("staff 2027.csv", staff_list(NEXT_YEAR))}
    named = parsed(staff.submit("/rosters/1/queue", files=files))
    assert named.css("[name=name]::attr(value)").get() == "staff 2027"
    officer = signed_in(app, ACCOUNTS["officer of a roster"])
    checked = officer.submit("/rosters/1/queue", files=files)
    assert not parsed(checked).css("[name=name]")
    assert sent_as_it_stands(officer, str(checked.url), name="Mine").status_code == 403
    assert text(parsed(sent_as_it_stands(officer, str(checked.url))), "h1") == "staff 2026"

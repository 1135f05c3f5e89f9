"""Links, appeals and decisions stay with their own person when a roster changes."""

from dataclasses import replace

import pytest
from sqlalchemy import select
from typer.testing import CliRunner

from application.rosters.start import RosterSubmission, start_run
from byline.indices.rules import Rules
from byline.records import Member, PublicationList
from byline.results.method import Method
from byline.results.privacy import ROW_REFUSED
from byline.sources.roster import read_roster
from interfaces.cli import main
from models.db import tables
from models.rosters.decisions import Decision
from tests.support.pipeline import listing
from tests.web.browsing import Client, parsed, text
from tests.web.scene import ADA, CARLO, CUT

GROUNDS = "I was ill that year"
MARIA, MARRIED = (Member(name, "17", files=("m.csv",)) for name in ("Maria Bruni", "Maria Hall"))
EVA = Member("Eva Fodor", "23", files=("e.csv",))


def export(author, *citations):
    titles = ("Tidal heating of icy moons", "Migration of barchan dunes")
    rows = (f"{title},{author},2020,{n}" for title, n in zip(titles, citations, strict=False))
    return "\n".join(["Title,Authors,Year,Citations", *rows]).encode()


class Office:
    def __init__(self, bench, app, staff):
        self.bench, self.app, self.staff = bench, app, staff
        bench.files |= {
            "m.csv": export("Maria Bruni Hall", 30, 10),
            "e.csv": export("Eva Fodor", 7),
        }
        bench.files |= {"a.csv": export("Wei Wang", 111), "b.csv": export("Wei Wang", 222)}

    def load(self, *members, **options):
        self.bench.evaluate(*members, **options)
        with self.bench.database.reading() as connection:
            rows = select(tables.members.c.researcher_id).order_by(tables.members.c.position)
            ids = connection.scalars(rows.where(tables.members.c.run_id == self.bench.run.id)).all()
        return [f"/runs/{self.bench.run.id}/people/{number}" for number in ids]

    def link(self, address):
        client = Client(self.app)
        client.page(text(parsed(self.staff.submit(f"{address}/links", days=7)), ".secret"))
        return client

    def appellant(self, address):
        client = self.link(address)
        parsed(client.submit("/my/corrections", kind="add", title="A book", why=GROUNDS))
        return client


@pytest.fixture
def office(bench, app, staff):
    return Office(bench, app, staff)


def citations(page):
    return text(page, "[data-figure=citations]")


def wang(staff_id, file, mail=None):
    return Member("Wei Wang", staff_id, files=(file,), extra=(("email", mail),) if mail else ())


@pytest.mark.parametrize(
    "newcomer", [replace(wang("17", "b.csv"), name="Wei Zhang"), wang("40", "b.csv")]
)
def test_a_link_opens_nothing_of_a_newcomer_with_the_same_id_or_name(office, newcomer):
    leaver, stayer = office.load(wang("17", "a.csv"), EVA)
    old, eva = office.appellant(leaver), office.link(stayer)
    office.bench.files["e.csv"] = export("Eva Fodor", 8)
    joined, _ = office.load(newcomer, replace(EVA, department="Law"))
    assert citations(old.page("/my")) == "111"
    assert GROUNDS not in text(office.link(joined).page("/my"))
    assert citations(eva.page("/my")) == "8"
    assert newcomer.name in text(office.staff.page("/runs/2/identity"), ".doubt")


def test_namesakes_who_swap_rows_keep_their_links(office):
    rows = wang(None, "a.csv", "a@example.edu"), wang(None, "b.csv", "b@example.edu")
    first, second = office.load(*rows)
    one, other = office.appellant(first), office.link(second)
    office.load(*reversed(rows))
    assert [citations(each.page("/my")) for each in (one, other)] == ["111", "222"]
    assert GROUNDS not in text(other.page("/my"))


@pytest.fixture
def married(office):
    """Maria's link, made before her surname changed, and the address of her new record."""
    before, _ = office.load(MARIA, EVA)
    office.bench.decider("Maria").reject("barchan")
    old = office.appellant(before)
    office.bench.files["m.csv"] = export("Maria Bruni Hall", 31, 10)
    return old, office.load(MARRIED, EVA)[0]


def test_two_who_are_declared_one_share_links_appeals_and_decisions(office, married):
    old, address = married
    staff = office.staff
    assert citations(staff.page(address)) == "41"
    form = staff.page("/runs/2/identity").css(".doubt form")
    former = form.css("[name=former_id]::attr(value)").get()
    after = parsed(staff.submit(form.attrib["action"], former_id=former, why="She married"))
    assert not after.css(".doubt") and "She married" in text(staff.page("/decisions"))
    assert citations(old.page("/my")) == "31"
    assert GROUNDS in text(staff.page(address)) and staff.page(address).css("h1 .contested")

    office.bench.files["m.csv"] = export("Maria Bruni Hall", 32, 10)
    _, address = office.load(EVA, MARRIED)
    assert citations(old.page("/my")) == "32"
    parsed(staff.submit("/appeals/1", ruling="accept", why="Checked"))
    assert "A book" in text(old.page("/my"), "#papers")
    staff.submit(f"{address}/links/revoke")
    assert old.get("/my").status_code == 403


def test_undoing_parts_the_two_with_what_each_lodged(office, married):
    old, address = married
    parsed(office.staff.submit(f"{address}/same", former="Maria Bruni", why="She married"))
    parsed(old.submit("/my/corrections", kind="add", title="A map", why=f"{GROUNDS} too"))
    parsed(office.staff.submit("/decisions/2/undo", why="Another Maria"))
    new = office.link(address).page("/my")
    assert (citations(old.page("/my")), citations(new)) == ("30", "41")
    assert GROUNDS not in text(new)


def test_the_command_line_lists_a_doubt_and_settles_it(office, married, byline):
    assert "Maria Bruni" in byline("review")
    assert "citations 41 → 31" in byline("decide", "same", "Hall", "--why", "She married")
    assert "Maria Bruni" not in byline("review")
    assert GROUNDS in byline("person", "export", "Hall")
    byline("person", "erase", "Hall", "--yes")
    with office.bench.database.reading() as connection:
        assert connection.scalars(select(tables.researchers.c.name)).all() == [EVA.name]


def test_a_profile_that_was_chosen_before_is_gathered_for_the_joined_person(office):
    bench = office.bench
    bench.answers["openalex", "A5000000001"] = [listing("Moss on basalt", 9, "Maria Bruni")]
    (address,) = office.load(Member("Maria Bruni"))
    choice = {"kind": "choose", "profile": "openalex:A5000000001", "why": "Hers"}
    parsed(office.staff.submit(f"{address}/corrections", **choice))
    bench.finish(bench.run)
    (address,) = office.load(Member("Maria Hall"))
    parsed(office.staff.submit(f"{address}/same", former="Bruni", why="She married"))
    bench.finish(bench.run)
    assert citations(office.staff.page(address)) == "9"


def test_submitting_names_the_doubtful_once_and_asks_nothing(bench, byline, tmp_path):
    def said(name):
        (roster := tmp_path / "staff.csv").write_text(f"id,name\n17,{name}\n")
        done = CliRunner().invoke(main.app, ["submit", str(roster)], catch_exceptions=False)
        assert done.exit_code == 0
        return done.stderr

    said("Maria Bruni")
    assert "Maria Bruni" in said("Maria Hall")
    assert "Maria Bruni" not in said("Maria Hall")


def test_only_staff_can_join_two_people_and_only_if_one_has_left(office, married):
    old, address = married
    eva = office.bench.people()[EVA.name].researcher_id
    for fields in ({"former_id": eva}, {"former_id": 999}, {"former": "Nobody"}, {"why": " "}):
        assert office.staff.submit(f"{address}/same", **{"why": "So"} | fields).status_code == 400
    paper = office.bench.people()[MARRIED.name].items[0].work_key
    assert old.submit("/my/corrections", kind="same", paper=paper, why="Me").status_code == 400


def test_a_renamed_roster_names_those_who_would_lose_decisions(office):
    office.load(MARIA, EVA)
    office.bench.decider("Maria").reject("barchan")
    address, _ = office.load(MARIA, EVA, roster="renamed")
    assert len(office.staff.page("/runs/2/identity").css(".doubt")) == 1
    assert citations(parsed(office.staff.submit(f"{address}/same", why="Renamed"))) == "30"


def test_the_api_and_the_upload_page_name_the_doubtful(scene):
    def sent(name):
        return {"roster": ("staff.csv", f"id,name\n17,{name}\n".encode())}

    headers = scene.token(can_queue=True)
    reply = scene.staff.post(
        "/api/runs", data={"name": "staff", "update": True}, files=sent("Ada Hall"), headers=headers
    )
    (doubt,) = reply.json()["in_doubt"]
    assert (doubt["name"], doubt["may_be"]) == ("Ada Hall", scene.number(ADA))
    checked = scene.staff.submit("/rosters/1/queue", files=sent("Ada Lund"))
    assert "Ada Hall" in text(parsed(checked), ".doubt")


def all_that_carlo_can_get(scene, byline):
    own, address = scene.researcher(CARLO), scene.person(CARLO)
    pages = [own.get(each) for each in ("/my", f"/my/papers/{scene.key(CARLO, CUT)}")]
    pages += [
        scene.staff.get(f"{address}/dossier.html"),
        scene.staff.get(f"{scene.run}/indices.csv"),
    ]
    assert all(each.is_success for each in pages)
    printed = byline("person", "export", CARLO.name), byline("report", "--json")
    return " ".join([*(each.text for each in pages), *printed])


@pytest.mark.parametrize(
    "fact",
    [
        {"kind": "count", "authors": 4},
        {"kind": "year", "year": 2019},
        {"kind": "type", "type": "book"},
    ],
)
def test_a_co_author_sees_a_decision_but_never_its_reason(scene, byline, fact):
    paper = scene.key(ADA, CUT)
    parsed(scene.staff.submit(f"{scene.person(ADA)}/corrections", paper=paper, why=GROUNDS, **fact))
    seen = all_that_carlo_can_get(scene, byline)
    assert "Decision 1" in seen and GROUNDS not in seen
    assert GROUNDS in text(scene.staff.page(scene.person(CARLO)))


def test_a_reason_in_a_result_that_an_older_version_stored_is_not_shown(scene, byline, monkeypatch):
    summary = Decision.summary.fget
    monkeypatch.setattr(Decision, "summary", property(lambda d: f"{summary(d)} Why: {GROUNDS}."))
    scene.bench.decider(ADA.name).set_authors(CUT.title, 4)
    scene.bench.decider(ADA.name).set_year(CUT.title, 2019)
    monkeypatch.setattr(Decision, "summary", property(summary))
    seen = all_that_carlo_can_get(scene, byline)
    assert "Decision 2" in seen and GROUNDS not in seen


def test_a_researchers_own_page_names_no_colleague_whose_row_clashes(office, byline):
    bench, roster = office.bench, read_roster(b"id,name\n7,Ada Bruni\n7,Carlo Dalla\n", "staff.csv")
    bench.finish(
        start_run(
            bench.context, RosterSubmission("staff", roster.refused, None, Method(Rules(2026)))
        )
    )
    address = f"/runs/1/people/{bench.people()['Ada Bruni'].researcher_id}"
    own = [office.link(address).get("/my").text, office.staff.get(f"{address}/dossier.html").text]
    for seen in (*own, byline("person", "export", "Bruni")):
        assert ROW_REFUSED in seen and "Dalla" not in seen
    assert "Dalla" in text(office.staff.page(address))


def test_a_researchers_own_page_does_not_say_whose_profile_they_were_given(office):
    paper = listing("Moss on basalt", 9, "Ada Bruni")
    office.bench.answers["openalex", "A1"] = PublicationList("openalex", (paper,), owner="Ivo Lund")
    (address,) = office.load(ADA)
    assert "Ivo Lund" in text(office.staff.page(address))
    assert "Ivo Lund" not in text(office.link(address).page("/my"))

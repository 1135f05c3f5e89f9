import csv
import io
import time
from functools import partial

import pytest

from application import personal_data
from application.appeals import accept_appeal
from application.results import report_of
from byline.errors import BylineError
from byline.results.assessment import CONTESTED
from interfaces.reports.terminal import results_table
from models.rosters import appeals
from tests.support.pipeline import SIGNED, listing
from tests.web.browsing import Client, parsed, text
from tests.web.scene import ADA, CARLO, CUT, GUS, PRIVATE, REEFS, STAFF, STRAY, TIDES


def appeal(scene, who, **fields):
    client = scene.researcher(who)
    parsed(client.submit("/my/corrections", why="I checked my CV", **fields))
    return client


def rule(scene, ruling, why="Checked against the paper", status=200):
    return parsed(scene.staff.submit("/appeals/1", ruling=ruling, why=why), status)


def marked(scene):
    """Whether the table, the person's page and the command line's report call Ada's contested."""
    printed = " ".join(
        results_table.results_table_lines(report_of(scene.bench.context, scene.bench.run))
    )
    pages = [scene.staff.page(address) for address in (scene.run, scene.person(ADA))]
    return [bool(page.css(".tag.contested")) for page in pages] + [CONTESTED[:24] in printed]


def test_a_result_is_contested_until_the_ruling_even_through_a_new_run(scene):
    ada = appeal(scene, ADA, kind="reject", paper=scene.key(ADA, STRAY))
    assert marked(scene) == [True] * 3 and scene.shown(ADA, "papers") == "4–5"
    scene.bench.evaluate(*STAFF, refresh=True)
    assert marked(scene) == [True] * 3
    assert "papers 4–5 → 4" in text(rule(scene, "accept"), ".notice")
    assert marked(scene) == [False] * 3
    assert text(ada.page("/my"), "[data-figure=papers]") == "4"
    scene.staff.submit("/decisions/1/undo", why="The wrong paper")
    assert "undone later" in text(ada.page("/my"), "#appeals")


def test_the_office_is_told_of_a_waiting_appeal(scene):
    appeal(scene, ADA, kind="reject", paper=scene.key(ADA, STRAY))
    assert text(scene.staff.page("/"), "main [href='/appeals']") == "1 open appeal"


def test_the_command_line_makes_links_and_rules_on_appeals(scene, byline):
    byline = partial(byline, "appeal")
    ada = Client(scene.app)
    ada.page(byline("link", "Bruni", "--url", "http://127.0.0.1").strip())
    for paper in (STRAY, TIDES):
        ada.submit("/my/corrections", kind="reject", paper=scene.key(ADA, paper), why="Not mine")
    assert f"Appeal 2, by Ada Bruni: “{TIDES.title}” is not mine" in byline("list")
    assert "papers 4–5 → 4" in byline("accept", "1", "--why", "A namesake's")
    byline("reject", "2", "--why", "The publisher lists you")
    assert "The publisher lists you" in text(ada.page("/my"), "#appeals")
    assert byline("link", "--everyone").count("/link/") == len(STAFF)
    with pytest.raises(BylineError, match="either a person or --everyone"):
        byline("revoke")
    assert byline("revoke", "Bruni") == "Revoked 2 links.\n" and ada.get("/my").status_code == 403


def test_revoking_names_the_former_roster_under_which_a_link_still_works(scene, byline):
    byline("appeal", "link", "Bruni")
    scene.bench.evaluate(*STAFF, roster="renamed")
    said = byline("appeal", "revoke", "--everyone")
    assert said == "Revoked 0 links. Links still work under run 1 of staff: revoke there.\n"
    assert byline("appeal", "revoke", "--everyone", "--run", "1") == "Revoked 1 link.\n"


def test_whoever_rules_or_freezes_is_told_what_is_at_stake(scene, byline, tmp_path):
    appeal(scene, ADA, kind="count", paper=(key := scene.key(ADA, TIDES)), authors=1, sure=1)
    listed = byline("appeal", "list")
    assert "has 1 author (was 2)" in listed and f"Paper {key}." in listed
    assert "People with an open appeal: 1." in byline("freeze", str(tmp_path / "now.byline"))


def test_a_rejection_needs_a_reason_which_the_researcher_reads(scene):
    ada = appeal(scene, ADA, kind="reject", paper=scene.key(ADA, TIDES))
    rule(scene, "reject", " ", 400)
    rule(scene, "reject", "The publisher lists you")
    assert "The publisher lists you" in text(ada.page("/my"), "#appeals")
    assert "is settled" in text(rule(scene, "accept", status=400))
    assert scene.shown(ADA, "papers") == "4–5" and marked(scene) == [False] * 3


def test_each_kind_of_correction_is_carried_out(scene):
    keys = {paper: scene.key(ADA, paper) for paper in (STRAY, CUT, REEFS, TIDES)}
    listed = next(i for i in scene.bench.people()[ADA.name].items if i.title == REEFS.title)
    added = {"title": "A monograph on loess", "byline": "Ada Bruni", "citations": 6, "year": ""}
    steps = [
        (ADA, {"kind": "confirm", "paper": keys[STRAY]}, "papers 4–5 → 5"),
        (ADA, {"kind": "count", "paper": keys[CUT], "authors": 4}, "hm "),
        (ADA, {"kind": "year", "paper": keys[TIDES], "year": 1999}, "published in 1999"),
        (ADA, {"kind": "type", "paper": keys[TIDES], "type": "chapter"}, "type chapter"),
        (ADA, {"kind": "split", "paper": keys[REEFS], "listings": listed.listings[0]}, "another"),
        (ADA, {"kind": "merge", "paper": keys[STRAY], "other": keys[CUT]}, "papers 5 → 4"),
        (ADA, {"kind": "add", **added}, "papers 4 → 5"),
        (ADA, {"kind": "accept"}, "papers 5 →"),
        (GUS, {"kind": "choose", "profile": "A5000000001"}, "gathered"),
    ]
    for number, (who, fields, effect) in enumerate(steps, 1):
        if fields["kind"] == "accept":
            scene.bench.answers["openalex", "A1"] = [TIDES]
            scene.bench.evaluate(*STAFF, refresh=True)
        appeal(scene, who, **fields)
        ruled = scene.staff.submit(f"/appeals/{number}", ruling="accept", why="Checked")
        assert effect in text(parsed(ruled), ".notice"), fields
    scene.bench.finish(scene.bench.run)
    assert scene.shown(GUS, "citations") == "9"


def test_what_could_not_be_carried_out_cannot_be_asked_for(scene):
    ada, own = scene.researcher(ADA), scene.key(ADA, TIDES)
    for fields in [
        {"kind": "reject", "paper": own, "why": ""},
        {"kind": "count", "paper": scene.key(CARLO, PRIVATE), "authors": 9},
        {"kind": "merge", "paper": own, "other": scene.key(CARLO, PRIVATE)},
        {"kind": "merge", "paper": own},
        {"kind": "count", "paper": own},
        {"kind": "year", "paper": own},
        {"kind": "type", "paper": own},
        {"kind": "type", "paper": own, "type": "sonnet"},
        {"kind": "split", "paper": own, "listings": "x"},
        {"kind": "choose", "profile": "me"},
        {"kind": "add", "title": " "},
        {"kind": "accept"},
    ]:
        assert ada.submit("/my/corrections", **{"why": "Because"} | fields).status_code == 400
    assert marked(scene) == [False] * 3


def test_a_colleague_sees_a_shared_decision_but_not_who_asked_or_why(scene):
    appeal(scene, ADA, kind="count", paper=scene.key(ADA, CUT), authors=4)
    rule(scene, "accept", "Given your sick leave")
    seen = text(scene.researcher(CARLO).page("/my"))
    assert "has 4 authors" in seen and "my CV" not in seen and "sick leave" not in seen
    assert "sick leave" not in scene.staff.get(f"{scene.person(ADA)}/dossier.html").text
    assert "sick leave" in text(scene.researcher(ADA).page("/my"), "#appeals")


def test_an_appeal_sent_twice_is_one_and_can_be_withdrawn(scene):
    for _ in range(2):
        ada = appeal(scene, ADA, kind="reject", paper=scene.key(ADA, STRAY))
    assert "withdrawn" in text(parsed(ada.submit("/my/appeals/1/withdraw")), "#appeals")
    assert marked(scene) == [False] * 3


def test_an_appeal_that_cannot_be_carried_out_any_more_stays_open(scene):
    appeal(scene, CARLO, kind="reject", paper=scene.key(CARLO, CUT))
    scene.bench.answers["openalex", "A2"] = [TIDES, PRIVATE, listing("Tsunami deposits", 12)]
    scene.bench.evaluate(*STAFF, refresh=True)
    rule(scene, "accept", status=400)
    rule(scene, "reject", "The source has dropped it")


def test_two_people_cannot_rule_at_once(scene):
    appeal(scene, ADA, kind="reject", paper=scene.key(ADA, STRAY))
    with scene.bench.database.writing() as connection:
        assert appeals.claim(connection, 1, time.time())
    with pytest.raises(BylineError, match="someone is ruling"):
        accept_appeal(scene.bench.context, 1, SIGNED)


def test_a_link_expires_and_can_be_revoked(scene, monkeypatch):
    link = scene.link(ADA, days=2)
    ada, carlo = Client(scene.app), scene.researcher(CARLO)
    assert ada.get(link).url.path == "/my"
    with monkeypatch.context() as later:
        later.setattr(scene.bench.database, "now", lambda: time.time() + 2 * 86400 + 1)
        assert [ada.get(address).status_code for address in (link, "/my")] == [403, 403]
    scene.staff.submit(f"{scene.person(ADA)}/links/revoke")
    assert [client.get("/my").status_code for client in (ada, carlo)] == [403, 200]
    scene.staff.submit(f"{scene.run}/links/revoke")
    assert carlo.get("/my").status_code == 403


def test_a_whole_roster_gets_links_for_a_mail_merge(scene):
    table = scene.staff.submit(f"{scene.run}/links", days=7).content.decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(table)))
    assert [row["name"] for row in rows] == [each.name for each in STAFF]
    for row in rows:
        assert text(Client(scene.app).page(row["link"]), "h1").startswith(row["name"])


def test_appeals_are_exported_and_erased_with_their_person(scene):
    ada = appeal(scene, ADA, kind="reject", paper=scene.key(ADA, STRAY))
    context, number = scene.bench.context, scene.number(ADA)
    held = personal_data.export(context, number).other
    assert held["appeals"][0]["grounds"] == "I checked my CV" and "hash" not in held["links"][0]
    personal_data.erase(context, number)
    assert ada.get("/my").status_code == 403
    assert "Bruni" not in text(scene.staff.page(scene.run)) + text(scene.staff.page("/appeals"))

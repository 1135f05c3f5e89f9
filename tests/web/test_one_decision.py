"""The command, the page and the API make the same decision, and refuse the same ones."""

import pytest

from application.decisions.decide import NewerResultExists, undo
from application.decisions.log import decision_log
from tests.support.pipeline import SIGNED
from tests.web.browsing import parsed, text
from tests.web.scene import ADA, CARLO, CUT, STAFF, STRAY

WHY = "Checked against the journal"


def api_address(scene, run=1):
    return f"/api/runs/{run}/researchers/{scene.number(ADA)}/decisions"


def logged(scene):
    return [entry.decision for entry in decision_log(scene.bench.context).entries]


def test_a_decision_has_the_same_effect_by_command_page_and_api(scene, byline, stranger):
    key, token = scene.key(ADA, CUT), scene.token(can_decide=True)
    fields = {"kind": "count", "paper": key, "authors": 4, "why": WHY}

    def figures():
        return [scene.bench.people()[who.name].indices for who in (ADA, CARLO)]

    before, outcomes = figures(), []
    for make in (
        lambda: byline("decide", "authors", ADA.name, key, "4", "--why", WHY, "--who", "officer"),
        lambda: scene.staff.submit(f"{scene.person(ADA)}/corrections", **fields),
        lambda: stranger.post(api_address(scene), json=fields, headers=token),
    ):
        make()
        made = logged(scene)[0]
        outcomes.append((figures(), made.subject, made.detail, made.signed, made.sides))
        undo(scene.bench.context, made.id, SIGNED)
        assert figures() == before
    assert len(logged(scene)) == 3
    assert outcomes[0] == outcomes[1] == outcomes[2]
    assert all(now != was for now, was in zip(outcomes[0][0], before, strict=True))


def test_a_decision_on_an_older_run_is_refused_by_command_page_and_api(scene, byline, stranger):
    key, token, older = scene.key(ADA, STRAY), scene.token(can_decide=True), scene.person(ADA)
    fields = {"kind": "reject", "paper": key, "why": WHY}
    scene.bench.evaluate(*STAFF, refresh=True)
    with pytest.raises(NewerResultExists) as refusal:
        byline("decide", "reject", ADA.name, key, "--why", WHY, "--run", "1")
    page = parsed(scene.staff.submit(f"{older}/corrections", **fields), 400)
    reply = stranger.post(api_address(scene), json=fields, headers=token)
    assert str(refusal.value) in text(page)
    assert (reply.status_code, reply.json()) == (400, {"detail": str(refusal.value)})
    assert not logged(scene)


def test_the_api_says_whose_figures_moved_and_undoes_a_decision(scene, stranger):
    token, citations = scene.token(can_decide=True), scene.bench.figure(ADA.name, "citations")
    fields = {"kind": "reject", "paper": "barchan", "why": WHY}
    reply = stranger.post(api_address(scene), json=fields, headers=token)
    (change,) = reply.json()["changes"]
    assert (reply.status_code, change["researcher"]) == (201, scene.number(ADA))
    assert scene.bench.figure(ADA.name, "citations") != citations
    address = f"/api/decisions/{reply.json()['decision']}/undo"
    assert stranger.post(address, json={"why": "A slip"}, headers=token).json()["undone"]
    assert scene.bench.figure(ADA.name, "citations") == citations


def test_only_a_token_made_for_decisions_makes_or_undoes_one(scene, stranger):
    scene.bench.decider(ADA.name).confirm("coral")
    fields = {"kind": "reject", "paper": "barchan", "why": WHY}
    for address in (api_address(scene), "/api/decisions/1/undo"):
        for token in (scene.token(), scene.token(can_queue=True)):
            assert stranger.post(address, json=fields, headers=token).status_code == 403
        assert scene.staff.post(address, json=fields).status_code == 401
    assert [each.undone for each in logged(scene)] == [None]


def test_the_api_refuses_a_faulty_decision(scene, stranger):
    token, sound = scene.token(can_decide=True), {"kind": "add", "title": "Dunes", "why": WHY}
    for fault in ({"why": " "}, {"title": "a\0b"}, {"yaer": 2020}, {"kind": "x"}, {"kind": "same"}):
        reply = stranger.post(api_address(scene), json=sound | fault, headers=token)
        assert reply.status_code == 400, fault
    assert not logged(scene)

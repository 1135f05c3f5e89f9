"""A request just past each stated limit is refused."""

from tests.web.scene import ADA, TIDES

MB = 2**20


def test_oversize_requests(staff):
    files = [("files", (f"{n}.bib", b"")) for n in range(5001)]
    assert staff.submit("/queue", files=files).is_client_error
    assert staff.submit("/sign-in", name="x" * 2 * MB).status_code == 413
    assert staff.submit("/account/password", password="x" * 2000).is_client_error
    assert staff.get("/api/runs?limit=500").is_success
    assert staff.get("/api/runs?limit=501").is_client_error


def test_oversize_values_in_a_form(scene):
    person = scene.person(ADA)
    assert scene.staff.submit(f"{person}/links", days=10_000).is_client_error
    decision = {"kind": "count", "paper": scene.key(ADA, TIDES), "authors": 3, "why": "x"}
    for fields in ({"why": "x" * 100_000}, {"authors": 10**7}):
        assert scene.staff.submit(f"{person}/corrections", **decision | fields).is_client_error
    assert scene.staff.submit(f"{person}/corrections", **decision).is_success


def test_one_person_cannot_lodge_appeals_without_end(scene, monkeypatch):
    monkeypatch.setattr("application.appeals.MOST_APPEALS_PER_PERSON", 2)
    researcher = scene.researcher(ADA)
    form = {"csrf": researcher.token("/my"), "kind": "choose", "profile": "A5000000001"}
    replies = [researcher.post("/my/corrections", data=form | {"why": n}) for n in range(3)]
    assert [reply.is_success for reply in replies] == [True, True, False]

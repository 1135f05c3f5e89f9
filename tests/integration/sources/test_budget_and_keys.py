"""A brief 429 is waited out, a spent budget parks the work, and a key stays secret."""

import re
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from interfaces.demo.server import HttpReply
from tests.integration.sources import made_up
from tests.integration.sources.office import open_office

GOOD, BAD, OTHER = "good-key-4f9a27c1d3", "bad-key-77e0b5a6c2", "other-key-91d3c8e5f0"
NAMES = {"A1001": "Ada Bruni", "A1002": "Carlo Dalla", "A1003": "Ida Jona"}
ROWS = [{"name": name, "openalex": number} for number, name in NAMES.items()]
AT_OTHER = [
    {"name": "Kim Lenz", "semanticscholar": "1"},
    {"name": "Mia Nori", "semanticscholar": "2"},
    {"name": "Oto Pace", "semanticscholar": "3"},
]
RESET_S = 30_000


class OpenAlex:
    """Too busy for the first request. Without a key, it has the budget for one list."""

    def __init__(self):
        self.busy, self.budget = True, 1

    def __call__(self, request):
        key = request.headers.get("authorization", "").removeprefix("Bearer ")
        if key == BAD:
            return HttpReply.json({"error": "Invalid API key", "message": f"{key} is unknown"}, 401)
        if self.busy:
            self.busy = False
            wait = {"Retry-After": 1, "X-RateLimit-Remaining": 0, "X-RateLimit-Reset": RESET_S}
            return HttpReply.json({"error": "Rate limit exceeded"}, 429).with_headers(wait)
        if request.path != "/works":
            number = request.path.rpartition("/")[2]
            return HttpReply.json(made_up.openalex_author(number[1:], NAMES[number]))
        self.budget -= not key
        if not key and self.budget < 0:
            spent = {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": RESET_S}
            return HttpReply.json({"error": "Rate limit exceeded"}, 429).with_headers(spent)
        listed = made_up.papers(NAMES[request.query["filter"].rpartition(":")[2]], 5)
        return made_up.openalex_page(list(map(made_up.openalex_work, listed)), request.query)


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    def semanticscholar(request):
        key = request.headers["x-api-key"]
        if key == BAD:
            return HttpReply.json({"message": "Forbidden"}, 403)
        if request.path.endswith("/1"):
            return HttpReply.redirect(f"{office.hosts['stranger'].origin}/elsewhere")
        # Late enough in the text to be cut in two where a message is shortened.
        echo = {"error": f"{'Unsupported. ' * 22}Sent {key}"}
        return HttpReply.json(echo, 400 if request.path.endswith("/2") else 200)

    handlers = {"openalex": OpenAlex(), "semanticscholar": semanticscholar}
    folder = tmp_path_factory.mktemp("budget")
    with open_office(folder, **handlers, stranger=lambda _: HttpReply.text("")) as office:
        started = datetime.now(UTC)
        spent = office.evaluate(ROWS, as_json=False)
        again = office.evaluate(ROWS)
        keys = {"openalex_key": BAD, "semanticscholar_key": BAD, "log_level": "debug"}
        refused = office.evaluate(ROWS + AT_OTHER, **keys)
        keys |= {"openalex_key": GOOD, "semanticscholar_key": OTHER}
        keyed = office.evaluate(ROWS + AT_OTHER, "--out", folder / "out", **keys)
    return SimpleNamespace(
        folder=folder, started=started, spent=spent, again=again, refused=refused, keyed=keyed
    )


def unanswered(runs):
    return [name for name in NAMES.values() if runs.again[name]["status"] != "ok"]


def test_a_brief_429_is_waited_out(runs):
    first, *later = runs.spent.visits["openalex"]
    retry = next(visit for visit in later if visit.path == first.path)
    assert (first.status, retry.status) == (429, 200)
    assert retry.time - first.time >= 1


def test_a_spent_budget_prints_results_so_far_the_reset_and_how_to_get_a_key(runs):
    printed = runs.spent.out
    assert len(re.findall(r"^\w+ \w+ +5 +15 +3 .* ok$", printed, re.M)) == 1
    assert "results so far" in printed and "BYLINE_OPENALEX_KEY" in printed
    reset = datetime.fromisoformat(re.search(r"carries on after (.*) UTC", printed)[1] + "Z")
    assert abs(reset - runs.started - timedelta(seconds=RESET_S)) < timedelta(minutes=3)
    assert runs.spent.code != 0


def test_evaluating_again_tries_the_budget_and_makes_up_no_figure(runs):
    lists = [visit for visit in runs.again.visits["openalex"] if visit.path.startswith("/works")]
    assert [visit.status for visit in lists] in ([429], [429, 429])
    assert [runs.again.gives_no_figure(name) for name in unanswered(runs)] == [True, True]


def test_a_refused_key_is_named(runs):
    for name in unanswered(runs):
        assert "refused the key" in runs.refused.notes(name)
        assert "BYLINE_OPENALEX_KEY" in runs.refused.notes(name)
    for row in AT_OTHER:
        assert "BYLINE_SEMANTICSCHOLAR_KEY" in runs.refused.notes(row["name"])
    assert len(runs.refused.visits["semanticscholar"]) == 1


def test_a_key_lifts_the_block_and_the_run_carries_on_where_it_stopped(runs):
    assert [runs.keyed.figure(name, "h") for name in NAMES.values()] == [(3, 3)] * 3
    assert len(runs.keyed.asked("openalex", "/works")) == 2
    assert {r.headers["authorization"] for r in runs.keyed.asked("openalex")} == {f"Bearer {GOOD}"}


def test_a_key_does_not_follow_a_redirect_to_another_host(runs):
    assert runs.keyed.visits["stranger"] == []
    assert "redirects to another host" in runs.keyed.notes("Kim Lenz")


def test_no_key_reaches_an_address_the_database_the_log_or_a_report(runs):
    assert "Unsupported" in runs.keyed.notes("Mia Nori")
    files = {path.name: path.read_bytes() for path in runs.folder.rglob("*") if path.is_file()}
    assert {"byline.db", "byline.log", "report.html"} <= files.keys()
    texts = list(files.values())
    for run in (runs.refused, runs.keyed):
        paths = (visit.path for visits in run.visits.values() for visit in visits)
        texts += [text.encode() for text in (run.out, run.err, *paths)]
    for key in (GOOD, BAD, OTHER):
        assert not any(key[:8].encode() in text for text in texts)

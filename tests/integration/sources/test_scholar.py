"""Scholar's one allowed page, its redirects and its refusals, from a stand-in."""

import pytest

from interfaces.demo.server import NOT_FOUND, HttpReply
from tests.integration.sources import made_up
from tests.integration.sources.office import open_office
from tests.support.faults import CAPTCHA_PAGE

NAMES = ["Ada Bruni", "Carlo Dalla", "Ida Jona", "Kim Lenz", "Mia Nori", "Oto Pace"]
ROWS = [{"name": name, "scholar": f"user00{n}AAAAJ"} for n, name in enumerate(NAMES)]


def profile(request):
    name = NAMES[int(request.query["user"][6])]
    return made_up.scholar_profile(name, made_up.papers(name, 0 if name == "Oto Pace" else 5))


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    def scholar(request):
        return troubles.get(request.query["user"]) or profile(request)

    def accounts(_):
        return HttpReply.html("<p>Sign in</p>")

    with open_office(tmp_path_factory.mktemp("scholar"), scholar=scholar, accounts=accounts) as at:
        troubles = {
            "user001AAAAJ": NOT_FOUND,
            "user003AAAAJ": HttpReply.redirect("/citations?hl=en&user=moved03AAAAJ", 301),
            "user004AAAAJ": HttpReply.redirect(
                f"{at.hosts['accounts'].origin}/v3/signin?continue=x"
            ),
        }
        first = at.evaluate(ROWS)
        del troubles["user001AAAAJ"]
        second = at.evaluate(ROWS[:4])
        troubles["user000AAAAJ"] = HttpReply.html("<p>Something went wrong.</p>")
        troubles["user001AAAAJ"] = made_up.scholar_profile(NAMES[1], made_up.papers(NAMES[1], 1))
        return first, second, at.evaluate(ROWS[:2], "--refresh")


def test_a_404_fails_one_person_and_only_they_are_fetched_again(runs):
    first, second, _ = runs
    assert first.gives_no_figure("Carlo Dalla")
    assert first.figure("Ada Bruni", "h") == first.figure("Ida Jona", "h") == (3, 3)
    assert [r.query["user"] for r in second.asked("scholar")] == ["user001AAAAJ"]
    assert second.figure("Carlo Dalla", "h") == (3, 3) and second.code == 0


def test_a_refresh_that_fails_or_loses_most_papers_keeps_the_earlier_list(runs):
    assert runs[2].figure("Ada Bruni", "h") == runs[2].figure("Carlo Dalla", "h") == (3, 3)
    assert "earlier list is used" in runs[2].notes("Ada Bruni")
    assert "held for review" in runs[2].notes("Carlo Dalla")


def test_an_outdated_id_is_asked_again_in_the_allowed_form(runs):
    assert runs[0].figure("Kim Lenz", "h") == (3, 3)
    targets = [request.target for request in runs[0].asked("scholar", "moved")]
    assert targets == ["/citations?user=moved03AAAAJ&hl=en&pagesize=100"]


def test_the_sign_in_page_is_not_fetched_and_gives_no_figure(runs):
    assert runs[0].gives_no_figure("Mia Nori") and "sign in" in runs[0].notes("Mia Nori")
    assert runs[0].visits["accounts"] == []


def test_a_profile_without_papers_is_no_failure(runs):
    assert runs[0].figure("Oto Pace", "papers") == (0, 0)


@pytest.mark.parametrize(
    "refusal",
    [CAPTCHA_PAGE, HttpReply.redirect("/sorry/index?continue=x")],
    ids=["captcha with status 200", "redirect to the captcha"],
)
def test_a_refusal_ends_the_requests_to_the_host(evaluate_once, refusal):
    pace = {"host_delays": "127.0.0.1=0.1"}
    run = evaluate_once(ROWS, settings=pace, scholar=lambda _: refusal)
    assert all(run.gives_no_figure(name) for name in NAMES)
    assert all("save the profile page" in run.notes(name) for name in NAMES)
    assert [r.path for r in run.asked("scholar")] == ["/robots.txt", "/citations"]

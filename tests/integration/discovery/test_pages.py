"""Discovery in the web interface."""

import pytest

from application.discovery import discoveries
from application.runs import find_run
from interfaces.web.app import create_app
from tests.integration.discovery.crawling import ORIGIN
from tests.integration.discovery.department import DUNES, TIDES, homepage
from tests.web.browsing import Client, parsed, text, texts


@pytest.fixture
def staff(crawling):
    return Client(create_app(crawling.context)).sign_in()


def test_start_watch_review_and_queue(crawling, staff):
    started = parsed(staff.submit("/discoveries", url=ORIGIN, budget=50))
    assert "running" in text(started, ".state") and "at most 50" in text(started)
    people = crawling.see_through(discoveries.find_discovery(crawling.context, None))
    assert text(staff.page("/discoveries/1", part=1), "a.button") == "Review the proposals"
    assert texts(staff.page("/discoveries/1"), ".entry strong") == list(people)

    ada, eva = (f"/discoveries/1/people/{people[name].key}" for name in ("Ada Bruni", "Eva Fodor"))
    evidence = text(staff.page(ada))
    assert all(each in evidence for each in (TIDES, DUNES, "is a homepage at", "damaged"))
    assert "Accept some" in text(parsed(staff.submit("/discoveries/1/queue", name="Earth"), 400))
    assert "Eva Fodor is rejected" in text(parsed(staff.submit(eva, review="rejected")))
    staff.submit("/discoveries/1/accept-rest")
    assert "accepted by officer" in text(staff.page(ada), "h1")

    assert "Queued 2 people" in text(parsed(staff.submit("/discoveries/1/queue", name="Earth")))
    assert list(crawling.finish(find_run(crawling.context, "Earth"))) == [
        "Ada Bruni",
        "Carlo Dalla",
    ]
    assert crawling.figure("Ada Bruni", "papers") == (2, None)
    assert texts(staff.page("/"), "tbody th a") == ["Earth"]
    assert staff.get("/runs/1").status_code == staff.get("/discoveries/2").status_code == 404


def test_a_bad_address_is_explained_beside_what_was_typed(staff):
    refused = parsed(
        staff.fill("/discoveries", "/discoveries", url="ftp://example.edu", allow="a.edu"), 400
    )
    assert "not a web address" in text(refused, "[role=alert]")
    assert refused.css("[name=allow]::attr(value)").get() == "a.edu"


def test_crawled_text_stays_text(crawling, staff):
    position = "Professor &lt;b class=outside&gt;"
    crawling.replies["/people/eva-fodor"] = homepage("Eva Fodor", position=position)
    addresses = [f"/discoveries/1/people/{each.key}" for each in crawling.discover().values()]
    pages = [staff.page(address) for address in ("/discoveries/1", *addresses)]
    assert not any(page.css("main img, .outside") for page in pages)
    assert "<b class=outside>" in text(pages[-1])


def test_only_staff_with_the_forms_token_get_in(crawling, staff):
    key = crawling.discover()["Ada Bruni"].key
    stranger = Client(staff.app)
    for address in ("/discoveries", "/discoveries/1", f"/discoveries/1/people/{key}"):
        assert stranger.get(address).url.path == "/sign-in"
    for ending in ("", "/1/accept-rest", "/1/queue", "/1/control", f"/1/people/{key}"):
        form = {"url": ORIGIN, "review": "rejected", "action": "retry", "name": "x"}
        assert staff.post(f"/discoveries{ending}", data=form).status_code == 403
    assert {each.review for each in crawling.proposed()} == {"proposed"}

"""Where a crawl goes, and what it keeps."""

import pytest
from sqlalchemy import select

from application import run_control
from application.discovery import discoveries
from application.runs import find_run
from byline.documents.homepages import shipped_model
from byline.errors import BylineError
from interfaces.demo.server import HttpReply
from models.db.serialization import decompress
from models.discovery import tables
from models.discovery.crawls import within
from models.rosters.runs import RunState
from tests.integration.discovery.crawling import Crawling
from tests.integration.discovery.department import EMAIL, PHONE, homepage, links, page
from workers.discovery import visit
from workers.runtime.run_tasks import work_once

EVERYONE = ["Ada Bruni", "Carlo Dalla", "Eva Fodor"]


def everything_stored(crawling):
    with crawling.database.reading() as connection:
        own = (tables.leads, tables.proposals, tables.citations, tables.discoveries)
        cells = [c for table in own for row in connection.execute(select(table)) for c in row]
    packed = (cell for cell in cells if isinstance(cell, bytes) and cell.startswith(b"\x28\xb5"))
    return repr([*cells, *map(decompress, packed)])


def test_people_come_before_news_and_a_calendar_is_not_entered(database_url, tmp_path):
    with Crawling(database_url, tmp_path) as crawling:
        assert list(crawling.discover()) == EVERYONE
        assert crawling.asked[:2] == ["/", "/people/"]
        assert len(crawling.asked) == len(set(crawling.asked))
        assert crawling.survey().traps == {"a calendar or dated archive": 1}
        assert not any("example.org" in url for url in crawling.asked)
        assert crawling.survey().other_sites == {"elsewhere.example.org": 1}


def test_endless_pages_are_left_long_before_the_budget_is_spent(crawling):
    crawling.replies["/"] = page("Earth", links([("/list/1", "Archive"), ("/people/", "People")]))
    for number in range(1, 400):
        onward = [(f"/list/{number + step}", "More") for step in range(1, 9)]
        crawling.replies[f"/list/{number}"] = page("Archive", links(onward))
    assert list(crawling.discover(budget=300)) == EVERYONE
    assert len(crawling.asked) < 100


def test_a_folder_of_dead_links_waits_for_the_others(crawling):
    names = [f"{a}{b}n Smith" for a in "BDFJK" for b in "aeiou"]
    staff = [
        (f"/people/{1 + at // 24}/{n.lower().replace(' ', '-')}", n) for at, n in enumerate(names)
    ]
    crawling.replies["/people/"] = page("Faculty", links(staff))
    crawling.replies[staff[-1][0]] = homepage(names[-1])
    assert list(crawling.discover("/people/", 9)) == [names[-1]]


def test_numbered_profiles_are_no_trap(crawling):
    names = [f"Ada Br{a}n{b}ll{c}" for a in "aeiou" for b in "aeio" for c in "aeio"]
    staff = [(f"/people/{number}", name) for number, name in enumerate(names)]
    crawling.replies["/people/"] = page("Faculty", links(staff))
    crawling.replies |= {path: homepage(name) for path, name in staff}
    assert sorted(crawling.discover("/people/", 200)) == sorted(names)


def test_the_budget_holds_and_a_higher_one_carries_on(crawling):
    crawling.discover(budget=6)
    first = crawling.run.id
    assert len(crawling.asked) == 6 and crawling.survey().unvisited
    assert list(crawling.discover(budget=100)) == EVERYONE
    assert crawling.run.id == first and not crawling.survey().unvisited
    assert len(crawling.asked) == len(set(crawling.asked))


def test_room_is_kept_for_the_lists_of_those_found(crawling):
    filler = [(f"/people/{a}{b}-smith", f"{a}{b} Smith") for a in "ABCDE" for b in "aeiou"]
    crawling.replies["/~bruni/"] = homepage(
        "Ada Bruni", links([("pubs.html", "Publications"), *filler])
    )
    found = crawling.discover("/~bruni/", 12)["Ada Bruni"]
    assert len(crawling.asked) == 12
    assert len(found.papers) == 2 and len(found.pdfs) == 2


def test_a_passing_failure_is_tried_again_and_a_dead_link_is_not(crawling):
    crawling.replies["/people/eva-fodor"] = HttpReply(status=503)
    assert "Eva Fodor" not in crawling.discover()
    crawling.replies.clear()
    crawling.asked.clear()
    assert "Eva Fodor" in crawling.discover()
    assert crawling.asked == ["/people/eva-fodor"]


def test_a_cancelled_crawl_keeps_no_page_and_can_carry_on(crawling):
    run = crawling.start("/people/ada-bruni")
    crawling.crawl_once()
    assert EMAIL in everything_stored(crawling)
    run_control.cancel(crawling.context, run)
    assert EMAIL not in everything_stored(crawling)
    assert "Ada Bruni" in crawling.see_through(run_control.retry(crawling.context, run))


def test_a_paused_crawl_fetches_nothing_until_it_is_started_again(crawling):
    run = crawling.start()
    run_control.pause(crawling.context, run)
    assert not (crawling.crawl_once() or work_once(crawling.context))
    assert list(crawling.discover()) == EVERYONE and crawling.run.id == run.id


def test_a_page_that_breaks_the_reader_costs_only_itself(crawling, monkeypatch):
    def fussy(body, url, **options):
        return 1 / 0 if "dalla" in url else read(body, url, **options)

    read = visit.read_profile
    monkeypatch.setattr(visit, "read_profile", fussy)
    assert list(crawling.discover()) == ["Ada Bruni", "Eva Fodor"]
    assert crawling.survey().failures["an internal error, which the log describes"] == 1
    monkeypatch.undo()
    assert list(crawling.discover()) == EVERYONE


def test_contact_details_are_stored_only_on_request(crawling):
    assert crawling.discover()["Ada Bruni"].profile.email is None
    stored = everything_stored(crawling)
    assert "Ada Bruni" in stored and EMAIL not in stored and PHONE[-8:] not in stored
    assert crawling.discover(contact=True)["Ada Bruni"].profile.email.value == EMAIL
    discoveries.delete_discoveries(crawling.context, crawling.run)
    assert everything_stored(crawling) == "[]"


def test_a_discovery_is_not_taken_for_an_evaluation(crawling):
    crawling.discover(budget=1)
    assert crawling.run.state is RunState.DONE
    with pytest.raises(BylineError, match="Nothing has been evaluated"):
        find_run(crawling.context)
    with pytest.raises(BylineError, match="is a discovery"):
        find_run(crawling.context, str(crawling.run.id))


def test_co_training_on_a_crawl_gives_a_model_for_the_next(crawling, monkeypatch):
    crawling.discover()
    with pytest.raises(BylineError, match="co-training needs 20"):
        discoveries.train_classifier(crawling.context, crawling.run)
    monkeypatch.setattr(discoveries, "MIN_TRAINING_PAGES", 5)
    model, pages = discoveries.train_classifier(crawling.context, first := crawling.run)
    assert pages == 10 and model != shipped_model()
    assert list(crawling.discover(model=model.to_bytes())) == EVERYONE
    with crawling.database.reading() as connection:
        assert (
            crawling.run.id != first.id and visit.homepage_model(connection, crawling.run) == model
        )
    with pytest.raises(BylineError, match="damaged"):
        crawling.start(model=b"not a model")


@pytest.mark.parametrize(
    ("url", "allowed"),
    [
        ("https://example.edu/x", True),
        ("http://people.example.edu:8080/", True),
        ("https://counterexample.edu/", False),
        ("https://example.edu.example.org/", False),
        ("https://example.edu@example.net/", False),
        ("https://example.org/earth", True),
        ("https://www.example.org/earth/people?x=1", True),
        ("https://example.org/earthworks", False),
        ("https://example.org/earth/%2e%2e/law", False),
        ("http://127.0.0.1:81/", True),
        ("http://127.0.0.1:82/", False),
        ("http://[broken/", False),
    ],
)
def test_which_addresses_the_allowed_sites_take_in(url, allowed):
    assert within(url, ["example.edu", "example.org/earth", "127.0.0.1:81"]) is allowed


@pytest.mark.parametrize(
    ("url", "allow", "sites"),
    [
        ("www.Example.edu/earth/", [], ("example.edu",)),
        ("https://example.edu/earth/x.html", ["example.edu/earth/"], ("example.edu/earth",)),
        (
            "a.example.edu",
            ["*.example.org, https://b.example.edu/"],
            ("a.example.edu", "b.example.edu", "example.org"),
        ),
    ],
)
def test_sites_as_people_type_them(url, allow, sites):
    assert discoveries.crawl_options(url, allow).sites == sites


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("ftp://example.edu/",), "not a web address"),
        (("",), "not a web address"),
        (("example.edu", ["edu"]), "too wide"),
        (("example.edu", [], 0), "budget must be"),
    ],
)
def test_options_that_cannot_be_used_are_refused(arguments, message):
    with pytest.raises(BylineError, match=message):
        discoveries.crawl_options(*arguments)

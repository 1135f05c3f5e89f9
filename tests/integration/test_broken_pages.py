"""A page that breaks off leaves a range, and is asked for again."""

from dataclasses import replace

import pytest
from sqlalchemy import update

from application.run_control import retry
from models.db import tables
from tests.support.pipeline import listing, member, page
from workers.pipeline import extract
from workers.runtime.maintenance import prune

ADA = member("Ada Bruni", openalex="A1")
TEAM = ("Ada Bruni", "Carlo Dalla", "Eva Fermo", "Gilberto Hall", "Ines Jordan")
TITLE, URL = "Tidal heating of icy moons", "https://press.example/tides"
WHOLE = page(TITLE, *TEAM)
BROKEN = WHOLE.partition('<meta name="citation_author" content="Gilberto')[0]


@pytest.fixture
def bench(bench):
    bench.answers["openalex", "A1"] = [listing(TITLE, 12, "A Bruni; C Dalla; ...", urls=(URL,))]
    bench.pages[URL] = BROKEN
    return bench


def authors(people):
    count = people["Ada Bruni"].items[0].work.authors
    return count.low, count.high


def test_the_same_run_asks_once_more(bench):
    class BrokenOnce(dict):
        def __getitem__(self, url):
            return BROKEN if bench.asked.count(url) == 1 else WHOLE

    bench.pages = BrokenOnce(bench.pages)
    assert authors(bench.evaluate(ADA)) == (5, 5)


@pytest.mark.parametrize("again", ["retry", "refresh"])
def test_a_page_that_keeps_breaking_off_is_left_to_the_next_run(bench, again):
    assert authors(bench.evaluate(ADA)) == (3, None)
    assert bench.asked.count(URL) == 2
    bench.pages[URL] = WHOLE
    run = retry(bench.context, bench.run) if again == "retry" else bench.submit(ADA, refresh=True)
    assert authors(bench.finish(run)) == (5, 5)
    assert bench.asked.count(URL) == 3


@pytest.mark.parametrize("pruned", [False, True])
def test_a_broken_page_that_an_earlier_extractor_took_for_whole_is_fetched_again(
    bench, monkeypatch, pruned
):
    read = extract.extract_authors
    with monkeypatch.context() as earlier:
        earlier.setattr(
            extract, "extract_authors", lambda *a, **k: replace(read(*a, **k), complete=True)
        )
        assert authors(bench.evaluate(ADA)) == (3, 3)
    with bench.database.writing() as connection:
        connection.execute(update(tables.extractions).values(version=3))
    if pruned:
        prune(bench.context, 0)
    bench.pages[URL] = WHOLE
    assert authors(bench.evaluate(ADA, refresh=True)) == (5, 5)
    assert bench.asked.count(URL) == 2

"""The stages together, on both databases."""

from dataclasses import replace
from itertools import permutations

import pytest
from sqlalchemy import func, select, update

from application.run_control import refresh
from byline.records import Count, Member
from byline.results.assessment import Flag, Status
from byline.results.lists import ListFailure
from byline.results.review import find_questions
from models.db import tables
from tests.support.pipeline import Bench, listing, member, page
from workers.pipeline import extract
from workers.runtime import run_tasks
from workers.runtime.maintenance import prune

ADA, CARLO = member("Ada Bruni", openalex="A1"), member("Carlo Dalla", openalex="A2")
TEAM = ("Ada Bruni", "Carlo Dalla", "Eva Fermo", "Gilberto Hall")
TITLE = "Tidal heating of icy moons"
URL = "https://press.example/tides"


def cut(title=TITLE, citations=12, **others):
    return listing(title, citations, "A Bruni; C Dalla; ...", **{"urls": (URL,)} | others)


def rows(bench, table):
    with bench.database.reading() as connection:
        return connection.scalar(select(func.count()).select_from(table))


def change(bench, table, **values):
    with bench.database.writing() as connection:
        connection.execute(update(table).values(values))


@pytest.fixture
def shared_paper(bench):
    bench.answers["openalex", "A1"] = bench.answers["openalex", "A2"] = [cut()]
    bench.pages[URL] = page(TITLE, *TEAM)
    bench.evaluate(ADA, CARLO)
    return bench


def test_a_shared_paper_is_fetched_once_and_settled_for_both(shared_paper):
    assert shared_paper.asked.count(URL) == 1
    assert [shared_paper.figure(name, "hm") for name in TEAM[:2]] == [0.25, 0.25]
    assert shared_paper.people()["Carlo Dalla"].assessment.record.papers[0].position == 2
    assert rows(shared_paper, tables.tasks) == 0


def test_a_recrawl_refetches_no_settled_list_and_rescores_only_who_changed(shared_paper):
    shared_paper.answers["openalex", "A2"] = [cut(citations=13)]
    shared_paper.finish(refresh(shared_paper.context, shared_paper.run))
    assert shared_paper.asked.count(URL) == 1
    assert rows(shared_paper, tables.results) == 3
    assert [shared_paper.figure(name, "citations") for name in TEAM[:2]] == [12, 13]


def test_a_new_extractor_reads_stored_pages_again_without_a_fetch(shared_paper):
    change(shared_paper, tables.extractions, version=0, xpath="outdated")
    person = shared_paper.evaluate(ADA, CARLO)["Ada Bruni"]
    assert shared_paper.asked.count(URL) == 1
    with shared_paper.database.reading() as connection:
        (stored,) = connection.execute(select(tables.extractions))
    assert stored.version > 0 and stored.xpath == person.items[0].work.claims[0].evidence.xpath


def test_dropping_page_bodies_keeps_the_evidence(shared_paper):
    assert (prune(shared_paper.context), prune(shared_paper.context, 0)) == (0, 1)
    change(shared_paper, tables.extractions, version=0)
    del shared_paper.pages[URL]
    for _ in range(2):
        person = shared_paper.evaluate(ADA, CARLO)["Ada Bruni"]
        assert shared_paper.asked.count(URL) == 2
        assert person.items[0].work.claims[0].origin == URL and person.items[0].work.complete


def test_refresh_looks_again_at_a_count_that_rests_on_one_page(shared_paper):
    shared_paper.pages[URL] = page(TITLE, *TEAM, "Ida Jona")
    shared_paper.evaluate(ADA, CARLO, refresh=True)
    assert shared_paper.asked.count(URL) == 2
    assert shared_paper.figure("Ada Bruni", "hm") == pytest.approx(0.2)


@pytest.mark.parametrize(
    ("other", "team", "count"),
    [
        ("https://archive.example/tides", TEAM, Count(4, 4)),
        ("https://archive.example/tides", TEAM[:3], Count(3, None)),
        ("https://press.example/tides-again", TEAM, Count(3, None)),
    ],
    ids=["another site agrees", "another site disagrees", "the same site agrees"],
)
def test_a_count_of_low_confidence_needs_another_place(bench, monkeypatch, other, team, count):
    monkeypatch.setattr("byline.results.work.HIGH_CONFIDENCE", 2)
    bench.answers["openalex", "A1"] = [cut(urls=(URL, other))]
    bench.pages |= {URL: page(TITLE, *TEAM), other: page(TITLE, *team)}
    person = bench.evaluate(ADA)["Ada Bruni"]
    assert other in bench.asked and person.items[0].work.authors == count
    assert [each.topic for each in find_questions(person)] == ["authors"] * (not count.exact)


def test_batch_lookups_come_before_the_publisher(bench):
    bench.answers["scholar", "abcdefghAAAA"] = [cut(source="scholar", doi="10.5555/t")]
    whole = listing(TITLE, 99, "; ".join(TEAM), "crossref", doi="10.5555/t")
    bench.answers["crossref", "10.5555/t"] = [whole]
    bench.evaluate(member("Ada Bruni", scholar="abcdefghAAAA"))
    assert bench.asked[1:] == [("openalex", "10.5555/t"), ("crossref", "10.5555/t")]
    assert (bench.figure("Ada Bruni", "hm"), bench.figure("Ada Bruni", "citations")) == (0.25, 12)


def test_a_page_that_cuts_the_list_or_is_gone_leads_on_to_the_next(bench):
    urls = [f"https://{name}.example/tides" for name in ("gone", "cutting", "whole", "unneeded")]
    bench.answers["openalex", "A1"] = [cut(urls=tuple(urls))]
    bench.pages[urls[1]] = f"<h1>{TITLE}</h1><p>Ada Bruni, Carlo Dalla, Eva Fermo, et al.</p>"
    bench.pages[urls[2]] = page(TITLE, *TEAM)
    (item,) = bench.evaluate(ADA)["Ada Bruni"].items
    assert bench.asked[1:] == urls[:3] and item.work.authors == Count(4, 4)
    assert any("gone" in claim.evidence.note for claim in item.work.claims)


def test_an_open_list_is_sought_again_only_after_a_month(bench):
    bench.answers["openalex", "A1"] = [cut()]
    bench.evaluate(ADA), bench.evaluate(ADA, refresh=True)
    assert bench.asked.count(URL) == 1
    change(bench, tables.pages, fetched_at=bench.database.now() - 31 * 86400)
    bench.pages[URL] = page(TITLE, *TEAM)
    bench.evaluate(ADA)
    assert bench.figure("Ada Bruni", "hm") == 0.25


def test_settle_fetches_only_what_can_move_an_index(bench):
    uncited = cut("Migration of barchan dunes", 0, urls=("https://press.example/dunes",))
    bench.answers["openalex", "A1"], bench.pages[URL] = [uncited, cut()], page(TITLE, *TEAM)
    bench.evaluate(ADA, keys=("h",), settle=True)
    assert len(bench.asked) == 1
    bench.evaluate(ADA, keys=("hm",), settle=True)
    assert bench.asked[1:] == [URL] and bench.figure("Ada Bruni", "hm") == 0.25


def test_a_failure_is_unknown_and_only_it_is_asked_again(bench):
    bench.answers = {
        ("openalex", "A1"): [listing(TITLE, 5)],
        ("openalex", "A2"): ListFailure("Down."),
    }
    carlo = bench.evaluate(ADA, CARLO)["Carlo Dalla"]
    assert (carlo.assessment.status, set(carlo.indices.values())) == (Status.FAILED, {None})
    bench.asked.clear()
    bench.answers["openalex", "A2"] = [listing(TITLE, 5)]
    bench.evaluate(ADA, CARLO)
    assert bench.asked == [("openalex", "A2")] and bench.figure("Carlo Dalla", "h") == 1


def test_a_failed_refresh_keeps_the_earlier_list_and_its_date(shared_paper):
    before = shared_paper.people()["Ada Bruni"]
    shared_paper.answers["openalex", "A1"] = ListFailure("Down.")
    after = shared_paper.evaluate(ADA, CARLO, refresh=True)["Ada Bruni"]
    assert (after.indices, after.as_of) == (before.indices, before.as_of)
    assert after.assessment.notes == ("Down. The earlier list is used.",)


def test_one_failed_source_of_two_leaves_only_lower_bounds(bench):
    bench.answers = {
        ("openalex", "A1"): [listing(TITLE, 5)],
        ("scholar", "s"): ListFailure("Down."),
    }
    person = bench.evaluate(member("Ada Bruni", openalex="A1", scholar="s"))["Ada Bruni"]
    assert person.assessment.status is Status.PARTIAL
    assert bench.figure("Ada Bruni", "citations") == (5, None)


def test_a_byline_that_lacks_the_person_is_only_possibly_theirs(bench):
    bench.answers["openalex", "A1"] = [listing(TITLE, 5, "Eva Fermo; Gilberto Hall")]
    (item,) = bench.evaluate(ADA)["Ada Bruni"].items
    assert [mark.flag for mark in item.marks] == [Flag.POSSIBLE, Flag.NOT_IN_BYLINE]
    assert bench.figure("Ada Bruni", "citations") == (0, 5)


def test_a_corrected_file_replaces_what_it_said_before(bench):
    ada = Member("Ada Bruni", files=("ada.csv",))
    for authors, hm in (("Ada Bruni; Carlo Dalla", 0.5), ("; ".join(TEAM), 0.25)):
        bench.files["ada.csv"] = (
            f'Title,Authors,Year,Citations\n{TITLE},"{authors}",2020,9\n'.encode()
        )
        bench.evaluate(ada)
        assert bench.figure("Ada Bruni", "hm") == hm


def test_the_order_of_runs_does_not_change_the_works(tmp_path):
    said = {
        "A1": listing(TITLE, 5, "; ".join(TEAM), doi="10.5555/a", native_id="W1"),
        "A2": listing(TITLE, 5, "; ".join(TEAM), doi="10.5555/b", native_id="W2"),
        "A3": listing(TITLE.lower(), 5, "A Bruni; C Dalla; ...", native_id="W3"),
    }
    outcomes = set()
    for number, order in enumerate(permutations(said)):
        bench = Bench(f"sqlite:///{tmp_path}/{number}.db", tmp_path)
        bench.answers = {("openalex", key): [paper] for key, paper in said.items()}
        for key in order:
            bench.evaluate(member(key, openalex=key), roster=key)
        with bench.database.reading() as connection:
            found = connection.execute(select(*tables.works.c["id", "digest"]))
            outcomes.add(frozenset(found))
    assert len(outcomes) == 1 and len(outcomes.pop()) > 1


def test_a_researcher_is_known_again_but_never_across_rosters_by_name(bench):
    def ids(*members, roster="staff"):
        return [person.researcher_id for person in bench.evaluate(*members, roster=roster).values()]

    staffed = Member("Eva Fermo", staff_id="7")
    ada, eva, gil = ids(ADA, staffed, Member("Gil Hall"))
    shortened = replace(staffed, name="E. Fermo")
    assert ids(Member("Gil Hall"), shortened, replace(ADA, name="A. Bruni")) == [gil, eva, ada]
    elsewhere = ids(ADA, Member("Gil Hall"), roster="other")
    assert elsewhere[0] == ada and elsewhere[1] != gil
    assert ids(Member("Ida Jona", staff_id="7")) != [eva]


def test_a_page_that_raises_is_set_aside_and_its_batch_goes_on(bench, monkeypatch):
    titles = [TITLE, "Migration of barchan dunes", "Coral reefs under warming seas"]
    urls = [f"https://press.example/{number}" for number in range(3)]
    bench.answers["openalex", "A1"] = [cut(t, urls=(u,)) for t, u in zip(titles, urls, strict=True)]
    bench.pages = {url: page(title, *TEAM) for title, url in zip(titles, urls, strict=True)}
    real = extract.extract_authors

    def fragile(html, seeds, **options):
        return 1 / 0 if b"barchan" in html else real(html, seeds, **options)

    monkeypatch.setattr(extract, "extract_authors", fragile)
    monkeypatch.setattr(run_tasks.logger, "disabled", True)
    items = bench.evaluate(ADA)["Ada Bruni"].items
    assert {item.title for item in items if not item.work.complete} == {titles[1]}

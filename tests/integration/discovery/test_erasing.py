"""One person's data, wherever a crawl, an evaluation, an analysis or the web has put it."""

from dataclasses import replace

import msgspec
import pytest
from sqlalchemy import insert, inspect, text

from application import personal_data
from application.analysis import start
from application.discovery import discovered_people
from application.runs import find_run
from byline.errors import BylineError
from byline.records import Member
from interfaces.web.app import create_app
from models.db.serialization import decompress
from models.db.tables import robots
from models.rosters import uploads
from tests.integration.discovery.crawling import ORIGIN, Crawling
from tests.integration.discovery.department import EMAIL, ORCID, homepage, links, page
from tests.support.pipeline import listing, member
from tests.web.browsing import Client, parsed
from tests.web.browsing import text as text_of


def tables_with(crawling, *traces):
    """Every table in the database itself, so also those of the full-text index."""
    with crawling.database.reading() as connection:
        names = inspect(connection).get_table_names()
        rows = {name: connection.execute(text(f'SELECT * FROM "{name}"')).all() for name in names}

    def plain(cell):
        cell = bytes(cell) if isinstance(cell, memoryview) else cell
        return decompress(cell) if isinstance(cell, bytes) and cell[:2] == b"\x28\xb5" else cell

    held = {name: repr([plain(c) for row in rows[name] for c in row]).lower() for name in names}
    return {name for name in names if any(trace in held[name] for trace in traces)}


def number_of(crawling, name):
    return crawling.people()[name].researcher_id


def test_no_table_names_someone_who_was_erased(database_url, tmp_path):
    with Crawling(database_url, tmp_path) as crawling:
        colleague = links([("/people/eva-fodor", "Eva Fodor"), ("/people/ada-bruni", "Ada Bruni")])
        crawling.replies["/people/carlo-dalla"] = homepage("Carlo Dalla", colleague)
        key = crawling.discover(contact=True)["Ada Bruni"].key
        staff = Client(create_app(crawling.context)).sign_in()
        staff.submit(f"/discoveries/1/people/{key}", review="accepted")
        staff.submit("/discoveries/1/queue", name="Earth")
        crawling.finish(run := find_run(crawling.context, "Earth"))
        ada = crawling.people()["Ada Bruni"]
        made = staff.submit(f"/runs/{run.id}/people/{ada.researcher_id}/links", days=30)
        own = Client(staff.app)
        own.page(text_of(parsed(made), ".secret"))
        grounds = {"why": "It is by another Bruni", "paper": ada.items[0].work_key}
        parsed(own.submit("/my/corrections", kind="reject", **grounds))
        crawling.see_through(start.start_analysis(crawling.context, run))
        with crawling.database.writing() as connection:
            uploads.keep(connection, "officer", [("staff.csv", b"name\nAda Bruni")], 2e9)

        traces = ("bruni", ORCID, "555 010", "barchan")
        expected = {"leads", "proposals", "citations", "appeals", "uploads", "search_texts"}
        assert tables_with(crawling, *traces) >= expected
        exported = personal_data.export(crawling.context, ada.researcher_id).discoveries
        assert [(each.proposal.profile.email.value, each.review) for each in exported] == [
            (EMAIL, "accepted")
        ]
        personal_data.erase(crawling.context, ada.researcher_id)
        assert tables_with(crawling, *traces) == set()
        assert "Carlo Dalla" in text_of(staff.page("/discoveries/1"))


def test_carrying_on_does_not_bring_them_back_and_a_new_crawl_rejects_them(crawling):
    discovered_people.erase_proposed(crawling.context, crawling.discover()["Ada Bruni"])
    assert list(crawling.discover(budget=200)) == ["Carlo Dalla", "Eva Fodor"]
    assert tables_with(crawling, "bruni") == set()
    crawling.discover(refresh=True)
    assert [each.review for each in crawling.proposed()] == ["rejected", "proposed", "proposed"]


def test_a_namesake_with_another_homepage_is_left_alone(crawling):
    posts = {"/people/wei-wang": "Professor", "/people/wei-wang-2": "Lecturer"}
    pages = {path: homepage("Wei Wang", position=post) for path, post in posts.items()}
    crawling.replies |= pages | {"/people/": page("Faculty", links((p, "Profile") for p in pages))}
    crawling.discover("/people/")
    discovery = crawling.run
    crawling.evaluate(Member("Wei Wang", homepage=f"{ORIGIN}/people/wei-wang"))
    number = number_of(crawling, "Wei Wang")
    assert b"wang-2" not in msgspec.json.encode(personal_data.export(crawling.context, number))
    personal_data.erase(crawling.context, number)
    crawling.run = discovery
    assert [each.proposal.homepages[0].url[-6:] for each in crawling.proposed()] == ["wang-2"]


def test_a_name_is_enough_and_a_crawl_that_began_at_their_page_goes_whole(crawling):
    crawling.discover("/~bruni/")
    crawling.answers["openalex", "A1"] = [listing("Moss on basalt", 3, "Ada Bruni")]
    crawling.evaluate(member("A. Bruni", openalex="A1"))
    personal_data.erase(crawling.context, number_of(crawling, "A. Bruni"))
    assert tables_with(crawling, "bruni") == set()


def test_their_own_site_and_a_page_that_failed_are_forgotten(crawling):
    cut = listing("Moss on basalt", 3, "Ada Bruni; ...", urls=("https://press.example/bruni-1",))
    crawling.answers["openalex", "A1"] = [cut]
    crawling.evaluate(replace(member("Ada Bruni", openalex="A1"), homepage="https://bruni.example"))
    with crawling.database.writing() as connection:
        row = {"origin": "https://bruni.example", "fetched_at": 0, "body": b""}
        connection.execute(insert(robots), row)
    personal_data.erase(crawling.context, number_of(crawling, "Ada Bruni"))
    assert tables_with(crawling, "bruni") == set()


def test_a_crawl_that_is_under_way_must_end_first(crawling):
    ada = crawling.discover(budget=12)["Ada Bruni"]
    crawling.start(budget=100)
    with pytest.raises(BylineError, match="not over"):
        discovered_people.erase_proposed(crawling.context, ada)

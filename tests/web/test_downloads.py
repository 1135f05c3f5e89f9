"""The table's downloads, and the comparison of two runs."""

import csv
import io
from dataclasses import replace

import pytest

from tests.support.pipeline import listing, member
from tests.web.browsing import readable, text, texts
from tests.web.scene import ADA, CARLO, EVA, TIDES


def rows(reply):
    return list(csv.DictReader(io.StringIO(reply.content.decode("utf-8-sig"))))


def test_names_sort_by_family_name(bench, staff):
    names = ["Ada Zanetti", "Zoe Ábate", "Ferri, Ugo", "Bo Moss Jr."]
    bench.evaluate(*(member(name, openalex=f"A{n}") for n, name in enumerate(names)))
    shown = texts(staff.page("/runs/1", sort="name"), "#results tbody th > a")
    families = ["Ábate", "Ferri", "Moss", "Zanetti"]
    assert all(family in name for family, name in zip(families, shown, strict=True))


@pytest.mark.parametrize("query", ["sort=citations", "sort=citations&reverse=True", "reverse=True"])
def test_a_download_has_the_order_of_the_screen(scene, query):
    page = scene.staff.page(f"{scene.run}?{query}")
    table = scene.staff.get(page.css("a[href*='indices.csv']::attr(href)").get())
    assert [each["name"] for each in rows(table)] == texts(page, "#results tbody th > a")


def test_the_workbook_comes_alone_and_says_that_it_is_filtered(scene):
    page = scene.staff.page(scene.run, department="Physics", sort="citations")
    reply = scene.staff.get(page.css("a[href*='report.xlsx']::attr(href)").get())
    assert 'filename="staff-filtered.xlsx"' in reply.headers["content-disposition"]
    content = readable(reply)
    assert "filtered by department “Physics”" in content and "Fodor" not in content
    assert content.index(CARLO.name) < content.index(ADA.name)
    assert "filtered" not in readable(scene.staff.get(f"{scene.run}/report.xlsx"))


def test_a_comparison_links_to_every_paper_and_can_be_downloaded(scene):
    subjects = ["Dunes", "Fjords", "Geysers", "Karst", "Loess", "Moraines", "=Tundra"]
    added = [listing(each, 50 + n, "Carlo Dalla") for n, each in enumerate(subjects)]
    answers = scene.bench.answers
    answers["openalex", "A2"] = [
        replace(TIDES, citations=31),
        *answers["openalex", "A2"][1:],
        *added,
    ]
    scene.bench.evaluate(ADA, CARLO, EVA, refresh=True)
    page = scene.staff.page(f"{scene.run}/compare")
    assert set(subjects) < set(texts(page, ".change li a"))
    assert "Left: Gus Holm" in text(page)
    for link in page.css(".change a::attr(href)").getall():
        scene.staff.page(link)
    table = rows(scene.staff.get(page.css("a[href*='.csv']::attr(href)").get()))
    carlo = {each["Of"]: each for each in table if each["Researcher"] == CARLO.name}
    assert (carlo["Papers"]["Old"], carlo["Papers"]["New"]) == ("3", "10")
    assert carlo.keys() >= {*subjects[:-1], "'=Tundra"}

import json
import lzma
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from byline.documents.homepages import (
    HomepageModel,
    co_train,
    homepage_probability,
    is_homepage,
    judge_page,
    rank_homepages,
    shipped_model,
    visit,
)
from byline.documents.homepages.owner import find_owner, spells_name
from byline.documents.homepages.page import WebPage
from byline.documents.homepages.url_features import url_features
from byline.errors import BylineError

SITE = "https://history.example.edu"
COURSE = """<title>HIST 210: The Alps</title><h1>HIST 210</h1><p>Instructor: Ada Bruni
<p>Lectures are on Monday. Homework is due each week, and the final exam counts for half."""
NEWS = """<title>Ada Bruni wins national prize for book on Alpine trade | History</title>
<h1>Ada Bruni wins national prize for book on Alpine trade</h1><p>March 3, 2021
<p>Professor Ada Bruni has been awarded the prize, the society said. "I am honored," she said."""
PAPERS = """<title>Publications - Ada Bruni</title><h1>Publications</h1>
<li>A. Bruni. Salt roads. Journal of Alpine History 12, 2019, pp. 1-20."""


@pytest.mark.parametrize("path", ["/~abruni/", "/people/ada-bruni", "/profile.php?id=412"])
def test_a_homepage_is_known_under_any_usual_address(homepage, path):
    assert is_homepage(SITE + path, homepage)


def test_a_saved_page_is_judged_without_its_address(homepage):
    verdict = judge_page("", homepage)
    assert verdict.is_homepage
    assert not any("address" in reason for reason in verdict.reasons)
    assert not is_homepage("", COURSE)


@pytest.mark.parametrize(
    ("path", "html"),
    [
        ("/~abruni/hist210/", COURSE),
        ("/news/ada-bruni-wins-national-prize", NEWS),
        ("/~abruni/publications.html", PAPERS),
    ],
)
def test_other_pages_about_the_same_person_are_not(path, html):
    assert not is_homepage(SITE + path, html)


def test_the_reasons_are_on_the_verdicts_side(homepage, directory):
    assert "its wording is like a homepage's" in judge_page(f"{SITE}/~abruni/", homepage).reasons
    refused = judge_page(f"{SITE}/people/", directory)
    assert not refused.is_homepage
    assert "its wording is unlike a homepage's" in refused.reasons


@pytest.mark.parametrize(
    ("path", "feature"),
    [
        ("/~xqzt/index.html", "TILDENODICT_SEQEND"),
        ("/cs101/", "ALPHANUMBER_SEQEND"),
        ("/view?id=7", "QMARK_NUMBER"),
        ("/open-problems", "HYPHENATEDWORD"),
        ("/docenti/ada-bruni", "PEOPLE_FULLNAME"),
    ],
)
def test_url_patterns(path, feature):
    assert feature in url_features(SITE + path)


@pytest.mark.parametrize(
    ("html", "name"),
    [
        ("<title>Ada Bruni's Home Page</title>", "Ada Bruni"),
        ("<title>Bruni, Ada | Staff</title>", "Ada Bruni"),
        ("<h1>Prof. Dr. Jürgen von Keller</h1>", "Jürgen von Keller"),
        ("Home Teaching Ada M. Bruni Associate Professor, with Wei Zhang", "Ada M. Bruni"),
        ("<title>A. Bruni</title><p>Ada Bruni", "Ada Bruni"),
        ("<title>Xinyi Page</title><p>I work with Wei Zhang", "Xinyi Page"),
        ("<h1>Department of Computer Science</h1>", None),
    ],
)
def test_the_owner(html, name):
    owner = find_owner(WebPage(html), "")
    assert (owner and owner.name) == name


def test_addresses_made_from_a_name():
    assert all(spells_name(step, "Ada M. Bruni") for step in ("~abruni", "amb", "id=bruni2"))
    assert not any(spells_name(step, "Ada M. Bruni") for step in ("people", "a", "wzhang"))


def test_menus_are_left_out_but_not_a_wrapper_that_is_named_like_one():
    page = WebPage('<div class="has-menu"><ul class="menu"><li>News</ul><h1>Ada</h1>Text</div>')
    assert page.text == "Ada\nText"


@given(st.text(max_size=40), st.text(max_size=200) | st.binary(max_size=200))
def test_any_input_gives_a_probability(url, html):
    assert 0 <= visit(url, html).probability <= 1


def test_a_model_survives_its_bytes_and_damage_is_named():
    saved = shipped_model().to_bytes()
    assert HomepageModel.from_bytes(saved) == shipped_model()
    for damaged in (b"", saved[:-9], saved[1:]):
        with pytest.raises(BylineError):
            HomepageModel.from_bytes(damaged)


def test_co_training_teaches_the_url_view_a_sites_own_addresses(homepage):
    pool = [(f"{SITE}/card/{number}", homepage) for number in range(40)]
    pool += [(f"{SITE}/courses/hist{number}", COURSE) for number in range(40)]
    adapted, unseen = co_train(pool), (f"{SITE}/card/99", "<p>Wei Zhang")
    assert homepage_probability(*unseen, adapted) > homepage_probability(*unseen)
    assert co_train(reversed(pool)) == adapted
    assert co_train([]) == shipped_model()


def test_ranking_prefers_the_named_persons_homepage(homepage, directory):
    other = homepage.replace("Ada Bruni", "Wei Zhang").replace("abruni", "wzhang")
    pages = [
        (f"{SITE}/~wzhang/", other),
        (f"{SITE}/people/", directory),
        (f"{SITE}/~abruni/publications.html", PAPERS),
        (f"{SITE}/~abruni/", homepage),
    ]
    assert rank_homepages("Bruni, A.", pages)[0].url == f"{SITE}/~abruni/"
    assert rank_homepages("Wei Zhang", pages)[0].url == f"{SITE}/~wzhang/"
    with pytest.raises(BylineError, match="name"):
        rank_homepages(" ", pages)


def test_real_pages(shared):
    with lzma.open(shared / "data/homepage-classification/modern.jsonl.xz", "rt") as lines:
        rows = [row for row in map(json.loads, lines) if row["split"] == "test"][::3]
    wrong = [row for row in rows if is_homepage(row["url"], row["html"]) != row["homepage"]]
    assert len(wrong) < 0.04 * len(rows)


@pytest.mark.parametrize(
    ("absent", "check"),
    [
        ("numpy pycrfsuite", "import byline; assert byline.is_homepage(url, html)"),
        (
            "scipy tomotopy networkx",
            "from byline.documents.profiles import read_profile\n"
            "assert 'salt' in read_profile(html, url).research.value",
        ),
    ],
)
def test_each_part_needs_no_more_than_its_extra(absent, check):
    html = "<h1>Ada Bruni</h1><p>I am a professor. My research interests include trade in salt."
    program = f"import sys; sys.modules.update(dict.fromkeys({absent.split()}))\n"
    program += f"url, html = 'https://example.edu/~abruni/', {html!r}\n{check}"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0

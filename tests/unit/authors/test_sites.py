"""Pages in the manner of real sites, and the ways in which a list passes for whole."""

import pytest

from byline.authors import extract_authors
from byline.authors.replay import replay
from tests.unit.authors.sites import PAGES, trials
from tests.unit.authors.test_pages import THREE, TITLE, names, read, under_title

FIVE = [*THREE, "Gil Hall", "Ida Jona"]
SEEDS = ["A Bruni", "C Dalla", "E Fermo"]
UNEXPLAINED = ("view-further", "author-is", "role-after", "catalogue")
"""These pages have text beside the byline that nothing explains, so their lists may stay open."""


@pytest.mark.parametrize("page", PAGES)
def test_each_page_is_read_and_no_cut_or_wrong_one_is_complete(page):
    for trial in trials(page):
        found = extract_authors(trial.html, trial.seeds, title=trial.title)
        stays_open = page in UNEXPLAINED and not found.complete
        assert trial.is_passed(found) or stays_open, (trial.kind, trial.seeds, found)


def test_a_miscased_name_is_kept_where_only_marks_part_the_names():
    people = [*THREE, "yingchun Zhu", "Gil Hall", "Keyu g Shan", "Ida Jona"]
    found = under_title(" ".join(f"{name}<sup>1</sup>" for name in people))
    assert (len(found.authors), found.complete) == (7, True)


@pytest.mark.parametrize(
    ("byline", "seed", "expected"),
    [
        ("Wei Liu, Rong Lin, Lixin Liu, Bo Dai", "L Liu", "Wei Liu|Rong Lin|Lixin Liu|Bo Dai"),
        (
            "Guy Major<sup>1,</sup> Carlo Dalla<sup>2</sup> and Eva Fermo",
            "C Dalla",
            "Guy Major|Carlo Dalla|Eva Fermo",
        ),
        (
            "<p>Ada Bruni, PhD,</p><p>Carlo Dalla, PhD,</p><p>Eva Fermo, PhD</p>" * 2,
            "C Dalla",
            "|".join(THREE),
        ),
    ],
)
def test_a_seed_from_the_middle_gives_the_list_from_its_start(byline, seed, expected):
    assert "|".join(names(under_title(byline, [seed]))) == expected


def test_a_list_whose_names_come_round_again_is_not_complete():
    assert not under_title("Ada Bruni" + ", Carlo Dalla, Eva Fermo" * 4).complete


@pytest.mark.parametrize("heading", ["9 Author(s)", "Authors (9)"])
def test_a_count_above_the_list_is_believed(heading):
    found = under_title(f"<h3>{heading}</h3><p>{', '.join(THREE)}</p>")
    assert (found.complete, found.stated_count) == (False, 9)


@pytest.mark.parametrize(
    "sign",
    [
        *("Show more", "View all", "Load more authors", "Alle Autoren anzeigen", "Voir plus"),
        *("Ver todos los autores", "y 3 más", "et 3 autres", "und 3 weitere", "и еще 3", "更多"),
        *("Показать всех авторов", "(list truncated)", "and al.", "и соавт.", "a kol."),
    ],
)
def test_a_sign_of_more_authors_is_heeded_in_a_line_and_in_a_list(sign):
    items = "".join(f"<li><a>{item}</a></li>" for item in (*FIVE, sign))
    for byline in (f"{', '.join(FIVE)} <a>{sign}</a>", f"<ul>{items}</ul>"):
        found = under_title(byline)
        assert (names(found), found.complete) == (FIVE, False)


def test_name_columns_are_joined_again_on_replay():
    rows = "".join("<tr><td>{1}</td><td>{0}</td></tr>".format(*name.split()) for name in THREE)
    html = f"<h1>{TITLE}</h1><table><tr><td>Cognome</td><td>Nome</td></tr>{rows}</table>"
    found = extract_authors(html, ["A Bruni"], title=TITLE)
    assert (names(found), found.complete) == (THREE, True)
    assert replay(html, found) == found.authors


def retitled(printed, seeds=SEEDS, tagged=FIVE):
    tags = "".join(f'<meta name="citation_author" content="{name}">' for name in tagged)
    head = f'<meta name="citation_title" content="{printed}">{tags}'
    title = "The seasonal tides of shallow alpine lakes"
    return read(f"<h1>{printed}</h1><p>{', '.join(FIVE)}</p>", seeds, title, head)


def test_a_reworded_title_needs_three_seeds_in_order_and_agreeing_metadata():
    printed = "Shallow alpine lakes: seasonality in tides"
    found = retitled(printed)
    assert (names(found), found.complete) == (FIVE, True)
    assert printed in found.evidence.note
    for seeds in (SEEDS[:2], SEEDS[::-1], [*SEEDS[:2], "K Lund"]):
        assert not retitled(printed, seeds).authors
    assert not retitled(printed, tagged=[]).authors


@pytest.mark.parametrize(
    "printed",
    [
        "The seasonal winds over shallow coastal lakes",
        "Shallow alpine lakes: seasonality in tides II",
        "The seasonal tides of shallow alpine lakes. Part II",
        "Los vientos de las lagunas costeras",
        "Ветры над прибрежными лагунами",
        "Reply to: The seasonal tides of shallow alpine lakes",
        "Comment on “The seasonal tides of shallow alpine lakes”",
        "Data from: The seasonal tides of shallow alpine lakes",
        "The seasonal tides of shallow alpine lakes – Authors' reply",
    ],
)
def test_another_paper_by_the_same_team_gives_no_list(printed):
    assert not retitled(printed).authors

import pytest
from hypothesis import given
from hypothesis import strategies as st

from byline.documents.publication_lists import read as reading
from byline.documents.publication_lists import read_publication_list
from byline.errors import BylineError
from byline.records import Count, Kind

pytest.importorskip("pycrfsuite")

URL = "https://example.org/~rossi/index.html"
PAPERS = [
    ("Maria Rossi and David Chen", "Sand transport in tidal inlets", "Journal of Coasts", 2019),
    ("Anna Schmidt, Maria Rossi", "A simple model of the lagoon", "Proceedings of OCEANS", 2021),
]
TITLES = [paper[1] for paper in PAPERS]


def each(form):
    return "".join(form.format(a=a, t=t, v=v, y=y) for a, t, v, y in PAPERS)


def read(body, heading="<h2>Publications</h2>", owner="Maria Rossi"):
    return read_publication_list(f"<h1>Maria Rossi</h1>{heading}{body}", URL, owner=owner).listings


@pytest.mark.parametrize(
    "body",
    [
        f"<ul>{each('<li>{a}. {t}. {v}, {y}. [<a href=p.pdf>pdf</a>]')}</ul>",
        each("<p>[1] {a} ({y}). {t}. <i>{v}</i>.</p>"),
        each("{a}. {t}. {v}, {y}.<br>"),
        each("<b>{t}</b><br>{a}<br>{v}, {y}<br><br>"),
        each("{a}<br><a href=p.html>{t}</a><br>{v}, {y}<br>"),
        each("<h3>{t}</h3><div>{a}</div><div>{v}, {y}</div><p>We show that it is so.</p>"),
        each("<h3>{y}</h3><ul><li>{a}, “{t}”, {v}.</li></ul>"),
        each("<ul><li>{t}<ul><li>{a}</li><li>{v} {y}</li></ul></li></ul>"),
        f"<table>{each('<tr><td>{y}</td><td>{a}. {t}. {v}.</td></tr>')}</table>",
        f"<dl>{each('<dt>{t}</dt><dd>{a}. {v}, {y}.</dd>')}</dl>",
        each("<p><a href=p.pdf>{t}</a> {a}, {v}, {y} (Best Paper Award)</p>"),
        each("<div>{a}. {t}. {v}, {y}.<pre>@article{{k, title = {{{t}}}, year = {y}}}</pre></div>"),
    ],
)
def test_markups_give_the_same_papers(body):
    found = [(p.title, p.year, p.venue, p.authors.count) for p in read(body)]
    assert found == [(title, year, venue, Count(2, 2)) for _, title, venue, year in PAPERS]


@pytest.mark.parametrize("heading", ["Invited Talks", "Teaching", "News", "Recommended books"])
def test_other_sections_hold_no_papers(heading):
    other = f"<h2>{heading}</h2><p>Maria Rossi. Dunes for beginners. Ocean Conference, 2018.</p>"
    menu = "<nav><a href=p.html>Publications</a><a href=t.html>Teaching</a></nav>"
    assert [p.title for p in read(menu + each("<p>{a}. {t}. {v}, {y}.</p>") + other)] == TITLES


def test_a_title_or_venue_with_a_headings_words_is_no_heading():
    title = "Ranking scientific papers by readers"
    (paper,) = read(f"<h4>{title}</h4>Maria Rossi<br><b>Journal of Coasts</b><br>12 (2019), 1-9")
    assert (paper.title, paper.venue, paper.year) == (title, "Journal of Coasts", 2019)


@pytest.mark.parametrize(
    "form",
    ["<p>{a}</p><p>{t}</p><p>{v}, {y}</p>", "<p>{t}</p><p>{v}, {y}</p><p>{a}</p>"],
)
def test_names_between_two_titles_go_to_their_own(form):
    found = read("<p>Some work on lagoons</p>" * form.startswith("<p>{a}") + each(form))
    firsts = [(paper.title, paper.authors.people[0].name.family) for paper in found]
    assert firsts == list(zip(TITLES, ["Rossi", "Schmidt"], strict=True))


def test_an_unread_first_title_does_not_shift_the_names():
    unread = "<p>Workshop on the Proceedings of the Sand Conference, 2018</p><p>Paul Novak</p>"
    found = read(unread + each("<p>{t} ({v}, {y})</p><p>{a}</p>") + "<p>More on this soon</p>")
    assert [paper.authors.people[0].name.family for paper in found] == ["Rossi", "Schmidt"]


def test_remarks_among_the_papers_are_left_out():
    remarks = (
        "<p>See <a href=all.pdf>the full list of publications</a>.</p>"
        "<p>Two papers on dunes are accepted by OCEANS 2024.</p>"
        "<p>Maria Rossi. A theory of all beaches. In preparation, 2025.</p>"
    )
    assert [p.title for p in read(remarks + each("<p>{a}. {t}. {v}, {y}.</p>"))] == TITLES


def test_with_no_heading_only_the_owners_whole_references_count():
    body = each("<p>{a}. {t}. {v}, {y}.</p>") + "<p>Paul Novak. On gauges. Ocean Letters, 2010.</p>"
    assert [p.title for p in read(body, heading="")] == TITLES


@pytest.mark.parametrize(
    "entry",
    [
        "{t} (with David Chen and A. Schmidt), Journal of Coasts 3 (2019), 1-9.",
        "``{t}'', with D. Chen and A. Schmidt, STOC (2019).",
        "<i>{t}</i><br>Joint work with David Chen, Anna Schmidt<br>Journal of Coasts, 2019",
    ],
)
def test_with_gives_the_count_but_not_the_order(entry):
    (paper,) = read(f"<p>{entry.format(t=TITLES[0])}</p>")
    assert (paper.title, paper.year, paper.authors.count) == (TITLES[0], 2019, Count(3, 3))
    assert [p.name.family for p in paper.authors.people] == ["Rossi", "Chen", "Schmidt"]
    assert not (paper.authors.complete or paper.authors.from_start)


@pytest.mark.parametrize("authors", ["", "David Chen and Anna Schmidt. ", "Maria Rossi et al. "])
def test_a_count_stays_open_unless_the_whole_byline_shows(authors):
    (paper,) = read(f"<li>{authors}{TITLES[0]}. Journal of Coasts 3 (2019), 1-9.")
    assert paper.authors.count.high is None


def test_with_no_owner_given_a_byline_without_the_usual_name_stays_open():
    odd = "<p>Paul Novak. Gauges and their errors. Ocean Letters, 2010.</p>"
    found = read(each("<p>{a}. {t}. {v}, {y}.</p>") + odd, owner=None)
    assert [paper.authors.complete for paper in found] == [True, True, False]


@pytest.mark.parametrize("last", ["and Anna Schmidt", "Anna Schmidt"])
def test_a_name_that_runs_into_the_venue_gives_no_wrong_count(last):
    (paper,) = read(f"<p><b>{TITLES[0]}</b><br>Maria Rossi, David Chen, {last} OCEANS 2019</p>")
    assert paper.authors.count in (Count(2, None), Count(3, None), Count(3, 3))


def test_names_that_only_a_style_sheet_parts():
    names = "<span>Maria Rossi</span> <span>David Chen</span> <span>Anna Schmidt</span>"
    (paper,) = read(f"<div><h3>{TITLES[0]}</h3><div>{names}</div><div>In OCEANS, 2019</div></div>")
    assert paper.authors.count == Count(3, 3)


def test_links_are_resolved_and_give_identifiers():
    (paper,) = read(
        f"<li><a href=/chen>David Chen</a>, Maria Rossi. <a href=sand.html>{TITLES[0]}</a>. "
        "Coasts, 2019. [<a href=talk.pdf>slides</a>] [<a href='javascript:x()'>pdf</a>] "
        "[<a href='http://[bad'>pdf</a>] [<a href=https://doi.org/10.1234/AB>doi</a>]",
        heading="<h2>Journal articles</h2>",
    )
    assert paper.urls == ("https://example.org/~rossi/sand.html", "https://doi.org/10.1234/AB")
    assert (paper.doi, paper.kind, paper.source) == ("10.1234/ab", Kind.ARTICLE, "homepage")
    assert paper.citations is None


def test_a_list_is_never_promised_whole_and_follows_the_charset():
    page = "<h2>Papers</h2><p>José García. Sand in tidal inlets. Journal of Coasts, 2019.</p>" * 2
    found = read_publication_list(page.encode("latin-1"), URL, charset="latin-1")
    assert [str(paper.authors.people[0]) for paper in found.listings] == ["José García"]
    assert not found.whole


def test_an_overlarge_page_is_refused(monkeypatch):
    monkeypatch.setattr(reading, "MAX_BYTES", 10)
    with pytest.raises(BylineError, match="MB"):
        read("")


@given(
    st.lists(
        st.sampled_from(
            ["<li>", "<b>", "</b>", "<br>", "<a href=x>", "<td>", "(with )", "2019", "<h3>", "“"]
        )
    )
)
def test_markup_alone_holds_no_papers(parts):
    assert not any(paper.authors.people for paper in read(" ".join(parts)))

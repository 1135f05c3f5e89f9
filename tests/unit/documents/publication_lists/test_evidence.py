import pytest

from byline.documents.own_papers import own_papers
from byline.documents.publication_lists import read_publication_list

pytest.importorskip("pycrfsuite")

OWNER = "Maria Rossi"
PAPERS = [
    ("Maria Rossi, David Chen", "Sand transport in tidal inlets", "Journal of Coasts", 2019),
    ("Anna Schmidt, Maria Rossi", "A simple model of the lagoon", "Marine Geology", 2021),
    ("Maria Rossi, Paul Novak", "Efficient estimation of sediment budgets", "Ocean Letters", 2016),
    ("David Chen, Maria Rossi", "Storms and the growth of barrier islands", "Geomorphology", 2015),
]
UNCLEAR = [
    ("Maria Rossi, Wei Zhang", "Can we trust our models? What you see is not all", "Nature", 2020),
    ("Paul Novak, Maria Rossi", "Hamilton Jacobi Bellman", "Annals of Probability", 2017),
    ("Wei Zhang, Maria Rossi", "Teaching Code to Robots Early", "Robot Letters", 2018),
]
REFERENCE = "<p>{a}. {t}. {v}, {y}.</p>"


def listed(form, papers=PAPERS):
    surnames = (", ".join(name.split()[1] for name in a.split(", ")) for a, *_ in papers)
    return "".join(
        form.format(a=a, s=s, t=t, v=v, y=y)
        for s, (a, t, v, y) in zip(surnames, papers, strict=True)
    )


def read(body, heading="<h2>Publications</h2>"):
    page = f"<h1>{OWNER}</h1>{heading}{body}"
    return own_papers(
        read_publication_list(page, "https://a.example/", owner=OWNER).listings, OWNER
    )


def titles(papers):
    return [paper[1] if isinstance(paper, tuple) else paper.title for paper in papers]


@pytest.mark.parametrize(
    "form",
    [
        "<p><b>{t}</b></p><p>{a}</p><p>{v} ({y})</p><p><a href=x>Project Page and Demo</a></p>",
        "<li><div class=title>{t}</div><div class=who>{a}</div><div class=at>{v}, {y}</div></li>",
        "<h2><a href=p.html>{t}</a></h2><p>Published in <i>{v}</i>, {y}</p>",
        "<li><span class=a>{a}</span> <span class=t>{t}</span> <i>{v}</i> {y}</li>",
    ],
)
def test_the_clear_entries_show_where_the_titles_of_the_others_are(form):
    assert titles(read(listed(form, PAPERS + UNCLEAR))) == titles(PAPERS + UNCLEAR)


@pytest.mark.parametrize(
    "stray",
    [
        "<p>Skiing, tennis, biking and <a href=x>long walks</a></p><p>Updated: October, 2019</p>",
        "<p><a href=x>University of California, Irvine</a><br>Last modified: 16 Dec 2015</p>",
        "<p>Maria Rossi, Wei Zhang<br>Proceedings of the Sand Conference, 2018</p>",
        "<p>R9: [ Abstract ] | [ <a href=b>BibTex</a> ] | [ <a href=r.pdf>PDF</a> ]</p>",
        "<p>Auteurs: Maria Rossi, Dener François et Hamidou Koné<br><a href=//doi.org/x>DOI</a>",
        "<p><a href=a.pdf>Read the whole paper</a></p>",
        "<ul>" + "".join(f"<li><a href=t>Waves in {x} seas</a>" for x in ("cold", "warm", "old")),
    ],
)
def test_what_lacks_evidence_of_a_paper_is_not_counted(stray):
    assert titles(read(listed(REFERENCE) + stray)) == titles(PAPERS)


@pytest.mark.parametrize(
    "form",
    ['<p>"{t}"; {s}; {v}, {y}.', "<p>{s} ({y}). {t}. {v}.", "<p><b>{t}</b><br>{s}<br>{v} {y}"],
)
def test_authors_named_by_surname_alone_are_separate_people(form):
    found = read(listed(form))
    assert titles(found) == titles(PAPERS)
    assert [str(person) for person in found[1].authors.people] == ["Schmidt", "Rossi"]


@pytest.mark.parametrize("heading", ["Research interests", "Projects", "News"])
def test_the_owners_references_count_once_wherever_they_are_cited(heading):
    cited = f"<h2>{heading}</h2>{listed(REFERENCE)}<p>Paul Novak. On gauges. Ocean Letters, 2010."
    assert titles(read(listed(REFERENCE, PAPERS[:1]) + cited)) == titles(PAPERS)


def test_a_heading_of_journal_papers_opens_a_list_and_a_prize_does_not_end_it():
    form = "<p>{t}<br>{v}, {y}<br><b>Best Paper Award</b></p>"
    assert titles(read(listed(form), "<h2>Teaching</h2><h2>Journal Papers</h2>")) == titles(PAPERS)

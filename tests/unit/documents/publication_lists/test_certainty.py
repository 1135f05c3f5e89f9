"""However an entry is written, the number of its authors lies in the range that is given."""

import pytest

from byline.documents.publication_lists import read_publication_list
from byline.records import Count

pytest.importorskip("pycrfsuite")

TITLE = "Sand transport in tidal inlets"


def read(body, owner="Maria Rossi"):
    page = "<h2>Publications</h2>" + body.format(t=TITLE, v="Journal of Coasts")
    return read_publication_list(page, "https://example.org/", owner=owner).listings


@pytest.mark.parametrize(
    ("entry", "true"),
    [
        ("Maria Rossi, David Chen <a href='#'>more</a>. {t}. {v}, 2019.", 3),
        ("<b>{t}</b><br>Maria Rossi, David Chen <button>Show all authors</button><br>{v}, 2019", 2),
        ("<h3>{t}</h3>Rossi, M., Chen, D. <button>&amp; 412 others</button>, 2019, In: {v}.", 414),
        ("<b>{t}</b><br>Maria Rossi, David Chen <a href='#x'>[+12]</a><br>{v}, 2019", 14),
        ("<b>{t}</b><br>Maria Rossi &amp; 1 other<i hidden>, Paul Novak</i><br>{v}, 2019", 2),
        ("<h3>{t}</h3>Rossi, M. (Editor) &amp; Nyborg, T. (Guest), 2021, Oslo: Munk Press.", 2),
        ("M. ROSSI, P. BIANCHI E ALTRI, {t}, {v}, 2019.", 3),
        ("Rossi, M. (2019). {t}. {v}, 3, 1-9. (samen met Jan de Vries)", 2),
        ("Maria Rossi, {t}, {v} 3 (2019), 1-9 (co-authors: D. Chen, A. Schmidt)", 3),
        ("<b>{t}</b><br>Maria Rossi<br>{v}, 2019<br>Contributors: David Chen; Anna Schmidt", 3),
        ("M. Rossi (5th of 14 authors). {t}. {v}, 2019.", 14),
        ("Chen D, --, Rossi M, Novak P. {t}. {v}. 2019;3:1-9.", 4),
        ("{t}, with David Chen, Schmidt and Novak, {v}, 2019.", 4),
        ("{t} (with Chen, Schmidt), {v}, 2019.", 3),
        ("Rossi Bianchi, Xela Luisa (2019). {t}. {v}, 3, 1-9.", 1),
        ("Maria Rossi, David Chen, danah boyd. {t}. {v}, 2019.", 3),
        ("<b>{t}</b>. Maria Rossi, David Chen, danah boyd. {v}, 2019.", 3),
        ("<b>{t}</b><br>Maria Rossi, David Chen <button><i></i></button><br>{v}, 2019", 2),
        ("<b>{t}</b><br>Maria Rossi, David Chen (mehr anzeigen)<br>{v}, 2019", 2),
        ("Rossi M, Chen D. {t}. {v}. 2019;3:1-9. Autores: 12. Posición: 3", 12),
        ("<b>{t}</b><br>with David Chen, Anna Schmidt,<br>and Novak<br>{v}, 2019", 4),
        ("Rossi, Maria, Chen, David, Schmidt, Anna (2019). {t}. {v}, 3, 1-9.", 3),
        ("Rossi, Maria, Van Der Berg, Jan Wubbo (2019). {t}. {v}, 3, 1-9.", 2),
        ("Rossi, M., Wei, L. κ.ά. (2021). {t}. {v}, 4, 1-9.", 3),
        ("M. Rossi, L. Wei. {t}. {v}, 2021. On behalf of the DUNE Consortium.", 40),
        ("<b>{t}</b><p>Maria Rossi, Li Wei<p><a href=#>See full author list</a><p>{v} (2021)", 9),
        ("Abe, A., Dunn, C. (including Rossi, M.), “{t},” {v} 80, 1 (2009).", 3),
    ],
)
def test_a_doubtful_byline_gives_a_lower_bound_that_holds(entry, true):
    (paper,) = read(f"<div>{entry}</div>")
    assert paper.authors.count.low <= true and paper.authors.count.high is None


@pytest.mark.parametrize(
    "entry",
    [
        "<h4>{t}</h4><ul><li>Maria Rossi</li><li>David Chen</li><li>Eva Fodor</li></ul>{v}, 2019",
        "<h4>{t}</h4><div>Maria Rossi, David Chen,</div><div>Eva Fodor</div><p>{v}, 2019</p>",
        "Rossi, Maria/Chen, David/Fodor, Eva: {t}, in: {v} 3 (2019), S. 1-9.",
        "Rossi, M., Smith, E.A., &amp; Khan, U. A. (2019). {t}. {v}, 3, 1-9.",
        "Rossi, M., Martín Soto, A. y López, R. (2019). {t}. {v}, 3, 1-9.",
        "(gemeinsam mit Uta Roth und Peter Lang) {t}, in: {v} 47 (2019), S. 201-230.",
        "Maria Rossi, David Chen and Eva Fodor. {t}. {v}, 2019. <button>Cite</button>",
    ],
)
def test_a_clear_byline_is_counted(entry):
    (paper,) = read(f"<div>{entry}</div>")
    assert (paper.title, paper.authors.count) == (TITLE, Count(3, 3))


@pytest.mark.parametrize(
    ("entry", "title"),
    [
        ("Ковальчик П., Иванов И. И. и др. Песок и приливы // Океанология. 2017. Т. 29.", "Песок"),
        ("[2] 王芳, 张磊, 等. 潮汐通道的泥沙输运[J]. 海洋学报, 2021, 37(2): 20-35.", "潮汐"),
        ("Zhang L, Rossi M, etc. {t}[J]. {v}, 2020, 70: 104500.", TITLE),
    ],
)
def test_other_languages_styles_are_cut_too(entry, title):
    (paper,) = read(f"<p>{entry}</p>")
    assert paper.title.startswith(title) and paper.authors.count == Count(3, None)


@pytest.mark.parametrize("heading", ["", "<h3>Thèses encadrées</h3>", "<h3>Theses supervised</h3>"])
def test_a_students_thesis_is_not_the_owners_paper(heading):
    own = "<p>Maria Rossi. {t}. {v}, 2019.</p>"
    thesis = "<p>Paul Novak. Gauges and their errors. PhD thesis, University of Turin, 2022.</p>"
    assert [paper.title for paper in read(own + heading + thesis)] == [TITLE]


def test_press_coverage_is_no_paper_and_a_wrapped_link_gives_its_doi():
    link = "https://www.google.com/url?q=https%3A%2F%2Fdoi.org%2F10.1234%2Fab&sa=D"
    entry = f"<p><a href='{link}'>{{t}}</a></p><p><i>{{v}}</i>, 2018. Coverage: The Daily News</p>"
    assert [(paper.title, paper.doi) for paper in read(entry)] == [(TITLE, "10.1234/ab")]

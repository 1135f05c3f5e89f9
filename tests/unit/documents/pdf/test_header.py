import pytest

from byline.documents.pdf import read_document
from byline.documents.pdf.lines import SOFT_HYPHEN, join_lines
from byline.documents.pdf.name_runs import read_run

TITLE = "Tides and Sand in a Shallow Lagoon"
THREE = ["Maria Rossi", "David Chen", "Anna Schmidt"]


def names(document):
    return list(map(str, document.authors))


def test_an_article_gives_its_header(sheet, paper, abstract_lines):
    first = sheet().line("Journal of Coasts 12 (2011) 1-9", 19).skip(30).title()
    first.line("Maria Rossi^1,*^, David Chen^2^ and Anna Schmidt^1^", 12)
    first.line("^1^University of Padua, Italy", 9, "italic")
    document = read_document(paper(first))
    assert document.is_article
    assert (document.title, names(document)) == (TITLE, THREE)
    assert document.abstract == " ".join(abstract_lines)
    assert (document.page_count, document.problem) == (4, None)


@pytest.mark.parametrize(
    "lines",
    [
        ["Maria Rossi, David Chen, and Anna", "Schmidt"],
        ["Maria Rossi · David Chen · Anna Schmidt"],
        ["By Maria Rossi, David Chen & Anna Schmidt*"],
        ["Maria Rossi^a^ David Chen^b^ Anna Schmidt^a,b^"],
        ["Maria Rossi, Member, IEEE, David Chen, Fellow, IEEE, and Anna Schmidt"],
        ["Maria Rossi, MD, PhD; David Chen, MPH; Anna Schmidt, MD"],
        ["Rossi, Maria^1^ and Chen, David^2^ and Schmidt, Anna^1^"],
        [*THREE, "^1^KU Leuven"],
        [*THREE, "Department of Earth Science, Stanford University", "May 16, 2000"],
    ],
)
def test_ways_of_printing_authors(sheet, paper, lines):
    assert names(read_document(paper(sheet().title().lines(lines, size=11)))) == THREE


def test_authors_side_by_side_over_their_addresses(sheet, paper):
    first = sheet().title()
    for x, name in zip((72, 240, 410), THREE, strict=True):
        first.y = 120
        first.line(name, 12, x=x).line("Santa Cruz", x=x).line("Marine Institute", x=x)
    assert names(read_document(paper(first))) == THREE


def test_names_in_capitals_before_their_affiliations(sheet, paper):
    lines = ["MARIA ROSSI and DAVID CHEN, Inria, France", "ANNA SCHMIDT, The Lido Group, Italy"]
    document = read_document(paper(sheet().title().lines(lines, size=11)))
    assert names(document) == [name.upper() for name in THREE]
    assert (document.byline.groups, document.byline.doubt) == ((), None)


def test_an_editor_is_no_author(sheet, paper):
    first = sheet().title().line("Maria Rossi").skip().line("Edited by", 8).line("David Chen")
    assert names(read_document(paper(first))) == ["Maria Rossi"]


def test_the_author_may_stand_above_the_title(sheet, paper):
    document = read_document(paper(sheet().line("Maria Rossi", 12).skip().title()))
    assert (document.title, names(document)) == (TITLE, ["Maria Rossi"])


def test_a_subtitle_joins_the_title(sheet, paper):
    first = sheet().line("Tides and Sand", 17, "bold").line("Forty years of gauges", 13, down=20)
    document = read_document(paper(first.skip().line("Maria Rossi", 11)))
    assert document.title == "Tides and Sand: Forty years of gauges"


def test_an_accent_drawn_apart_returns_to_its_letter(sheet, paper):
    first = sheet().title().line("Jose Garcia and David Chen", 12).line("´", 12, x=88, down=0)
    assert names(read_document(paper(first))) == ["José Garcia", "David Chen"]


def test_an_abstract_with_no_heading_is_set_apart(sheet, pdf, abstract_lines):
    first = sheet().title().line("Maria Rossi", 12).skip().lines(abstract_lines, size=9, x=100)
    assert read_document(pdf(first.body())).abstract == " ".join(abstract_lines)


def test_the_first_section_is_no_abstract(sheet, pdf):
    assert read_document(pdf(sheet().title().line("Maria Rossi", 12).body())).abstract is None


def test_an_inline_abstract_ends_at_the_keywords(sheet, pdf, abstract_lines):
    lines = [f"Abstract—{abstract_lines[0]}", *abstract_lines[1:], "Index Terms—tides, sand"]
    first = sheet().title().line("Maria Rossi", 12).skip().lines(lines).body()
    assert read_document(pdf(first)).abstract == " ".join(abstract_lines)


def test_a_cover_gives_way_to_the_paper(sheet, pdf):
    cover = sheet().title("Open Archive of the Lagoon").line("Deposited in 2020.")
    document = read_document(pdf(cover, sheet().title().lines(THREE, size=12).abstract().body()))
    assert (document.title, names(document)) == (TITLE, THREE)


def test_authors_go_on_to_the_second_page(sheet, pdf):
    first = sheet().title().lines(THREE[:2], size=12)
    second = sheet().line(THREE[2], 12).abstract().body()
    assert names(read_document(pdf(first, second))) == THREE


@pytest.mark.parametrize("heading", ["Homework 3, Fall 2020", "Curriculum Vitae", "Master Thesis"])
def test_other_documents_are_not_articles(sheet, pdf, heading):
    first = sheet().title(heading).line("Maria Rossi", 12).body()
    assert not read_document(pdf(first, sheet().body())).is_article


def test_slides_are_not_an_article(sheet, pdf):
    slides = [
        sheet((720, 540)).title().line(f"Maria Rossi, slide {n}" + " sand" * n) for n in range(9)
    ]
    document = read_document(pdf(*slides))
    assert (document.is_article, document.problem) == (False, None)


def test_broken_words_and_links_are_joined():
    assert (
        join_lines([f"a shal{SOFT_HYPHEN}", f"low Anglo{SOFT_HYPHEN}", "Saxon bay"])
        == "a shallow Anglo-Saxon bay"
    )
    assert join_lines(["doi:10.1234/", "abc, pages 1–", "9"]) == "doi:10.1234/abc, pages 1–9"


def test_a_run_keeps_groups_and_cuts_apart_from_names():
    run = read_run("Maria Rossi et al., for the Lagoon Collaboration")
    assert (run.names, run.groups, run.cut) == (("Maria Rossi",), ("Lagoon Collaboration",), True)
    assert read_run("M. Rossi D. Chen").names == ("M. Rossi", "D. Chen")
    assert read_run("Maria Rossi David Chen").doubtful
    assert not read_run("Maria A. van der Berg").doubtful

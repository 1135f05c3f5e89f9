import json

import pytest

from byline.authors.extraction import ExtractionMethod
from byline.documents.pdf import extract_authors_from_pdf
from byline.sources.formats.bibtex_syntax import from_latex

TITLE = "Tides and sand in a shallow lagoon"
BYLINE = "Maria Rossi, David Chen and Anna Schmidt"


@pytest.fixture
def extract(sheet, paper):
    def run(lines=(BYLINE,), seeds=("M Rossi", "..."), title=TITLE, **ending):
        first = sheet().title().lines(lines, size=12)
        return extract_authors_from_pdf(paper(first, **ending), seeds, title=title)

    return run


def test_a_clear_header_completes_the_list(extract):
    found = extract()
    assert list(map(str, found.authors)) == ["Maria Rossi", "David Chen", "Anna Schmidt"]
    assert (found.complete, found.method, found.evidence.text) == (
        True,
        ExtractionMethod.PDF,
        BYLINE,
    )


@pytest.mark.parametrize(
    "asked",
    [
        {"title": "Tides and sand in a deep fjord"},
        {"title": f"{TITLE} II"},
        {"title": f"Erratum: {TITLE}"},
        {"seeds": ["D Chen"]},
        {"seeds": ["M Rossi", "P Novak"]},
        {"seeds": [], "title": None},
    ],
)
def test_another_paper_gives_nothing(extract, asked):
    found = extract(**asked)
    assert (found.authors, found.complete, found.method) == ((), False, ExtractionMethod.NONE)
    assert found.evidence.note


@pytest.mark.parametrize(
    "lines",
    [
        ["Maria Rossi, David Chen et al."],
        ["Maria Rossi, David Chen,"],
        ["Maria Rossi, David Chen Anna Schmidt"],
        ["Maria Rossi, Suharto, David Chen"],
        ["Maria Rossi", "Suharto"],
        ["Maria Rossi, Juan Carlos", "Garcia Lopez, David Chen"],
        ["Maria Rossi, University of Padua, David Chen, Stanford University"],
        ["Maria Rossi", "Stanford University", "Paul Scherrer"],
        ["Maria Rossi, David Chen", "Maria Rossi"],
    ],
)
def test_a_doubtful_list_gives_only_the_seeds(extract, lines):
    found = extract(lines)
    assert (list(map(str, found.authors)), found.complete) == (["Maria Rossi"], False)


def test_names_in_other_type_leave_the_list_open(sheet, paper):
    first = sheet().title().line("Maria Rossi, David Chen", 12).line("and Anna Schmidt", 9)
    assert not extract_authors_from_pdf(paper(first), ["M Rossi"]).complete


def test_additional_authors_at_the_end_leave_the_list_open(extract):
    assert not extract(last_words="Additional authors: Paul Novak.").complete


def test_a_source_that_shows_more_authors_leaves_the_list_open(extract):
    assert not extract(seeds=["M Rossi", "D Chen", "A Schmidt", "…"]).complete


def test_a_collaboration_leaves_the_count_open(extract):
    found = extract([BYLINE, "on behalf of the Lagoon Collaboration"])
    assert found.as_author_list().count.high is None


def test_slides_of_the_paper_do_not_complete_it(sheet, pdf):
    slides = pdf(sheet((720, 540)).title().line("Maria Rossi", 12).abstract())
    assert not extract_authors_from_pdf(slides, ["M Rossi"], title=TITLE).complete


def test_real_papers_are_never_complete_with_a_wrong_count(shared):
    folder = shared / "data" / "pdf-documents"
    rows = map(json.loads, (folder / "index.jsonl").read_text(encoding="utf-8").splitlines())
    complete = 0
    for row in [row for row in rows if row["article"] and row["split"] == "dev"][::3]:
        found = extract_authors_from_pdf(
            (folder / row["file"]).read_bytes(), [from_latex(row["authors"][0])], title=row["title"]
        )
        complete += found.complete
        assert not found.complete or len(found.authors) == len(row["authors"]), row["file"]
    assert complete >= 14

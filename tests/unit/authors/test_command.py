"""What `byline extract` reads, and what it says."""

from byline.authors import Extraction, ExtractionMethod
from interfaces.cli.documents import read_authors
from interfaces.reports.terminal.extraction import extraction_lines

TITLE = "Tides in shallow lakes"


def shown(tmp_path, byline, seeds):
    (page := tmp_path / "page.html").write_text(f"<h1>{TITLE}</h1><p>{byline}</p>")
    return "\n".join(extraction_lines(read_authors(str(page), seeds, TITLE)))


def test_an_open_count_of_a_complete_list_is_explained(tmp_path):
    text = shown(tmp_path, "Ada Bruni, Carlo Dalla, Lakes Consortium", "A Bruni")
    assert "≥ 2, since a group's members are not listed" in text


def test_the_confidence_is_shown(tmp_path):
    assert "Complete: yes (confidence 9" in shown(tmp_path, "Ada Bruni and Carlo Dalla", "A Bruni")


def test_a_title_alone_asks_for_a_seed_where_there_is_no_metadata(tmp_path):
    assert "Give a person as a seed" in shown(tmp_path, "Ada Bruni, Carlo Dalla", "")


def test_a_pdf_goes_to_the_reader_of_pdfs(tmp_path, monkeypatch):
    read = Extraction(method=ExtractionMethod.PDF)
    monkeypatch.setattr("byline.documents.pdf.extract_authors_from_pdf", lambda *_, **__: read)
    (paper := tmp_path / "paper.pdf").write_bytes(b"%PDF-1.7")
    assert read_authors(str(paper), "A Bruni", None) is read

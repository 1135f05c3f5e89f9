import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from byline.documents.pdf import document, engine_process, extract_authors_from_pdf, read_document
from interfaces.cli.documents import commands


@pytest.fixture
def good(sheet, paper):
    return paper(sheet().title().line("Maria Rossi", 12))


def test_each_kind_of_bad_file_is_named(sheet, pdf, good):
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'1' * 64}>/U<{'2' * 64}>>>/ID[<00><00>]"
    stamped = [sheet().line("This content was downloaded from a library") for _ in range(4)]
    for data, reason in [
        (b"", "not a PDF"),
        (b"<html>Sign in</html>", "not a PDF"),
        (good[:200], "damaged"),
        (pdf(sheet().title(), trailer=lock), "encrypted"),
        (pdf(sheet()), "scan"),
        (pdf(*stamped), "scan"),
    ]:
        read = read_document(data)
        assert reason in read.problem
        assert (read.is_article, read.title, read.authors, read.references) == (False, None, (), ())
        assert extract_authors_from_pdf(data, ["M Rossi"]).evidence.note == read.problem


def test_a_huge_file_is_refused(good, monkeypatch):
    monkeypatch.setattr(engine_process, "MAX_BYTES", 1000)
    assert "larger than" in read_document(good).problem


def test_a_long_file_keeps_its_header(good, monkeypatch):
    monkeypatch.setattr(document, "MAX_PAGES", 2)
    read = read_document(good)
    assert read.title
    assert read.references == ()
    assert "at most 2 pages" in read.references_problem


def test_a_file_that_stalls_pdfium_is_stopped_and_the_next_is_read(sheet, pdf, good, monkeypatch):
    # Each drawing draws the next one ten times.
    content = "/X Do " * 10
    forms = [
        f"<</Subtype/Form/BBox[0 0 9 9]/Resources<</XObject<</X {n + 1} 0 R>>>>"
        f"/Length {len(content)}>>\nstream\n{content}\nendstream"
        for n in range(3, 15)
    ]
    page = sheet()
    page.drawn.append(content)
    with monkeypatch.context() as patch:
        patch.setattr(engine_process, "MAX_SECONDS", 0.5)
        stalled = read_document(pdf(page, resources="/XObject<</X 3 0 R>>", more=forms))
    assert "0.5 seconds" in stalled.problem
    assert read_document(good).is_article


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=30)
@given(st.lists(st.tuples(st.integers(0, 2500), st.sampled_from(b"0 -9.<>/T")), max_size=12))
def test_damage_gives_a_reading_or_a_problem(good, changes):
    damaged = bytearray(good)
    for at, byte in changes:
        damaged[at] = byte
    read = read_document(bytes(damaged))
    assert bool(read.problem) != bool(read.page_count)
    assert len(read.references) <= 1


def test_threads_get_their_own_results(sheet, paper):
    titles = [f"Tides of Lagoon Number {n}" for n in range(6)]
    files = [paper(sheet().title(title).line("Maria Rossi", 12)) for title in titles]
    with ThreadPoolExecutor(3) as pool:
        assert [read.title for read in pool.map(read_document, files)] == titles


def test_the_command_prints_json_and_fails_on_a_bad_file(good, tmp_path):
    path = tmp_path / "paper.pdf"
    path.write_bytes(good)
    facts = json.loads(CliRunner().invoke(commands, ["read-pdf", str(path), "--json"]).stdout)
    assert (facts["authors"], facts["references"][0]["year"]) == (["Maria Rossi"], 1999)
    assert (
        "Authors:     Maria Rossi" in CliRunner().invoke(commands, ["read-pdf", str(path)]).stdout
    )
    path.write_bytes(b"nothing")
    result = CliRunner().invoke(commands, ["read-pdf", str(path)])
    assert (result.exit_code, result.stdout) == (1, "")
    assert "paper.pdf: The file is not a PDF" in result.stderr

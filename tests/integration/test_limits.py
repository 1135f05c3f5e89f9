"""Input just past each stated limit is refused with an error that the user can read."""

import asyncio
import gzip
import io
import zipfile
from types import SimpleNamespace

import pytest

from byline import parse_reference, read_document, topics
from byline.errors import BylineError
from byline.indices.compute import compute
from byline.indices.exercises import load_exercise
from byline.indices.formulas.parsing import check_formulas
from byline.indices.rules import Rules
from byline.indices.values import Paper, Record
from byline.records import Count
from byline.results.frozen import FrozenFile, open_frozen
from byline.sources.files import read_files
from byline.sources.replies import Reply
from byline.sources.roster import read_roster
from crawler.spiders import whole_lists
from interfaces.demo.server import Host, HttpReply, Server
from tests.support.commands import Office
from tests.unit.documents.pdf.conftest import Sheet, write_pdf

MB = 2**20


def cases(**makers):
    return pytest.mark.parametrize("make", makers.values(), ids=makers)


def zipped_zeros(size):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=6) as book:
        book.writestr("xl/sharedStrings.xml", bytes(size))
    return out.getvalue()


@cases(
    bytes=lambda: bytes(500 * 10**6 + 1),
    rows=lambda: b"name\n" + b"Ada Bruni\n" * 10**6,
    cells=lambda: b"name" + b",x" * 500 + b"\nAda" * 100_000,
    rows_above_the_header=lambda: b"x\n" * 51 + b"name\nAda",
    unclosed_quotes=lambda: b"name,id\n" + b'"a,"b"\n' * 9999,
    unpacked_workbook=lambda: zipped_zeros(50_000_000),
)
def test_an_oversize_roster(make):
    with pytest.raises(BylineError):
        read_roster(make(), "staff")


def doubling_macros():
    doubled = "".join(f"@string{{m{n + 1} = m{n} # m{n}}}\n" for n in range(18))
    return f"@string{{m0 = {{abc}}}}\n{doubled}{'@article{k, title = m18}' * 100}"


@cases(braces=lambda: f"@article{{k, title={'{' * 14}Tides{'}' * 14}}}", macros=doubling_macros)
def test_oversize_bibtex(make):
    with pytest.raises(BylineError):
        read_files([("papers.bib", make().encode())])


def test_a_service_that_states_too_long_a_list():
    async def fetch(*_, **__):
        return SimpleNamespace(body=b"")

    reply = Reply((), "2", 20_001)
    service = SimpleNamespace(label="A service", fetch=fetch, read=lambda _: reply)
    with pytest.raises(BylineError, match="20,00"):
        asyncio.run(whole_lists.whole_list(service, "/works", lambda _: {}, 100))


@cases(
    number=lambda: [(f"f{n}", "citations") for n in range(51)],
    length=lambda: [("f", "1+" * 250 + "1")],
    depth=lambda: [("f", "(" * 200 + "1" + ")" * 200)],
    power=lambda: [("f", "citations ** 9 ** 9 ** 9")],
)
def test_oversize_formulas(make):
    with pytest.raises(BylineError):
        check_formulas(make())


def exercise(tracks=1, indicators=1):
    indicator = '[[tracks.indicators]]\nname = "i{}"\nindex = "h"\nthreshold = 1\n'
    track = "[[tracks]]\nneeded = 1\n" + "".join(map(indicator.format, range(indicators)))
    return 'name = "a"\ntitle = "a"\ndated = "a"\n' + track * tracks


@cases(
    length=lambda: exercise() + "#" * 10**7,
    tracks=lambda: exercise(tracks=21),
    indicators=lambda: exercise(indicators=51),
)
def test_an_oversize_exercise(make):
    assert load_exercise(exercise())
    with pytest.raises(BylineError):
        load_exercise(make())


@pytest.mark.parametrize(("citations", "authors"), [(10**13, 1), (1, 10**13)])
def test_a_paper_with_an_impossible_count(citations, authors):
    with pytest.raises(BylineError):
        paper = Paper("a", Count(citations, citations), Count(authors, authors))
        compute(Record((paper,)), ["h", "hm"], Rules(2026))


@pytest.mark.parametrize("filling", [b" ", b"\n"], ids=["one long line", "many lines"])
def test_a_frozen_file_that_unpacks_to_too_much(filling):
    data = gzip.compress(b'{"format":"byline-frozen","version":1,')
    data += gzip.compress(filling * MB) * 400
    with pytest.raises(BylineError):
        FrozenFile("a.byline", lambda: io.BytesIO(data))


def test_an_oversize_frozen_file(tmp_path):
    with (path := tmp_path / "huge.byline").open("wb") as file:
        file.truncate(64 * 1024 * MB)
    with pytest.raises(BylineError, match="GB"):
        open_frozen(path)
    path.unlink()


def test_an_oversize_reference():
    with pytest.raises(BylineError):
        parse_reference("a " * 50_001)


@cases(
    bytes=lambda: b"%PDF" + bytes(100 * MB),
    pages=lambda: write_pdf(*(Sheet().line("Tides and sand") for _ in range(501))),
)
def test_an_oversize_pdf_gives_no_references(make):
    document = read_document(make())
    assert document.references_problem and not document.references


def test_too_many_topics_or_submissions():
    with pytest.raises(BylineError):
        topics.train_topics([f"tides and dunes {n}" for n in range(100)], 10**6)
    with pytest.raises(BylineError):
        topics.read_submissions(b"title\n" + b"Coral reefs\n" * 100_001, "submissions.csv")


def test_an_oversize_page_and_oversize_discoveries(tmp_path):
    host = Host("large", lambda _: HttpReply(b"a " * 15_000_000), gzip=False)
    sites = [word for n in range(201) for word in ("--allow", f"127.0.0.1:{n + 1}")]
    with Server(host), Office(tmp_path) as office:
        refused = office.run("extract", f"{host.origin}/page", "--title", "Tides", status=1)
        assert "size limit" in refused.stderr
        assert "50,000" in office.run("discover", host.origin, "--budget", 50_001, status=1).stderr
        assert "200" in office.run("discover", host.origin, *sites, status=1).stderr

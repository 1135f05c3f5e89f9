"""A work whose link leads to a PDF."""

import pytest

from byline.records import Count
from tests.integration.discovery.crawling import ORIGIN
from tests.integration.discovery.department import TIDES, Sheet, article, page, pdf, write_pdf
from tests.support.pipeline import listing, member
from workers.pipeline import author_lookup

LOCKED = "/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{0}>/U<{0}>>>/ID[<00><00>]".format("ab" * 32)


def work_of(crawling, *paths):
    urls = tuple(ORIGIN + path for path in paths)
    cut = listing(TIDES, 9, "A Bruni; C Dalla; ...", urls=urls)
    crawling.answers["openalex", "A1"] = [cut]
    (item,) = crawling.evaluate(member("Ada Bruni", openalex="A1"))["Ada Bruni"].items
    return item.work


def fetched(crawling):
    return [asked for asked in crawling.asked if isinstance(asked, str)]


def test_a_pdf_completes_the_byline_after_the_pages_have_failed_to(crawling):
    crawling.replies["/abstract"] = page("Sign in", "<p>Subscribers only.</p>")
    work = work_of(crawling, "/~bruni/tides.pdf", "/abstract")
    assert fetched(crawling) == ["/abstract", "/~bruni/tides.pdf"]
    assert work.authors == Count(3, 3) and work.claims[0].method == "pdf"


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (article()[:300], "damaged"),
        (write_pdf(Sheet(), Sheet()), "scan"),
        (write_pdf(Sheet().title(), trailer=LOCKED), "encrypted"),
        (article("Ice in the Northern Fjords"), "another title"),
    ],
    ids=["broken", "scanned", "encrypted", "another paper"],
)
def test_a_useless_pdf_is_reported_and_leaves_the_count_open(crawling, content, said):
    crawling.replies["/paper.pdf"] = pdf(content)
    work = work_of(crawling, "/paper.pdf")
    assert work.authors == Count(3, None)
    assert any(said in (claim.evidence.note or "") for claim in work.claims)


def test_without_the_extra_no_pdf_is_fetched(crawling, monkeypatch):
    monkeypatch.setattr(author_lookup, "reads_pdfs", lambda: False)
    assert work_of(crawling, "/~bruni/tides.pdf").authors == Count(3, None)
    assert fetched(crawling) == []

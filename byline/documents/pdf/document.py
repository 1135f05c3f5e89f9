"""Read a PDF: whether it is a research article, its header and, when asked, its references."""

from dataclasses import dataclass, field
from functools import cached_property

from byline.documents.pdf.article import article_features, is_article
from byline.documents.pdf.authors import Byline
from byline.documents.pdf.bibliography import citing_sentences, split_document
from byline.documents.pdf.engine_process import PdfContent, UnreadablePdf, load
from byline.documents.pdf.header import read_header
from byline.documents.references import Reference, parse_references
from byline.names.parsing import Name, parse_name

MAX_PAGES = 500
"""The most pages from which references are read. A longer PDF still has its header read."""
SAMPLED_PAGES = 6
_FEWEST_LETTERS = 20


@dataclass(frozen=True, slots=True)
class Citation:
    """One entry of a reference list."""

    reference: Reference
    label: str | None = None
    """Its number or key in the list."""
    contexts: tuple[str, ...] = ()
    """The sentences that cite it."""


@dataclass(frozen=True)
class Document:
    """What was read from a PDF. If `problem` is set, the other fields are empty."""

    is_article: bool = False
    title: str | None = None
    abstract: str | None = None
    page_count: int = 0
    problem: str | None = None
    byline: Byline = field(default=Byline(), repr=False)
    pdf: bytes = field(default=b"", repr=False)

    @property
    def authors(self) -> tuple[Name, ...]:
        return tuple(map(parse_name, self.byline.names))

    @property
    def references(self) -> tuple[Citation, ...]:
        """The reference list. It is read on first use, because it needs every page."""
        return self._bibliography[0]

    @property
    def references_problem(self) -> str | None:
        """Why the references could not be read, or None if they could."""
        return self._bibliography[1]

    @cached_property
    def _bibliography(self) -> tuple[tuple[Citation, ...], str | None]:
        if self.problem:
            return (), self.problem
        if self.page_count > MAX_PAGES:
            return (), f"References are read from at most {MAX_PAGES} pages. Split the PDF."
        try:
            body, entries = split_document(load(self.pdf, pages=MAX_PAGES).pages)
        except UnreadablePdf as error:
            return (), str(error)
        parsed = parse_references(entry.text for entry in entries)
        labels = [entry.label for entry in entries]
        return tuple(map(Citation, parsed, labels, citing_sentences(body, labels, parsed))), None


def read_document(pdf: bytes) -> Document:
    """Read a PDF's header. A file that cannot be read gives a `problem`, not an exception."""
    try:
        content = load(pdf, texts=SAMPLED_PAGES)
        _check_text(content)
        header = read_header(pdf, content)
    except UnreadablePdf as error:
        return Document(problem=str(error))
    article = is_article(article_features(content, header))
    return Document(
        article, header.title, header.abstract, content.page_count, None, header.byline, pdf
    )


def _check_text(content: PdfContent) -> None:
    """Refuse a scan. Lines repeated on every page are ignored, since libraries stamp scans."""
    pages = [set(text.splitlines()) for text in content.sample]
    stamp = set.intersection(*pages[1:]) if len(pages) > 2 else set()
    own = ["".join(lines - stamp) for lines in (pages[1:] if len(pages) > 2 else pages)]
    text = "".join("".join(own).split())
    letters = sum(map(str.isalpha, text[:5000]))
    if len(text) < _FEWEST_LETTERS:
        raise UnreadablePdf("The PDF has no text; it is probably a scan. Run OCR on it first.")
    if letters < 0.25 * len(text[:5000]) and not text[:5000].isprintable():
        raise UnreadablePdf(
            "The PDF's fonts do not say which letters they draw. Run OCR on it first."
        )

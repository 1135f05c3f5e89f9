"""Complete a paper's author list from its PDF."""

import re
from collections.abc import Sequence

from rapidfuzz import fuzz

from byline.authors.extraction import Evidence, Extraction, ExtractionMethod
from byline.documents.pdf.document import Document, read_document
from byline.documents.pdf.engine_process import UnreadablePdf, load
from byline.names.comparing import compatible
from byline.names.folding import words
from byline.names.parsing import Name
from byline.records import AuthorList
from byline.sources.author_lists import author_list
from byline.sources.fields import plain_text

_LEAST_SIMILARITY = 93
_PAGES_SEARCHED = 40
_SERIAL = re.compile(r"\d+|[ivx]{1,4}")
_NOTICE = re.compile(r"errat|corrig|correction|comment|reply|response|supplement|addend|retract")
_MORE_ELSEWHERE = re.compile(
    r"additional\s+authors|(?:full|complete)\s+(?:list\s+of\s+(?:the\s+)?authors|author\s+list)"
    r"|authors\s+(?:and\s+(?:their\s+)?affiliations\s+)?(?:are\s+listed\s+(?:at|in\s+the)|appear)",
    re.I,
)


def extract_authors_from_pdf(
    pdf: bytes, seeds: Sequence[str], *, title: str | None = None
) -> Extraction:
    """Return the header's authors, as complete only if the seeds and title agree with the PDF.

    If there is any doubt about the list, only as many people as there are seeds are returned.
    """
    document, known = read_document(pdf), author_list(seeds)
    people, byline = document.authors, document.byline
    if mismatch := _mismatch_reason(document, known, title):
        return Extraction(evidence=Evidence(note=mismatch))
    doubt = byline.doubt or _doubt(document, known)
    evidence = Evidence(
        text=" ".join(line.text for line in byline.lines)[:1000],
        note=doubt or "The PDF's header agrees with what was known, and its list of names ends.",
    )
    if doubt:
        people = people[: len(known.people)]
    return Extraction(
        people, byline.groups, not doubt, ExtractionMethod.PDF, evidence, cut=byline.cut
    )


def _mismatch_reason(document: Document, known: AuthorList, title: str | None) -> str | None:
    """Return why this PDF cannot be used for the paper, or None if it can."""
    if document.problem:
        return document.problem
    if not known.people and not title:
        return "With neither seeds nor a title, the PDF cannot be known to be the paper."
    if title and not _same_title(title, document.title or ""):
        return "The PDF has another title."
    if not document.authors:
        return "No names were found under the PDF's title."
    if not _contains_seeds(document.authors, known):
        return "The PDF's list of authors does not hold the seeds in their order."
    return None


def _same_title(sought: str, printed: str) -> bool:
    ours, theirs = words(plain_text(sought)), words(printed)
    if sought.rstrip().endswith(("…", "...")) and len(ours) > 4:
        ours = ours[:-1]
        theirs = theirs[: len(ours)]
    marks = [
        [w for w in each if _SERIAL.fullmatch(w) or _NOTICE.match(w)] for each in (ours, theirs)
    ]
    return marks[0] == marks[1] and fuzz.ratio("".join(ours), "".join(theirs)) >= _LEAST_SIMILARITY


def _contains_seeds(people: Sequence[Name], known: AuthorList) -> bool:
    seeds = [author.name for author in known.people]
    if known.from_start:
        return len(seeds) <= len(people) and all(map(compatible, seeds, people))
    rest = iter(people)
    return all(any(compatible(seed, person) for person in rest) for seed in seeds)


def _doubt(document: Document, known: AuthorList) -> str | None:
    names = document.byline.names
    if not document.is_article:
        return "The PDF is not a research article: slides or a thesis may name other people."
    if known.cut and known.from_start and len(names) <= len(known.people):
        return "The source shows more authors than the PDF does."
    if known.groups and not document.byline.groups:
        return "The source names a group that the PDF does not."
    if len(set(names)) < len(names):
        return "A name is printed twice."
    try:
        if _MORE_ELSEWHERE.search(
            " ".join(load(document.pdf, pages=0, texts=_PAGES_SEARCHED).sample)
        ):
            return "The PDF says that more authors are listed elsewhere."
    except UnreadablePdf as error:
        return str(error)
    return None

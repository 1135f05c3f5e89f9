"""arXiv's Atom feeds: https://export.arxiv.org/api/query. They count no citations."""

import re

from byline.records import Kind, Listing
from byline.sources import identifiers
from byline.sources.author_lists import Printed, author_list
from byline.sources.fields import plain_texts, printed_number, year_in
from byline.sources.replies import (
    BadReply,
    Element,
    Reply,
    next_offset,
    parse_xml,
    root_name,
    service_error,
    text_of,
    unexpected_body,
)

SERVICE = "arXiv"

_BETWEEN_NAMES = re.compile(r", (?:and )?(?!Jr\b|Sr\b|I[IV]+\b)| and (?=\S+ \S)")
_WITHDRAWN = re.compile(r"(?:this \w+ (?:has been|is|was) )?withdrawn\b", re.I)


def recognises(data: bytes) -> bool:
    return root_name(data) == "feed" and b"arxiv.org" in data[:4096].replace(b"\0", b"")


def read_works(body: bytes) -> Reply:
    """A page of a query, or the feed of one author's papers."""
    feed = parse_xml(SERVICE, body, "feed")
    entries = feed.findall("{*}entry")
    if entries and "/api/errors" in text_of(entries[0], "{*}id"):
        raise service_error(SERVICE, text_of(entries[0], "{*}summary"))
    total = printed_number(text_of(feed, "{*}totalResults"))
    start = printed_number(text_of(feed, "{*}startIndex")) or 0
    if not entries and total is not None and start < total:
        raise BadReply("arXiv sent an empty page in the middle of a list. Ask for it again.")
    reply = Reply.of(
        (_listing(entry, one_line=total is None) for entry in entries),
        next=next_offset(start, len(entries), total),
        total=total,
        start=start,
    )
    if not reply.listings and (entries or total is None):
        raise unexpected_body(SERVICE, body)
    return reply


def _listing(entry: Element, *, one_line: bool) -> Listing | None:
    native_id = identifiers.arxiv_id(text_of(entry, "{*}id"))
    if native_id is None:
        return None
    return Listing(
        source="arxiv",
        title=text_of(entry, "{*}title"),
        authors=author_list(
            person
            for element in entry.iterfind("{*}author")
            for person in _people(element, one_line)
        ),
        native_id=native_id,
        year=year_in(text_of(entry, "{*}published")),
        venue="arXiv",
        kind=Kind.PREPRINT,
        ids=identifiers.tagged(arxiv=native_id),
        urls=identifiers.web_urls(identifiers.arxiv_url(native_id)),
        abstract=text_of(entry, "{*}summary") or None,
        # This DOI is the journal version's. Any that follow it are of errata.
        versions=identifiers.work_ids([text_of(entry, "{*}doi")]),
        retracted=_WITHDRAWN.match(text_of(entry, "{*}comment")) is not None,
    )


def _people(element: Element, one_line: bool) -> list[Printed]:
    """An author's own feed puts a whole byline in one name, with commas."""
    places = plain_texts(map(text_of, element.iterfind("{*}affiliation")))
    line = re.sub(r"\([^()]*\)", "", text_of(element, "{*}name"))
    names = _BETWEEN_NAMES.split(line) if one_line else [line]
    return [Printed(name.strip(), (), places) for name in names]

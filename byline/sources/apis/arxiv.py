"""Read arXiv's Atom feeds (https://export.arxiv.org/api/query). They have no citation counts."""

import re

from byline.records import Kind, Listing
from byline.sources import identifiers, replies
from byline.sources.author_lists import Printed, author_list
from byline.sources.fields import plain_texts, printed_number, year_in
from byline.sources.replies import BadReply, Element, Reply

SERVICE = "arXiv"

_BETWEEN_NAMES = re.compile(r", (?:and )?(?!Jr\b|Sr\b|I[IV]+\b)| and (?=\S+ \S)")
_WITHDRAWN = re.compile(r"(?:this \w+ (?:has been|is|was) )?withdrawn\b", re.I)


def recognises(data: bytes) -> bool:
    return replies.root_name(data) == "feed" and b"arxiv.org" in data[:4096].replace(b"\0", b"")


def read_works(body: bytes) -> Reply:
    """Read a page of a query's results, or the feed of one author's papers."""
    feed = replies.parse_xml(SERVICE, body, "feed")
    entries = feed.findall("{*}entry")
    if entries and "/api/errors" in replies.text_of(entries[0], "{*}id"):
        raise replies.service_error(SERVICE, replies.text_of(entries[0], "{*}summary"))
    total = printed_number(replies.text_of(feed, "{*}totalResults"))
    start = printed_number(replies.text_of(feed, "{*}startIndex")) or 0
    if not entries and total is not None and start < total:
        raise BadReply("arXiv sent an empty page in the middle of a list. Ask for it again.")
    reply = Reply.of(
        (_listing(entry, one_line=total is None) for entry in entries),
        next=replies.next_offset(start, len(entries), total),
        total=total,
        start=start,
    )
    if not reply.listings and (entries or total is None):
        raise replies.unexpected_body(SERVICE, body)
    return reply


def _listing(entry: Element, *, one_line: bool) -> Listing | None:
    native_id = identifiers.arxiv_id(replies.text_of(entry, "{*}id"))
    if native_id is None:
        return None
    return Listing(
        source="arxiv",
        title=replies.text_of(entry, "{*}title"),
        authors=author_list(
            person
            for element in entry.iterfind("{*}author")
            for person in _people(element, one_line)
        ),
        native_id=native_id,
        year=year_in(replies.text_of(entry, "{*}published")),
        venue="arXiv",
        kind=Kind.PREPRINT,
        ids=identifiers.tagged(arxiv=native_id),
        urls=identifiers.web_urls(identifiers.arxiv_url(native_id)),
        abstract=replies.text_of(entry, "{*}summary") or None,
        # This DOI is the journal version's. Any that follow it are of errata.
        versions=identifiers.work_ids([replies.text_of(entry, "{*}doi")]),
        retracted=_WITHDRAWN.match(replies.text_of(entry, "{*}comment")) is not None,
    )


def _people(element: Element, one_line: bool) -> list[Printed]:
    """Read an author element. In an author's own feed, one element holds all the names."""
    places = plain_texts(map(replies.text_of, element.iterfind("{*}affiliation")))
    line = re.sub(r"\([^()]*\)", "", replies.text_of(element, "{*}name"))
    names = _BETWEEN_NAMES.split(line) if one_line else [line]
    return [Printed(name.strip(), (), places) for name in names]

"""The tagged homepages as tokens and spans, in either of their two conventions.

ArnetMiner tags a department and its university as one affiliation. The modern pages keep them
apart, as Byline does. `split_affiliations` and `join_affiliations` convert between the two.
"""

import json
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from byline.documents.homepages.page import WebPage
from byline.documents.profiles.phrases import PhraseKind, are_joined, phrases_in
from byline.documents.profiles.tagger import Tag, TaggedSpan
from byline.documents.profiles.tokens import Tokens, ranges_to_tag, tokenise
from byline.learning.hashing import hash32
from training.data import Row, rows
from training.homepages.data import host_of, pages

LABELS = Path(__file__).with_name("labels.jsonl")
OLD_TAGS = {
    "position": Tag.POS,
    "affiliation": Tag.AFFL,
    "email": Tag.EMAIL,
    "phone": Tag.PHN,
    "fax": Tag.FAX,
}
PARTS = {
    Tag.POS: {PhraseKind.RANK: Tag.POS},
    Tag.AFFL: {
        PhraseKind.UNIT: Tag.AFFL,
        PhraseKind.SUBJECT: Tag.AFFL,
        PhraseKind.UNIVERSITY: Tag.UNIV,
    },
}


class Tagged(NamedTuple):
    tokens: Tokens
    spans: list[TaggedSpan]
    is_old: bool = False


def from_text(text: str, spans: list[tuple[int, int, Tag]], is_old: bool) -> Tagged:
    tokens = tokenise(text)
    placed = {
        TaggedSpan(bisect_left(tokens.starts, start), bisect_left(tokens.starts, end), tag)
        for start, end, tag in spans
    }
    return Tagged(tokens, sorted(span for span in placed if span.start < span.end), is_old)


def modern(split: str) -> list[Tagged]:
    return [
        from_text(row["text"], [(start, end, Tag(tag)) for start, end, tag in row["spans"]], False)
        for row in rows("homepage-tagging/modern.jsonl", split)
    ]


def openings() -> list[Tagged]:
    """More openings of dev-split homepages, model-labelled by the modern pages' conventions.

    The file holds offsets alone. A page is found by its address's checksum, and is left out if its
    text is no longer laid out as it was.
    """
    known = {hash32(row["url"]): row for row in pages("modern", "dev")}
    known |= {hash32(row["url"]): row for row in pages("faculty-text", "dev")}
    found = []
    for label in map(json.loads, LABELS.read_text().splitlines()):
        row = known[label["page"]]
        text = (row.get("text") or WebPage(row["html"]).text)[: label["length"]]
        if hash32(text) == label["check"]:
            spans = [(start, end, Tag(tag)) for start, end, tag in label["spans"]]
            found.append(from_text(text, spans, False))
    return found


def old_spans(row: Row) -> list[tuple[int, int, Tag]]:
    return [(start, end, OLD_TAGS[tag]) for start, end, tag in row["spans"] if tag in OLD_TAGS]


def profiling07(split: str) -> list[Tagged]:
    found = []
    for row in rows("homepage-tagging/profiling07.jsonl.gz", split):
        offsets = [0]
        for token in row["tokens"]:
            offsets.append(offsets[-1] + len(token) + 1)
        spans = [(offsets[start], offsets[end] - 1, tag) for start, end, tag in old_spans(row)]
        found.append(from_text(" ".join(row["tokens"]), spans, True))
    return found


def arnetminer() -> list[Tagged]:
    raw = rows("homepage-tagging/arnetminer-raw.jsonl.gz")
    return [from_text(r["text"], old_spans(r), True) for r in raw if not r["in_profiling07"]]


def untagged(count: int) -> list[Tokens]:
    """The openings of faculty pages, from no site that has a tagged page in the test split."""
    tested = {host_of(row["url"] or "") for row in rows("homepage-tagging/modern.jsonl", "test")}
    free = [row for row in pages("faculty-text", "dev") if host_of(row["url"]) not in tested]
    return [tokenise(row["text"][:900]) for row in free[:: max(1, len(free) // count)]]


def as_read(page: Tagged) -> Tagged:
    """Keep only the ranges that `read_profile` tags, and the spans that lie wholly in them."""
    tokens = tokenise(page.tokens.text, ranges_to_tag(page.tokens.text))
    places = {offset: at for at, offset in enumerate(tokens.starts)}
    spans = []
    for start, end, tag in page.spans:
        first, last = (places.get(page.tokens.starts[at]) for at in (start, end - 1))
        if first is not None and last == first + end - start - 1:
            spans.append(TaggedSpan(first, last + 1, tag))
    return page._replace(tokens=tokens, spans=spans)


def on_one_line(page: Tagged) -> Tagged:
    return page._replace(tokens=replace(page.tokens, opens_line=[False] * len(page.tokens)))


def join_affiliations(tokens: Tokens, spans: list[TaggedSpan]) -> list[TaggedSpan]:
    merged: list[TaggedSpan] = []
    for start, end, tag in spans:
        span = TaggedSpan(start, end, Tag.AFFL if tag is Tag.UNIV else tag)
        follows = bool(merged) and merged[-1].tag is span.tag is Tag.AFFL
        if follows and are_joined(tokens, merged[-1].end, start):
            span = span._replace(start=merged.pop().start)
        merged.append(span)
    return merged


def split_affiliations(tokens: Tokens, spans: list[TaggedSpan]) -> list[TaggedSpan]:
    """Each span becomes the phrases within it, or stays whole if it has none."""
    phrases, found = phrases_in(tokens), []
    for span in spans:
        forms = PARTS.get(span.tag, {})
        inside = [
            TaggedSpan(start, end, forms[form])
            for start, end, form in phrases
            if form in forms and start < span.end and span.start < end
        ]
        is_employer = span.tag is Tag.AFFL and span.end - span.start < 3
        found += inside or [span._replace(tag=Tag.UNIV) if is_employer else span]
    return sorted(set(found))


def tally(tag: Callable[[Tokens], list[TaggedSpan]], tested: Sequence[Tagged]) -> Counter[object]:
    """A span outside the stretches that `read_profile` tags counts as missed."""
    counts: Counter[object] = Counter()
    for page in tested:
        read = as_read(page)
        said = set(tag(read.tokens))
        right = said.intersection(read.spans)
        for kind, spans in (("right", right), ("given", said), ("given", page.spans)):
            counts.update((kind, key) for span in spans for key in (span.tag, "all"))
    return counts


def f1(counts: Counter[object], key: str = "all") -> float:
    return 2 * counts["right", key] / counts["given", key]

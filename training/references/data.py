"""Tagged reference strings from several collections, brought to one convention: Cora's."""

import random
import re
from collections.abc import Iterable
from dataclasses import dataclass

from byline.documents.references.features import Token, tokenise
from byline.names.folding import words
from training.data import rows

_MARKERS = {"citation-number", "ref-marker"}
_LINKS = re.compile(r"url|doi|isbn|idno(?!:report)|ptr|(?:venue/)?(?:reference_id|web|category)")
# Words that GROBID and UMass leave outside the field which they open or close.
_OPENING_WORDS = """
    in dans en pp p pages page pg s vol volume v no n nr number issue edited by ed eds editor doi
    arxiv url available at from online pmid isbn issn pubmed pmcid t bd and et
    """
_OPENERS = frozenset(_OPENING_WORDS.split())
_CLOSERS = frozenset(["ed", "eds", "edd", "editor", "editors", "hrsg", "dir", "al", "et"])


@dataclass(frozen=True)
class Tagged:
    text: str
    spans: tuple[tuple[int, int, str | None, str], ...]
    part: str = ""
    """The collection's own split or fold."""

    @property
    def key(self) -> str:
        """What two copies of a string share, whatever their numbers, case and punctuation."""
        return "".join(words(self.text)).lstrip("0123456789")

    def field(self, name: str) -> str:
        """The text from the first to the last span of the field's first run."""
        run: list[tuple[int, int]] = []
        for start, end, field, _ in self.spans:
            if field == name:
                run.append((start, end))
            elif run:
                break
        return self.text[run[0][0] : run[-1][1]].strip(' ,.;:"“”‘’()') if run else ""


def load(name: str, *parts: str) -> list[Tagged]:
    every = (
        Tagged(r["text"], tuple(map(tuple, r["spans"])), str(r.get("split", r.get("fold", ""))))
        for r in rows(f"reference-parsing/{name}")
    )
    return [each for each in every if not parts or each.part in parts]


def labelled(example: Tagged) -> tuple[list[Token], list[str]] | None:
    """Each word's label; None where the collection leaves too much untagged to tell."""
    tokens = tokenise(example.text)
    fields = [_field_at(example, token) for token in tokens]
    plain = [token.text.lower() for token in tokens]
    for at in range(1, len(tokens)):
        if not fields[at] and plain[at] in _CLOSERS and fields[at - 1] in {"editor", "author"}:
            fields[at] = fields[at - 1]
    for at in reversed(range(len(tokens) - 1)):
        if not fields[at] and plain[at] in _OPENERS:
            fields[at] = fields[at + 1]
    if tokens and not fields[0] and plain[0].isdigit():
        fields[0] = "marker"
    if not tokens or fields.count("") > 3:
        return None
    if "tech" in fields and "institution" not in fields:
        # AnyStyle calls the university that gave a degree its publisher.
        fields = ["institution" if field == "publisher" else field for field in fields]
    fields = [field or "note" for field in fields]
    opens = [at == 0 or fields[at - 1] != field for at, field in enumerate(fields)]
    return tokens, [f"{'B' if first else 'I'}-{f}" for first, f in zip(opens, fields, strict=True)]


def _field_at(example: Tagged, token: Token) -> str:
    for start, end, field, tag in example.spans:
        if start < token.end and token.start < end:
            if field or tag in _MARKERS:
                return field or "marker"
            return "link" if _LINKS.match(tag) else "tech" if tag == "idno:report" else ""
    return ""


# How homepages, CVs and present-day styles order the fields; bibliographies seldom show these.
_STYLES = (
    "{title}. {author}. {venue}, {date}.",
    "{title}. {author}. {venue} {date}",
    "{title}, {author}, {venue}, {pages}, {date}.",
    "{title}. {author}. {venue} {volume} ({date}), {pages}.",
    "“{title}”, {author}, {venue}, {date}",
    "{title}. {venue} {volume} ({date}), {pages}.",
    "{title}, {venue}, {volume}, {pages}, {date}.",
    '"{title}," {venue} {volume} ({date}): {pages}.',
    "{date}. “{title}.” {venue} {volume}: {pages}.",
    "{title}. {venue}, {date}.",
    "{author}. {date}. {title}. {venue}. {pages}.",
    "{author}. {title}. {venue} {date}.",
    "{author}. {title}. {venue}, {date}.",
    "{author}. {title}. {venue}, {volume}:{pages}, {date}.",
    "{author}, {title}, {venue}, {date}",
    "{author} {title}. {venue}, {date}",
    "{title} ({venue} {date})",
    "{title}, {author}. {venue} ({date})",
    "{author}: {title}. {venue} {date}: {pages}",
)
_PLACEHOLDER = re.compile(r"\{(\w+)\}")


def catalogued(count: int) -> list[Tagged]:
    """Catalogue records, for the full given names and bare venues that homepages print."""
    rng = random.Random(0)
    made = []
    for row in rng.sample(rows("deduplication/dblp-acm.records"), count):
        *first, last = (row["authors"] or "").split(", ")
        joint = rng.choice((", ", " and ", ", and " if len(first) > 1 else " and "))
        is_journal = re.search("Record|Trans|VLDB J", row["venue"] or "")
        fields = {
            "author": f"{', '.join(first)}{joint}{last}" if first else last,
            "title": row["title"],
            "journal" if is_journal else "booktitle": row["venue"] or "",
            "date": str(row["year"]),
            "volume": str(rng.randint(1, 60)),
            "pages": f"{(page := rng.randint(1, 900))}-{page + rng.randint(1, 30)}",
        }
        made.append(_tagged(fields.items()))
    return made


def _tagged(pieces: Iterable[tuple[str | None, str]]) -> Tagged:
    text, spans = "", []
    for field, piece in pieces:
        if field:
            spans.append((len(text), len(text) + len(piece), field, field))
        text += piece
    return Tagged(text, tuple(spans))


def restyled(examples: list[Tagged], count: int) -> list[Tagged]:
    """The same fields in other orders, drawn with a fixed seed."""
    rng = random.Random(0)
    made: list[Tagged] = []
    for example in rng.sample(examples, len(examples)):
        venue = "booktitle" if example.field("booktitle") else "journal"
        pieces = _PLACEHOLDER.split(rng.choice(_STYLES).replace("venue", venue))
        each = _tagged(
            (p, example.field(p)) if at % 2 else (None, p) for at, p in enumerate(pieces)
        )
        if all(start < end for start, end, _, _ in each.spans):
            made.append(each)
    return made[:count]

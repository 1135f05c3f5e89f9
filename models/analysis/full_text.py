"""Full-text search, by SQLite's FTS5 or Postgres's tsvector.

Both engines are given plain lower-case stems, in texts and in queries alike. So they find the same
things, no name is dropped as a stop word, and nothing that a user types is an operator.
"""

import re
from collections.abc import Iterable, Mapping
from enum import StrEnum

from sqlalchemy import Connection, delete, insert, text

from byline.names.folding import words
from byline.topics.words import LONGEST_WORD, UNSPACED, readable, stem
from models.analysis.tables import search_texts
from models.db.dialects import among

_MAX_WORDS = 5000
_UNSPACED = re.compile(f"[{UNSPACED}]")

_SHORTEST_START = 3
_BRITISH_START = re.compile(r"(?<=\w{3})is(?=(?:a|at|ati|atio|i|in)?$)")

# The CROSS JOIN keeps SQLite from asking the full-text index once for each row of the roster.
_ON_SQLITE = text(
    "SELECT subject_id FROM search_index CROSS JOIN search_texts ON id = search_index.rowid "
    "WHERE search_index MATCH :words AND roster_id = :roster AND kind = :kind "
    "ORDER BY bm25(search_index, 5.0, 1.0), subject_id LIMIT :most"
)
_ON_POSTGRES = text(
    "SELECT subject_id FROM search_texts, to_tsquery('simple', :words) AS asked "
    "WHERE search_index @@ asked AND roster_id = :roster AND kind = :kind "
    "ORDER BY ts_rank(search_index, asked, 1) DESC, subject_id LIMIT :most"
)
_SYNTAX = {
    "sqlite": ('"{}"', '"{}"*', " OR ", " AND "),
    "postgresql": ("'{}'", "'{}':*", " | ", " & "),
}
"""How each engine writes a whole word, the start of a word, "or" and "and"."""


class SearchKind(StrEnum):
    PAPER = "paper"
    PERSON = "person"


def stems(typed: str) -> list[str]:
    found = words(_UNSPACED.sub(r" \g<0> ", readable(typed)))[:_MAX_WORDS]
    return [stem(word) for word in found if len(word) <= LONGEST_WORD]


def searchable(heading: str, body: str) -> tuple[str, str]:
    """Return a text in the form that `store` takes. A match in the heading ranks higher."""
    return " ".join(stems(heading)), " ".join(stems(body))


def store(
    connection: Connection, roster_id: int, kind: SearchKind, texts: Mapping[int, tuple[str, str]]
) -> None:
    if not texts:
        return
    drop(connection, roster_id, kind, texts)
    rows = [
        {"roster_id": roster_id, "kind": kind.value, "subject_id": n, "heading": head, "body": body}
        for n, (head, body) in texts.items()
    ]
    # With RETURNING the rows go in as one statement, and FTS5 writes one segment for them all.
    connection.execute(insert(search_texts).returning(search_texts.c.id), rows).all()


def drop(connection: Connection, roster_id: int, kind: SearchKind, ids: Iterable[int]) -> None:
    ours = (search_texts.c.roster_id == roster_id, search_texts.c.kind == kind.value)
    connection.execute(delete(search_texts).where(*ours, among(search_texts.c.subject_id, ids)))


def find(
    connection: Connection,
    roster_id: int,
    kind: SearchKind,
    typed: str,
    most: int = 2**31,
    *,
    starts: bool = False,
) -> list[int]:
    """Return the ids of the people or papers that have every word, the best match first.

    With `starts`, the typed words also match longer words that begin with them.
    """
    if not (query_stems := list(dict.fromkeys(stems(typed)))):
        return []
    whole, start, either, both = _SYNTAX[engine := connection.dialect.name]

    def condition(word: str) -> str:
        if not starts or len(word) < _SHORTEST_START or word.isdigit():
            return whole.format(word)
        spellings = dict.fromkeys((word, _BRITISH_START.sub("iz", word)))
        return f"({either.join(map(start.format, spellings))})"

    asked = both.join(map(condition, query_stems))
    values = {"words": asked, "roster": roster_id, "kind": kind.value, "most": most}
    return list(connection.scalars(_ON_SQLITE if engine == "sqlite" else _ON_POSTGRES, values))


def purge(connection: Connection) -> None:
    """Rebuild SQLite's search index, which otherwise keeps the words of deleted texts."""
    if connection.dialect.name == "sqlite":
        connection.execute(text("INSERT INTO search_index(search_index) VALUES ('rebuild')"))

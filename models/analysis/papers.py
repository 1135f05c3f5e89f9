"""The papers of an analysis, with their keyphrases and topics."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from sys import intern
from typing import Any

from sqlalchemy import Connection, bindparam, delete, select, update

from byline.records import AuthorList
from byline.results.keys import key_of
from byline.topics.paper import Paper
from models.analysis import full_text, people
from models.analysis.tables import analysed_authorships as authorships
from models.analysis.tables import analysed_papers as table
from models.analysis.values import PaperContent, PaperSummary, TopicShare
from models.db.dialects import among, chunks, upsert
from models.db.serialization import pack, unpack
from models.db.tables import listings

_PAGE_SIZE = 2000


@dataclass(frozen=True, slots=True)
class AnalysedPaper:
    work_id: int
    digest: int
    """Of all that the card and the content were made from."""
    card: PaperSummary
    content: PaperContent

    @property
    def text(self) -> str:
        return "\n".join(filter(None, (self.card.title, self.content.abstract)))


@dataclass(frozen=True, slots=True)
class PaperTopics:
    card: PaperSummary
    topics: Sequence[TopicShare]
    people: Sequence[int]


def store(connection: Connection, roster_id: int, found: Sequence[AnalysedPaper]) -> None:
    """A paper that is stored anew has yet to be placed among the topics."""
    rows = [
        {"roster_id": roster_id, "work_id": one.work_id, "digest": one.digest, "doi": one.card.doi}
        | {"card": pack(one.card), "content": pack(one.content)}
        | {"topics": None, "model_digest": None}
        for one in found
    ]
    upsert(connection, table, rows)


def _select(roster_id: int, *columns: str) -> Any:
    query = select(table.c.work_id, *(table.c[name] for name in columns))
    return query.where(table.c.roster_id == roster_id).order_by(table.c.work_id)


def _pages(
    connection: Connection, roster_id: int, work_ids: Iterable[int], *columns: str
) -> Iterator[Sequence[Any]]:
    query = _select(roster_id, *columns)
    for some in chunks(sorted(work_ids), _PAGE_SIZE):
        yield connection.execute(query.where(among(table.c.work_id, some))).all()


def load(
    connection: Connection, roster_id: int, work_ids: Iterable[int]
) -> Iterator[AnalysedPaper]:
    for rows in _pages(connection, roster_id, work_ids, "digest", "card", "content"):
        for number, digest, card, content in rows:
            yield AnalysedPaper(
                number, digest, unpack(card, PaperSummary), unpack(content, PaperContent)
            )


def contents(
    connection: Connection, roster_id: int, work_ids: Iterable[int]
) -> Iterator[tuple[int, PaperContent]]:
    for rows in _pages(connection, roster_id, work_ids, "content"):
        yield from ((number, unpack(content, PaperContent)) for number, content in rows)


def with_topics(
    connection: Connection, roster_id: int, work_ids: Iterable[int]
) -> Iterator[PaperTopics]:
    """In the order of their ids."""
    for rows in _pages(connection, roster_id, work_ids, "card", "topics"):
        authors = people.authors_of(connection, roster_id, (row.work_id for row in rows))
        for number, card, topics in rows:
            shares = unpack(topics or b"[]", tuple[TopicShare, ...])
            yield PaperTopics(unpack(card, PaperSummary), shares, authors.get(number, ()))


def summaries_of(
    connection: Connection, roster_id: int, work_ids: Iterable[int]
) -> dict[int, PaperSummary]:
    rows = connection.execute(_select(roster_id, "card").where(among(table.c.work_id, work_ids)))
    return {number: unpack(card, PaperSummary) for number, card in rows}


def digests(
    connection: Connection, roster_id: int, work_ids: Iterable[int]
) -> dict[int, tuple[int, int | None]]:
    """Each paper's own, and that of the models which placed it."""
    query = _select(roster_id, "digest", "model_digest").where(among(table.c.work_id, work_ids))
    return {number: (own, model) for number, own, model in connection.execute(query)}


def with_doi(connection: Connection, roster_id: int, doi: str) -> list[int]:
    query = select(table.c.work_id, table.c.roster_id).where(table.c.doi == doi)
    return [number for number, roster in connection.execute(query) if roster == roster_id]


def needing_topics(connection: Connection, roster_id: int, placing: int | None) -> list[int]:
    """Those that other models placed, or none."""
    query = _select(roster_id).where(table.c.model_digest.is_distinct_from(placing))
    return list(connection.scalars(query))


def store_topics(
    connection: Connection,
    roster_id: int,
    placing: int | None,
    found: Mapping[int, Sequence[TopicShare]],
) -> None:
    changes = {n: {"topics": pack(shares), "model_digest": placing} for n, shares in found.items()}
    _change(connection, roster_id, changes)


def store_vectors(
    connection: Connection, roster_id: int, found: Mapping[int, tuple[int, bytes]]
) -> None:
    """Each comes with the digest of its text and its model."""
    changes = {n: {"vector_digest": of, "vector": vector} for n, (of, vector) in found.items()}
    _change(connection, roster_id, changes)


def _change(
    connection: Connection, roster_id: int, changes: Mapping[int, Mapping[str, object]]
) -> None:
    ours = (table.c.roster_id == roster_id, table.c.work_id == bindparam("work"))
    if rows := [{"work": number, **changes[number]} for number in sorted(changes)]:
        connection.execute(update(table).where(*ours), rows)


def vectors(connection: Connection, vector_digests: Iterable[int]) -> dict[int, bytes]:
    """From any roster's analysis."""
    query = select(table.c.vector_digest, table.c.vector)
    return dict(connection.execute(query.where(among(table.c.vector_digest, vector_digests))).all())


def drop_uncounted(connection: Connection, roster_id: int) -> None:
    counted = select(1).where(
        authorships.c.roster_id == roster_id, authorships.c.work_id == table.c.work_id
    )
    uncounted = delete(table).where(table.c.roster_id == roster_id, ~counted.exists())
    gone = connection.scalars(uncounted.returning(table.c.work_id)).all()
    full_text.drop(connection, roster_id, full_text.SearchKind.PAPER, gone)


def listing_digests(connection: Connection, work_ids: Iterable[int]) -> dict[int, dict[int, int]]:
    """By work and listing. An abstract can change while the work's own digest stays."""
    query = select(*listings.c["work_id", "id", "digest", "retired"]).order_by(listings.c.id)
    found: dict[int, dict[int, int]] = {}
    for work_id, number, digest, retired in connection.execute(
        query.where(among(listings.c.work_id, work_ids))
    ):
        found.setdefault(work_id, {})[number] = -digest if retired else digest
    return found


_PAGE = 2000


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredPaper(Paper):
    """Its text stays in the database until it is read: a nation's abstracts take gigabytes."""

    has_abstract: bool
    texts_of_its_page: Callable[[], Mapping[str, str]]

    @property
    def text(self) -> str:
        return self.texts_of_its_page()[self.id]


def library_papers(
    connection: Connection, roster_id: int, work_ids: Sequence[int], members: Collection[int]
) -> Iterator[StoredPaper]:
    """For as long as the connection is open, and quick to read in order.

    A person's key is their researcher id, and only `members` count as authors.
    """

    @lru_cache(maxsize=1)
    def texts_from(start: int) -> dict[str, str]:
        page = load(connection, roster_id, work_ids[start : start + _PAGE])
        return {each.card.key: each.text for each in page}

    # By hash, since a nation's papers have millions of identifiers.
    work_by_id = {
        hash(one): work_id
        for work_id, content in contents(connection, roster_id, work_ids)
        for one in content.ids
    }
    for start in range(0, len(work_ids), _PAGE):
        some, texts = work_ids[start : start + _PAGE], partial(texts_from, start)
        authors = people.authors_of(connection, roster_id, some)
        for each in load(connection, roster_id, some):
            yield StoredPaper(
                intern(each.card.key),
                each.card.title,
                year=each.card.year,
                people=tuple(intern(str(n)) for n in authors[each.work_id] if n in members),
                authors=_team_of(each.content.team_size),
                cites=_cited(each, work_by_id),
                has_abstract=bool(each.content.abstract),
                texts_of_its_page=texts,
            )


@cache
def _team_of(size: int) -> AuthorList:
    return AuthorList(stated_count=size)


def _cited(paper: AnalysedPaper, work_by_id: Mapping[int, int]) -> tuple[str, ...]:
    known = work_by_id.keys() & map(hash, paper.content.references.splitlines())
    works = {work_by_id[one] for one in known} - {paper.work_id}
    return tuple(intern(key_of(work_id)) for work_id in sorted(works))

"""The papers of an analysis, with their keyphrases, topics and embedding vectors."""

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
    """The digest of everything that the summary and the content were made from."""
    summary: PaperSummary
    content: PaperContent

    @property
    def text(self) -> str:
        return "\n".join(filter(None, (self.summary.title, self.content.abstract)))


@dataclass(frozen=True, slots=True)
class PaperTopics:
    summary: PaperSummary
    topics: Sequence[TopicShare]
    people: Sequence[int]


def store(connection: Connection, roster_id: int, found: Sequence[AnalysedPaper]) -> None:
    """Store papers, and clear their topics so that these are assigned again."""
    rows = [
        {
            "roster_id": roster_id,
            "work_id": one.work_id,
            "digest": one.digest,
            "doi": one.summary.doi,
        }
        | {"card": pack(one.summary), "content": pack(one.content)}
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
        for number, digest, summary, content in rows:
            yield AnalysedPaper(
                number, digest, unpack(summary, PaperSummary), unpack(content, PaperContent)
            )


def contents(
    connection: Connection, roster_id: int, work_ids: Iterable[int]
) -> Iterator[tuple[int, PaperContent]]:
    for rows in _pages(connection, roster_id, work_ids, "content"):
        yield from ((number, unpack(content, PaperContent)) for number, content in rows)


def with_topics(
    connection: Connection, roster_id: int, work_ids: Iterable[int]
) -> Iterator[PaperTopics]:
    """Yield the papers with their topics and authors, in the order of their ids."""
    for rows in _pages(connection, roster_id, work_ids, "card", "topics"):
        authors = people.authors_of(connection, roster_id, (row.work_id for row in rows))
        for number, summary, topics in rows:
            shares = unpack(topics or b"[]", tuple[TopicShare, ...])
            yield PaperTopics(unpack(summary, PaperSummary), shares, authors.get(number, ()))


def summaries_of(
    connection: Connection, roster_id: int, work_ids: Iterable[int]
) -> dict[int, PaperSummary]:
    rows = connection.execute(_select(roster_id, "card").where(among(table.c.work_id, work_ids)))
    return {number: unpack(summary, PaperSummary) for number, summary in rows}


def digests(
    connection: Connection, roster_id: int, work_ids: Iterable[int]
) -> dict[int, tuple[int, int | None]]:
    """Return for each paper its own digest, and that of the models that assigned its topics."""
    query = _select(roster_id, "digest", "model_digest").where(among(table.c.work_id, work_ids))
    return {number: (own, model) for number, own, model in connection.execute(query)}


def with_doi(connection: Connection, roster_id: int, doi: str) -> list[int]:
    query = select(table.c.work_id, table.c.roster_id).where(table.c.doi == doi)
    return [number for number, roster in connection.execute(query) if roster == roster_id]


def needing_topics(connection: Connection, roster_id: int, models_digest: int | None) -> list[int]:
    """Return the papers whose topics were not assigned by the models with this digest."""
    query = _select(roster_id).where(table.c.model_digest.is_distinct_from(models_digest))
    return list(connection.scalars(query))


def store_topics(
    connection: Connection,
    roster_id: int,
    models_digest: int | None,
    found: Mapping[int, Sequence[TopicShare]],
) -> None:
    changes = {
        n: {"topics": pack(shares), "model_digest": models_digest} for n, shares in found.items()
    }
    _change(connection, roster_id, changes)


def store_vectors(
    connection: Connection, roster_id: int, found: Mapping[int, tuple[int, bytes]]
) -> None:
    """Store each paper's vector, with the digest of the text and the model that it came from."""
    changes = {n: {"vector_digest": of, "vector": vector} for n, (of, vector) in found.items()}
    _change(connection, roster_id, changes)


def _change(
    connection: Connection, roster_id: int, changes: Mapping[int, Mapping[str, object]]
) -> None:
    ours = (table.c.roster_id == roster_id, table.c.work_id == bindparam("work"))
    if rows := [{"work": number, **changes[number]} for number in sorted(changes)]:
        connection.execute(update(table).where(*ours), rows)


def vectors(connection: Connection, vector_digests: Iterable[int]) -> dict[int, bytes]:
    """Return the stored vectors that have these digests, from any roster's analysis."""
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
    """Return digests by work and listing. A work's own digest does not cover its abstract."""
    query = select(*listings.c["work_id", "id", "digest", "retired"]).order_by(listings.c.id)
    found: dict[int, dict[int, int]] = {}
    for work_id, number, digest, retired in connection.execute(
        query.where(among(listings.c.work_id, work_ids))
    ):
        found.setdefault(work_id, {})[number] = -digest if retired else digest
    return found


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredPaper(Paper):
    """A paper whose text is loaded on demand, since all the abstracts can take gigabytes."""

    has_abstract: bool
    load_page_texts: Callable[[], Mapping[str, str]]

    @property
    def text(self) -> str:
        return self.load_page_texts()[self.id]


def library_papers(
    connection: Connection,
    roster_id: int,
    work_ids: Sequence[int],
    members: Collection[int],
    *,
    with_cites: bool = True,
) -> Iterator[StoredPaper]:
    """Yield stored papers in the form that `byline.topics` takes.

    Their texts can be read while the connection is open, and most quickly in order. A person's key
    is their researcher id, and only `members` count as authors. Without `with_cites` they cite
    nothing, which saves a pass over them.
    """

    @lru_cache(maxsize=1)
    def texts_from(start: int) -> dict[str, str]:
        page = load(connection, roster_id, work_ids[start : start + _PAGE_SIZE])
        return {each.summary.key: each.text for each in page}

    # Keyed by hash to save memory: a national roster's papers have millions of identifiers.
    work_by_id = {
        hash(one): work_id
        for work_id, content in contents(connection, roster_id, work_ids if with_cites else ())
        for one in content.ids
    }
    for start in range(0, len(work_ids), _PAGE_SIZE):
        some, texts = work_ids[start : start + _PAGE_SIZE], partial(texts_from, start)
        authors = people.authors_of(connection, roster_id, some)
        for each in load(connection, roster_id, some):
            yield StoredPaper(
                intern(each.summary.key),
                each.summary.title,
                year=each.summary.year,
                people=tuple(intern(str(n)) for n in authors[each.work_id] if n in members),
                authors=_team_of(each.content.team_size),
                cites=_cited(each, work_by_id) if with_cites else (),
                has_abstract=bool(each.content.abstract),
                load_page_texts=texts,
            )


@cache
def _team_of(size: int) -> AuthorList:
    return AuthorList(stated_count=size)


def _cited(paper: AnalysedPaper, work_by_id: Mapping[int, int]) -> tuple[str, ...]:
    known = work_by_id.keys() & map(hash, paper.content.references.splitlines())
    works = {work_by_id[one] for one in known} - {paper.work_id}
    return tuple(intern(key_of(work_id)) for work_id in sorted(works))

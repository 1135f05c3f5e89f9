"""Description pages: fetched once for everyone, and kept compressed."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from urllib.parse import urldefrag

from sqlalchemy import Connection, select, update

from models.db.dialects import among, upsert
from models.db.serialization import compress, decompress, digest, hashed
from models.db.tables import pages

RECHECK_S = 30 * 24 * 3600
"""A page, or a lookup, that left a byline open is not asked for again sooner."""


def page_id(url: str) -> int:
    return hashed("page", urldefrag(url).url)


@dataclass(frozen=True, slots=True)
class PageRequest:
    """A fetch task. The validators are those of the copy that is stored."""

    url: str
    etag: str | None = None
    last_modified: str | None = None
    via: str | None = None
    """The hop at which a redirect stopped, because that host was busy."""
    pdf: bool = False
    """Whether a PDF is wanted too."""
    sites: tuple[str, ...] = ()
    """If any are given, no hop may leave them."""
    anew: bool = False
    """Whether no stored copy will do, because the last one may have broken off."""


@dataclass(frozen=True, slots=True)
class Fetched:
    url: str
    final_url: str
    final_id: int
    charset: str | None
    etag: str | None
    last_modified: str | None
    digest: int
    body: bytes
    """Compressed."""

    @classmethod
    def of(cls, url: str, final_url: str, body: bytes, headers: Sequence[str | None]) -> "Fetched":
        charset, etag, last_modified = headers
        packed = compress(body)
        # Hashing the compressed bytes tells a change as well, in a fifth of the time.
        content = digest(packed)
        return cls(
            url, final_url, page_id(final_url), charset, etag, last_modified, content, packed
        )


@dataclass(frozen=True, slots=True)
class Unchanged:
    url: str


@dataclass(frozen=True, slots=True)
class Unfetched:
    url: str
    failure: str
    lasting: bool
    """Whether asking again soon would give the same, as with a 404 or robots.txt."""


Outcome = Fetched | Unchanged | Unfetched


@dataclass(frozen=True, slots=True)
class PageState:
    fetched_at: float
    digest: int | None
    failure: str | None
    lasting: bool
    has_body: bool
    etag: str | None
    last_modified: str | None
    url: str


@dataclass(frozen=True, slots=True)
class StoredPage:
    url: str
    digest: int | None
    failure: str | None
    charset: str | None
    packed: bytes | None

    @property
    def body(self) -> bytes | None:
        return None if self.packed is None else decompress(self.packed)


def store(connection: Connection, outcomes: Sequence[Outcome], now: float) -> None:
    """A failure leaves an earlier copy of the page in place."""
    for kind in (Fetched, Unchanged, Unfetched):
        rows = [
            {"id": page_id(each.url), "fetched_at": now, "failure": None, "lasting": False}
            | asdict(each)
            for each in outcomes
            if isinstance(each, kind)
        ]
        upsert(connection, pages, rows)


def states(connection: Connection, ids: Iterable[int]) -> dict[int, PageState]:
    query = select(
        *pages.c["id", "fetched_at", "digest", "failure", "lasting"],
        pages.c.body.is_not(None),
        *pages.c["etag", "last_modified", "url"],
    )
    rows = connection.execute(query.where(among(pages.c.id, ids)))
    return {row[0]: PageState(*tuple(row)[1:]) for row in rows}


def load(connection: Connection, ids: Iterable[int]) -> dict[int, StoredPage]:
    query = select(*pages.c["id", "url", "final_url", "digest", "failure", "charset", "body"])
    rows = connection.execute(query.where(among(pages.c.id, ids)))
    return {row[0]: StoredPage(row.final_url or row.url, *row[3:]) for row in rows}


def copy_of(connection: Connection, final_url: str, url: str, since: float) -> Fetched | None:
    """A page that another link led to since then, as if `url` had fetched it."""
    columns = pages.c["final_url", "final_id", "charset", "etag", "last_modified", "digest", "body"]
    query = select(*columns).where(pages.c.final_id == page_id(final_url), pages.c.url != url)
    usable = query.where(pages.c.fetched_at > since, pages.c.body.is_not(None))
    row = connection.execute(usable.limit(1)).first()
    return None if row is None else Fetched(url, *row)


def drop_bodies(connection: Connection, before: float, limit: int) -> int:
    """Free the bodies of pages fetched before then. What was extracted from them stays."""
    old = select(pages.c.id).where(pages.c.fetched_at < before, pages.c.body.is_not(None))
    ids = connection.scalars(old.limit(limit)).all()
    connection.execute(update(pages).where(among(pages.c.id, ids)).values(body=None))
    return len(ids)

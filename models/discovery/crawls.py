"""The options of each discovery, and the rules for which addresses belong to a site."""

from collections.abc import Iterable
from dataclasses import dataclass
from posixpath import normpath
from urllib.parse import unquote, urlsplit

from sqlalchemy import Connection, delete, select, update

from models.db.dialects import upsert
from models.db.serialization import pack, unpack
from models.db.tables import rosters, runs
from models.discovery import tables
from models.discovery.tables import discoveries

DEFAULT_BUDGET = 1000
MAX_BUDGET = 50_000


@dataclass(frozen=True, slots=True)
class CrawlOptions:
    url: str
    sites: tuple[str, ...]
    budget: int = DEFAULT_BUDGET
    """The most addresses to fetch: pages, PDFs and dead links alike."""
    contact: bool = False
    model_digest: int | None = None
    """The digest of the user's own homepage classifier, if they gave one."""


@dataclass(frozen=True, slots=True)
class Discovery:
    options: CrawlOptions
    created_at: float
    crawled: bool
    """Whether the crawl is over, and only the proposals remain to be made."""


def store(
    connection: Connection,
    run_id: int,
    options: CrawlOptions,
    model: bytes | None,
    created_at: float,
) -> None:
    row = {"run_id": run_id, "data": pack(options), "model": model, "created_at": created_at}
    upsert(connection, discoveries, [row | {"crawled": False}])


def load(connection: Connection, run_id: int) -> Discovery:
    query = select(*discoveries.c["data", "created_at", "crawled"])
    data, created_at, crawled = connection.execute(
        query.where(discoveries.c.run_id == run_id)
    ).one()
    return Discovery(unpack(data, CrawlOptions), created_at, crawled)


def model_of(connection: Connection, run_id: int) -> bytes | None:
    query = select(discoveries.c.model).where(discoveries.c.run_id == run_id)
    model: bytes | None = connection.scalar(query)
    return model


def set_crawled(connection: Connection, run_id: int, crawled: bool) -> None:
    ours = update(discoveries).where(discoveries.c.run_id == run_id)
    connection.execute(ours.values(crawled=crawled))


def delete_all(connection: Connection, roster_id: int) -> None:
    """Delete every discovery of one address, with its runs, reviews and edits."""
    ours = select(runs.c.id).where(runs.c.roster_id == roster_id)
    for table in (tables.citations, tables.proposals, tables.leads, discoveries):
        connection.execute(delete(table).where(table.c.run_id.in_(ours)))
    for table in (tables.proposal_reviews, tables.proposal_edits, runs):
        connection.execute(delete(table).where(table.c.roster_id == roster_id))
    connection.execute(delete(rosters).where(rosters.c.id == roster_id))


def within(url: str, sites: Iterable[str]) -> bool:
    """Return whether an address is on one of the sites.

    A site includes its subdomains, and every port unless it names one.
    """
    try:
        address = urlsplit(url)
        port = address.port or (443 if address.scheme == "https" else 80)
    except ValueError:
        return False
    host = f".{address.hostname or ''}".rstrip(".")
    path = normpath(unquote(address.path) or "/")
    return any(
        host.endswith(f".{site.hostname}")
        and site.port in {None, port}
        and f"{path}/".startswith(f"{unquote(site.path)}/")
        for site in (urlsplit(f"//{each}") for each in sites)
    )


def site_of(url: str, *, with_folder: bool = False) -> str:
    """Return the site of a canonical address. A file name such as "index.html" is left out."""
    parts = urlsplit(url)
    folder, _, last = parts.path.rpartition("/")
    path = folder if "." in last and not last.startswith("~") else parts.path
    return parts.netloc.removeprefix("www.") + (path.rstrip("/") if with_folder else "")

"""The state of each host that all crawler processes share: its lease, any block, and robots.txt.

A process holds a host's lease while it sends requests there, and paces them itself. It gives the
lease back with the time before which the next request may not start.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import urlsplit

from sqlalchemy import Connection, and_, bindparam, func, or_, select, text, update

from byline.sources.costs import DAY_S
from models.db.dialects import upsert
from models.db.serialization import compress, decompress, pack, unpack
from models.db.tables import hosts, robots
from models.queue.tasks import LEASE_S, NO_HOST

ROBOTS_LIFE_S = DAY_S


@dataclass(frozen=True, slots=True)
class Block:
    """Why no request may go to a host before a given time."""

    until: float
    cause: str
    advice: str = ""
    parks: bool = True
    """Whether work waits for the block to end, as it does for a budget but not for a captcha."""
    key_digest: int | None = None
    """Set where the block is on one key, or on having none: a spent budget or a refused key."""


@dataclass(frozen=True, slots=True)
class HostLease:
    next_free: float
    block: Block | None = None


@lru_cache(maxsize=256)
def host_of(url: str) -> str:
    """Return the name under which a URL is paced: its host, with the port if that is unusual."""
    parts = urlsplit(url)
    name = (parts.hostname or "").rstrip(".")
    return name if parts.port in {None, 80, 443} else f"{name}:{parts.port}"


# Skips from each host to the next in the index, so the cost does not grow with the tasks.
_WITH_WORK = text(f"""
    WITH RECURSIVE pending(name) AS (
        SELECT (SELECT min(host) FROM tasks WHERE state = 'open' AND host > '{NO_HOST}')
        UNION ALL
        SELECT (SELECT min(host) FROM tasks WHERE state = 'open' AND host > pending.name)
        FROM pending WHERE pending.name IS NOT NULL
    )
    SELECT pending.name, (
        SELECT min(priority) FROM (
            SELECT priority FROM tasks
            WHERE state = 'open' AND host = pending.name AND (lease IS NULL OR due <= :now)
                AND spider = coalesce(:spider, spider)
            ORDER BY priority LIMIT 1
        ) AS first
    ) AS priority
    FROM pending LEFT JOIN hosts ON hosts.name = pending.name
    WHERE pending.name IS NOT NULL
        AND (hosts.holder IS NULL OR hosts.holder = :holder OR hosts.held_until <= :now)
""")


def with_work(connection: Connection, holder: str, now: float, spider: str | None) -> list[str]:
    """Hosts that have tasks to claim and that no other process holds, the most urgent first."""
    rows = connection.execute(_WITH_WORK, {"holder": holder, "now": now, "spider": spider})
    ready = sorted((priority, name) for name, priority in rows if priority is not None)
    return [name for _, name in ready]


def acquire(
    connection: Connection, names: Collection[str], holder: str, now: float
) -> dict[str, HostLease]:
    """Take or renew the lease of each of these hosts that no other process holds."""
    if not names:
        return {}
    new = [{"name": name, "held_until": 0.0, "next_free": 0.0} for name in names]
    upsert(connection, hosts, new, replace=False)
    free = or_(hosts.c.holder.is_(None), hosts.c.holder == holder, hosts.c.held_until <= now)
    rows = connection.execute(
        update(hosts)
        .where(hosts.c.name.in_(sorted(names)), free)
        .values(holder=holder, held_until=now + LEASE_S)
        .returning(hosts.c.name, hosts.c.next_free, hosts.c.block)
    )
    return {
        name: HostLease(free_at, block and unpack(block, Block)) for name, free_at, block in rows
    }


def release(
    connection: Connection, leases: Mapping[str, HostLease], holder: str, given_up: Collection[str]
) -> None:
    """Store the state of the holder's hosts, and end the leases of those in `given_up`."""
    if not leases:
        return
    ours = and_(hosts.c.name == bindparam("host"), hosts.c.holder == bindparam("us"))
    rows = [
        {"host": name, "next_free": lease.next_free, "block": lease.block and pack(lease.block)}
        | {"us": holder, "holder": None if name in given_up else holder}
        for name, lease in sorted(leases.items())
    ]
    connection.execute(update(hosts).where(ours), rows)


def blocked(connection: Connection, now: float) -> dict[str, Block]:
    query = select(hosts.c.name, hosts.c.block).where(func.length(hosts.c.block) > 0)
    blocks = {name: unpack(block, Block) for name, block in connection.execute(query)}
    return {name: block for name, block in sorted(blocks.items()) if block.until > now}


def lift_key_blocks(connection: Connection, now: float) -> None:
    """Forget spent budgets and refused keys, since only a request can show that one was topped up.

    A block on all requests, such as a captcha's, stays until it ends.
    """
    query = select(hosts.c.name, hosts.c.block).where(func.length(hosts.c.block) > 0)
    for name, data in connection.execute(query.order_by(hosts.c.name)).all():
        if (block := unpack(data, Block)).until > now and block.key_digest is not None:
            # A crawler may have stored a captcha's block since this one was read.
            unchanged = and_(hosts.c.name == name, hosts.c.block == data)
            connection.execute(update(hosts).where(unchanged).values(block=None))


def stored_robots(connection: Connection, origin: str, now: float) -> bytes | None:
    fresh = robots.c.fetched_at > now - ROBOTS_LIFE_S
    body = connection.scalar(select(robots.c.body).where(robots.c.origin == origin, fresh))
    return None if body is None else decompress(body)


def store_robots(connection: Connection, origin: str, body: bytes, now: float) -> None:
    upsert(connection, robots, [{"origin": origin, "fetched_at": now, "body": compress(body)}])

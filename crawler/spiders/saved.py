"""Save what a service charged for, so that a run which stops does not pay for it again."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from crawler.scheduling.task_feeder import TaskFeeder
from models.db.serialization import pack, unpack
from models.papers import saved_replies

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class SavedReplies:
    """The saved replies that one run can use. All crawler processes share them."""

    feeder: TaskFeeder
    run_id: int

    async def load(self, keys: Iterable[int], kind: type[T]) -> dict[int, T]:
        found = await self.feeder.run_query(lambda c: saved_replies.load(c, self.run_id, keys))
        return {key: unpack(data, kind) for key, data in found.items()}

    async def store(self, values: Mapping[int, object]) -> None:
        # A page of a large collaboration takes seconds, and leases must still be renewed.
        packed = await asyncio.to_thread(lambda: {key: pack(one) for key, one in values.items()})
        now = self.feeder.database.now()
        await self.feeder.run_query(
            lambda connection: saved_replies.store(connection, self.run_id, packed, now), write=True
        )

    async def once(self, key: int, kind: type[T], fetch: Callable[[], Awaitable[T]]) -> T:
        """Return the saved value, or else fetch it and save it."""
        if saved := await self.load([key], kind):
            return saved[key]
        value = await fetch()
        await self.store({key: value})
        return value

"""Read the works of many people as one list, and give each person their own part of it."""

import asyncio
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from sqlalchemy import Connection

from byline.records import AuthorList, Candidate, Listing, PublicationList
from byline.sources.apis import openalex
from byline.sources.apis.openalex_limits import (
    AUTHORS_IN_A_LIST,
    AUTHORS_IN_A_RECORD,
    MOST_VALUES_IN_A_FILTER,
    MOST_WORKS_IN_A_BATCH,
    PAGE_SIZE,
)
from byline.sources.costs import DAY_S
from byline.sources.replies import NotFound, Reply
from crawler.errors import Blocked
from crawler.spiders.service import Failure, Parameters, ServiceSpider, attempt
from crawler.spiders.whole_lists import MOST_WORKS, Expected, ListPage, whole_list
from models.papers import lists
from models.papers.answers import SourceAnswer
from models.papers.queries import Query, QueryKind

_PROFILE_OFF_BY = 2
"""A profile's count of works lags, and is often one or two away from a whole list."""
_MOST_REPEATS = 50
_RECORDS_AT_ONCE = 8
_BYLINES_REMEMBERED = 3000

Lists = dict[str, PublicationList | Failure]
"""Each profile's list, or the reason why there is none, by the profile's id."""


async def filtered_works(
    spider: ServiceSpider,
    condition: str,
    fields: str = openalex.WORK_FIELDS,
    expected: Expected | None = None,
    most: int = MOST_WORKS,
) -> PublicationList:
    def parameters(page: ListPage) -> Parameters:
        paging: Parameters = {"per_page": page.size, "cursor": page.cursor or "*"}
        return {"filter": condition, "select": fields, **paging}

    return await whole_list(
        spider, "/works", parameters, PAGE_SIZE, expected=expected, most=most, by_cursor=True
    )


async def single_work(spider: ServiceSpider, work_id: str) -> PublicationList:
    response = await spider.fetch(f"/works/{work_id}", {"select": openalex.WORK_FIELDS})
    return PublicationList(spider.name, (openalex.read_work(response.body),))


def _ids(profile: Candidate) -> list[str]:
    """Return a person's author ids. There are several if OpenAlex has split their profile."""
    return profile.id.split("|")


def _expected(profile: Candidate) -> Expected:
    return Expected(profile.stated, _PROFILE_OFF_BY * len(_ids(profile)))


def _may_hide_authors(authors: AuthorList, cap: int) -> bool:
    """Repeated names are merged, so a list that was cut at `cap` can be somewhat shorter."""
    shown = len(authors.people) + len(authors.groups)
    return authors.cut or (not authors.complete and shown >= cap - _MOST_REPEATS)


@dataclass(frozen=True, slots=True)
class _LongByline:
    """The ids on a work's own record, as one text, which takes a sixth of the memory of a set."""

    ids: str
    whole: bool

    @classmethod
    def of(cls, authors: AuthorList) -> "_LongByline":
        ids = [one for each in authors.people for one in each.ids if one.startswith("openalex:")]
        text = "".join(ids).replace("openalex:", " ")
        return cls(f"{text} ", not _may_hide_authors(authors, AUTHORS_IN_A_RECORD))


@dataclass(frozen=True, slots=True)
class _SharedList:
    """The works of a batch of people."""

    parts: Mapping[str, tuple[Listing, ...]]
    """Each person's works, by the id of their profile."""
    work_ids: frozenset[str | None]
    has_gaps: bool
    """Whether some work may belong to a person whom it does not show."""

    def ids_of(self, profile: Candidate) -> set[str | None]:
        return {one.native_id for one in self.parts.get(profile.id, ())}


class WorksReader:
    """Reads people's lists. A part of a shared list is whole only if the profile's count agrees."""

    def __init__(self, spider: ServiceSpider) -> None:
        self._spider = spider
        self._bylines: OrderedDict[tuple[str, float], asyncio.Future[_LongByline | Failure]]
        self._bylines = OrderedDict()
        self._reading = asyncio.Semaphore(_RECORDS_AT_ONCE)

    async def lists_of(self, profiles: Sequence[Candidate]) -> Lists:
        distinct = {each.id: each for each in profiles}.values()
        # Without a count, nothing would show that a person's part of a shared list is whole.
        counted = [each for each in distinct if each.stated.papers]
        others = [each for each in distinct if not each.stated.papers]
        return await self._together(counted) | await self._one_by_one(others)

    async def with_whole_bylines(self, listings: Sequence[Listing]) -> tuple[Listing, ...]:
        """Replace each work whose author list is cut with its own record, which is free."""

        async def whole(listing: Listing) -> Listing:
            if not (listing.native_id and _may_hide_authors(listing.authors, AUTHORS_IN_A_LIST)):
                return listing
            async with self._reading:
                try:
                    return (await single_work(self._spider, listing.native_id)).listings[0]
                except NotFound:
                    return replace(listing, authors=replace(listing.authors, cut=True))

        return tuple(await asyncio.gather(*map(whole, listings)))

    async def _one_by_one(self, profiles: Sequence[Candidate]) -> Lists:
        reads = (
            filtered_works(self._spider, f"authorships.author.id:{one.id}", expected=_expected(one))
            for one in profiles
        )
        found = await asyncio.gather(*map(attempt, reads))
        return {profile.id: each for profile, each in zip(profiles, found, strict=True)}

    async def _in_halves(self, profiles: Sequence[Candidate]) -> Lists:
        half = len(profiles) // 2
        return await self._together(profiles[:half]) | await self._together(profiles[half:])

    async def _together(self, profiles: Sequence[Candidate]) -> Lists:
        if len(profiles) < 2:
            return await self._one_by_one(profiles)
        shared = await attempt(self._shared_list(profiles))
        if isinstance(shared, Blocked):
            return {each.id: shared for each in profiles}
        if not isinstance(shared, _SharedList):
            return await self._in_halves(profiles)
        again = await self._one_by_one(await self._doubtful(profiles, shared))
        rest = [each for each in profiles if each.id not in again]
        answers = [each for each in again.values() if isinstance(each, PublicationList)]
        if any(one.native_id not in shared.work_ids for each in answers for one in each.listings):
            # The shared list was cut short, so a count that lags could hide a missing paper.
            return again | await self._in_halves(rest)
        return again | {
            one.id: PublicationList(self._spider.name, shared.parts[one.id]) for one in rest
        }

    async def _doubtful(
        self, profiles: Sequence[Candidate], shared: _SharedList
    ) -> list[Candidate]:
        """Return those who must be asked for alone, as they got fewer works than their count.

        Most lack a work or two only because the count lags. These are asked for together once
        more, and are believed if they get the same works.
        """
        short = [one for one in profiles if len(shared.parts[one.id]) < (one.stated.papers or 0)]
        lagging = [
            one
            for one in short
            if (part := shared.parts[one.id]) and not _expected(one).is_missed_by(Reply(part))
        ]
        if shared.has_gaps or len(lagging) < 2:
            return short
        second = await attempt(self._shared_list(lagging))
        if not isinstance(second, _SharedList) or second.has_gaps:
            return short
        return [
            one for one in short if second.ids_of(one) != shared.ids_of(one) or one not in lagging
        ]

    async def _shared_list(self, profiles: Sequence[Candidate]) -> _SharedList | None:
        """Return the works of all these people, or None if they cannot be had as one list."""
        owners: dict[str, list[str]] = {}
        for profile in profiles:
            for author_id in _ids(profile):
                owners.setdefault(author_id, []).append(profile.id)
        if len(owners) > MOST_VALUES_IN_A_FILTER:
            return None
        condition = f"authorships.author.id:{'|'.join(owners)}"
        found = await filtered_works(
            self._spider, condition, expected=Expected(), most=MOST_WORKS_IN_A_BATCH
        )
        if not found.whole:
            return None
        bylines = {
            one.native_id: self._long_byline(one.native_id)
            for one in found.listings
            if one.native_id and _may_hide_authors(one.authors, AUTHORS_IN_A_LIST)
        }
        tagged = {f"openalex:{author_id}": keys for author_id, keys in owners.items()}
        parts: dict[str, list[Listing]] = {each.id: [] for each in profiles}
        has_gaps = False
        for listing in found.listings:
            shown = (one for author in listing.authors.people for one in author.ids)
            keys = {key for one in shown for key in tagged.get(one, ())}
            if pending := bylines.get(listing.native_id or ""):
                if not isinstance(byline := await pending, _LongByline):
                    raise byline
                keys.update(*(own for one, own in owners.items() if f" {one} " in byline.ids))
                has_gaps |= not byline.whole
            has_gaps |= not keys
            for key in keys:
                parts[key].append(listing)
        work_ids = frozenset(one.native_id for one in found.listings)
        return _SharedList({key: tuple(part) for key, part in parts.items()}, work_ids, has_gaps)

    def _long_byline(self, work_id: str) -> asyncio.Future[_LongByline | Failure]:
        """Return who is on a work whose list is cut. All batches of a day share one request."""
        key = work_id, self._spider.feeder.database.now() // DAY_S
        known = self._bylines.get(key)
        if known is None or (known.done() and not isinstance(known.result(), _LongByline)):
            known = self._bylines[key] = asyncio.ensure_future(attempt(self._read_byline(work_id)))
            if len(self._bylines) > _BYLINES_REMEMBERED:
                self._bylines.popitem(last=False)
        return known

    async def _read_byline(self, work_id: str) -> _LongByline:
        """The record is stored as the answer to a lookup, so that no later stage fetches it."""
        feeder, query = self._spider.feeder, Query(self._spider.name, QueryKind.WORK, work_id)
        async with self._reading:
            now = feeder.database.now()
            is_stored, found = await feeder.run_query(partial(_stored, query, now - DAY_S))
            if found is None:
                found = await single_work(self._spider, work_id)
                # A record that is stored may already describe a work, and only a worker can
                # change that.
                if not is_stored:
                    answers = [SourceAnswer(query, found)]
                    store = partial(lists.store_answers, answers=answers, now=now)
                    await feeder.run_query(store, write=True)
            return _LongByline.of(found.listings[0].authors)


def _stored(
    query: Query, since: float, connection: Connection
) -> tuple[bool, PublicationList | None]:
    """Return whether a work's record is stored, and the record if it is recent."""
    state = lists.states(connection, [query.id]).get(query.id, lists.NOT_STORED)
    found = None if state.due(since) else lists.stored_list(connection, query)
    return state.digest is not None, found if found and found.listings else None


def with_owner_ids(found: PublicationList, profile: Candidate) -> PublicationList:
    ids = _ids(profile)
    note = f"OpenAlex has several profiles of this person, all counted: {', '.join(ids)}."
    notes = (*found.notes, note) if len(ids) > 1 else found.notes
    return replace(found, owner_ids=tuple(f"openalex:{each}" for each in ids), notes=notes)

"""Find people at OpenAlex by name: among their institution's profiles, or else by a search.

A search costs as much as ten pages, which hold a thousand profiles. So where many names share an
institution, its profiles are read once, and each name is looked for among them as a search would.
"""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from byline.errors import BylineError
from byline.identity.affiliations import same_institution
from byline.identity.candidates import settled_at_institution, sole_institution
from byline.names.folding import words
from byline.records import Candidate, Member
from byline.sources.apis import openalex_profiles
from byline.sources.apis.openalex_limits import (
    FEWEST_NAMES_FOR_AN_INSTITUTION,
    profiles_are_cheaper,
)
from byline.sources.apis.openalex_profiles import ProfileListPage
from crawler.errors import Blocked, Refused
from crawler.spiders.openalex.known_papers import find_by_papers
from crawler.spiders.openalex.paging import checked_page, count
from crawler.spiders.openalex.rivals import possible_rivals
from crawler.spiders.saved import SavedReplies
from crawler.spiders.service import Failure, Parameters, attempt
from crawler.spiders.source import (
    FoundProfile,
    NameSearch,
    SourceSpider,
    clear_match,
    known_as,
    name_words,
    search_for,
    search_terms,
)
from models.db.serialization import hashed
from models.papers.queries import Query, QueryKind
from models.queue import tasks
from models.queue.tasks import Stage

_INSTITUTIONS_AT_ONCE = 4
_NAMES_RELOADED_S = 60.0

_Profiles = tuple[Candidate, ...]
_Words = frozenset[str]


@dataclass(frozen=True, slots=True)
class _RunNames:
    """The people whom a run seeks by name, by the words of their institution's name."""

    at: float
    people: Mapping[_Words, Mapping[int, Member]]


class NameFinder:
    def __init__(self, spider: SourceSpider) -> None:
        self._spider = spider
        self._names: dict[int, _RunNames] = {}
        self._loading = asyncio.Lock()
        self._locks: dict[_Words, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._reading = asyncio.Semaphore(_INSTITUTIONS_AT_ONCE)

    async def find_all(
        self, saved: SavedReplies, queries: Sequence[Query]
    ) -> list[FoundProfile | Failure]:
        known = await saved.load([query.id for query in queries], _Profiles) if queries else {}
        finding = (self._find(saved, query, known.get(query.id)) for query in queries)
        return await asyncio.gather(*map(attempt, finding))

    async def _find(
        self, saved: SavedReplies, query: Query, near: _Profiles | None
    ) -> FoundProfile:
        """`near` are the profiles of this name at the person's institution or at none, if known."""
        spider, person = self._spider, query.person or Member(query.value)
        if near is None:
            near = await self._at_institution(saved, query.id, person)

        async def search(terms: Sequence[str]) -> _Profiles:
            key = hashed(spider.name, "authors", terms)
            return await saved.once(key, _Profiles, partial(spider.search, terms))

        async def at_institution() -> _Profiles:
            return near if settled_at_institution(person, near) else ()

        async def anywhere() -> _Profiles:
            return (await search_for(person, search, spider.search_size)).candidates

        if query.known_papers:
            return await find_by_papers(spider, saved, query, (at_institution, anywhere))
        if settled_at_institution(person, near):
            return clear_match(spider.label, person, NameSearch(near))
        return clear_match(
            spider.label, person, await search_for(person, search, spider.search_size)
        )

    async def _at_institution(self, saved: SavedReplies, key: int, person: Member) -> _Profiles:
        if not (institution := sole_institution(person.affiliation)):
            return ()
        people = await self._colleagues(saved.run_id, institution.words, key)
        if key not in people or len(people) < FEWEST_NAMES_FOR_AN_INSTITUTION:
            return ()
        async with self._locks[institution.words]:
            if key in (known := await saved.load([key], _Profiles)):
                return known[key]
            known = await saved.load(list(people), _Profiles)
            people = {number: one for number, one in people.items() if number not in known}
            async with self._reading:
                profiles = await self._namesakes(saved, people.values())
            index = _Index(profiles)
            near = {number: index.search(one) for number, one in people.items()}
            rivals = await possible_rivals(self._spider, saved, people, near)
            index = _Index(tuple(rivals.profiles))
            found = {
                number: () if number in rivals.unchecked else near[number] + index.search(one)
                for number, one in people.items()
            }
            await saved.store(found)
            return found[key]

    async def _colleagues(self, run_id: int, institution: _Words, key: int) -> Mapping[int, Member]:
        """Return everyone whom the run seeks by name at the institution, by their query's id."""
        feeder = self._spider.feeder
        async with self._loading:
            now, names = feeder.database.now(), self._names.get(run_id)
            is_old = names is None or now - names.at > _NAMES_RELOADED_S
            if names is None or (is_old and key not in names.people.get(institution, ())):
                asked = await feeder.run_query(
                    lambda c: tasks.payloads(c, run_id, Stage.LIST, Query)
                )
                names = _RunNames(now, await asyncio.to_thread(self._by_institution, asked))
                recent = (run for run in self._names.items() if now - run[1].at < _NAMES_RELOADED_S)
                self._names = dict(recent) | {run_id: names}
        return names.people.get(institution, {})

    def _by_institution(self, queries: Sequence[Query]) -> dict[_Words, dict[int, Member]]:
        people: dict[_Words, dict[int, Member]] = {}
        for query in queries:
            person = query.person
            by_name = query.source == self._spider.name and query.ask is QueryKind.NAME
            if by_name and person and (institution := sole_institution(person.affiliation)):
                people.setdefault(institution.words, {})[query.id] = person
        return people

    async def _namesakes(self, saved: SavedReplies, people: Collection[Member]) -> _Profiles:
        """Return the institution's profiles that have one of these names.

        Returns none if searches are cheaper, or if the list is not whole, since a missing profile
        could be a namesake's.
        """
        if len(people) < FEWEST_NAMES_FOR_AN_INSTITUTION:
            return ()
        try:
            if not (ids := await self._institution_ids(saved, people)):
                return ()
            wanted = {"filter": f"affiliations.institution.id:{'|'.join(ids)}"}
            total = await saved.once(
                hashed(wanted), int, partial(count, self._spider, "/authors", wanted)
            )
            if not profiles_are_cheaper(total, len(people)):
                return ()
            return await self._read_profiles(saved, wanted, total, people)
        except Blocked:
            raise
        except (Refused, BylineError):
            return ()

    async def _institution_ids(self, saved: SavedReplies, people: Collection[Member]) -> list[str]:
        affiliations = sorted({one.affiliation or "" for one in people})
        name = min(one.name for text in affiliations if (one := sole_institution(text)))

        async def search() -> dict[str, str]:
            wanted: Parameters = {"search": " ".join(name_words(name)), "select": "id,display_name"}
            response = await self._spider.fetch("/institutions", wanted)
            return openalex_profiles.read_institutions(response.body)

        found = await saved.once(hashed("institutions", name), dict[str, str], search)
        return sorted(
            key
            for key, official in found.items()
            if any(same_institution(text, official) for text in affiliations)
        )

    async def _read_profiles(
        self, saved: SavedReplies, wanted: Parameters, total: int, people: Collection[Member]
    ) -> _Profiles:
        """Each page is saved with only these people's namesakes, so that reading can resume."""
        names = {terms for one in people if (terms := _sought(one))}
        by_word = defaultdict(list)
        for name in names:
            by_word[max(name, key=len)].append(name)
        parameters = {**wanted, "select": openalex_profiles.INSTITUTION_PROFILE_FIELDS}

        def is_sought(profile: Candidate) -> bool:
            own = known_as(profile)
            return any(name <= own for word in own for name in by_word.get(word, ()))

        async def fetch(cursor: str | None, total: int) -> ProfileListPage:
            read = openalex_profiles.read_profile_page
            page = await checked_page(self._spider, "/authors", parameters, cursor, total, read)
            return replace(page, profiles=tuple(filter(is_sought, page.profiles)))

        key = hashed(wanted, sorted(map(sorted, names)))
        found: dict[str, Candidate] = {}
        cursors: list[str | None] = [None]
        received, last_total = 0, total
        while True:
            ask = partial(fetch, cursors[-1], last_total)
            page = await saved.once(hashed(key, cursors[-1]), ProfileListPage, ask)
            found |= {each.id: each for each in page.profiles}
            total = total if received else max(total, page.total or 0)
            received, last_total = received + page.size, page.total or 0
            if not (page.next and page.size) or page.next in cursors:
                break
            cursors.append(page.next)
        return tuple(found.values()) if received >= total and not page.next else ()


def _sought(person: Member) -> _Words:
    """Return the words of the widest search for a person."""
    return frozenset(words(" ".join(next(iter(search_terms(person)), ()))))


class _Index:
    """Finds the profiles that have all the words of a name, as OpenAlex's search does."""

    def __init__(self, profiles: _Profiles) -> None:
        self._profiles = profiles
        self._with_word: dict[str, set[int]] = defaultdict(set)
        for position, profile in enumerate(profiles):
            for word in known_as(profile):
                self._with_word[word].add(position)

    def search(self, person: Member) -> _Profiles:
        sets = [self._with_word[word] for word in _sought(person)]
        return tuple(self._profiles[at] for at in sorted(set.intersection(*sets))) if sets else ()

"""The base class of every source's spider, and the search for a person by name."""

import re
import unicodedata
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import ClassVar, NamedTuple

from byline.errors import BylineError
from byline.identity.candidates import choose
from byline.names.comparing import blocking_keys
from byline.names.folding import fold, words
from byline.names.parsing import parse_name
from byline.records import Candidate, Member, PublicationList, RankedCandidate
from byline.results.lists import ListFailure
from byline.sources.costs import LOOKUPS_IN_A_REQUEST
from byline.sources.replies import BotCheck, NotFound, Reply
from crawler.errors import Blocked, Refused, block_for_a_day
from crawler.scheduling.task_store import Finished, Unanswered
from crawler.spiders.base import outcome_of
from crawler.spiders.saved import SavedReplies
from crawler.spiders.service import Failure, Rejected, ServiceSpider
from models.db.dialects import chunks
from models.papers.answers import SourceAnswer
from models.papers.harvests import Harvest, saved_page_key
from models.papers.queries import PEOPLE, Query, QueryKind
from models.queue.tasks import Stage, Task, TaskOutcome, TaskState

_MOST_OPTIONS = 20
_MOST_WORDS = 8
_TAIL = 10

# Every query language gives a meaning to some ASCII punctuation. "O'Brien" keeps its own.
_WORD = re.compile(r"(?:[a-z0-9]|[^\x00-\x7f\s]|(?<=\w)'(?=\w))+")
_PLAIN_MARKS = str.maketrans("’ʼ‐‑–“”", "''     ")


class Ambiguous(BylineError):
    """Someone must choose among these profiles."""

    def __init__(self, message: str, ranked: Sequence[RankedCandidate]) -> None:
        super().__init__(message)
        self.failure = ListFailure(message, tuple(ranked[:_MOST_OPTIONS]))


class FoundProfile(NamedTuple):
    profile: Candidate
    how: str | None = None
    """A note that says how it was found, unless the roster's identifier led straight to it."""


@dataclass(frozen=True, slots=True)
class NameSearch:
    candidates: tuple[Candidate, ...]
    cut: bool = False
    """Whether the service has more people of this name than it sent."""


async def search_for(
    person: Member, search: Callable[[Sequence[str]], Awaitable[tuple[Candidate, ...]]], most: int
) -> NameSearch:
    """Search without middle names, which a profile may lack. Add them if that finds too many."""
    found = NameSearch(())
    for terms in search_terms(person):
        candidates = await search(terms)
        # Some services follow the matches with everyone who has just one of the words.
        cut = len(candidates) >= most and any(_matches(each, terms) for each in candidates[-_TAIL:])
        found = NameSearch(candidates, cut) if candidates else found
        if not found.cut:
            break
    return found


def search_terms(person: Member) -> list[tuple[str, ...]]:
    """Return the sets of words to search by, widest first. Lower case avoids query operators."""
    name = person.main_name
    given = [word for word in name_words(name.given) if len(fold(word)) > 1]
    family = name_words(name.family)
    sets = (*given[:1], *family)[:_MOST_WORDS], (*given, *family)[:_MOST_WORDS]
    return [terms for terms in dict.fromkeys(sets) if terms]


def name_words(text: str) -> list[str]:
    """Return the words of a name in a form that no query language takes for an operator."""
    # Python lowers the Turkish dotted I to an i and a combining dot, which no index holds.
    plain = unicodedata.normalize("NFC", text).replace("İ", "I").lower()
    return _WORD.findall(plain.translate(_PLAIN_MARKS))


def known_as(candidate: Candidate) -> frozenset[str]:
    """Return the words of all of a profile's names."""
    return frozenset(words(" ".join((candidate.name, *candidate.other_names))))


def _matches(candidate: Candidate, terms: Sequence[str]) -> bool:
    return known_as(candidate).issuperset(words(" ".join(terms)))


def clear_match(label: str, person: Member, search: NameSearch) -> FoundProfile:
    """Return the one profile that is clearly this person's, and a note that says why."""
    choice = choose(person, search.candidates)
    if not choice.ranked:
        raise NotFound(f"{label} knows nobody called {person.name}. Give an identifier.")
    if choice.chosen is None:
        raise Ambiguous(f"{label}: {choice.reason}", choice.ranked)
    if (search.cut or person.has_namesake) and f"orcid:{choice.chosen.orcid}" not in person.ids:
        reason = (
            "Two rows of the roster have this name and affiliation, so the profile may be either's."
            if person.has_namesake
            else "More profiles have this name than one search shows, so another may fit as well."
        )
        raise Ambiguous(f"{label}: {reason}", choice.ranked)
    evidence = next(each.evidence for each in choice.ranked if each.candidate == choice.chosen)
    how = f"Found at {label} as {choice.chosen.id}: {'; '.join(evidence)}."
    return FoundProfile(choice.chosen, how)


class SourceSpider(ServiceSpider):
    """Answers a query with a list, or with the reason why there is none.

    A subclass implements the methods for the kinds of query that `QUERY_KINDS` gives its source.
    """

    search_size: ClassVar[int] = 100
    caveat: ClassVar[str | None] = None
    """A note that is added to every list from this source."""
    may_be_empty: ClassVar[bool] = False
    """Whether an empty list is believed. Most services give one for a merged or mistyped id."""
    advice_when_busy: ClassVar[str] = ""

    async def papers_of(self, profile: Candidate) -> PublicationList:
        raise NotImplementedError

    async def by_id(self, identifier: str) -> Candidate:
        return Candidate(self.name, identifier, "")

    async def by_orcid(self, orcid: str) -> Candidate:
        """By default the service lists papers by the ORCID itself."""
        return Candidate(self.name, orcid, "", orcid=orcid)

    async def search(self, terms: Sequence[str]) -> tuple[Candidate, ...]:
        """Return at most `search_size` profiles whose name has these words."""
        raise NotImplementedError

    async def by_name(self, person: Member) -> tuple[Candidate, str | None]:
        found = await search_for(person, self.search, self.search_size)
        return clear_match(self.label, person, found)

    def joined_profile(self, profiles: Sequence[Candidate], orcid: str) -> Candidate:
        """Join the profiles that share an ORCID into one, whose id is their ids joined by "|"."""
        main, *others = sorted(profiles, key=lambda each: (-(each.stated.papers or 0), each.id))
        others = [each for each in others if each.stated.papers != 0]
        family = blocking_keys(parse_name(main.name))
        if any(family.isdisjoint(blocking_keys(parse_name(each.name))) for each in others):
            ranked = choose(Member(main.name, ids=(f"orcid:{orcid}",)), profiles).ranked
            raise Ambiguous(f"{self.label} gives this ORCID to people of different names.", ranked)
        papers = sum(each.stated.papers or 0 for each in (main, *others))
        stated = replace(main.stated, papers=papers) if others else main.stated
        return replace(main, id="|".join(each.id for each in (main, *others)), stated=stated)

    async def institution_name(self, identifier: str) -> str:
        """Return the name by which reports call an institution. Raises `NotFound`."""
        return f"{self.label} {identifier}"

    async def institution_page(self, identifier: str, cursor: str | None, total: int) -> Reply:
        """Return one page of an institution's papers, with whole author lists.

        `cursor` is the `next` of the page before, and `total` its total; they are None and 0 at
        first. The first page's `total` must count all the papers: it shows if the harvest is whole.
        """
        raise BylineError(f"Byline cannot harvest an institution's papers from {self.label}.")

    async def look_up(self, query: Query) -> PublicationList:
        """Answer a query about one paper."""
        raise NotImplementedError

    async def look_up_batch(self, queries: Sequence[Query]) -> Mapping[str, PublicationList]:
        """Answer many queries of one kind with one request. The keys are the queries' values."""
        raise NotImplementedError

    def groups(self, tasks: Sequence[Task]) -> Iterable[Sequence[Task]]:
        batches: dict[QueryKind, list[Task]] = {}
        for task in tasks:
            if task.stage is Stage.BATCH:
                batches.setdefault(task.read(Query).ask, []).append(task)
            else:
                yield [task]
        for batch in batches.values():
            yield from chunks(batch, LOOKUPS_IN_A_REQUEST)

    async def work(self, tasks: Sequence[Task]) -> Iterable[Finished]:
        queries = [task.read(Query) for task in tasks]
        if queries[0].ask is QueryKind.INSTITUTION:
            return [await self._harvest(tasks[0], queries[0])]
        pairs = list(zip(tasks, queries, strict=True))
        try:
            if tasks[0].stage is Stage.BATCH:
                found = await self.look_up_batch(queries)
            else:
                found = {queries[0].value: await self._answer(queries[0])}
        except (Refused, BylineError) as error:
            if isinstance(error, Rejected) and (half := len(tasks) // 2):
                # One odd DOI, or one paper with a vast number of citations, must not fail the rest.
                return [*await self.work(tasks[:half]), *await self.work(tasks[half:])]
            return [self.finished(task, query, error) for task, query in pairs]
        nothing = PublicationList(self.name, ())
        return [self.finished(task, q, found.get(q.value, nothing)) for task, q in pairs]

    def finished(self, task: Task, query: Query, found: PublicationList | Failure) -> Finished:
        if isinstance(found, PublicationList):
            return Finished(task, SourceAnswer(query, found))
        failure, outcome = self.explain(found)
        return Finished(task, Unanswered(query, failure), outcome)

    async def _harvest(self, task: Task, query: Query) -> Finished:
        """Save each page as it comes, so that a harvest can take several days' budget."""
        saved = SavedReplies(self.feeder, task.run_id)
        harvest = (await saved.load([query.id], Harvest)).get(query.id, Harvest())
        try:
            title = harvest.title or await self.institution_name(query.value)
            while not harvest.ended:
                page = await self.institution_page(query.value, harvest.cursor, harvest.last_stated)
                if not (harvest.pages or page.listings):
                    raise NotFound(f"{self.label} lists no papers for {title}. Check its id.")
                harvest = Harvest(
                    title,
                    harvest.pages + 1,
                    page.next,
                    harvest.stated if harvest.pages else page.total,
                    page.total or 0,
                    ended=page.next in {None, harvest.cursor},
                    begun_at=harvest.begun_at or self.feeder.database.now(),
                )
                key = saved_page_key(query, harvest.pages - 1)
                await saved.store({key: page.listings, query.id: harvest})
        except (Refused, BylineError) as error:
            failure, outcome = self.explain(error)
            await saved.store({query.id: replace(harvest, failure=failure.message)})
            return Finished(task, None, outcome)
        return Finished(task, None)

    async def _answer(self, query: Query) -> PublicationList:
        if query.ask in PEOPLE:
            return await self._person_list(query)
        try:
            return await self.look_up(query)
        except NotFound:
            return PublicationList(self.name, ())

    async def _person_list(self, query: Query) -> PublicationList:
        if query.ask is QueryKind.NAME:
            profile, how = await self.by_name(query.person or Member(query.value))
        else:
            find = self.by_orcid if query.ask is QueryKind.ORCID else self.by_id
            profile, how = await find(query.value), None
        return self.person_list(FoundProfile(profile, how), await self.papers_of(profile))

    def person_list(self, person: FoundProfile, found: PublicationList) -> PublicationList:
        """Add to a list whose it is, and how that was found out."""
        profile, how = person
        if not found.listings and not self.may_be_empty:
            raise NotFound(f"{self.label} lists no papers for {profile.id}. Check the identifier.")
        scheme = "orcid" if profile.id == profile.orcid else self.name
        ids = found.owner_ids or (f"{scheme}:{profile.id}",)
        notes = tuple(filter(None, (how, *found.notes, self.caveat)))
        owner = found.owner or profile.name or _usual_name(found, ids[0])
        return replace(found, owner=owner, owner_ids=ids, notes=notes)

    def explain(self, error: Refused | BylineError) -> tuple[ListFailure, TaskOutcome]:
        """Describe an error for the person's result and for the task."""
        if isinstance(error, BotCheck):
            error = Blocked(block_for_a_day(self.feeder.database.now(), self.advice_when_blocked))
            self.feeder.throttle.block(self.host, error.block)
        if isinstance(error, Ambiguous):
            return error.failure, TaskOutcome(TaskState.FAILED, "someone must choose the person")
        if isinstance(error, BylineError):
            cause = "not found" if isinstance(error, NotFound) else "the reply was an error"
            return ListFailure(str(error)), TaskOutcome(TaskState.FAILED, f"{self.label}: {cause}")
        sentences = [f"{self.label} gave no answer: {error}."]
        if isinstance(error, Blocked):
            until = datetime.fromtimestamp(error.block.until, UTC)
            sentences += [f"It can be asked again at {until:%Y-%m-%d %H:%M} UTC."]
            sentences += [error.block.advice]
        if error.status == 429 and not self.key:
            sentences += [self.advice_when_busy]
        failure = ListFailure(" ".join(filter(None, sentences)))
        return failure, replace(outcome_of(error), cause=f"{self.label}: {error}")


def _usual_name(found: PublicationList, identifier: str) -> str | None:
    """Return the most common author name with this id, by which a reader can spot a wrong id."""
    authors = (author for listing in found.listings for author in listing.authors.people)
    names = Counter(str(author) for author in authors if identifier in author.ids)
    return max(sorted(names), key=names.__getitem__, default=None)

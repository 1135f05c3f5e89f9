"""The plan stage: choose which of a researcher's author lists to complete, and in what order."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from byline.indices.catalogue import index_for
from byline.indices.compute import deciders
from byline.indices.values import Record
from byline.results import counting
from byline.results.counting import CountedEntry
from byline.results.keys import key_of, number_of
from byline.results.lists import GatheredList
from byline.results.method import FILES, Method
from byline.results.work import Work
from models.db.serialization import hashed
from models.papers import lists, pages, works
from models.papers.queries import PEOPLE, Query
from models.queue import tasks
from models.queue.tasks import NewTask, Stage
from models.rosters import decisions, researchers, runs
from models.rosters.runs import Run
from workers.batch import TaskBatch
from workers.pipeline import match
from workers.pipeline.author_lookup import AuthorLookup, queue_next_lookup, works_to_look_up
from workers.pipeline.member_data import MemberData, citing_query, load_member_data
from workers.pipeline.source_queries import person_query, queries_of, query_task

_FIRST, _LAST_THAT_MOVES, _REST = 100, 499, 600
_WORTH_A_SECOND_LIST = 3
_MANY_OPEN_WORKS = 100


@dataclass(frozen=True, slots=True)
class _Plan:
    researcher_id: int
    widened: bool = False
    """Whether the person's OpenAlex works have been gathered to complete their other rows."""


def plan_task(run: Run, researcher_id: int, after: NewTask | None = None) -> NewTask:
    plan = _Plan(researcher_id, widened=after is not None)
    number = hashed(run.id, Stage.PLAN, plan)
    return NewTask(number, Stage.PLAN, plan, urgency=1, waits_for=after.id if after else None)


def planned(connection: Connection, run: Run) -> set[int]:
    """Return who was planned for: everyone, unless the run was reopened for a few people."""
    return {each.researcher_id for each in tasks.payloads(connection, run.id, Stage.PLAN, _Plan)}


def plan(batch: TaskBatch) -> None:
    plans = {each.researcher_id: each for each in (task.read(_Plan) for task in batch.tasks)}
    method = batch.run.method
    new_tasks: list[NewTask] = []
    lookups: list[AuthorLookup] = []
    sought: set[int] = set()
    with batch.context.database.snapshot() as connection:
        for data in load_member_data(connection, batch.run, _to_plan(connection, batch.run, plans)):
            chosen = counting.chosen_lists(data.lists, method.citations_from)
            counted = counting.counted_papers(chosen, data.decided)
            work_ids = {number_of(each.entry.work) for each in counted}
            unsettled = works.unsettled(connection, work_ids)
            if len(unsettled) >= _MANY_OPEN_WORKS and unsettled <= sought and not method.settle:
                # A co-author's lookups cover them all, and ranking them again is slow.
                own, described = [], works.load(connection, unsettled)
                without_doi = sum(work.doi is None for work in described.values())
            else:
                described = works.load(connection, work_ids) if unsettled else {}
                own = list(_lookups(_record(counted, chosen, described), unsettled, method))
                without_doi = sum(described[lookup.listing_id].doi is None for lookup in own)
            if not plans[data.researcher_id].widened and (
                extra := _extra_list_query(data, without_doi, method)
            ):
                new_tasks += _fetch_then_plan_again(connection, batch, data, extra)
                continue
            outdated = pages.works_to_reread(connection, work_ids, every=batch.run.rereads_pages)
            lookups += [*own, *(AuthorLookup(work_id, _REST) for work_id in outdated)]
            sought.update(lookup.listing_id for lookup in own)
            if method.citing and method.asks_services:
                new_tasks += _citing_works(connection, batch, counted)
    with batch.finishing() as connection:
        queue_next_lookup(connection, batch, lookups, new_tasks)


def _to_plan(connection: Connection, run: Run, ids: Iterable[int]) -> set[int]:
    """Return the members who may have an author list to complete. Most have none."""
    enrolled, method = runs.enrolments(connection, run.id, ids), run.method
    if method.sources == (FILES,):
        # An export needs no network unless services are named.
        enrolled = {n: each for n, each in enrolled.items() if each.files or not each.export}
    if method.citing:
        return set(enrolled)
    asked = {n: {q.id for q in queries_of(each, method, ())} for n, each in enrolled.items()}
    list_ids = set().union(*asked.values())
    listed = works.of_lists(connection, list_ids)
    open_works = works_to_look_up(connection, run, set().union(*listed.values()))
    open_lists = {number for number, own in listed.items() if not open_works.isdisjoint(own)}
    # A decision can bring other lists and papers, even that of another holder of the same profile.
    decided = {each.researcher_id for each in decisions.of_researchers(connection, enrolled)}
    profiles = lists.owner_ids(connection, list_ids)
    holders = researchers.holders_of(connection, set().union(*profiles.values()))
    return {
        number
        for number, own in asked.items()
        if number in decided
        or not open_lists.isdisjoint(own)
        or any(holders.get(one, number) != number for n in own for one in profiles.get(n, ()))
    }


def _extra_list_query(data: MemberData, without_doi: int, method: Method) -> Query | None:
    """Return a query for the person's OpenAlex list, if it can complete many rows at once."""
    member = data.member
    findable = member.affiliation or member.identifier("orcid") or member.identifier("openalex")
    if not method.asks_services or without_doi < _WORTH_A_SECOND_LIST or not findable:
        return None
    asked = any(each.source == "openalex" and each.ask in PEOPLE for each in data.queries)
    return None if asked else person_query("openalex", member)


def _fetch_then_plan_again(
    connection: Connection, batch: TaskBatch, data: MemberData, query: Query
) -> list[NewTask]:
    state = lists.states(connection, [query.id]).get(query.id, lists.NOT_STORED)
    first = match.list_tasks(batch.context, batch.run, query, state)
    return [*first, plan_task(batch.run, data.researcher_id, after=first[-1])]


def _record(
    counted: Sequence[CountedEntry], chosen: Sequence[GatheredList], described: Mapping[int, Work]
) -> Record:
    papers = (
        counting.build_paper(each, described[work_id])
        for each in counted
        if (work_id := number_of(each.entry.work)) in described
    )
    return Record(tuple(papers), counting.unseen_papers(chosen, altered=True))


def _lookups(record: Record, unsettled: set[int], method: Method) -> Iterator[AuthorLookup]:
    ranks = _ranks(record, method) if unsettled else {}
    open_works = set(map(key_of, unsettled))
    for paper in record.papers:
        if paper.work in open_works and (paper.key in ranks or not method.settle):
            rank = ranks.get(paper.key)
            urgency = _REST if rank is None else min(_FIRST + rank, _LAST_THAT_MOVES)
            yield AuthorLookup(number_of(paper.work), urgency)


def _ranks(record: Record, method: Method) -> Mapping[str, int]:
    """Rank the papers whose author count can change one of the chosen indices."""
    indices = [index_for(key, method.rules) for key in method.keys]
    moving = deciders(record, [index.key for index in indices if index.needs_authors], method.rules)
    # What depends on the names in a byline cannot be told from its length.
    if method.citing or method.exercise or any(index.needs_position for index in indices):
        moving = tuple(dict.fromkeys([*moving, *(paper.key for paper in record.papers)]))
    return {key: rank for rank, key in enumerate(moving)}


def _citing_works(
    connection: Connection, batch: TaskBatch, counted: Sequence[CountedEntry]
) -> list[NewTask]:
    queries = [query for each in counted if (query := citing_query(each.entry))]
    states = lists.states(connection, (query.id for query in queries))
    new_tasks = []
    for query in queries:
        state = states.get(query.id, lists.NOT_STORED)
        if state.due(batch.run.fresh_since):
            # The lookup has no listing: it only makes the run wait for the answer.
            number = hashed(batch.run.id, Stage.LOCATE, query.id)
            waiting = NewTask(number, Stage.LOCATE, AuthorLookup(0, _REST), waits_for=query.id)
            new_tasks += [query_task(query, batch.context.settings, _REST), waiting]
    return new_tasks

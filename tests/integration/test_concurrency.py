"""Several workers at once, on Postgres, give the result of one and do not deadlock."""

import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select

from byline.identity.works.clustering import cluster
from byline.identity.works.match_record import match_record
from byline.records import PublicationList
from byline.results.keys import key_of
from models.db import tables
from models.papers import lists, matching, works
from models.papers.answers import SourceAnswer
from models.papers.queries import Query, QueryKind
from models.papers.works import WORKS_LOCK
from models.queue import progress, tasks
from models.queue.tasks import NewTask, Stage, TaskOutcome
from models.rosters import decisions
from models.rosters.decisions import DecisionDetail, DecisionKind
from tests.support.pipeline import SIGNED, listing
from workers.pipeline import match

pytestmark = pytest.mark.parametrize("database_url", ["postgres"], indirect=True)

SUBJECTS = ["wheat", "barley", "coral reefs", "glaciers", "peat bogs", "mangroves", "tundra soils"]
SOURCES = ["openalex", "scopus", "scholar", "orcid"]


def some_listing(rng, source):
    """Copies, cut titles that fit two papers, and ids that a source gives to another paper."""
    subject, season = rng.choice(SUBJECTS), rng.choice(["summer", "winter"])
    title = f"The {subject} of the northern coast and their carbon balance in {season}"
    title = rng.choice([title, title, title.replace("carbon", "carbn"), title[:-10] + "…"])
    doi = f"10.1/{subject[:4]}{season}" if rng.random() < 0.3 else None
    return listing(title, 1, source=source, native_id=str(rng.randrange(16)), doi=doi)


def put(database, name, *found):
    query = Query(found[0].source, QueryKind.PERSON, name)
    answer = SourceAnswer(query, PublicationList(query.source, found))
    with database.writing() as connection:
        lists.store_answers(connection, [answer], 1.0, review=False)
    return query.id


def all_works(connection):
    query = select(*tables.listings.c["id", "work_id"]).where(tables.listings.c.work_id > 0)
    return dict(connection.execute(query).all())


def decide(database, rng):
    with database.writing(WORKS_LOCK) as connection:
        if len(known := sorted(all_works(connection))) > 1:
            a, b = rng.sample(known, 2)
            kind, sides, detail = rng.choice(
                [
                    (DecisionKind.MERGE, [[a, b]], DecisionDetail()),
                    (DecisionKind.SPLIT, [[a], [b]], DecisionDetail()),
                    (DecisionKind.COUNT, [[a]], DecisionDetail(authors=9)),
                ]
            )
            decisions.record(connection, kind, "", SIGNED, 1.0, detail=detail, sides=sides)
            match.recluster(connection, [a, b])


def assert_as_if_clustered_at_once(connection):
    assert all(connection.scalars(select(tables.listings.c.matched)))
    work_of = all_works(connection)
    stored = works.listings_by_id(connection, work_of)
    together, apart = (
        [(key_of(a), key_of(b)) for a, b in pairs] for pairs in decisions.pairs(connection, work_of)
    )
    records = {key_of(number): match_record(each) for number, each in stored.items()}
    groups = cluster(records, together=together, apart=apart)
    expected = {key: group[0] for group in groups for key in group}
    assert {key_of(n): key_of(work) for n, work in work_of.items()} == expected
    described = works.evidence(connection, set(work_of.values()))
    every = connection.scalars(select(tables.works.c.id))
    assert works.load(connection, every) == {n: each.described[0] for n, each in described.items()}


@pytest.mark.parametrize("seed", range(2))
def test_workers_that_match_at_once_give_the_works_of_one_clustering(bench, monkeypatch, seed):
    database, crawling, lock_free = bench.database, threading.Lock(), matching.lock_free
    pauses = random.Random(seed)

    def lock_late(*arguments):
        time.sleep(pauses.random() / 50)
        return lock_free(*arguments)

    def work(number):
        rng = random.Random(f"{seed} {number}")
        for _ in range(4):
            source = rng.choice(SOURCES)
            found = {one.native_id: one for one in (some_listing(rng, source) for _ in range(6))}
            with crawling:
                list_id = put(database, str(rng.randrange(3)), *found.values())
            match.match_beside_others(database, [list_id])
            if rng.random() < 0.25:
                with crawling:
                    decide(database, rng)

    monkeypatch.setattr(matching, "lock_free", lock_late)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    with database.reading() as connection:
        assert_as_if_clustered_at_once(connection)


def test_a_decision_follows_a_new_row_that_another_worker_matches_first(bench):
    database, title = bench.database, "Tides of the northern coast"
    match.match_beside_others(database, [put(database, "ada", listing(title, 1, native_id="1"))])
    with database.writing(WORKS_LOCK) as connection:
        sides = [list(all_works(connection))]
        made = decisions.record(connection, DecisionKind.REJECT, "", SIGNED, 1.0, sides=sides)
    newer = put(database, "ada", listing(title, 1, native_id="2"))
    with works.changing(database) as connection:
        matching.index(connection, matching.unmatched_in(connection, [newer]), {})
    match.match_beside_others(database, [put(database, "carlo", listing(title, 1, source="dblp"))])
    with database.reading() as connection:
        assert len(decisions.by_id(connection, made.id).sides[0]) == 2
        assert_as_if_clustered_at_once(connection)


def test_a_worker_that_stands_still_holds_up_no_other_paper(bench):
    database, titles = bench.database, ("Tides of the northern coast", "Sorting in linear time")
    ids = [put(database, title, listing(title, 1)) for title in titles]
    with ThreadPoolExecutor() as pool:
        with works.changing(database) as connection:
            matching.lock_free(connection, matching.unmatched_in(connection, ids[:1]))
            held_up, free = (pool.submit(match.match_beside_others, database, [n]) for n in ids)
            free.result(20)
            assert not held_up.done()
        held_up.result(20)
    with database.reading() as connection:
        assert len(all_works(connection)) == 2


def enqueue(connection, *new_tasks, priority=500):
    tasks.enqueue(connection, new_tasks, run_id=1, priority=priority, since=0.0)


def test_ending_and_adding_tasks_wait_for_none_that_another_process_has_locked(bench):
    database = bench.database
    first, second = NewTask(1, Stage.MATCH, 1), NewTask(2, Stage.MATCH, 2)
    with database.writing() as connection:
        enqueue(connection, first, second, NewTask(3, Stage.PLAN, 3, waits_for=1))
        ours, theirs = (tasks.claim(connection, tasks.exactly([n]), 1.0) for n in (1, 2))
    with database.writing() as other, database.writing() as connection:
        tasks.renew(other, theirs, 2.0)
        other.execute(tasks.exactly([3]).with_for_update())
        connection.exec_driver_sql("SET LOCAL lock_timeout = 1000")
        held = tasks.still_held(connection, ours)
        enqueue(connection, second, NewTask(3, Stage.PLAN, 3, waits_for=1), priority=0)
        tasks.end(connection, dict.fromkeys(held, TaskOutcome()), 3.0)
    with database.writing() as connection:
        progress.wake(connection, 1)
        assert [task.id for task in tasks.claim(connection, tasks.exactly([1, 2, 3]), 4.0)] == [3]

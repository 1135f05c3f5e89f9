"""Two scored runs of a simulated roster, of any size, loaded in seconds."""

import random
from dataclasses import replace

from sqlalchemy import cast, insert, literal, select, true, union_all
from sqlalchemy.types import Text

from benchmarks.figures.simulated import RULES, cut, items_of, records, simulated
from byline.indices.values import Record
from byline.names.parsing import parse_name
from byline.records import Author, AuthorList, Count, Listing, Member
from byline.results.assessment import Assessment, Status
from byline.results.keys import key_of, number_of
from byline.results.method import Method
from byline.results.report import PersonResult
from byline.results.review import find_questions
from models.db import tables
from models.db.serialization import pack
from models.results import results_table
from models.results.person_results import NewResult
from models.rosters import researchers, rosters, runs
from workers.pipeline.score import Scored

DISTINCT = 200
"""Past this many people, the database copies their rows, and the copies share their results."""
PAPERS, AUTHORS = 1000, 3000
METHOD = Method(RULES)


def load(context, size, *, with_physicist=False):
    """Through the score stage's own way of storing. One person in ten changes between the runs."""
    pool = [_template(record) for record in records(random.Random(7), min(size, DISTINCT))]
    members = [
        Member(f"Researcher {n}", str(n), affiliation=f"University {n % 9}", field=f"F{n % 19}")
        for n in range(len(pool))
    ]
    database = context.database
    with database.writing() as connection:
        if with_physicist:
            pool[1] = _template(_physicist(connection))
        for turn in (0, 1):
            run, people = _start(connection, members, database.now())
            scored = Scored([], {})
            for number, member in people:
                changed = turn and number % 10 == 0
                like = pool[(number + changed) % len(pool)]
                own = replace(like.assessment, member=member)
                new = replace(
                    like, id=number + changed * size, researcher_id=number, assessment=own
                )
                scored.new.append(new)
                scored.assigned[number] = new.id, run.started_at
            scored.store(connection, run, run.started_at)
        if size > DISTINCT:
            _multiply(connection, size // DISTINCT)
    if not database.embedded:
        with database.reading() as connection:
            connection.exec_driver_sql("VACUUM ANALYZE")  # As autovacuum would, within a minute.


def _template(record):
    assessment = Assessment(Member("Researcher"), Status.OK, record, "openalex", ("openalex",))
    person = PersonResult(0, assessment, items_of(record), None, METHOD)
    figures = person.indices, RULES.describe(), find_questions(person), person.computed()
    return NewResult(0, 0, assessment, person.items, *figures)


def _physicist(connection):
    """One list in five is still cut, so that the figures are ranges with papers to explain."""
    rng = random.Random(3)
    papers = [
        replace(p, key=key_of(n), work=key_of(n), authors=Count(AUTHORS, AUTHORS))
        for n, p in enumerate(simulated(rng, PAPERS).papers, 1)
    ]
    record = Record((*papers[200:], *cut(Record(tuple(papers[:200]))).papers))
    names = ("".join(rng.choices("aeioubdklmnrst", k=14)) for _ in range(AUTHORS))
    people = tuple(Author(parse_name(f"{n[:6].title()} {n[6:].title()}")) for n in names)
    byline = AuthorList(people, complete=True)
    listing = {"source": "openalex", "seen_at": 0, "retired": False, "matched": True}
    listing |= {"data": pack(Listing("openalex", "Simulated", byline)), "digest": 0}
    work = {"digest": 0, "settled": True, "authors": pack(byline)}
    for item in items_of(record):
        n = number_of(item.key)
        connection.execute(insert(tables.works), work | {"id": n, "data": pack(item.work)})
        connection.execute(insert(tables.listings), listing | {"id": n, "work_id": n})
    return record


def _start(connection, members, now):
    roster = rosters.find_or_add(connection, "Simulated nation")
    run = runs.start(connection, roster, METHOD, len(members), now, refresh=False)
    people = list(zip(researchers.identify(connection, roster, members), members, strict=True))
    enrolled = [(number, runs.Enrolment(member)) for number, member in people]
    runs.enrol(connection, run.id, enrolled)
    results_table.add_members(connection, run.id, enrolled)
    ended = {"state": runs.RunState.DONE.value, "phase": runs.Phase.SCORE.value}
    runs.change(connection, run.id, finished_at=now, **ended)
    return run, people


def _multiply(connection, times):
    """The copies have ten times the institutions and fields, and names of their own."""
    copy = union_all(*(select(literal(n).label("n")) for n in range(1, times))).subquery().c.n
    for table in (tables.members, tables.questions, tables.lines, tables.line_figures):
        shifted = {"researcher_id"} | ({"position"} if table is not tables.questions else set())
        endings = {"institution": copy % 10, "field": copy % 10, "name": copy, "folded": copy}
        columns = [
            column + copy * DISTINCT
            if column.name in shifted
            else column + " " + cast(endings[column.name], Text)
            if column.name in endings
            else column
            for column in table.c
        ]
        rows = select(*columns).select_from(table.join(copy.table, true()))
        rows = rows.order_by(table.c.run_id, copy)
        connection.execute(insert(table).from_select(table.c.keys(), rows))

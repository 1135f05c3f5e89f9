"""Simulated researchers, alone or stored as a run that has been scored."""

import random
from dataclasses import replace

from byline.indices.catalogue import DEFAULT_KEYS
from byline.indices.rules import Rules
from byline.indices.values import Paper, Record
from byline.records import Count, Kind, Member
from byline.results.assessment import Assessment, CountedPaper, Status
from byline.results.keys import key_of
from byline.results.method import Method
from byline.results.report import PersonResult
from byline.results.work import AS_LISTED, Claim, Work
from models.db.dialects import chunks
from models.results import person_results
from models.rosters import researchers, rosters, runs
from models.settings import Settings
from workers.context import Context

RULES = Rules(2026)
PAPERS, DISTINCT_LISTS = 100, 2000
CUT_EVERY = 4
"""One person in four keeps their bylines cut after six names, so that their figures are ranges."""


def simulated(rng, papers, most_authors=None):
    """Every field is filled, so that no index is skipped as unknown."""
    rows = []
    for number in range(papers):
        citations, year = int(rng.lognormvariate(2.5, 1.5)), rng.randint(1996, 2026)
        usual = 1 + int(rng.lognormvariate(1.2, 0.7))
        authors = rng.randint(1, most_authors) if most_authors else usual
        years = range(max(year, 2017), 2027)
        rows.append(
            Paper(
                f"p{number}",
                Count(citations, citations),
                Count(authors, authors),
                year,
                Kind.ARTICLE,
                rng.randint(1, authors),
                Count(citations // 10, citations // 10),
                Count(citations // 5, citations // 5),
                tuple((y, citations // len(years)) for y in years if citations >= len(years))
                or ((2026, citations),),
                rng.lognormvariate(0, 1),
                rng.random(),
            )
        )
    return Record(tuple(rows))


def cut(record):
    """Bylines as Google Scholar shows them: six names and an ellipsis."""
    open_count = Count(7, None)
    papers = (replace(p, authors=open_count) if p.authors.low > 6 else p for p in record.papers)
    return Record(tuple(papers))


def records(rng, number):
    """Simulating is slower than what is measured, so lists recur. Nothing measured caches them."""
    for place in range(number):
        record = simulated(rng, PAPERS)
        keys = (key_of(rng.getrandbits(63)) for _ in record.papers)
        papers = (replace(p, key=k, work=k) for p, k in zip(record.papers, keys, strict=True))
        record = Record(tuple(papers))
        yield record if place % CUT_EVERY else cut(record)


def items_of(record):
    """All name one listing, which spares the load six million authorships that nothing reads."""
    items, listings = [], (record.papers[0].key,)
    for p in record.papers:
        title = f"Simulated paper {p.key}"
        claims = (Claim("openalex", AS_LISTED, p.authors, p.authors.low, p.authors.exact),)
        work = Work(title, p.year, p.kind, None, None, (), False, p.authors, (), (), claims)
        items.append(CountedPaper(p.key, p.key, title, work, "openalex", (), listings))
    return tuple(items)


def load(home, size, keys=DEFAULT_KEYS, distinct=DISTINCT_LISTS):
    """Gives the open database and its run. The rows that only the web reads are left out."""
    method, pool = Method(RULES, keys), []
    for record in records(random.Random(7), min(size, distinct)):
        assessment = Assessment(Member(""), Status.OK, record, "openalex", ("openalex",))
        computed = PersonResult(0, assessment, (), None, method).computed()
        pool.append((assessment, items_of(record), computed))
    members = [
        Member(f"Researcher {n}", str(n), affiliation=f"University {n % 90}", field=f"F{n % 190}")
        for n in range(size)
    ]
    context = Context.open(Settings(home=home))
    now = context.database.now()
    with context.database.writing() as connection:
        roster = rosters.find_or_add(connection, "Simulated nation")
        run = runs.start(connection, roster, method, size, now, refresh=False)
        ids = researchers.identify(connection, roster, members)
        runs.enrol(connection, run.id, list(zip(ids, map(runs.Enrolment, members), strict=True)))
        runs.change(connection, run.id, state=runs.RunState.DONE.value, finished_at=now)
        for some in chunks(list(zip(ids, members, strict=True)), 500):
            new = [_result(n, member, *pool[n % len(pool)]) for n, member in some]
            person_results.store(connection, new, now)
            person_results.assign(connection, run.id, {n: (n, now) for n, _ in some})
        return context, runs.by_id(connection, run.id)


def _result(number, member, assessment, items, computed):
    assessment = replace(assessment, member=member)
    return person_results.NewResult(number, number, assessment, items, {}, "", (), computed)

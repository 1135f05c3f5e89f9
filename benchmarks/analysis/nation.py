"""A simulated nation's analysis, written straight into the tables from copies of real papers."""

from dataclasses import dataclass
from random import Random

from sqlalchemy import insert

from byline import topics
from byline.indices.rules import Rules
from byline.records import Member
from byline.results.keys import key_of
from byline.results.method import Method
from interfaces.demo.vocabulary import FAMILY_ENDINGS, FAMILY_STEMS, GIVEN_NAMES
from models.analysis import analyses, people
from models.analysis.tables import analysed_papers
from models.analysis.values import AnalysisOptions, PaperContent, PaperSummary, TopicShare
from models.db.dialects import chunks
from models.db.serialization import hashed, pack
from models.results import person_results
from models.rosters import researchers, rosters, runs

PAPERS_EACH = 100
AUTHORS_A_PAPER = 4
DEPARTMENT = 100
_REFERENCES = 30


@dataclass(frozen=True)
class Samples:
    """Real papers, each with its keyphrases and its packed topics."""

    model: topics.TopicModel
    papers: list[tuple[topics.Paper, list[str], bytes]]

    @classmethod
    def of(cls, real):
        model = topics.train_topics((paper.text for paper in real), 40, sweeps=20)
        phrases = (topics.keyphrases(paper.title, paper.abstract) for paper in real)
        shares = (
            pack(
                [
                    TopicShare(n + 1, model.topics[n].label, part)
                    for n, part in topics.main_topics(row)
                ]
            )
            for row in model.mixtures(paper.text for paper in real).tolist()
        )
        return cls(model, list(zip(real, phrases, shares, strict=True)))


def papers_of(size):
    return size * PAPERS_EACH // AUTHORS_A_PAPER


def enrol(connection, size, result_ids=(1,), works_of=lambda place: ()):
    """A finished run of `size` people, whose results are these in turn. Gives it and them."""
    members = list(map(_member, range(size)))
    roster = rosters.find_or_add(connection, "Simulated nation")
    run = runs.start(connection, roster, Method(Rules(2024)), size, 0, refresh=False)
    runs.change(connection, run.id, state=runs.RunState.DONE.value, finished_at=1)
    named = dict(zip(researchers.identify(connection, roster, members), members, strict=True))
    runs.enrol(connection, run.id, [(n, runs.Enrolment(one)) for n, one in named.items()])
    authors = [
        people.PaperAuthor(n, result_ids[at % len(result_ids)], one, frozenset(works_of(at)))
        for at, (n, one) in enumerate(named.items())
    ]
    person_results.assign(
        connection, run.id, {a.researcher_id: (a.result_id, None) for a in authors}
    )
    people.store(connection, roster, authors)
    analyses.store_options(connection, roster, run.id, AnalysisOptions(run.id))
    return runs.by_id(connection, run.id), named


def _member(number):
    chance = Random(number)
    name = f"{chance.choice(GIVEN_NAMES)} {chance.choice(FAMILY_STEMS)}"
    return Member(
        name + chance.choice(FAMILY_ENDINGS),
        f"s{number}",
        department=f"Department {number // DEPARTMENT}",
        affiliation=f"University of {FAMILY_STEMS[number // (10 * DEPARTMENT)]}ton",
    )


def before_the_last_stage(connection, size, samples):
    """All that the stages up to the profiles would have stored. Gives the run."""
    count, chance = papers_of(size), Random(0)
    ids = [hashed(n) for n in range(count)]

    def works_of(place):
        start = papers_of(place)
        return (ids[(start + n) % count] for n in range(PAPERS_EACH))

    run, _ = enrol(connection, size, works_of=works_of)
    analyses.store_model(connection, run.roster_id, samples.model.to_bytes(), count)

    def row(n):
        paper, phrases, shares = samples.papers[n % len(samples.papers)]
        # Half of a real paper's keyphrases are no other paper's.
        own = (*phrases[:5], *(f"{phrase} x{n}" for phrase in phrases[5:]))
        cited = "\n".join(f"doi:10.1000/{chance.randrange(4 * count)}" for _ in range(_REFERENCES))
        known = (f"doi:10.1000/{n}", f"listing:{ids[n]}", f"openalex:W{n}")
        return {
            "roster_id": run.roster_id,
            "work_id": ids[n],
            "digest": 0,
            "card": pack(
                PaperSummary(key_of(ids[n]), paper.title, paper.year, f"10.1000/{n}", own)
            ),
            "content": pack(PaperContent(paper.abstract, AUTHORS_A_PAPER, known, cited)),
            "topics": shares,
        }

    for some in chunks(range(count), 10_000):
        connection.execute(insert(analysed_papers), list(map(row, some)))
    return run

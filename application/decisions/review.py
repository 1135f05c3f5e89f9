"""What needs a decision, and the log of the decisions that were made."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from byline.identity.candidates import RankedCandidate
from byline.results.keys import key_of, number_of
from byline.results.review import Question, QuestionKind
from byline.results.work import Work
from models.papers import works
from models.results import review
from models.rosters import decisions, researchers
from models.rosters.decisions import Decision
from models.rosters.researchers import OpenDoubt
from models.rosters.runs import Run
from workers.context import Context


@dataclass(frozen=True, slots=True)
class ReviewQueue:
    """Some of a run's questions, with what is needed to answer them."""

    questions: Sequence[tuple[int, Question]]
    """Each question, after the id of the researcher whom it concerns."""
    profiles: Mapping[int, Sequence[RankedCandidate]]
    """The profiles to choose from, for each researcher whose identity is in question."""
    works: Mapping[str, Work]


@dataclass(frozen=True, slots=True)
class DecisionLog:
    decisions: Sequence[Decision]
    names: Mapping[int, str]
    """The name of each researcher whom one of the decisions is about."""


def count_questions(context: Context, run: Run) -> dict[QuestionKind, int]:
    with context.database.reading() as connection:
        return review.lengths(connection, run.id)


def review_queue(
    context: Context, run: Run, limit: int, offset: int = 0, topic: QuestionKind | None = None
) -> ReviewQueue:
    """Return a run's questions, in order of their effect on a result."""
    with context.database.snapshot() as connection:
        found = review.queue(connection, run.id, limit=limit, offset=offset, topic=topic)
        papers = works.load(connection, (number_of(q.work_key) for _, q in found if q.work_key))
        by_key = {key_of(number): work for number, work in papers.items()}
        return ReviewQueue(found, review.profiles(connection, run.id, found), by_key)


def identity_doubts(context: Context, run: Run) -> list[OpenDoubt]:
    """Return the members of a run's roster who were taken as new, but may be known researchers."""
    with context.database.snapshot() as connection:
        return researchers.open_doubts(connection, run.roster_id)


def count_decisions(context: Context) -> int:
    with context.database.reading() as connection:
        return decisions.count(connection)


def decision_log(context: Context, limit: int | None = None, offset: int = 0) -> DecisionLog:
    """Return decisions, the newest first. Those that were undone are included."""
    with context.database.snapshot() as connection:
        found = decisions.latest(connection, limit, offset)
        ids = filter(None, (each.researcher_id for each in found))
        return DecisionLog(found, researchers.names(connection, ids))

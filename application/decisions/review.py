"""What needs a decision."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from application.decisions.papers import ListOnHold, lists_on_hold, scored_data
from byline.records import RankedCandidate
from byline.results.keys import key_of, number_of
from byline.results.review import Question, QuestionKind
from byline.results.work import Work
from models.access import people_in_scope
from models.papers import works
from models.results import review
from models.rosters import researchers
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
    held: Mapping[tuple[int, str], ListOnHold]
    """The list that a question is about, by the researcher's id and the question's text."""


def count_questions(context: Context, run: Run) -> dict[QuestionKind, int]:
    with context.database.reading() as connection:
        return review.lengths(connection, run.id, people_in_scope(connection, context.access, run))


def review_queue(
    context: Context, run: Run, limit: int, offset: int = 0, topic: QuestionKind | None = None
) -> ReviewQueue:
    """Return a run's questions, in order of their effect on a result."""
    with context.database.snapshot() as connection:
        only = people_in_scope(connection, context.access, run)
        found = review.queue(connection, run.id, limit=limit, offset=offset, topic=topic, only=only)
        papers = works.load(connection, (number_of(q.work_key) for _, q in found if q.work_key))
        by_key = {key_of(number): work for number, work in papers.items()}
        held = {
            (who, each.reason): each
            for who in {who for who, question in found if question.topic is QuestionKind.CHANGE}
            for each in lists_on_hold(connection, scored_data(connection, run, who))
        }
        return ReviewQueue(found, review.profiles(connection, run.id, found), by_key, held)


def identity_doubts(context: Context, run: Run) -> list[OpenDoubt]:
    """Return the members of a run's roster who were taken as new, but may be known researchers."""
    with context.database.snapshot() as connection:
        return researchers.open_doubts(connection, run.roster_id)

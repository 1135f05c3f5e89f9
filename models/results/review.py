"""A run's queue of questions for review, kept in order of their effect."""

from collections.abc import Collection, Mapping, Sequence

from sqlalchemy import ColumnElement, Connection, delete, func, select

from byline.records import RankedCandidate
from byline.results.review import Question, QuestionKind
from models.db.dialects import among, upsert
from models.db.serialization import pack, unpack
from models.db.tables import questions, results
from models.results.person_results import of_run


def store(connection: Connection, run_id: int, result_ids: Mapping[int, int]) -> None:
    """Replace these researchers' questions with those of the results that they now have."""
    theirs = among(questions.c.researcher_id, result_ids)
    connection.execute(delete(questions).where(questions.c.run_id == run_id, theirs))
    query = select(results.c.researcher_id, results.c.questions)
    rows = [
        {"run_id": run_id, "researcher_id": researcher_id, "position": position}
        | {"topic": question.topic.value, "effect": question.effect, "data": pack(question)}
        for researcher_id, data in connection.execute(
            query.where(among(results.c.id, result_ids.values()))
        )
        for position, question in enumerate(unpack(data, list[Question]))
    ]
    upsert(connection, questions, rows)


def _of_run(run_id: int, only: Collection[int] | None) -> list[ColumnElement[bool]]:
    theirs = [] if only is None else [among(questions.c.researcher_id, only)]
    return [questions.c.run_id == run_id, *theirs]


def queue(
    connection: Connection,
    run_id: int,
    *,
    limit: int,
    offset: int = 0,
    topic: QuestionKind | None = None,
    only: Collection[int] | None = None,
) -> list[tuple[int, Question]]:
    """Return questions with their researchers' ids, those with the largest effect first."""
    query = select(questions.c.researcher_id, questions.c.data).where(*_of_run(run_id, only))
    if topic:
        query = query.where(questions.c.topic == topic.value)
    query = query.order_by(questions.c.effect.desc(), *questions.c["researcher_id", "position"])
    rows = connection.execute(query.limit(limit).offset(offset))
    return [(researcher_id, unpack(data, Question)) for researcher_id, data in rows]


def profiles(
    connection: Connection, run_id: int, asked: Sequence[tuple[int, Question]]
) -> dict[int, Sequence[RankedCandidate]]:
    """Return the profiles to choose from, for each researcher whose identity is in question."""
    unknown = [who for who, question in asked if question.topic is QuestionKind.IDENTITY]
    stored = of_run(connection, run_id, with_items=False, researcher_ids=unknown)
    return {each.researcher_id: each.assessment.options for each in stored if each.assessment}


def length(connection: Connection, run_id: int, only: Collection[int] | None = None) -> int:
    return connection.scalar(select(func.count()).where(*_of_run(run_id, only))) or 0


def lengths(
    connection: Connection, run_id: int, only: Collection[int] | None = None
) -> dict[QuestionKind, int]:
    query = select(questions.c.topic, func.count()).where(*_of_run(run_id, only))
    found = dict(connection.execute(query.group_by(questions.c.topic)).all())
    return {topic: found.get(topic.value, 0) for topic in QuestionKind}


def clear(connection: Connection, run_id: int) -> None:
    connection.execute(delete(questions).where(questions.c.run_id == run_id))

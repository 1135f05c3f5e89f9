"""Store what the spiders bring: many items a transaction, each only under its task's lease."""

from collections.abc import Sequence

from sqlalchemy import Connection

from crawler.items import Finished, Moved, Unanswered
from models.analysis import contexts
from models.db.serialization import pack
from models.discovery import frontier
from models.papers import lists, pages
from models.queue import tasks
from models.queue.hosts import host_of


def store(connection: Connection, items: Sequence[Finished], now: float) -> None:
    held = tasks.still_held(connection, [item.task for item in items])
    answers, outcomes, endings = [], [], {}
    for item in (item for item in items if item.task.id in held):
        result = item.result
        if isinstance(result, Moved):
            host = host_of(result.request.via or result.request.url)
            tasks.release(connection, [item.task], host=host, payload=pack(result.request))
            continue
        endings[item.task.id] = item.ending
        if isinstance(result, lists.SourceAnswer):
            answers.append(result)
        elif isinstance(result, Unanswered):
            lists.store_failure(connection, result.query, result.failure)
        elif isinstance(result, frontier.FetchResult):
            frontier.deliver(connection, item.task.id, result)
        elif isinstance(result, contexts.Contexts):
            contexts.store(connection, result, now)
        elif result is not None:
            outcomes.append(result)
    if answers:
        lists.store_answers(connection, answers, now)
    pages.store(connection, outcomes, now)
    tasks.end(connection, endings, now)

"""Keep a list of referees with its run, read it again, and delete it."""

from collections import Counter

from application.analysis.referees import Panels
from byline.errors import NotFoundError
from models.analysis import referee_lists
from models.analysis.referee_lists import SavedList
from models.db.serialization import pack, unpack
from models.rosters.runs import Run
from workers.context import Context


def save_referee_list(context: Context, run: Run, filename: str, found: Panels) -> int:
    """Store the answer for a file of submissions, without their abstracts, and return its id."""
    panels = found.submissions
    times = Counter({out.person.id: 0 for panel in panels for out in panel.conflicts})
    times.update(one.person.id for panel in panels for one in panel.referees)
    with context.database.writing() as connection:
        now = context.database.now()
        return referee_lists.add(connection, run.id, filename, len(panels), pack(found), times, now)


def saved_referee_lists(context: Context, run: Run) -> list[SavedList]:
    with context.database.reading() as connection:
        return referee_lists.of_run(connection, run.id)


def open_referee_list(context: Context, run: Run, list_id: int) -> tuple[SavedList, Panels]:
    with context.database.reading() as connection:
        found = referee_lists.by_id(connection, run.id, list_id)
    if found is None:
        raise NotFoundError("There is no such list of referees. It may have been deleted.")
    return found[0], unpack(found[1], Panels)


def delete_referee_list(context: Context, run: Run, list_id: int) -> None:
    with context.database.writing() as connection:
        if referee_lists.by_id(connection, run.id, list_id):
            referee_lists.drop(connection, [list_id])

"""Give a topic a name of the office's own, in place of its label."""

from application.analysis.finished import Analysis
from byline.errors import BylineError
from models.analysis import analyses
from workers.pipeline.run_lifecycle import ROSTERS_LOCK

LONGEST_NAME = 100


def rename_topic(analysis: Analysis, number: int, name: str) -> None:
    """Name a topic, until the topics are found anew. An empty name restores its label."""
    name, roster_id = " ".join(name.split()), analysis.run.roster_id
    if len(name) > LONGEST_NAME or not name.isprintable():
        raise BylineError(f"A topic's name can have {LONGEST_NAME} printable characters at most.")
    with analysis.context.database.writing(ROSTERS_LOCK) as connection:
        labels = {one.topic: one.label for one in analyses.unit(connection, roster_id, "").topics}
        if number not in labels:
            raise BylineError(f"There is no topic {number}. Use a number from the list of topics.")
        names = analyses.topic_names(connection, roster_id) | {(number, labels[number]): name}
        current = {key: names[key] for key in labels.items() if names.get(key)}
        analyses.store_topic_names(connection, roster_id, current)

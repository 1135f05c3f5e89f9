"""Locate: take in what a lookup found, and go on to the next place if the list is still cut."""

from models.papers.matching import match_lists
from workers.batch import Batch
from workers.seeking import Quest, seek


def locate(batch: Batch) -> None:
    quests = [task.read(Quest) for task in batch.tasks]
    with batch.finishing() as connection:
        match_lists(connection, [quest.tried[-1] for quest in quests if quest.tried])
        seek(connection, batch, quests)

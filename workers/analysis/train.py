"""Train a topic model in a process of its own.

The sampler holds the interpreter's lock throughout, which would stop a worker's heartbeat.
"""

import subprocess
import sys

from byline import topics
from byline.errors import BylineError
from models.analysis import analyses, papers, people
from models.db.serialization import pack, unpack
from workers.analysis.steps import assignment
from workers.batch import TaskBatch

_TRAINED_WITHIN_A_LEASE = 100
_REFUSED = 3


def trained(texts: list[str], count: int | None) -> bytes:
    """The saved model. Raises BylineError where there can be none."""
    if len(texts) <= _TRAINED_WITHIN_A_LEASE:
        return _train(texts, count)
    command = [sys.executable, "-P", "-m", __name__]
    done = subprocess.run(command, input=pack((texts, count)), stdout=subprocess.PIPE)
    if done.returncode == _REFUSED:
        raise BylineError(done.stdout.decode())
    done.check_returncode()
    return done.stdout


def _train(texts: list[str], count: int | None) -> bytes:
    return topics.train_topics(texts, count).to_bytes()


def _main() -> None:
    texts, count = unpack(sys.stdin.buffer.read(), tuple[list[str], int | None])
    try:
        sys.stdout.buffer.write(_train(texts, count))
    except BylineError as error:
        sys.stdout.buffer.write(str(error).encode())
        sys.exit(_REFUSED)


if __name__ == "__main__":
    _main()


_MOST_TRAINED_ON = 30_000


def train(batch: TaskBatch) -> None:
    with batch.context.database.snapshot() as connection:
        analysis, _ = assignment(connection, batch)
        ids = people.work_ids(connection, analysis.roster_id)
        saved = analyses.model(connection, analysis.roster_id)
        due = _outgrown(analysis.trained_on, len(ids)) or not _usable(saved)
        # Ids are hashes, so the first ones are a fair sample.
        sample = papers.load(connection, analysis.roster_id, ids[:_MOST_TRAINED_ON] if due else ())
        texts = [paper.text for paper in sample]
    model = because = None
    if due:
        try:
            model = trained(texts, analysis.brief.topics)
        except BylineError as error:
            because = f"{error} Then analyse again."
    with batch.finishing(changes_works=False) as connection:
        if model:
            analyses.store_model(connection, analysis.roster_id, model, len(ids))
        elif because:
            analyses.drop_model(connection, analysis.roster_id, because)


def _outgrown(trained_on: int | None, now: int) -> bool:
    """Topics keep their numbers and labels until the papers have doubled or halved."""
    return trained_on is None or not trained_on / 2 <= now <= trained_on * 2


def _usable(model: bytes | None) -> bool:
    """Another version of Byline may have saved it."""
    try:
        topics.TopicModel.from_bytes(model or b"")
    except BylineError:
        return False
    return True

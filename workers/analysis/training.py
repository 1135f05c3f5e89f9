"""Train a topic model in a process of its own.

The sampler holds the interpreter's lock throughout, which would stop a worker's heartbeat.
"""

import subprocess
import sys

from byline import topics
from byline.errors import BylineError
from models.db.serialization import pack, unpack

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

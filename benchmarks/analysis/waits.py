"""How long a user waits for a command or a page."""

from itertools import cycle

from benchmarks.rig.clock import waited
from interfaces.web.app import create_app
from tests.web.browsing import Client


def command(office, *questions):
    """Return the median wait for these lists of arguments."""
    asked = cycle(questions)
    return waited(lambda: office.run(*next(asked)), len(questions))


def pages(context, run_id):
    """A function for the median wait for some of the analysis's pages, in this process."""
    client = Client(create_app(context)).sign_in()

    def wait_for(*endings):
        asked = cycle(f"/runs/{run_id}/analysis{ending}" for ending in endings)
        return waited(lambda: client.get(next(asked)).raise_for_status(), len(endings))

    return wait_for

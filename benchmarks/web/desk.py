"""The application in this process, with a clerk signed in, on a database of its own."""

import os
from pathlib import Path
from tempfile import mkdtemp

from parsel import Selector

from benchmarks.web import nation
from byline.errors import BylineError
from interfaces.web.app import create_app
from tests.support.pipeline import Bench
from tests.web.browsing import Client, text


def new_bench():
    folder = Path(mkdtemp(dir=os.environ["BYLINE_HOME"]))
    return Bench(f"sqlite:///{folder / 'byline.db'}", folder)


def clerk(people=0, bench=None):
    """With so many simulated people loaded."""
    bench = bench or new_bench()
    if people:
        nation.load(bench.context, people)
    return Client(create_app(bench.context)).sign_in()


def answered(reply):
    """A refusal is raised, as the rig expects."""
    if reply.is_client_error:
        raise BylineError(text(Selector(reply.text, type="html"), ".wrong") or reply.text)
    return reply.raise_for_status()

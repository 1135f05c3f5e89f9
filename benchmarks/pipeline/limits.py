"""Are the crawler's limits refused quickly?

Each page is served on loopback and asked for as `byline extract URL` does. The time is mostly the
start of a crawler process.
"""

import gzip
import os

from application.single_page import fetch_now
from benchmarks.rig.costs import refusal
from interfaces.demo.server import HttpReply, Server
from tests.support.faults import Fault, FaultyHost


def replies():
    zipped = (("Content-Encoding", "gzip"),)
    return {
        "A page over 20 MB": HttpReply(b"a " * 15_000_000),
        "A small reply that unpacks to 500 MB": HttpReply(
            gzip.compress(bytes(500 << 20)), headers=zipped
        ),
        "More than 12 redirects": HttpReply.redirect("/again"),
    }


def measure():
    os.environ.update(BYLINE_HOST_DELAYS="127.0.0.1=0", BYLINE_TIMEOUT="0.5")
    hosts = [
        FaultyHost(what, lambda _, one=one: one, gzip=False) for what, one in replies().items()
    ]
    hosts.append(FaultyHost("No reply within `BYLINE_TIMEOUT`, four times", HttpReply))
    hosts[-1].fail(Fault.HANG)
    with Server(*hosts):
        for host in hosts:
            yield refusal(host.name, lambda host=host: f"{host.origin}/page", fetch_now)

"""How long does a decision take to show its effect?

By the clock, on SQLite, from sending the form until the page shows the effect. The people and the
source are simulated.
"""

import random
from itertools import count

from benchmarks.rig import Figure, duration
from benchmarks.rig.clock import waited
from benchmarks.web.desk import answered, clerk, new_bench
from tests.support.pipeline import listing, member
from workers.pipeline.run_lifecycle import advance_run
from workers.runtime.run_tasks import work_once

SMALL, LARGE, PAPERS = 10, 100, 50


def evaluated(size):
    rng, bench = random.Random(11), new_bench()

    def word():
        return "".join(rng.choices("aeioubdklmnrst", k=8)).title()

    def paper(*names):
        title = " ".join(word() for _ in range(6))
        return listing(title, rng.randrange(100), "; ".join(names), year=rng.randrange(1996, 2026))

    names = [f"{word()} {word()}" for _ in range(size)]
    shared = [paper(*names[first : first + 5]) for first in range(0, size, 5)]
    for n, name in enumerate(names):
        own = (paper(name) for _ in range(PAPERS - 1))
        bench.answers["openalex", f"A{n}"] = [shared[n // 5], *own]
    people = [member(name, openalex=f"A{n}") for n, name in enumerate(names)]
    bench.evaluate(*people)
    return bench, shared[0]


def times(size):
    bench, shared = evaluated(size)
    client, numbers = clerk(bench=bench), count(6)

    def decide(**fields):
        answered(client.submit("/runs/1/people/1/corrections", why="Checked", **fields))

    def choose():
        profile = f"A500000000{next(numbers)}"
        bench.answers["openalex", profile] = bench.answers["openalex", "A0"]
        decide(kind="choose", profile=profile)
        while not (run := bench.reread(bench.run)).finished_at:
            if not (work_once(bench.context) or bench.crawl_once()):
                advance_run(bench.context, run)

    return {
        "Reject a paper": waited(lambda: decide(kind="reject", paper=shared.title)),
        "Set a shared paper's authors": waited(
            lambda: decide(kind="count", paper=shared.title, authors=next(numbers))
        ),
        "Choose a profile": waited(choose, 1),
    }


def measure():
    small, large = times(SMALL), times(LARGE)
    for what, seconds in large.items():
        beside = f"{SMALL} people: {duration(small[what])}"
        yield Figure(f"{what}, {LARGE} people", duration(seconds), beside)

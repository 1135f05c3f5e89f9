"""How long do one person's indices take?

Simulated people with 100 papers each, the best of three passes. The baseline computes the plain
definitions in `fractions.Fraction`.
"""

import random
import time
from dataclasses import replace
from datetime import date

from benchmarks.figures.simulated import RULES, cut, simulated
from benchmarks.rig import Figure, costs, duration
from byline.indices.catalogue import ALL_KEYS, DEFAULT_KEYS
from byline.indices.compute import compute
from byline.indices.exercises import load_exercise, read_thresholds
from byline.indices.exercises.verdict import judge
from byline.records import Member
from tests.unit.indices.plain_definitions import plain_indices

TABLE = b"sector,associate articles,associate citations,associate h\nall,20,900,14\n"


def seconds_each(job, records):
    passes = []
    for _ in range(3):
        started = time.process_time()
        for record in records:
            job(record)
        passes.append(time.process_time() - started)
    return min(passes) / len(records)


def indices(keys):
    rules = replace(RULES, formulas=(("root", "citations / authors**0.5"),))
    return lambda record: compute(record, keys, rules)


def asn_verdict():
    asn, member = load_exercise("asn"), Member("A", rank="researcher")
    thresholds = read_thresholds(TABLE, "thresholds.csv", asn)
    return lambda record: judge(asn, thresholds, member, record, ["scopus"], date(2026, 7, 4))


def measure():
    rng = random.Random(7)
    people = [simulated(rng, 100) for _ in range(100)]
    ours = seconds_each(indices(ALL_KEYS), people)
    plain = seconds_each(lambda record: plain_indices(record.papers, RULES), people[:20])
    beside = f"{duration(plain)}, {plain / ours:.1f}×"
    yield Figure(f"All {len(ALL_KEYS)} indices", duration(ours), beside)
    for what, job, records in [
        ("All, with cut bylines", indices(ALL_KEYS), list(map(cut, people))),
        (f"The default {len(DEFAULT_KEYS)}", indices(DEFAULT_KEYS), people),
        ("An ASN verdict", asn_verdict(), people),
    ]:
        yield Figure(what, duration(seconds_each(job, records)))
    yield costs.growth(
        "All, for {} collaboration papers",
        lambda size: simulated(random.Random(7), size, 3000),
        indices(ALL_KEYS),
        500,
    )

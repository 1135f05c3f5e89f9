"""How quickly is a national submission selected, and what does it gain?

For 3,000 simulated people and 40,000 outputs. A user waits for the explained time. The gain is over
people taking turns at their best legal output. In the VQR and the REF, 2,000 books may count twice.
"""

import random
import time
from collections import defaultdict
from decimal import Decimal
from fractions import Fraction

from benchmarks.rig import Figure, duration
from byline.journals.arithmetic import poland_article, poland_share
from byline.records import Kind
from byline.submissions.problem import SCALE, Problem
from byline.submissions.rules import load_rules, shipped_submissions
from byline.submissions.scores import predicted
from byline.submissions.selection import ExerciseSubmission, in_fixed_order, select
from byline.submissions.solver import Solver
from byline.submissions.values import CandidateOutput, Entrant, Output
from tests.unit.submissions.test_selection import check_against_brute_force

UNITS = 40


def institution(rules, people=3000, outputs=40_000, *, doubles=False):
    """A few people write much, and most co-authors are in the same unit."""
    rng, size = random.Random(20), people // UNITS
    weights = [rng.lognormvariate(0, 0.9) for _ in range(people)]
    own = defaultdict(list)
    for number, first in enumerate(rng.choices(range(people), weights, k=outputs)):
        authors, start = {first}, first - first % size
        while rng.random() < 0.42:
            colleague = rng.choices(range(start, start + size), weights[start : start + size])[0]
            authors.add(colleague if rng.random() < 0.8 else rng.randrange(people))
        kind = Kind.BOOK if rng.random() < 0.05 else Kind.ARTICLE
        count, closed = len(authors) + rng.randrange(7), rng.random() < 0.15
        double = kind is Kind.BOOK and doubles
        output = Output(f"{number:05}", "", None, 2023, kind, count, double, closed)
        percentile = 100 * rng.random()
        for author in authors:
            k = sum(other // size == author // size for other in authors)
            own[author].append(_candidate(rules, output, percentile, k))
    return [Entrant(n, f"{n:04}", f"{n // size:02}", tuple(own[n])) for n in range(people)]


def _candidate(rules, output, percentile, k):
    if not rules.slots:
        return CandidateOutput(output, predicted(percentile, rules.prediction))
    points = Fraction((5, 20, 20, 40, 40, 70, 70, 100, 140, 200)[int(percentile / 10)])
    share, book = poland_share(poland_article(points, 2023), k, output.authors), output.kind
    score, slot = (Decimal(n.numerator) / n.denominator for n in (share.points, share.slot))
    return CandidateOutput(output, score, slot, book is Kind.BOOK, book is Kind.BOOK)


def taking_turns(problem):
    """Return the score when each person in turn takes their best output that breaks no limit."""
    limits, used, waiting = defaultdict(list), defaultdict(int), defaultdict(list)
    for number, limit in enumerate(problem.limits):
        for option, amount in limit.amounts.items():
            limits[option].append((number, amount, limit.most))
    for at in sorted(problem.scores, key=problem.scores.get):
        waiting[problem.options[at].entrant].append(at)
    total = 0
    while any(waiting.values()):
        for own in waiting.values():
            while own:
                at = own.pop()
                if all(step < 0 or used[n] + step <= most for n, step, most in limits[at]):
                    for number, step, _ in limits[at]:
                        used[number] += step
                    total += problem.scores[at]
                    break
    return total / SCALE


def timed_solution(rules, entrants):
    started = time.process_time()
    best = ExerciseSubmission(Problem(rules, in_fixed_order(entrants)), Solver(rules.tolerance))
    proof = f"within {best.gap:.4f}%" if best.gap else "proved best"
    return best, f"{duration(time.process_time() - started)}, {proof}"


def measure():
    for rules in map(load_rules, shipped_submissions()[::-1]):
        check_against_brute_force(rules, 100)
        entrants = institution(rules, doubles=not rules.slots)
        best, solved = timed_solution(rules, entrants)
        started = time.process_time()
        select(rules, entrants)
        explained = time.process_time() - started
        gain = float(best.score) / taking_turns(best.problem) - 1
        yield Figure(
            rules.title,
            f"{solved}; explained in {duration(explained)}; gains {gain:.1%}",
            "target 30 s, within 0.01%" if rules.slots else "target 10 s",
        )

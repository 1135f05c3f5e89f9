"""How often is an author list read rightly from a real page, and how fast?

596 saved pages from 109 sites, gathered from public repositories, each read as served and with its
meta tags and scripts removed. **This is a fit**: every page was read in development, so expect less
on other sites. A list is right if it has every name in order and is called complete; the lists that
count as falsely complete here are a label that keeps a typo, and pages that print the whole list
again after an "et al.". Each method alone, and trafilatura, are run on every fifth trial.
"""

import sys
import time
from collections import Counter
from importlib import import_module

import lxml.html

from benchmarks.rig import SHARED, Figure, data
from byline.authors import ExtractionMethod, extract_authors

WHOLE = {"served": "as served", "text-only": "from the text alone"}
NOT_WHOLE = ("et-al", "cut-short", "wrong-page")


def scorer():
    data("author-pages")
    sys.path.insert(0, str(SHARED / "tools"))
    return import_module("score_authors")


def timed(job, *arguments, **options):
    started = time.process_time()
    return job(*arguments, **options), time.process_time() - started


def bare_parse(html):
    """The tree is freed within the time, as the contenders' trees are."""
    lxml.html.document_fromstring(html)


def tally(trials, same_list, **options):
    counts = Counter()
    for trial in trials:
        found, spent = timed(extract_authors, trial.html, trial.seeds, title=trial.title, **options)
        names = [str(author) for author in found.authors]
        exact = trial.kind not in ("wrong-page", "et-al") and same_list(names, trial.case)
        counts["right"] += exact and found.complete
        counts["false"] += found.complete and not exact
        counts["seconds"] += spent
        counts["parsing"] += timed(bare_parse, trial.html)[1]
    return counts


def trafilatura_over_parse(trials):
    from trafilatura import extract_metadata

    theirs, parsing = (
        sum(timed(job, trial.html)[1] for trial in trials) for job in (extract_metadata, bare_parse)
    )
    return theirs / parsing


def measure():
    score = scorer()
    trials, false = list(score.trials(score.DEFAULT_CORPUS)), 0
    for kind, words in WHOLE.items():
        chosen = [trial for trial in trials if trial.kind == kind]
        sample, counts = chosen[::5], tally(chosen, score.same_list)
        yield Figure(
            f"CPU time a page, {words}",
            f"{1000 * counts['seconds'] / len(chosen):.1f} ms, "
            f"{counts['seconds'] / counts['parsing']:.1f}× a bare lxml parse",
            f"trafilatura {trafilatura_over_parse(sample):.1f}×; target at most 5×",
        )
        false += counts["false"]
        alone = {
            name: tally(
                sample, score.same_list, methods=frozenset({ExtractionMethod(name.lower())})
            )["right"]
            for name in ("XPR", "TNR", "metadata")
        }
        yield Figure(
            f"Right {words} ({len(chosen)} trials)",
            f"{counts['right'] / len(chosen):.1%}",
            "alone: " + ", ".join(f"{name} {n / len(sample):.0%}" for name, n in alone.items()),
        )
    others = [trial for trial in trials if trial.kind in NOT_WHOLE]
    passed_off = tally(others, score.same_list)["false"]
    yield Figure(
        f"Cut lists and wrong pages not passed as whole ({len(others)} trials)",
        f"{1 - passed_off / len(others):.1%}",
    )
    yield Figure(
        f"Falsely complete, of all {len(trials):,} trials",
        f"{false + passed_off} ({(false + passed_off) / len(trials):.2%})",
        "target at most 0.5%",
    )

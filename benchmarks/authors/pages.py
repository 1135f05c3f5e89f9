"""How fast is a page read, and what does each method find alone?

This is a fit, on every fifth real page. The last row cuts every page inside its byline.
"""

import time
from collections import Counter

import lxml.html

from benchmarks.rig import Figure, data
from byline.authors import ExtractionMethod, extract_authors
from training.author_lists.trials import FOLDERS, scorer

WHOLE = {"served": "as served", "text-only": "text alone"}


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
        counts["right"] += found.complete and same_list(names, trial.case)
        counts["seconds"] += spent
        counts["parsing"] += timed(bare_parse, trial.html)[1]
    return counts


def trafilatura_over_parse(trials):
    from trafilatura import extract_metadata

    extract_metadata(trials[0].html)  # The first call loads its tables, which is no page's cost.
    theirs, parsing = (
        sum(timed(job, trial.html)[1] for trial in trials) for job in (extract_metadata, bare_parse)
    )
    return theirs / parsing


def broken_off(trials):
    """Yield whether each page passes as whole if it stops before its last author's family name."""
    for trial in trials:
        families = [name.encode() for name in trial.case["families"]]
        first = trial.html.find(families[0], max(0, trial.html.find(b"<body")))
        last = trial.html.find(families[-1], first)
        if len(families) > 1 and 0 <= first < last and families[-1] not in trial.html[:first]:
            for end in ((first + last) // 2, last):
                yield extract_authors(trial.html[:end], trial.seeds, title=trial.title).complete


def measure():
    score = scorer()
    trials = [trial for folder in FOLDERS for trial in score.trials(data(folder))]
    for kind, words in WHOLE.items():
        sample = [trial for trial in trials if trial.kind == kind][::5]
        tally(sample[:1], score.same_list)  # Loads the models.
        counts = tally(sample, score.same_list)
        yield Figure(
            f"Time, {words}",
            f"{1000 * counts['seconds'] / len(sample):.1f} ms, "
            f"{counts['seconds'] / counts['parsing']:.1f}× lxml's parse",
            f"trafilatura {trafilatura_over_parse(sample):.1f}×",
        )
        alone = {
            name: tally(
                sample, score.same_list, methods=frozenset({ExtractionMethod(name.lower())})
            )["right"]
            for name in ("XPR", "TNR", "metadata")
        }
        yield Figure(
            f"Right, {words}",
            f"{counts['right'] / len(sample):.0%}",
            ", ".join(f"{name} {n / len(sample):.0%}" for name, n in alone.items()),
        )
    passed = list(broken_off(trial for trial in trials if trial.kind == "text-only"))
    yield Figure("Cut downloads called complete", f"{sum(passed)} of {len(passed):,}", "target 1%")

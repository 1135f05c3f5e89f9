"""How often is an author list read rightly from a real page, and how fast?

777 saved pages from about 170 sites, gathered from public repositories, each read as served and
with its meta tags and scripts removed. **These are development figures**: the model learned from
these pages. A list is right if it has every name in order and is called complete. Most lists that
count as falsely complete have a label that keeps a typo, or are printed again in full after an
"et al.". Each method alone, and trafilatura, are run on every fifth trial.
"""

import time
from collections import Counter

import lxml.html

from benchmarks.rig import Figure, data
from byline.authors import ExtractionMethod, extract_authors
from training.author_lists.trials import FOLDERS, scorer

WHOLE = {"served": "as served", "text-only": "from the text alone"}
NOT_WHOLE = ("et-al", "cut-short", "wrong-page")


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
    for folder, pages in zip(FOLDERS, ("Mostly publishers", "Mostly lab pages"), strict=True):
        for one in figures(list(scorer().trials(data(folder)))):
            yield Figure(f"{pages}: {one.what[0].lower()}{one.what[1:]}", one.ours, one.beside)


def figures(trials):
    score, false = scorer(), 0
    for kind, words in WHOLE.items():
        chosen = [trial for trial in trials if trial.kind == kind]
        sample, counts = chosen[::5], tally(chosen, score.same_list)
        yield Figure(
            f"Time a page, {words}",
            f"{1000 * counts['seconds'] / len(chosen):.1f} ms, "
            f"{counts['seconds'] / counts['parsing']:.1f}× a bare lxml parse",
            f"trafilatura {trafilatura_over_parse(sample):.1f}×",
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
        "target at most 0.3%",
    )
    passed = list(broken_off(trial for trial in trials if trial.kind == "text-only"))
    yield Figure(
        "Broken off inside the byline, and passed as whole",
        f"{sum(passed)} of {len(passed):,}",
        "target at most 1%",
    )

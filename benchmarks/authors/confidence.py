"""How often is an author list right, on sites that the model has not seen?

777 real pages from about 170 sites are judged in five rounds, each by a model that saw none of that
round's sites. This is partly a fit, since the readers that propose the lists were developed on
these pages. The hard pages are real or generated ones with model-written faults. One name may
differ in a list of thirty or more.
"""

import argparse
from itertools import pairwise
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from benchmarks.rig import Figure
from byline.authors import extract_authors
from training.author_lists import train
from training.author_lists.trials import real_trials, scorer

BANDS = (0.1, 0.8, 0.95, 1.0)
WHOLE = {"served": "as served", "text-only": "text alone"}


class Answer(NamedTuple):
    kind: str
    confidence: float
    complete: bool
    is_whole: bool


def share(count, total):
    return f"{count / total:.1%} ({count:,} of {total:,})"


def figures(pages, answers):
    for kind, words in WHOLE.items():
        if right := [one.complete and one.is_whole for one in answers if one.kind == kind]:
            yield Figure(f"{pages}: right and complete, {words}", share(sum(right), len(right)))
    false = sum(one.complete and not one.is_whole for one in answers)
    yield Figure(f"{pages}: falsely complete", share(false, len(answers)))
    for low, high in pairwise(BANDS):
        if band := [one for one in answers if low < one.confidence <= high]:
            yield Figure(
                f"{pages}: right at confidence {low} to {high}",
                share(sum(one.is_whole for one in band), len(band)),
                f"stated {mean(one.confidence for one in band):.1%}",
            )


def shipped_answers(folder):
    for trial in real_trials(folder):
        found = extract_authors(trial.html, trial.seeds, title=trial.title)
        is_whole = trial.kind not in ("wrong-page", "et-al") and scorer().same_list(
            list(map(str, found.authors)), trial.case
        )
        yield Answer(trial.kind, found.confidence, found.complete, is_whole)


def measure():
    examples = train.read_examples()
    left_out = train.left_out_answers(examples)
    threshold = train.choose_threshold(examples, left_out)
    for pages, is_real in (("Real", True), ("Hard", False)):
        answers = [
            Answer(trial.kind, confidence, confidence >= threshold, is_whole)
            for (trial, _), (confidence, is_whole) in zip(examples, left_out, strict=True)
            if trial.is_real is is_real
        ]
        yield from figures(pages, answers)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--pages", type=Path, help="a folder with cases.jsonl and pages/")
    folder = parser.parse_args().pages
    for one in figures(folder.name, list(shipped_answers(folder))) if folder else measure():
        print(one.row)


if __name__ == "__main__":
    main()

"""Score a reference parser by Cora's rule, beside a plain CRF."""

import re
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import Path

import pycrfsuite

from byline.documents.references.tagger import ReferenceTagger
from training.references.data import Tagged

Labeller = Callable[[str], list[str]]
"""Gives a field for each stretch of text between spaces."""
_TOKEN = re.compile(r"\S+")


def gold(example: Tagged) -> list[str | None]:
    return [
        next((f for a, b, f, _ in example.spans if a < token.end() and token.start() < b), None)
        for token in _TOKEN.finditer(example.text)
    ]


def ours(tagger: ReferenceTagger) -> Labeller:
    """Lone punctuation goes with the field before it, unless it opens a bracket or quotation."""

    def label(text: str) -> list[str]:
        spans = tagger.spans(text)
        labels = []
        for token in _TOKEN.finditer(text):
            ahead = next((span for span in spans if span.end > token.start()), spans[-1])
            behind = next((span for span in spans[::-1] if span.start < token.end()), spans[0])
            opens = token[0][0] in "([“‘`" or (
                token[0] == '"' and text[: token.end()].count('"') % 2
            )
            labels.append((ahead if opens or ahead.start < token.end() else behind).field.value)
        return labels

    return label


def _plain_features(text: str) -> list[list[str]]:
    tokens = text.split()
    shapes = [
        re.sub(r"(.)\1+", r"\1", re.sub(r"\d", "9", re.sub("[a-z]", "a", re.sub("[A-Z]", "A", t))))
        for t in tokens
    ]
    rows = []
    for at, token in enumerate(tokens):
        row = [f"<{token[:3]}", f">{token[-3:]}", f">{token[-1]}", f"@{10 * at // len(tokens)}"]
        for near in range(max(0, at - 2), min(len(tokens), at + 3)):
            row += [
                f"{near - at}w{tokens[near].lower().strip('.,')}",
                f"{near - at}s{shapes[near]}",
            ]
        rows.append(row)
    return rows


def baseline(examples: Sequence[Tagged]) -> Labeller:
    """Words, shapes, affixes and position, trained on the collection's own training part."""
    trainer = pycrfsuite.Trainer(params={"c2": 0.1, "max_iterations": 60}, verbose=False)
    for example in examples:
        trainer.append(_plain_features(example.text), list(map(str, gold(example))))
    tagger = pycrfsuite.Tagger()
    with tempfile.TemporaryDirectory() as folder:
        trainer.train(str(Path(folder) / "model"))
        tagger.open(str(Path(folder) / "model"))
    return lambda text: tagger.tag(_plain_features(text))


def runs(labels: Sequence[str | None]) -> set[tuple[str | None, int, int]]:
    places = (list(run) for _, run in groupby(range(len(labels)), labels.__getitem__))
    return {(labels[run[0]], run[0], run[-1]) for run in places}


def tally(label: Labeller, examples: Sequence[Tagged]) -> Counter[str]:
    """Tokens with no Cora field are not scored; a field is right if its run of tokens is exact."""
    counts: Counter[str] = Counter()
    for example in examples:
        pairs = [(a, b) for a, b in zip(gold(example), label(example.text), strict=True) if a]
        true, found = runs([a for a, _ in pairs]), runs([b for _, b in pairs])
        counts.update(right=len(true & found), fields=len(true) + len(found))
    return counts


def f1(counts: Counter[str]) -> float:
    return 2 * counts["right"] / counts["fields"]

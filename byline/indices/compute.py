"""Indices for one person: the figures, what keeps them open, and what a reader should know."""

from collections.abc import Iterator, Sequence

from byline.indices.arithmetic.built_in import measure
from byline.indices.catalogue import CATALOGUE, describe
from byline.indices.contributions import (
    Contribution,
    Standing,
    contributions_to,
    contributions_to_summary,
)
from byline.indices.deciders import Effects, effects_on, merged, ordered_keys
from byline.indices.formulas.evaluation import SUMMARY_OF, Evaluation
from byline.indices.formulas.parsing import parse
from byline.indices.index import SummaryKind
from byline.indices.remarks import remarks_on
from byline.indices.rules import Rules
from byline.indices.selection import Selection
from byline.indices.values import Range, Record

__all__ = ["Computation", "Contribution", "Standing", "compute", "deciders"]


def compute(record: Record, keys: Sequence[str], rules: Rules) -> dict[str, Range | None]:
    """Each index as a range that holds its true value; None where it is unknown as a whole."""
    return Computation(record, rules).figures(keys)


def deciders(record: Record, key: str | Sequence[str], rules: Rules) -> tuple[str, ...]:
    return Computation(record, rules).deciders([key] if isinstance(key, str) else key)


class Computation:
    """One person's papers under one set of rules. Nothing is worked out twice."""

    def __init__(self, record: Record, rules: Rules) -> None:
        self.record, self.rules = record, rules
        self._selection = Selection(record, rules)
        self._formulas: dict[str, Evaluation] = {}
        self._effects_by_key: dict[str, Effects] = {}

    def figures(self, keys: Sequence[str]) -> dict[str, Range | None]:
        s = self._selection
        return {k: measure(s, k) if k in CATALOGUE else self._formula(k).value for k in keys}

    def deciders(self, keys: Sequence[str]) -> tuple[str, ...]:
        """Keys of the papers that keep any of these indices open, the most effective first.

        Settling their counts, years and types closes the ranges, unless papers are missing.
        """
        return ordered_keys(self._selection, merged(map(self._effects, keys)))

    def contributions(self, key: str) -> tuple[Contribution, ...]:
        """Every paper's part in a figure, in rank order. Papers that have none come last."""
        rows = contributions_to(self._selection, key) if key in CATALOGUE else self._parts(key)
        ranked = {row.key for row in rows}
        rest = sorted(paper.key for paper in self.record.papers if paper.key not in ranked)
        return (*rows, *(Contribution(each, None, None, Standing.NOT) for each in rest))

    def remarks(self, keys: Sequence[str]) -> tuple[str, ...]:
        """Plain sentences to print under the figures."""
        built_in = remarks_on(self._selection, [CATALOGUE[k] for k in keys if k in CATALOGUE])
        return (*built_in, *self._on_formulas([key for key in keys if key not in CATALOGUE]))

    def _on_formulas(self, names: Sequence[str]) -> Iterator[str]:
        undated = self._selection.years.count(None)
        for name in names:
            aged = parse(describe(name, self.rules).definition).variables & {"age", "year"}
            if failure := self._formula(name).failure:
                yield f"{name} is unknown, because its formula {failure}."
            elif aged and undated and not self.rules.windowed:
                yield f"Papers without a year score nothing in {name}: {undated:,} here."

    def _formula(self, name: str) -> Evaluation:
        if name not in self._formulas:
            text = describe(name, self.rules).definition
            self._formulas[name] = Evaluation(self._selection, text)
        return self._formulas[name]

    def _effects(self, key: str) -> Effects:
        s, known = self._selection, self._effects_by_key
        if key not in known:
            known[key] = effects_on(s, key) if key in CATALOGUE else self._formula(key).effects()
        return known[key]

    def _parts(self, name: str) -> list[Contribution]:
        """A formula is explained by the first summary or index that it uses."""
        formula = self._formula(name)
        if formula.value is None or not (formula.summaries or formula.keys):
            return []
        if not formula.summaries:
            return contributions_to(self._selection, formula.keys[0])
        word, bounds, value = formula.summaries[0]
        summary = SummaryKind.AT_LEAST if word == "count" else SUMMARY_OF.get(word, SummaryKind.SUM)
        return contributions_to_summary(self._selection, bounds, summary, value, threshold=1)

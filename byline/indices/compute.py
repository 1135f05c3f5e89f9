"""Compute one person's indices, the papers that keep them inexact, and remarks for the reader."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from byline.indices.arithmetic.built_in import (
    POP_AUTHOR_CAP,
    POP_ROUNDED,
    RATINGS,
    measure,
    stability_interval,
)
from byline.indices.arithmetic.paper_scores import scores
from byline.indices.catalogue import CATALOGUE, Index, ScoreKind, SummaryKind, index_for
from byline.indices.contributions import (
    Contribution,
    Effects,
    Standing,
    contributions_to,
    contributions_to_summary,
    effects_on,
    merge_effects,
    ordered_keys,
)
from byline.indices.formulas.evaluation import SUMMARY_OF, Evaluation
from byline.indices.formulas.parsing import parse
from byline.indices.ranges import in_words
from byline.indices.rules import Convention, Rules
from byline.indices.selection import Selection
from byline.indices.values import Range, Record


def remarks_on(s: Selection, indices: Sequence[Index]) -> Iterator[str]:
    yield from _remarks_on_list(s, indices)
    yield from _remarks_on_years(s, indices)
    yield from _remarks_on_positions(s, indices)
    yield from _remarks_on_absent_data(s, indices)
    yield from _remarks_on_baselines(s, indices)
    yield from _remarks_on_pop(s, indices)
    for key in ("h", "g"):
        asked = any(index.key == f"delta_{key}" for index in indices)
        if asked and s.has_citations and measure(s, f"delta_{key}") is None:
            yield f"Every paper counts towards {key} already: another paper is needed to raise it."


def _papers(count: int) -> str:
    return "1 paper" if count == 1 else f"{count:,} papers"


def _keys(indices: Sequence[Index]) -> str:
    return ", ".join(index.key for index in indices)


def _remarks_on_list(s: Selection, indices: Sequence[Index]) -> Iterator[str]:
    if s.missing.contradicted:
        yield "The source's stated totals contradict the papers that it lists, and were set aside."
    if s.unseen.count:
        yield "The list is partial, so the ranges allow for the papers that it lacks."
    if s.doubtful:
        cause = "" if any(paper.doubtful for paper in s.papers) else ", for want of a year or type"
        yield f"The ranges allow for {_papers(s.doubtful)} that may or may not count{cause}."
    if any(index.needs_citations for index in indices):
        uncounted = sum(paper.citations is None for paper in s.papers)
        if not s.has_citations:
            yield "The source gives no citation counts, so indices that need them are unknown."
        elif uncounted:
            yield f"There is no citation count for {_papers(uncounted)}; the ranges allow for any."


def _remarks_on_years(s: Selection, indices: Sequence[Index]) -> Iterator[str]:
    aged = [index for index in indices if index.needs_years]
    undated = s.years.count(None)
    if aged and undated and not s.rules.windowed:
        yield f"Left out of {_keys(aged)}: {_papers(undated)} without a year."


def _remarks_on_positions(s: Selection, indices: Sequence[Index]) -> Iterator[str]:
    if not any(index.needs_position for index in indices):
        return
    if unplaced := sum(p.position is None and p.authors.high != 1 for p in s.papers):
        yield f"The person's place in the byline is unknown on {_papers(unplaced)}."
    if alphabetical := sum(paper.alphabetical for paper in s.papers):
        yield (
            f"The byline is alphabetical on {_papers(alphabetical)}, where credit by position "
            "reflects the surname and not the work."
        )


def _remarks_on_absent_data(s: Selection, indices: Sequence[Index]) -> Iterator[str]:
    needs = {
        "OpenAlex's references or citing papers": (ScoreKind.NO_OWN, ScoreKind.NO_SHARED),
        "each paper's citations by year": (ScoreKind.RECENT,),
    }
    for data, kinds in needs.items():
        if unknown := [i for i in indices if i.score in kinds and scores(s, i.score) is None]:
            yield f"Unknown without {data}: {_keys(unknown)}."
    shared = [index for index in indices if index.score is ScoreKind.NO_SHARED]
    if shared and any(p.shared_citations and not p.shared_citations.exact for p in s.papers):
        yield f"The authors of some citing papers are unknown, which can widen {_keys(shared)}."


def _remarks_on_baselines(s: Selection, indices: Sequence[Index]) -> Iterator[str]:
    for index in indices:
        if index.summary is not SummaryKind.BASELINE:
            continue
        values = [rated.low for rated in RATINGS[index.key](s) if rated]
        if not values:
            yield f"{index.key} is unknown: the source gives no field baseline for these papers."
            continue
        sentence = f"{index.key} rests on {len(values):,} of {_papers(len(s.papers))}"
        if index.key == "fwci" and len(values) > 1:
            low, high = stability_interval(values)
            sentence += (
                f"; their mean, less and plus 1.96 standard errors, is {low:.2f} to {high:.2f}"
            )
        yield sentence + "."


def _remarks_on_pop(s: Selection, indices: Sequence[Index]) -> Iterator[str]:
    if s.rules.convention is not Convention.POP:
        return
    ours = Selection(s.record, replace(s.rules, convention=Convention.BYLINE))
    cut = ours.authors_low != ours.authors_high
    long_lists = max(s.authors_low, default=0) > POP_AUTHOR_CAP
    for index in indices:
        theirs, own = measure(s, index.key), measure(ours, index.key)
        if theirs == own:
            continue
        causes = {
            "rounds each paper's score": index.key in POP_ROUNDED,
            "cuts off after two decimals": index.key == "cites_per_author_per_year",
            f"counts at most {POP_AUTHOR_CAP} authors a paper": long_lists
            and index.key in ("authors_per_paper", "papers_per_author"),
            "takes a cut byline as its visible names plus one": cut and index.needs_authors,
            "counts every row of the list": ours.doubtful > s.doubtful,
        }
        because = " and ".join(cause for cause, applies in causes.items() if applies)
        decimals = index.decimals + (index.key == "cites_per_author_per_year")
        yield (
            f"{index.key} is {in_words(theirs, decimals)} as Publish or Perish counts and "
            f"{in_words(own, decimals)} as Byline does: Publish or Perish {because}."
        )
    if long_lists and not s.rules.author_cap and any(i.key in _CAP_UNKNOWN for i in indices):
        yield (
            f"Some papers have more than {POP_AUTHOR_CAP} authors. All are counted in hI, hI_norm "
            "and hm; it is not known whether Publish or Perish counts them all there."
        )


_CAP_UNKNOWN = ("hI", "hI_norm", "hI_annual", "hm")


def compute(record: Record, keys: Sequence[str], rules: Rules) -> dict[str, Range | None]:
    """Return each index as a range that holds its true value, or None if it cannot be computed."""
    return Computation(record, rules).figures(keys)


def deciders(record: Record, key: str | Sequence[str], rules: Rules) -> tuple[str, ...]:
    return Computation(record, rules).deciders([key] if isinstance(key, str) else key)


class Computation:
    """One person's papers under one set of rules. Intermediate results are cached."""

    def __init__(self, record: Record, rules: Rules) -> None:
        self.record, self.rules = record, rules
        self._selection = Selection(record, rules)
        self._formulas: dict[str, Evaluation] = {}
        self._effects_by_key: dict[str, Effects] = {}

    def figures(self, keys: Sequence[str]) -> dict[str, Range | None]:
        s = self._selection
        return {k: measure(s, k) if k in CATALOGUE else self._formula(k).value for k in keys}

    def deciders(self, keys: Sequence[str]) -> tuple[str, ...]:
        """Return the keys of the papers that keep these indices inexact, largest effect first.

        Once their counts, years and types are known, the figures are exact unless papers are
        missing.
        """
        return ordered_keys(self._selection, merge_effects(map(self._effects, keys)))

    def contributions(self, key: str) -> tuple[Contribution, ...]:
        """Return each paper's part in a figure, in rank order. Papers with no part come last."""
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
            aged = parse(index_for(name, self.rules).definition).variables & {"age", "year"}
            if failure := self._formula(name).failure:
                yield f"{name} is unknown, because its formula {failure}."
            elif aged and undated and not self.rules.windowed:
                yield f"Papers without a year score nothing in {name}: {undated:,} here."

    def _formula(self, name: str) -> Evaluation:
        if name not in self._formulas:
            text = index_for(name, self.rules).definition
            self._formulas[name] = Evaluation(self._selection, text)
        return self._formulas[name]

    def _effects(self, key: str) -> Effects:
        s, known = self._selection, self._effects_by_key
        if key not in known:
            known[key] = effects_on(s, key) if key in CATALOGUE else self._formula(key).effects()
        return known[key]

    def _parts(self, name: str) -> list[Contribution]:
        """Explain a formula by the first summary or index that it uses."""
        formula = self._formula(name)
        if formula.value is None or not (formula.summaries or formula.keys):
            return []
        if not formula.summaries:
            return contributions_to(self._selection, formula.keys[0])
        word, bounds, value = formula.summaries[0]
        summary = SummaryKind.AT_LEAST if word == "count" else SUMMARY_OF.get(word, SummaryKind.SUM)
        return contributions_to_summary(self._selection, bounds, summary, value, threshold=1)

"""What a reader of the figures should know, in plain sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from byline.indices.arithmetic.built_in import POP_AUTHOR_CAP, POP_ROUNDED, RATINGS, measure
from byline.indices.arithmetic.field_normalised import stability_interval
from byline.indices.arithmetic.paper_scores import scores
from byline.indices.index import Index, ScoreKind, SummaryKind
from byline.indices.ranges import in_words
from byline.indices.rules import Convention
from byline.indices.selection import Selection


def remarks_on(s: Selection, indices: Sequence[Index]) -> Iterator[str]:
    yield from _on_the_list(s, indices)
    yield from _on_years(s, indices)
    yield from _on_positions(s, indices)
    yield from _on_absent_data(s, indices)
    yield from _on_baselines(s, indices)
    yield from _on_pop(s, indices)
    for key in ("h", "g"):
        asked = any(index.key == f"delta_{key}" for index in indices)
        if asked and s.has_citations and measure(s, f"delta_{key}") is None:
            yield f"Every paper counts towards {key} already: another paper is needed to raise it."


def _papers(count: int) -> str:
    return "1 paper" if count == 1 else f"{count:,} papers"


def _keys(indices: Sequence[Index]) -> str:
    return ", ".join(index.key for index in indices)


def _on_the_list(s: Selection, indices: Sequence[Index]) -> Iterator[str]:
    if s.missing.contradicted:
        yield "The source's stated totals contradict the papers that it lists, and were set aside."
    if s.tail.count:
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


def _on_years(s: Selection, indices: Sequence[Index]) -> Iterator[str]:
    aged = [index for index in indices if index.needs_years]
    undated = s.years.count(None)
    if aged and undated and not s.rules.windowed:
        yield f"Left out of {_keys(aged)}: {_papers(undated)} without a year."


def _on_positions(s: Selection, indices: Sequence[Index]) -> Iterator[str]:
    if not any(index.needs_position for index in indices):
        return
    if unplaced := sum(p.position is None and p.authors.high != 1 for p in s.papers):
        yield f"The person's place in the byline is unknown on {_papers(unplaced)}."
    if alphabetical := sum(paper.alphabetical for paper in s.papers):
        yield (
            f"The byline is alphabetical on {_papers(alphabetical)}, where credit by position "
            "reflects the surname and not the work."
        )


def _on_absent_data(s: Selection, indices: Sequence[Index]) -> Iterator[str]:
    needs = {
        "the citing papers and their authors": (ScoreKind.NO_OWN, ScoreKind.NO_SHARED),
        "each paper's citations by year": (ScoreKind.RECENT,),
    }
    for data, kinds in needs.items():
        if unknown := [i for i in indices if i.score in kinds and scores(s, i.score) is None]:
            yield f"Unknown without {data}: {_keys(unknown)}."


def _on_baselines(s: Selection, indices: Sequence[Index]) -> Iterator[str]:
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


def _on_pop(s: Selection, indices: Sequence[Index]) -> Iterator[str]:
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

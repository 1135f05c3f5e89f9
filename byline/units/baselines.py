"""The four baselines. Each scores a paper from the citation counts of a single source."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from byline.indices.arithmetic.built_in import top_rating
from byline.records import Kind
from byline.results.work import DECIDED
from byline.units.baseline_table import BaselineTable
from byline.units.pool import PooledPaper
from byline.units.reference_sets import (
    UNSCORED,
    NormalisedScores,
    OpenAlexBaseline,
    ReferenceSet,
    scores_in,
)

_VENDORS = {"scopus": "SciVal", "wos": "InCites", "openalex": "OpenAlex"}
_FEWEST_IN_A_SET = 20


@dataclass(frozen=True, slots=True)
class Normaliser:
    name: str
    is_world: bool
    scores: Callable[[PooledPaper], NormalisedScores]


def commonest(sources: Iterable[str]) -> str | None:
    counts = Counter(sources)
    del counts[DECIDED]
    return max(sorted(counts), key=counts.__getitem__, default=None)


def from_records(papers: Sequence[PooledPaper]) -> Normaliser:
    """Use the normalised values of the source that gives them for the most papers."""
    source = commonest(
        record.source
        for paper in papers
        for record in paper.records
        if record.traits.fwci is not None or record.traits.percentile is not None
    )
    has_percentiles = any(paper.traits(source).percentile is not None for paper in papers)

    def scores(paper: PooledPaper) -> NormalisedScores:
        traits = paper.traits(source)
        if not has_percentiles or (traits.fwci is None and traits.percentile is None):
            return NormalisedScores(traits.fwci)
        given = traits.percentile, traits.fwci, paper.citations(source), True
        tops = top_rating(*given, 0.9), top_rating(*given, 0.99)
        return NormalisedScores(traits.fwci, *(top.high / 100 if top else None for top in tops))

    name = f"the world average in {_VENDORS.get(source or '', 'the records')}"
    return Normaliser(name, True, scores if source else lambda _: UNSCORED)


def from_openalex(fetched: OpenAlexBaseline) -> Normaliser:
    """Compare OpenAlex's own count for each DOI with its histogram of about the same date."""
    sets = {name: ReferenceSet.of(each) for name, each in fetched.histograms.items() if each}

    def scores(paper: PooledPaper) -> NormalisedScores:
        found = fetched.papers.get(paper.doi or "")
        if found is None or found.reference_set not in sets:
            return UNSCORED
        return sets[found.reference_set].scores(found.citations)

    name = f"the world average in OpenAlex's citation counts of {fetched.fetched_on}"
    return Normaliser(name, True, scores)


def from_table(table: BaselineTable, source: str | None) -> Normaliser:
    """Look a paper up by its subject codes, its subjects, its authors' fields, or no field."""

    @cache
    def in_fields(
        fields: tuple[str, ...], year: int, kind: Kind, citations: int
    ) -> NormalisedScores:
        sets = [found for field in fields if (found := table.find(field, year, kind))]
        return scores_in(sets, citations) if fields and len(sets) == len(fields) else UNSCORED

    def scores(paper: PooledPaper) -> NormalisedScores:
        traits, count = paper.traits(source), paper.citations(source)
        if count and paper.year:
            for fields in (traits.subject_codes, traits.subjects, paper.fields, ("",)):
                if (
                    found := in_fields(fields, paper.year, paper.kind, count.high or 0)
                ) != UNSCORED:
                    return found
        return UNSCORED

    return Normaliser(f"the baselines in {table.name}", False, scores)


_Class = tuple[tuple[str, ...], int, Kind, int]
"""A paper's fields, year, type and citations."""


def from_roster(papers: Sequence[PooledPaper], source: str | None) -> Normaliser:
    """Compare each paper with the roster's own papers of the same field, year and type.

    A paper is spread evenly over its fields, so that the roster's own mean is exactly 1. Fields
    with few papers in a year are joined, since a paper compared with itself always scores 1.
    """

    def class_of(paper: PooledPaper) -> _Class | None:
        traits, count = paper.traits(source), paper.citations(source)
        if count is None or paper.year is None:
            return None
        # The first two digits of a code are its subject area.
        areas = tuple(sorted({code[:2] for code in traits.subject_codes}))
        kind = Kind.ARTICLE if paper.kind is Kind.REVIEW else paper.kind
        return areas or traits.subjects or paper.fields or ("",), paper.year, kind, count.high or 0

    classes = Counter(filter(None, map(class_of, papers)))
    sizes: Counter[tuple[str, int, Kind]] = Counter()
    for (fields, year, kind, _), number in classes.items():
        sizes.update({(field, year, kind): number for field in fields})

    def set_of(field: str, year: int, kind: Kind) -> tuple[str, int, Kind]:
        return field if sizes[field, year, kind] >= _FEWEST_IN_A_SET else "", year, kind

    histograms: dict[object, dict[int, Fraction]] = defaultdict(lambda: defaultdict(Fraction))
    for (fields, year, kind, citations), number in classes.items():
        for field in fields:
            histograms[set_of(field, year, kind)][citations] += Fraction(number, len(fields))
    sets = {name: ReferenceSet.of(each) for name, each in histograms.items()}

    @cache
    def in_class(found: _Class | None) -> NormalisedScores:
        if found is None:
            return UNSCORED
        fields, year, kind, citations = found
        own = [sets[name] for field in fields if (name := set_of(field, year, kind)) in sets]
        return scores_in(own, citations) if len(own) == len(fields) else UNSCORED

    by_field = any(set_of(*each)[0] for each in sizes)
    alike = "field, year and type" if by_field else "year and type, whatever their field"
    name = f"the roster's own papers of the same {alike}"
    return Normaliser(name, False, lambda paper: in_class(class_of(paper)))

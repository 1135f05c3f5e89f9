"""Prepare one person's result for a template."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from html import escape
from itertools import zip_longest

from markupsafe import Markup

from byline.indices.catalogue import Index, index_for
from byline.indices.contributions import Standing
from byline.indices.ranges import sum_ranges
from byline.indices.selection import admits
from byline.indices.values import Paper, Range
from byline.records import AuthorList, Count
from byline.results.assessment import CountedPaper, Flag
from byline.results.explanation import Gap, explain, open_ranges, verdict_gaps
from byline.results.report import PersonResult
from byline.results.work import AS_LISTED, DECIDED, Claim
from byline.sources.identifiers import doi_url, web_url
from interfaces.reports import wording
from interfaces.reports.html.axes import YearChart, year_chart
from interfaces.reports.html.charts import CitationCurve, citation_curve
from interfaces.reports.terminal.extraction import labelled_evidence

_NAMES_IN_A_ROW = 3
_FLAGS = {
    Flag.DUPLICATE: "Listed twice",
    Flag.NOT_IN_BYLINE: "Not in the byline",
    Flag.NAMESAKE: "May be a namesake's",
    Flag.LIKE_ANOTHER: "May be listed twice",
    Flag.POSSIBLE: "Possibly theirs",
    Flag.RETRACTED: "Retracted",
    Flag.CONFIRMED: "Confirmed",
    Flag.ADDED: "Added",
    Flag.AMENDED: "Corrected",
}
_SETTLED = (Flag.CONFIRMED, Flag.ADDED, Flag.AMENDED)


class CountBasis(StrEnum):
    """Where a paper's number of authors comes from."""

    LISTED = "Listed in full"
    SOURCE = "Cut short; completed from another source"
    PAGE = "Cut short; completed from the paper's page"
    DECISION = "Set by a decision"
    OPEN = "Still open"


def count_basis(paper: Paper, item: CountedPaper) -> CountBasis:
    claims, method = item.work.claims, wording.deciding_claim(item.work).method
    if not paper.authors.exact:
        return CountBasis.OPEN
    if method != AS_LISTED:
        return CountBasis.DECISION if method == DECIDED else CountBasis.PAGE
    cut = any(claim.method == AS_LISTED and not claim.closed for claim in claims)
    return CountBasis.SOURCE if cut else CountBasis.LISTED


@dataclass(frozen=True, slots=True)
class ClaimView:
    origin: str
    link: str | None
    method: str
    says: str
    evidence: list[tuple[str, str]]


@dataclass(frozen=True, slots=True)
class FlagView:
    label: str
    reason: str
    doubt: bool


@dataclass(frozen=True, slots=True)
class PaperView:
    number: int
    paper: Paper
    item: CountedPaper
    link: str | None
    origin: str
    """Where the author count comes from."""
    basis: CountBasis
    in_core: bool
    counted: bool | None
    flags: list[FlagView]
    claims: list[ClaimView]
    """The evidence to show. It is empty if all sources list the same whole byline."""

    def names(self, byline_of: Callable[[str], AuthorList] | None) -> Markup:
        """Return the start of the byline, and the person's own name in bold."""
        position, work = self.paper.position, self.item.work
        names = [escape(name) for name in work.first_names[:_NAMES_IN_A_ROW]]
        if position and position <= len(names):
            names[position - 1] = f"<b>{names[position - 1]}</b>"
        elif position:
            known: Sequence[object] = work.first_names
            if byline_of and position > len(known):
                known = byline_of(self.item.work_key).people
            own = known[position - 1] if position <= len(known) else f"author {position:,}"
            names += [*["…"] * (position > len(names) + 1), f"<b>{escape(str(own))}</b>"]
        later = wording.later_authors(work, max(position or 0, len(names)))
        return Markup(", ".join([*names, *map(escape, later)]))


@dataclass(frozen=True, slots=True)
class OpenRange:
    """Some figures that are ranges, and the papers whose missing data makes them so."""

    figures: list[tuple[Index, Range | None]]
    gaps: tuple[Gap, ...]


@dataclass(frozen=True, slots=True)
class PersonView:
    place: int
    person: PersonResult
    figures: list[tuple[Index, Range | None]]
    curve: CitationCurve | None
    papers: list[PaperView]
    numbers: dict[str, int]
    """Each paper's number in the list, by its key."""
    open_ranges: list[OpenRange]
    deciding: tuple[Gap, ...]
    byline_of: Callable[[str], AuthorList] | None
    """Gives a work's byline. Without it, only the first few names are known."""

    @property
    def gaps(self) -> list[Gap]:
        """The papers that keep any range open, each once, with the most important first."""
        found: dict[str, Gap] = {}
        for same_rank in zip_longest(*(each.gaps for each in self.open_ranges)):
            for gap in filter(None, same_rank):
                earlier = found.get(gap.paper.key, gap).lacking
                lacking = tuple(dict.fromkeys(earlier + gap.lacking))
                found[gap.paper.key] = replace(gap, lacking=lacking)
        return list(found.values())

    @property
    def by_year(self) -> list[tuple[str, YearChart]]:
        """Charts of the papers that were found, and of their citations, by year of publication."""
        dated = [v for v in self.papers if v.paper.year and v.counted is not False]
        years = [view.paper.year or 0 for view in dated]
        span = range(min(years, default=1), max(years, default=0) + 1)
        parts: dict[str, dict[int, list[Range]]] = {
            key: {year: [] for year in span} for key in ("papers", "citations")
        }
        for year, view in zip(years, dated, strict=True):
            cited, sure = view.paper.citations or Count(0, None), int(bool(view.counted))
            parts["papers"][year].append(Range(sure, 1))
            parts["citations"][year].append(Range(sure * cited.low, cited.high))
        if not any(view.paper.citations for view in dated):
            del parts["citations"]
        totals = {key: {y: sum_ranges(of[y]) for y in span} for key, of in parts.items()}
        return [(key, chart) for key, each in totals.items() if (chart := year_chart(each))]

    @property
    def flagged(self) -> list[PaperView]:
        return [paper for paper in self.papers if paper.flags]

    @property
    def bases(self) -> list[tuple[CountBasis, int]]:
        papers = Counter(paper.basis for paper in self.papers)
        return [(basis, papers[basis]) for basis in CountBasis if papers[basis]]

    @property
    def with_evidence(self) -> list[PaperView]:
        return [paper for paper in self.papers if paper.claims]


def person_view(
    place: int, person: PersonResult, byline_of: Callable[[str], AuthorList] | None = None
) -> PersonView:
    rules = person.method.rules
    figures = {key: (index_for(key, rules), value) for key, value in person.indices.items()}
    h = person.indices.get("h")
    parts = explain(person, "h" if h else "citations").parts
    ordered = [(part.paper, part.item) for part in parts if part.contribution.rank]
    ranked = {paper.key for paper, _ in ordered}
    ordered += [pair for pair in person.papers if pair[0].key not in ranked]
    core = {p.paper.key for p in parts if h and p.contribution.standing is Standing.SURELY}
    papers = [
        _paper_view(number, paper, item, paper.key in core, admits(rules, paper))
        for number, (paper, item) in enumerate(ordered, 1)
    ]
    by_gaps: dict[frozenset[object], OpenRange] = {}
    for key, gaps in open_ranges(person).items():
        same = frozenset((gap.paper.key, gap.lacking) for gap in gaps)
        by_gaps.setdefault(same, OpenRange([], gaps)).figures.append(figures[key])
    return PersonView(
        place,
        person,
        list(figures.values()),
        citation_curve(parts, h),
        papers,
        {view.paper.key: view.number for view in papers},
        list(by_gaps.values()),
        verdict_gaps(person),
        byline_of,
    )


def _paper_view(
    number: int, paper: Paper, item: CountedPaper, in_core: bool, counted: bool | None
) -> PaperView:
    work = item.work
    plain = work.complete and all(c.method == AS_LISTED and c.complete for c in work.claims)
    return PaperView(
        number,
        paper,
        item,
        doi_url(work.doi),
        wording.origin_name(wording.deciding_claim(work)),
        count_basis(paper, item),
        in_core,
        counted,
        [FlagView(_FLAGS[m.flag], m.reason, m.flag not in _SETTLED) for m in item.marks],
        [] if plain else claim_views(work.claims),
    )


def claim_views(claims: Iterable[Claim]) -> list[ClaimView]:
    return [
        ClaimView(
            wording.source_name(claim.origin) if claim.method == AS_LISTED else claim.origin,
            web_url(claim.origin),
            wording.method_name(claim),
            wording.describe_claim(claim),
            [pair for pair in labelled_evidence(claim.evidence) if pair != ("Text", "…")]
            + ([("Confidence", f"{claim.confidence:.1%}")] if claim.confidence else []),
        )
        for claim in claims
    ]

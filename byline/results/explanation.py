"""Explain a figure or a verdict by the papers that it is computed from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from byline.indices.catalogue import Index, index_for
from byline.indices.compute import Computation
from byline.indices.contributions import Contribution
from byline.indices.exercises import IndicatorResult
from byline.indices.exercises.definition import Indicator
from byline.indices.exercises.indicators import Applicant, indicator_computation
from byline.indices.rules import Rules
from byline.indices.values import Paper, Range
from byline.records import Kind
from byline.results.assessment import CountedPaper
from byline.results.method import last_gathered, load_choice, record_to_judge
from byline.results.report import PersonResult


class Fact(StrEnum):
    """Something about a paper that a figure may depend on."""

    AUTHORS = "number of authors"
    CITATIONS = "citations"
    YEAR = "year"
    TYPE = "type"
    POSITION = "place in the byline"
    CITING = "citing papers"
    ADMISSION = "a ruling on whether it counts"
    STANDING = "a decision to confirm, merge or reject it"
    JOURNAL_CLASS = "its journal's class, which a journal list or the roster's own figure settles"


@dataclass(frozen=True, slots=True)
class Gap:
    """A paper that keeps a figure from being exact, and what is not known about it."""

    paper: Paper
    item: CountedPaper
    lacking: tuple[Fact, ...]


@dataclass(frozen=True, slots=True)
class ExplainedPaper:
    paper: Paper
    item: CountedPaper
    contribution: Contribution


@dataclass(frozen=True, slots=True)
class Explanation:
    index: Index
    value: Range | None
    rules: Rules
    parts: tuple[ExplainedPaper, ...]
    """Every paper, in rank order."""
    gaps: tuple[Gap, ...]
    """Largest effect first. Filling them makes the figure exact, unless papers are missing."""
    remarks: tuple[str, ...]

    @property
    def score_name(self) -> str:
        index = self.index
        while index.parts and self.value is not None:
            index = index_for(index.parts[0], self.rules)
        return "score" if index.summary.name in ("FORMULA", "BASELINE") else index.score.value


def explain(person: PersonResult, key: str) -> Explanation:
    """Explain any index, whether or not the result shows it."""
    if person.computation is None:
        rules = person.method.rules
        return Explanation(index_for(key, rules), None, rules, (), (), ())
    return _explain(person, person.computation, key)


def _explain(person: PersonResult, computation: Computation, key: str) -> Explanation:
    papers = {paper.key: (paper, item) for paper, item in person.papers}
    return Explanation(
        index_for(key, computation.rules),
        computation.figures([key])[key],
        computation.rules,
        tuple(ExplainedPaper(*papers[each.key], each) for each in computation.contributions(key)),
        _gaps_in(person, computation, key),
        computation.remarks([key]),
    )


def open_ranges(person: PersonResult) -> dict[str, tuple[Gap, ...]]:
    """Return, for each figure that is a range, the papers that keep it from being exact."""
    return {
        key: _gaps_in(person, person.computation, key)
        for key, value in person.indices.items()
        if value and not value.exact and person.computation
    }


def verdict_gaps(person: PersonResult) -> tuple[Gap, ...]:
    """The papers that keep a verdict undecided."""
    choice, verdict = person.method.exercise, person.verdict
    if choice is None or verdict is None:
        return ()

    needs = {Fact.CITATIONS, Fact.YEAR, Fact.TYPE}
    if load_choice(choice)[0].needs_authors(choice.settings):
        needs.add(Fact.AUTHORS)
    measured = [result for result, each in _indicators(person) if not each.upper_bound_only]
    open_to_ruling = {key for result in measured for key in result.deciders}
    gaps = _gaps(person, verdict.deciders, needs)
    return tuple(gap if gap.paper.key in open_to_ruling else _without_ruling(gap) for gap in gaps)


def _without_ruling(gap: Gap) -> Gap:
    """An indicator that Byline can only bound stays open, whatever is ruled on its papers."""
    return replace(gap, lacking=(Fact.JOURNAL_CLASS,)) if Fact.ADMISSION in gap.lacking else gap


def _gaps_in(person: PersonResult, computation: Computation, key: str) -> tuple[Gap, ...]:
    rules = computation.rules
    index = index_for(key, rules)
    needs = {
        Fact.AUTHORS: index.needs_authors,
        Fact.CITATIONS: index.needs_citations,
        Fact.YEAR: rules.windowed,
        Fact.TYPE: bool(rules.kinds),
        Fact.POSITION: index.needs_position or "position" in index.definition,
        Fact.CITING: index.needs_citing_works,
    }
    return _gaps(person, computation.deciders([key]), {fact for fact in needs if needs[fact]})


def _gaps(person: PersonResult, keys: Sequence[str], needs: set[Fact]) -> tuple[Gap, ...]:
    papers = {paper.key: (paper, item) for paper, item in person.papers} if keys else {}
    return tuple(Gap(*papers[key], _lacking(papers[key][0], needs)) for key in keys)


def _lacking(paper: Paper, needs: set[Fact]) -> tuple[Fact, ...]:
    self_citations = paper.own_citations, paper.shared_citations
    known = {
        Fact.AUTHORS: paper.authors.exact,
        Fact.CITATIONS: paper.citations and paper.citations.exact,
        Fact.YEAR: paper.year is not None,
        Fact.TYPE: paper.kind is not Kind.UNKNOWN and not paper.may_be_edited,
        Fact.POSITION: paper.position is not None,
        Fact.CITING: all(count and count.exact for count in self_citations),
    }
    otherwise = Fact.STANDING if paper.doubtful or paper.repeated else Fact.ADMISSION
    return tuple(fact for fact in known if fact in needs and not known[fact]) or (otherwise,)


def _indicators(person: PersonResult) -> list[tuple[IndicatorResult, Indicator]]:
    """Return each result of the verdict with the indicator's definition."""
    choice, verdict = person.method.exercise, person.verdict
    if choice is None or verdict is None or not verdict.indicators:
        return []
    names = [result.name for result in verdict.indicators]
    track = next(
        track
        for track in load_choice(choice)[0].scheme(choice.settings).tracks
        if (track.name or None) == verdict.track and [i.name for i in track.indicators] == names
    )
    return list(zip(verdict.indicators, track.indicators, strict=True))


def explain_indicators(person: PersonResult) -> list[tuple[IndicatorResult, Explanation]]:
    """Explain each indicator of the verdict, before any correction for leave or academic age."""
    choice = person.method.exercise
    if choice is None or (record := record_to_judge(choice, person.assessment)) is None:
        return []
    scheme = load_choice(choice)[0].scheme(choice.settings)
    gathered = last_gathered(person.assessment, person.as_of.date() if person.as_of else None)
    who = Applicant(person.assessment.member, record, choice.deadline, gathered, person.journals)
    explained = []
    for result, each in _indicators(person):
        computation = indicator_computation(scheme, each, result.first_year, who)
        found = _explain(person, computation, each.entry.key)
        if each.upper_bound_only:
            found = replace(found, gaps=tuple(map(_without_ruling, found.gaps)))
        explained.append((result, found))
    return explained

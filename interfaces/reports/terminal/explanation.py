"""Explain a person's figures, verdict or paper, as text and as JSON."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from byline.errors import BylineError
from byline.indices.catalogue import index_for, resolve_keys
from byline.indices.contributions import Standing
from byline.indices.selection import admits
from byline.indices.values import Paper
from byline.results.assessment import CountedPaper
from byline.results.explanation import (
    Explanation,
    Gap,
    explain,
    explain_indicators,
    open_ranges,
    verdict_gaps,
)
from byline.results.keys import find_paper
from byline.results.report import PersonResult, Report
from interfaces.reports import wording
from interfaces.reports.figures import compact_figure, figure
from interfaces.reports.files import json_result
from interfaces.reports.html.person_view import claim_views
from interfaces.reports.terminal.results_table import candidate_lines
from interfaces.reports.terminal.text import aligned, counted

VERDICT = "verdict"

_COUNTS = {Standing.SURELY: "yes", Standing.POSSIBLY: "possibly", Standing.NOT: "no"}
_ADMITTED = {True: "yes", None: "possibly", False: "no, under these rules"}
_TITLE_WIDTH = 60
_UNCOUNTED_ROWS_SHOWN = 3
_GAPS_IN_A_SUMMARY = 5


@dataclass(frozen=True, slots=True)
class ExplanationView:
    lines: list[str]
    data: dict[str, Any]


def explanation_view(
    report: Report, person: PersonResult, index: str | None, paper: str | None
) -> ExplanationView:
    """Explain the given indices or the verdict, and the given paper.

    With neither, give a summary of the person.
    """
    person = person.with_corrections()
    parts = [_heading(report, person)]
    if index and index.strip().casefold() == VERDICT:
        parts.append(_verdict(person))
    elif index:
        keys = resolve_keys([index], person.method.rules)
        each = [_figure(explain(person, key)) for key in keys]
        lines = [line for one in each for line in ("", *one.lines)][1:]
        parts.append(ExplanationView(lines, {"explained": [one.data for one in each]}))
    elif paper is None:
        parts.append(_summary(person))
    if paper is not None:
        parts.append(_paper(report, person, paper))
    lines = [line for part in parts for line in ("", *part.lines)][1:]
    return ExplanationView(
        lines, {key: value for part in parts for key, value in part.data.items()}
    )


def _heading(report: Report, person: PersonResult) -> ExplanationView:
    assessment = person.assessment
    as_of = f", {wording.date_prefix(assessment)} {person.as_of:%Y-%m-%d}" if person.as_of else ""
    lines = [f"{assessment.member.name} ({assessment.status})"]
    lines += [f"Source: {assessment.source or 'none'}{as_of}", person.method.rules.describe()]
    lines += [*wording.caveats(report, ()), *assessment.notes, *candidate_lines(assessment)]
    return ExplanationView(
        lines, json_result.report_fields(report) | json_result.researcher_fields(person)
    )


def _summary(person: PersonResult) -> ExplanationView:
    rules, ranges = person.method.rules, open_ranges(person)
    rows = [["Index", "Value", "Definition"]]
    for key, value in person.indices.items():
        index = index_for(key, rules)
        rows.append([key, figure(value, index.decimals), index.definition])
    lines = [*aligned(rows, right=[1]), *person.remarks]
    alike: dict[tuple[object, ...], list[str]] = {}
    for key, gaps in ranges.items():
        alike.setdefault(tuple((gap.item.key, gap.lacking) for gap in gaps), []).append(key)
    for keys in alike.values():
        lines += _gap_lines(f"{', '.join(keys)} open", ranges[keys[0]], _GAPS_IN_A_SUMMARY)
    flagged = [(item, mark) for item in person.items for mark in item.marks]
    lines += ["", "Flagged:"] * bool(flagged)
    lines += [f"  {item.key}  {_short(item.title)}: {mark.reason}" for item, mark in flagged]
    lines += ["", *person.assessment.decisions] * bool(person.assessment.decisions)
    if verdict := person.verdict:
        lines += ["", f"Verdict: {verdict.label}. {verdict.reason}", *verdict.notes]
    further = "an index or `verdict`" if verdict else "an index"
    lines += ["", f"Add {further} to see its papers, or --paper KEY for a paper's evidence."]
    return ExplanationView(lines, {"open": {key: _gap_data(gaps) for key, gaps in ranges.items()}})


def _figure(found: Explanation) -> ExplanationView:
    index = found.index
    lines = [f"{index.key}: {figure(found.value, index.decimals)}. {index.definition}."]
    lines += [*found.remarks, *_table(found), *_gap_lines("it open", found.gaps)]
    data = {
        "index": index.key,
        "value": json_result.range_fields(found.value),
        "definition": index.definition,
    }
    return ExplanationView(lines, data | _figure_data(found))


def _figure_data(found: Explanation) -> dict[str, Any]:
    papers = [
        json_result.work_fields(part.paper, part.item)
        | {"rank": (own := part.contribution).rank, "counts": own.standing}
        | {
            "score": json_result.range_fields(own.score),
            "effective_rank": json_result.range_fields(own.effective_rank),
        }
        for part in found.parts
    ]
    return {"score": found.score_name, "papers": papers, "open": _gap_data(found.gaps)}


def _table(found: Explanation) -> Iterator[str]:
    """List the papers that count, and the first few that do not."""
    ranked = [part for part in found.parts if part.contribution.rank]
    counting = (at for at, p in enumerate(ranked, 1) if p.contribution.standing is not Standing.NOT)
    shown = ranked[: max(counting, default=0) + _UNCOUNTED_ROWS_SHOWN]
    if not shown:
        return
    effective = any(part.contribution.effective_rank for part in shown)
    scored = found.score_name not in ("citations", "authors", "paper")
    extra = [*[found.score_name.capitalize()] * scored, *["Effective rank"] * effective]
    headings = ["Rank", "Year", "Citations", "Authors", *extra]
    typed = bool(found.rules.kinds)
    rows = [[*headings, *["Type"] * typed, "Counts", "Authors from", "Key", "Title"]]
    for part in shown:
        paper, item, own = part.paper, part.item, part.contribution
        row = [str(own.rank), str(paper.year or "unknown"), figure(paper.citations)]
        row += [figure(paper.authors), *[compact_figure(own.score)] * scored]
        row += [figure(own.effective_rank, 2)] * effective
        row += [paper.kind.value] * typed
        origin = wording.origin_name(wording.deciding_claim(item.work))
        rows.append([*row, _COUNTS[own.standing], origin, item.key, _short(item.title)])
    yield ""
    yield from aligned(rows, right=range(len(headings)))
    if rest := len(found.parts) - len(shown):
        yield f"Not shown, and not counted: {counted(rest, 'paper')}, which --json lists."


def _verdict(person: PersonResult) -> ExplanationView:
    if (verdict := person.verdict) is None:
        raise BylineError("This result has no verdicts. Name an exercise with --exercise.")
    applied_for = filter(None, [verdict.exercise, verdict.rank, verdict.sector, verdict.deadline])
    lines = [
        f"Verdict for {', '.join(applied_for)}: {verdict.label}. {verdict.reason}",
        *verdict.notes,
    ]
    lines += [wording.SIMULATION] * verdict.simulation
    indicators = []
    for result, found in explain_indicators(person):
        lines += ["", result.describe()]
        if (own := compact_figure(found.value)) != compact_figure(result.value):
            lines.append(f"The papers below give {own}, before the exercise's corrections.")
        lines += _table(found)
        indicators.append({"name": result.name} | _figure_data(found))
    gaps = verdict_gaps(person)
    lines += _gap_lines("the verdict undecided", gaps)
    if verdict.settings and (choice := person.method.exercise):
        named = zip(verdict.settings, wording.describe_settings(choice), strict=True)
        lines += ["", "The exercise's rules, each after the name that --set takes:"]
        lines += [f"  [{name}] {sentence}" for (name, _), sentence in named]
    return ExplanationView(lines, {"indicators": indicators, "deciding": _gap_data(gaps)})


def _paper(report: Report, person: PersonResult, text: str) -> ExplanationView:
    # Two rows that count separately can have the same work, so try the row's own key first.
    chosen = next((i for i in person.items if i.key == text), None) or find_paper(
        person.items, text
    )
    if chosen is None:
        raise BylineError(
            f"No paper of {person.assessment.member.name} is known as {text!r}. "
            "Give its key, its DOI or words of its title."
        )
    paper = next(paper for paper, item in person.papers if item is chosen)
    byline = report.bylines(person)(chosen.work_key)
    names = ", ".join([*map(str, byline.people), *byline.groups, *["…"] * byline.cut])
    lines = [
        chosen.title,
        *(f"  {label:<11}{fact}" for label, fact in _facts(person, paper, chosen)),
    ]
    lines += [f"  {'Byline':<11}{names or 'unknown'}", "", "What each source says of its authors:"]
    for claim in claim_views(chosen.work.claims):
        lines.append(f"  {claim.origin}, {claim.method}: {claim.says}")
        lines += [f"    {label + ':':<6} {value}" for label, value in claim.evidence]
    return ExplanationView(lines, {"paper": json_result.work_fields(paper, chosen, byline)})


def _facts(person: PersonResult, paper: Paper, item: CountedPaper) -> Iterable[tuple[str, object]]:
    counts = [f"{source} {'gives none' if n is None else f'{n:,}'}" for source, n in item.counts]
    place = f"; this person is number {paper.position}" if paper.position else ""
    facts = {"Key": item.key, "Year": paper.year or "unknown", "Type": paper.kind}
    facts |= {"Venue": item.work.venue or "", "DOI": item.work.doi or ""}
    facts |= {"Listings": ", ".join(item.listings) if len(item.listings) > 1 else ""}
    facts |= {"Counted": _ADMITTED[admits(person.method.rules, paper)]}
    facts |= {"Citations": f"{figure(paper.citations)} ({', '.join(counts)})"}
    facts |= {"Authors": figure(paper.authors) + place}
    flags = [("Flag", mark.reason) for mark in item.marks]
    return [*((label, fact) for label, fact in facts.items() if fact), *flags]


def _gap_lines(state: str, gaps: Sequence[Gap], most: int | None = None) -> Iterator[str]:
    if not gaps:
        return
    yield ""
    yield f"What keeps {state}, the most effective first:"
    for gap in gaps[:most]:
        yield f"  {gap.item.key}  {_short(gap.item.title)}: needs {', '.join(gap.lacking)}"
    if most and len(gaps) > most:
        yield f"  and {len(gaps) - most:,} more"


def _gap_data(gaps: Sequence[Gap]) -> list[dict[str, Any]]:
    return [{"paper": gap.item.key, "title": gap.item.title, "needs": gap.lacking} for gap in gaps]


def _short(title: str) -> str:
    return title if len(title) <= _TITLE_WIDTH else title[: _TITLE_WIDTH - 1] + "…"

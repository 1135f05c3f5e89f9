"""Show a comparison of two results, as text or as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from byline.indices.catalogue import index_for
from byline.indices.values import Number, Paper, Range
from byline.records import Count, Member
from byline.results.assessment import Status
from byline.results.comparison import Comparison, Freshness, Move, PersonChange
from byline.results.differences import Cause, Edit
from interfaces.reports.figures import figure, plain_number
from interfaces.reports.files.json_result import range_fields, report_fields, verdict_fields
from interfaces.reports.terminal.text import aligned, counted
from interfaces.reports.wording import SIMULATED

CAUSES = {
    Cause.RULES: "change of rules",
    Cause.SOURCE: "change of source",
    Cause.MERGED: "papers merged",
    Cause.SPLIT: "papers split",
    Cause.REMOVED: "papers removed",
    Cause.ADDED: "papers added",
    Cause.ATTRIBUTION: "papers that became certain or possible",
    Cause.CITATIONS: "citations",
    Cause.AUTHORS: "author counts",
    Cause.DETAILS: "other details of papers",
    Cause.DECISIONS: "decisions",
    Cause.UNSEEN: "papers missing from a partial list",
    Cause.AVAILABILITY: "no list in one of the results",
}
_FIELDS = {
    "kind": "type",
    "fwci": "field-weighted citation impact",
    "issn": "ISSN",
    "position": "place among the authors",
    "own_citations": "self-citations",
    "shared_citations": "citations by any of its authors",
}
_MOST_EDITS_A_CAUSE = 5
_MOST_PEOPLE_IN_DETAIL = 3
_MOST_COLUMNS = 3
_MOST_NAMES = 20


def comparison_lines(
    comparison: Comparison, old: str = "", new: str = "", *, details: bool = False
) -> Iterator[str]:
    """Describe the comparison. `old` and `new` are the names that the user gave the results.

    Each person who changed gets one line, unless they are few or `details` are asked for.
    """
    yield from _results_lines(comparison, old, new)
    rows = list(map(_Row.of, comparison.changes()))
    yield ""
    yield comparison_summary(comparison, len(rows), sum(bool(row.verdict) for row in rows))
    for label, members in (("Joined", comparison.joined), ("Left", comparison.left)):
        names = [member.name for member in members[: None if details else _MOST_NAMES]]
        if more := len(members) - len(names):
            names.append(f"and {more:,} more")
        if names:
            yield f"{label} ({len(members):,}): {'; '.join(names)}"
    if details or len(rows) <= _MOST_PEOPLE_IN_DETAIL:
        for change in comparison.changes() if rows else ():
            yield from ("", *_person_lines(change))
        return
    yield from ("", *_table_lines(rows, comparison.keys), "")
    yield "For the papers behind each change, add --person NAME or --details."


def person_comparison_lines(
    comparison: Comparison, old: str, new: str, member: Member
) -> Iterator[str]:
    """Describe all that changed for one member of the new result."""
    yield from (*_results_lines(comparison, old, new), "")
    changes = (each for each in comparison.changes() if each.new.assessment.member == member)
    if change := next(changes, None):
        yield from _person_lines(change, most_edits=None)
    else:
        outcome = "is not in the old result" if member in comparison.joined else "did not change"
        yield f"{member.name} {outcome}."


@dataclass(frozen=True, slots=True)
class _Row:
    """What the table says of one person. It is small, since all rows are held at once."""

    name: str
    figures: dict[str, str]
    verdict: str
    reasons: str

    @classmethod
    def of(cls, change: PersonChange) -> "_Row":
        old, new = change.old.assessment, change.new.assessment
        figures = {}
        for each in change.figures:
            decimals = index_for(each.key, change.new.method.rules).decimals
            figures[each.key] = f"{figure(each.old, decimals)} → {figure(each.new, decimals)}"
        causes = {move.cause for each in change.figures for move in each.moves}
        causes = causes or {edit.cause for edit in change.edits}
        causes |= {Cause.DECISIONS} if any(change.decisions) else set()
        reasons = [CAUSES[cause] for cause in Cause if cause in causes]
        if old.source != new.source:
            reasons.append(_arrow(old.source or "no source", new.source or "no source"))
        if not old.status == new.status == Status.OK:
            reasons.append(f"status {_arrow(old.status, new.status)}")
        reasons += (f"indicator {now.name}" for _, now in change.indicators)
        verdict = " → ".join(each.label for each in change.verdicts or ())
        return cls(_arrow(old.member.name, new.member.name), figures, verdict, "; ".join(reasons))


def _table_lines(rows: Sequence[_Row], keys: Sequence[str]) -> Iterator[str]:
    moved = [key for key in keys if any(key in row.figures for row in rows)]
    shown, judged = moved[:_MOST_COLUMNS], any(row.verdict for row in rows)
    table = [["Person", *shown, *["Verdict"] * judged, "Moved by"]]
    for row in rows:
        figures = (row.figures.get(key, "") for key in shown)
        table.append([row.name, *figures, *[row.verdict] * judged, row.reasons])
    yield from aligned(table, right=range(1, 1 + len(shown)))
    others = {key: sum(key in row.figures for row in rows) for key in moved[_MOST_COLUMNS:]}
    if others:
        each = (f"{key} for {counted(n, 'person', 'people')}" for key, n in others.items())
        yield f"Also moved: {', '.join(each)}."


def _results_lines(comparison: Comparison, old: str, new: str) -> Iterator[str]:
    for label, typed, report, freshness in (
        ("Old", old, comparison.old, comparison.old_freshness),
        ("New", new, comparison.new, comparison.new_freshness),
    ):
        label += f" ({typed})" * bool(typed)
        when = f"{report.created_at:%Y-%m-%d %H:%M} UTC"
        yield f"{label}: {report.title}, computed {when}, reference year {report.method.rules.year}"
        yield from (f"     {sentence}" for sentence in freshness_lines(freshness))
        yield from (f"     {n}" for n in (*[SIMULATED] * report.simulated, *report.notices))
    yield from comparison.notes


def comparison_summary(comparison: Comparison, changed: int, verdicts: int) -> str:
    both = counted(comparison.in_both, "person", "people")
    judged = comparison.old.method.exercise and comparison.new.method.exercise
    ending = f"; {counted(verdicts, 'verdict')} changed." if judged else "."
    if stale := comparison.new_freshness.stale:
        people = counted(stale, "person", "people")
        ending += (
            f" The lists of {people} could not be refreshed, so changes in them are not known."
        )
    return f"Of {both} in both results, {changed:,} changed{ending}"


def freshness_lines(freshness: Freshness) -> Iterator[str]:
    if freshness.oldest and freshness.newest:
        days = dict.fromkeys(f"{at:%Y-%m-%d}" for at in (freshness.oldest, freshness.newest))
        yield f"Its lists are as of {' to '.join(days)}."
    if freshness.stale:
        people = counted(freshness.stale, "person", "people")
        yield f"The lists of {people} could not be refreshed, and earlier ones are used."


def _person_lines(
    change: PersonChange, most_edits: int | None = _MOST_EDITS_A_CAUSE
) -> Iterator[str]:
    old, new = change.old.assessment, change.new.assessment
    origin = _arrow(old.source or "no source", new.source or "no source")
    status = f"; {old.status} → {new.status}" if old.status != new.status else ""
    yield f"{_arrow(old.member.name, new.member.name)} ({origin}{status})"
    if new.status is Status.STALE and change.new.as_of:
        yield f"  The list could not be refreshed. It is as of {change.new.as_of:%Y-%m-%d}."
    rows = [["Index", "Old", "New", "Moved by"]]
    for each in change.figures:
        decimals = index_for(each.key, change.new.method.rules).decimals
        moves = "; ".join(describe_move(move, decimals) for move in each.moves)
        rows.append([each.key, figure(each.old, decimals), figure(each.new, decimals), moves])
    table = aligned(rows, right=(1, 2)) if change.figures else ["No index moved."]
    yield from (f"  {line}" for line in table)
    if verdicts := change.verdicts:
        yield f"  Verdict: {verdicts[0].label} → {verdicts[1].label}"
        for label, verdict in zip(("was", "now"), verdicts, strict=True):
            reasons = [each.describe() for each in verdict.indicators] or [verdict.reason]
            yield from (f"    {label}: {reason}" for reason in reasons)
    else:
        for was, now in change.indicators:
            yield from (f"  Was: {was.describe()}", f"  Now: {now.describe()}")
    made, undone = change.decisions
    yield from (f"  {decision}" for decision in made)
    yield from (f"  No longer stands: {decision}" for decision in undone)
    for cause, edits in edits_by_cause(change).items():
        yield from _edit_lines(cause, edits, most_edits)


def edits_by_cause(change: PersonChange) -> dict[Cause, list[Edit]]:
    """Group the papers that changed, with the largest change in citations first."""
    ordered = sorted(change.edits, key=_size, reverse=True)
    groups = {cause: [edit for edit in ordered if edit.cause is cause] for cause in Cause}
    return {cause: edits for cause, edits in groups.items() if edits}


def _arrow(old: str, new: str) -> str:
    return new if old == new else f"{old} → {new}"


def describe_move(move: Move, decimals: int) -> str:
    cause = CAUSES[move.cause]
    if move.low is None:
        return cause
    if move.low == move.high:
        return f"{cause} {_signed(move.low, decimals)}"
    amounts = {"lower": move.low, "upper": move.high}
    moved = [f"{end} end {_signed(by, decimals)}" for end, by in amounts.items() if by]
    return f"{cause} ({', '.join(moved) or 'whether there is an upper end'})"


def _signed(amount: Number, decimals: int) -> str:
    """Write a change with its sign. A tiny one gets more decimals, so that it is not shown as 0."""
    size = Range(*[max(amount, -amount)] * 2)
    shown = figure(size, decimals) if size.low * 10**decimals >= 1 else f"{float(size.low):.2g}"
    return f"{'-' if amount < 0 else '+'}{shown}"


def _edit_lines(cause: Cause, edits: Sequence[Edit], most: int | None) -> Iterator[str]:
    yield f"  {CAUSES[cause].capitalize()}:"
    for edit in edits[:most]:
        yield f"    “{' '.join(edit.title.split())}”: {describe_edit(edit)}"
    if most and len(edits) > most:
        yield f"    and {len(edits) - most:,} more, which --person lists"


def _size(edit: Edit) -> int:
    old, new = (p.citations.low if p and p.citations else 0 for p in (edit.old, edit.new))
    return abs(new - old)


def describe_edit(edit: Edit) -> str:
    if edit.old is None or edit.new is None:
        paper = edit.old or edit.new
        citations = figure(paper.citations if paper else None)
        return f"{'counts now' if edit.new else 'no longer counts'} (citations: {citations})"
    changes = []
    for field in edit.fields:
        old, new = getattr(edit.old, field), getattr(edit.new, field)
        if field == "doubtful":
            changes.append("now only possibly counts" if new else "now certainly counts")
            continue
        if field == "citations_by_year" and "citations" in edit.fields:
            continue
        values = "" if isinstance(old, tuple) else f" {_text(old)} → {_text(new)}"
        changes.append(_FIELDS.get(field, field.replace("_", " ")) + values)
    return ", ".join(changes)


def _text(value: object) -> str:
    return figure(value) if value is None or isinstance(value, Count) else str(value)


def comparison_json(comparison: Comparison) -> Iterator[bytes]:
    head = {
        "old": report_fields(comparison.old) | {"lists": comparison.old_freshness},
        "new": report_fields(comparison.new) | {"lists": comparison.new_freshness},
        "notes": comparison.notes,
        "in_both": comparison.in_both,
        "joined": [_member_fields(member) for member in comparison.joined],
        "left": [_member_fields(member) for member in comparison.left],
    }
    yield msgspec.json.encode(head)[:-1] + b',"changed":['
    for place, change in enumerate(comparison.changes()):
        yield (b",\n" if place else b"\n") + msgspec.json.encode(_change_fields(change))
    yield b"\n]}\n"


def _member_fields(member: Member) -> dict[str, Any]:
    return {"name": member.name, "id": member.staff_id}


def _change_fields(change: PersonChange) -> dict[str, Any]:
    old, new = change.old.assessment, change.new.assessment
    verdicts, (made, undone) = change.verdicts, change.decisions
    return _member_fields(new.member) | {
        "status": {"old": old.status, "new": new.status},
        "source": {"old": old.source, "new": new.source},
        "indices": {
            each.key: {
                "old": range_fields(each.old),
                "new": range_fields(each.new),
                "moves": [
                    {
                        "cause": move.cause,
                        "low": plain_number(move.low),
                        "high": plain_number(move.high),
                    }
                    for move in each.moves
                ],
            }
            for each in change.figures
        },
        "verdict": verdicts
        and {"old": verdict_fields(verdicts[0]), "new": verdict_fields(verdicts[1])},
        "indicators": [{"old": was, "new": now} for was, now in change.indicators],
        "decisions": {"made": made, "undone": undone},
        "papers": [
            {"cause": edit.cause, "title": edit.title}
            | {"old": _paper(edit.old, edit.fields), "new": _paper(edit.new, edit.fields)}
            for edit in change.edits
        ],
    }


def _paper(paper: Paper | None, fields: Sequence[str]) -> dict[str, Any] | None:
    shown = ("key", *(fields or ("citations", "authors", "year")))
    return {field: getattr(paper, field) for field in shown} if paper else None

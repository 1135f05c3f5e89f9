"""Describe the review queue, decisions, their effects and appeals in words."""

import csv
import io
import shlex
from collections.abc import Iterator, Sequence
from pathlib import PurePath

import msgspec

from application.appeals import Invitation, ListedAppeal
from application.decisions.effects import Change, Effect
from application.decisions.log import LogEntry
from application.decisions.review import ReviewQueue
from application.decisions.wording import describe_member
from byline.indices.catalogue import index_for
from byline.indices.ranges import decimals_needed
from byline.results.comparison import moved_indicators
from byline.results.lists import LAPSED
from byline.results.review import Question, QuestionKind
from byline.sources.roster.duplicates import email_of
from interfaces.reports.figures import figure
from interfaces.reports.files.csv_files import safe_cell
from interfaces.reports.terminal.run_progress import time_in_words
from models.rosters.researchers import OpenDoubt

_MOST_ROWS = 5
_COMMANDS = {
    QuestionKind.IDENTITY: "choose {person} ID",
    QuestionKind.CHANGE: "accept|refuse {person}{list}",
    QuestionKind.PAPER: "confirm|reject {person} {key}",
    QuestionKind.CLUSTER: "confirm|reject {person} {key}",
    QuestionKind.DUPLICATE: "merge|split {person} {key}",
    QuestionKind.AUTHORS: "authors {person} {key} COUNT",
    QuestionKind.YEAR: "year {person} {key} YEAR",
    QuestionKind.TYPE: "type {person} {key} TYPE",
    QuestionKind.CITATIONS: "citations {person} {key} COUNT",
    QuestionKind.ADMISSION: "admit|exclude {person} {key}",
}


def queue_lines(queue: ReviewQueue, total: int) -> Iterator[str]:
    for who, question in queue.questions:
        yield f"{question.person}:" + (f" “{question.title}”" if question.work_key else "")
        yield f"    {question.text}"
        for row in question.rows[:_MOST_ROWS]:
            cited = "" if row.citations is None else f", cited {row.citations}"
            yield f"    {row.key}  “{row.title}”, {row.year or 'no year'}{cited}"
            if question.cluster:
                yield f"    {' ' * len(row.key)}  {', '.join(row.authors)}"
        if more := question.rows[_MOST_ROWS:]:
            yield f"    And {len(more):,} more, which --json lists."
        held = queue.held.get((who, question.text))
        yield from (f"    Missing: “{title}”" for title in (held.missing if held else ()))
        options = queue.profiles.get(who, ()) if question.topic is QuestionKind.IDENTITY else ()
        for option in options:
            found = option.candidate
            yield f"    {found.source}:{found.id}  {found.name}: {'; '.join(option.evidence)}"
        named = {
            "person": shlex.quote(question.person),
            "key": question.cluster or question.work_key,
        }
        named["list"] = f" {shlex.quote(held.name)}" if held else ""
        yield f"    byline decide {_COMMANDS[question.topic].format(**named)} --why REASON"
    yield f"{len(queue.questions):,} of {total:,} shown." if total else "Nothing needs a decision."


def doubt_sentence(doubt: OpenDoubt) -> str:
    row = f", on row {doubt.member.row}," if doubt.member.row else ""
    roster = doubt.other_roster and f"the roster {PurePath(doubt.other_roster).name}"
    return (
        f"{describe_member(doubt.member)}{row} is taken as a new person, but has the same "
        f"{doubt.shared} as {describe_member(doubt.other)} of {roster or 'an earlier version'}."
    )


def doubt_lines(doubts: Sequence[OpenDoubt], most: int | None = None) -> Iterator[str]:
    yield from map(doubt_sentence, doubts[:most])
    if most and len(doubts) > most:
        yield f"And {len(doubts) - most:,} more, which `byline review` lists."
    if doubts:
        yield (
            "If two are one person, `byline decide same PERSON [FORMER] --why REASON` gives them "
            "their earlier links, appeals and decisions."
        )
    for name in sorted({each.other_roster for each in doubts if each.other_roster}):
        yield f"If this is a new version of {name}, evaluate it with --name {shlex.quote(name)}."


def queue_as_json(queue: Sequence[Question], total: int) -> bytes:
    return msgspec.json.encode({"total": total, "questions": queue}) + b"\n"


def moved_figures(change: Change) -> list[str]:
    """Each figure that a decision moved, as "h 12 → 11"."""
    before, after = change.before, change.after
    found = []
    for key, value in after.indices.items():
        if value != before.indices[key]:
            decimals = index_for(key, after.method.rules).decimals
            found.append(
                f"{key} {figure(before.indices[key], decimals)} → {figure(value, decimals)}"
            )
    for was, now in moved_indicators(before, after):
        ends = (figure(e.value, decimals_needed(e.value, e.decimals)) for e in (was, now))
        found.append(f"{now.label}: {' → '.join(ends)}")
    if before.verdict and after.verdict and before.verdict.outcome != after.verdict.outcome:
        found.append(f"verdict {before.verdict.outcome} → {after.verdict.outcome}")
    return found


def effect_lines(effect: Effect) -> Iterator[str]:
    yield str(effect.decision)
    moved = [(change, found) for change in effect.changes if (found := moved_figures(change))]
    for change, found in moved:
        yield f"{change.after.assessment.member.name} (run {change.run.id}): {', '.join(found)}"
    if not moved:
        yield "No figure changed."
    yield from effect.notes


def log_lines(entries: Sequence[LogEntry]) -> Iterator[str]:
    for each in entries:
        yield f"{each.name or 'Everyone'}. {each.decision}" + f" {LAPSED}" * each.lapsed
    if not entries:
        yield "No decision was found."


def appeal_lines(appeals: Sequence[ListedAppeal]) -> Iterator[str]:
    for listed in appeals:
        appeal = listed.appeal
        yield f"Appeal {appeal.id}, by {listed.name}: {appeal.subject}"
        paper = f" Paper {key}." if (key := appeal.request.paper) else ""
        yield f"    Lodged {time_in_words(appeal.created_at)}.{paper} Why: {appeal.grounds}"
    if not appeals:
        yield "No appeal is open."


def mail_merge(invitations: Sequence[Invitation]) -> bytes:
    """A CSV file of private links, with the roster's addresses."""
    table = csv.writer(text := io.StringIO())
    table.writerow(["name", "staff_id", "department", "email", "link", "expires"])
    for each in invitations:
        member = each.member
        mail = email_of(member)
        about = [member.name or " ".join(member.ids), member.staff_id, member.department, mail]
        table.writerow([*map(safe_cell, about), each.link, time_in_words(each.expires_at)])
    return text.getvalue().encode("utf-8-sig", "replace")

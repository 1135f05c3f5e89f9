"""Write a comparison as one table, with a row for each figure, verdict, decision and paper."""

from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from typing import IO

from byline.indices.catalogue import index_for
from byline.results.comparison import Comparison, PersonChange
from interfaces.reports.figures import figure
from interfaces.reports.files.csv_files import csv_bytes
from interfaces.reports.terminal.comparison import (
    CAUSES,
    describe_edit,
    describe_move,
    edits_by_cause,
)
from interfaces.reports.wording import SIMULATED

_HEADINGS = ("Researcher", "Staff id", "Change", "Of", "Old", "New", "Detail")


class ComparisonTable:
    """Writes the table to a file, one person at a time."""

    def __init__(self, comparison: Comparison, file: IO[bytes]) -> None:
        self._comparison, self._file = comparison, file
        file.write(csv_bytes([_HEADINGS]))

    def add(self, change: PersonChange) -> None:
        member = change.new.assessment.member
        self._write((member.name, member.staff_id or "", *row) for row in _changes(change))

    def finish(self) -> None:
        """Add the people who joined or left, and the notes."""
        comparison = self._comparison
        for label, members in (("joined", comparison.joined), ("left", comparison.left)):
            self._write((each.name, each.staff_id or "", label, "", "", "", "") for each in members)
        old, new = comparison.old, comparison.new
        notes = [*[SIMULATED] * new.simulated, *old.notices, *new.notices, *comparison.notes]
        self._write(("", "", "note", "", "", "", each) for each in dict.fromkeys(notes))

    def _write(self, rows: Iterable[tuple[str, ...]]) -> None:
        self._file.write(csv_bytes(rows).removeprefix(BOM_UTF8))


def _changes(change: PersonChange) -> Iterator[tuple[str, str, str, str, str]]:
    old, new = change.old.assessment, change.new.assessment
    for what, was, now in (("source", old.source, new.source), ("list", old.status, new.status)):
        if was != now:
            yield what, "", was or "", now or "", ""
    for each in change.figures:
        index = index_for(each.key, change.new.method.rules)
        moves = "; ".join(describe_move(move, index.decimals) for move in each.moves)
        before, after = (figure(value, index.decimals) for value in (each.old, each.new))
        yield "figure", index.label, before, after, moves
    if verdicts := change.verdicts:
        yield "verdict", "", verdicts[0].label, verdicts[1].label, verdicts[1].reason
    for first, second in change.indicators:
        yield "indicator", second.label, first.describe(), second.describe(), ""
    for label, decisions in zip(("decision", "decision undone"), change.decisions, strict=True):
        yield from ((label, "", "", "", each) for each in decisions)
    for cause, edits in edits_by_cause(change).items():
        yield from ((CAUSES[cause], edit.title, "", "", describe_edit(edit)) for edit in edits)

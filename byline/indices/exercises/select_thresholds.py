"""Select the rank and thresholds that apply to a person, from their row of the roster."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from byline.indices.exercises.definition import ANY_RANK, NEXT_RANK, Scheme, Track
from byline.indices.exercises.thresholds import (
    ALL_FIELDS,
    ThresholdRow,
    Thresholds,
    code_key,
    decimal_in,
    next_rank,
    rank_named,
    same_system,
)
from byline.names.folding import fold
from byline.records import Member


class NoVerdict(Exception):
    """This person cannot be judged. The message says why, and what to do."""


@dataclass(frozen=True, slots=True)
class SelectedThresholds:
    rank: str
    track: Track
    rows: tuple[ThresholdRow, ...]
    """There are several rows if the roster does not say which sub-sector applies."""

    def thresholds(self, row: ThresholdRow) -> list[Fraction | None]:
        """Return each indicator's threshold from the table, or else from the exercise's file."""
        found = []
        for indicator in self.track.indicators:
            own = indicator.threshold_for(self.rank)
            fallback = None if own is None else Fraction(str(own))
            found.append(row.values.get((self.rank, indicator.name), fallback))
        return found


def select_thresholds(
    scheme: Scheme, thresholds: Thresholds | None, member: Member
) -> SelectedThresholds:
    rank = _rank(scheme, member)
    rows = _rows(scheme, thresholds, member) if thresholds else [ThresholdRow("", "", {})]

    def filled(selected: SelectedThresholds) -> int:
        return sum(value is not None for row in rows for value in selected.thresholds(row))

    options = (SelectedThresholds(rank, track, tuple(rows)) for track in scheme.tracks)
    best = max(options, key=filled)
    if filled(best):
        return best
    if thresholds is None:
        raise NoVerdict("The exercise needs a table of thresholds. Give one with --thresholds.")
    advice = "Fill them in"
    if rows[0].subsector:
        advice += ", or use the sector's with --set blank_subsector=use-sector"
    raise NoVerdict(f"{thresholds.filename} has no {rank} thresholds for {rows[0]}. {advice}.")


def _rank(scheme: Scheme, member: Member) -> str:
    if ANY_RANK in scheme.ranks:
        return ANY_RANK
    ranks = ", ".join(scheme.ranks)
    if stated := roster_cell(member, scheme.rank_columns):
        if rank := rank_named(scheme, stated):
            return rank
        raise NoVerdict(f"The rank applied for is {stated!r}. Choose from {ranks}.")
    if scheme.rank != NEXT_RANK:
        return scheme.rank
    if len(scheme.ranks) == 1:
        return next(iter(scheme.ranks))
    if rank := next_rank(scheme, member.rank or ""):
        return rank
    problem = (
        f"No rank of the exercise follows {member.rank!r}" if member.rank else "The rank is blank"
    )
    raise NoVerdict(f"{problem}. Add a roster column 'applying for', with one of {ranks}.")


def _rows(scheme: Scheme, thresholds: Thresholds, member: Member) -> list[ThresholdRow]:
    """Return the sub-sector's row, or else the sector's. If unclear, return all that may apply."""
    sectors = thresholds.sectors
    rows = sectors.get(code_key(member.field or "")) or sectors.get(ALL_FIELDS)
    if not rows:
        if not member.field:
            raise NoVerdict("The roster gives no field, and thresholds are set by field. Add it.")
        problem = f"{thresholds.filename} has no row for the field {member.field}"
        raise NoVerdict(f"{problem}. {scheme.unknown_field_advice}")
    general = [row for row in rows if not row.subsector]
    special = [row for row in rows if row.subsector]
    subfield = member.subfield or ""
    key = code_key(subfield)
    if found := [row for row in special if code_key(row.subsector) == key]:
        return [_completed(scheme, row, general) for row in found]
    if key == code_key(rows[0].sector):
        special = []
    elif key and any(same_system(subfield, row.subsector) for row in special):
        # A sub-sector may be split further, as FIS/01 is into groups.
        special = [row for row in special if code_key(row.subsector).startswith(f"{key} ")]
    if not general and not special:
        raise NoVerdict(f"{thresholds.filename} has no row for {member.field} {subfield}. Add one.")
    return general + [_completed(scheme, row, general) for row in special]


def _completed(scheme: Scheme, row: ThresholdRow, general: list[ThresholdRow]) -> ThresholdRow:
    if general and scheme.blank_subsector == "use-sector":
        return ThresholdRow(row.sector, row.subsector, general[0].values | row.values)
    return row


def roster_cell(member: Member, headings: Sequence[str]) -> str:
    wanted = {fold(heading) for heading in headings}
    return next((text.strip() for heading, text in member.extra if fold(heading) in wanted), "")


def roster_number(member: Member, headings: Sequence[str]) -> Fraction | None:
    text = roster_cell(member, headings)
    value = decimal_in(text.removesuffix("%").strip())
    if text and value is None:
        raise NoVerdict(f"The roster's {headings[0]} is {text[:40]!r}, not a number. Correct it.")
    return value


def leave_percent(scheme: Scheme, member: Member) -> Fraction:
    percent = roster_number(member, scheme.leave_columns) or Fraction(0)
    if 0 < percent < 1 and "%" not in roster_cell(member, scheme.leave_columns):
        # A spreadsheet stores a cell shown as 10% as 0.1.
        raise NoVerdict(
            f"The roster's {scheme.leave_columns[0]} is {float(percent):g}, which may mean "
            f"{float(percent * 100):g}%. Type the percentage as a plain number, such as 10."
        )
    return percent

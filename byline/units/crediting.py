"""Credit papers to a unit through its members, and describe the unit in total and by year."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from statistics import fmean

import numpy as np

from byline.indices.ranges import UNBOUNDED
from byline.results.exports import LARGE_COLLABORATION
from byline.units.credited import CreditedPapers, credited_papers
from byline.units.indicators import Calculator, Flags, Places, UnitOutput, Unlisted, rounded_range
from byline.units.means import Floats
from byline.units.pool import Pool, PooledPerson
from byline.units.staff import Membership, Staff
from byline.units.values import INDICATORS, Indicators, Level, Unit, UnitIndicator

_MOST_ROWS_KEPT = 20_000
_MOST_YEARS = 100
"""A mistyped year, such as 201, must not stretch a trend over centuries."""


@dataclass(frozen=True, slots=True)
class _Authorships:
    """One row for each paper of each member of a unit."""

    papers: Places
    members: Places
    certain: Flags
    parts: Floats
    """The unit's part of that author."""


class ByYear(Mapping[int, Indicators]):
    """Gets a year's indicators only when they are read."""

    def __init__(self, years: Sequence[int], get: Callable[[int], Indicators]) -> None:
        self._years, self._get = years, get

    def __getitem__(self, year: int) -> Indicators:
        if year not in self._years:
            raise KeyError(year)
        return self._get(year)

    def __iter__(self) -> Iterator[int]:
        return iter(self._years)

    def __len__(self) -> int:
        return len(self._years)


def _span(years: Places) -> range:
    last = int(years.max(initial=0))
    return range(int(years[years > max(0, last - _MOST_YEARS)].min(initial=last + 1)), last + 1)


@dataclass(frozen=True, slots=True)
class _OpenUnit:
    """What is computed from a unit's papers. It holds their arrays, so few are kept at a time."""

    indicators: Callable[[int | None], Indicators]
    papers: Callable[[], CreditedPapers]
    years: range
    posts: float
    incomplete: int


class StaffUnits:
    """Makes the units that have members."""

    def __init__(
        self,
        calculator: Calculator,
        pool: Pool,
        source: str | None,
        period: range,
        cuts: Mapping[int, int],
    ) -> None:
        """`cuts` has, for each cut author list of the export, how many names it shows."""
        self._cuts = cuts
        self._calculator, self._columns = calculator, calculator.columns
        self._pool, self._source, self._period = pool, source, period
        self._opened: dict[str, _OpenUnit] = {}

    def unit(self, staff: Staff, name: str) -> Unit:
        def interval(key: str) -> tuple[float, float] | None:
            found = self._open(staff).indicators(None)[key]
            return found.interval if found else None

        opened = self._open(staff)
        totals = {
            key: replace(each, resample=partial(interval, key)) if each and each.resample else each
            for key, each in opened.indicators(None).items()
        }
        return Unit(
            staff.key,
            staff.level,
            name,
            staff.institution,
            tuple(staff.members),
            round(opened.posts, 6),
            totals,
            ByYear(opened.years, lambda year: self._open(staff).indicators(year)),
            lambda: self._open(staff).papers(),
            opened.incomplete,
            sum(self._pool.people[place - 1].stale for place in staff.members),
            named=staff.name is not None or staff.level is Level.ROSTER,
        )

    def _open(self, staff: Staff) -> _OpenUnit:
        """A large pool keeps only the unit that was last read, and computes the others again."""
        if (key := staff.key) not in self._opened:
            if len(self._pool.places) > _MOST_ROWS_KEPT:
                self._opened.clear()
            self._opened[key] = self._compute(staff)
        return self._opened[key]

    def _compute(self, staff: Staff) -> _OpenUnit:
        rows = self._authorships(staff)
        output = self._output(rows)
        people = {place: self._pool.people[place - 1] for place in staff.members}
        hidden = {place for place, each in people.items() if self._is_behind_cuts(each)}
        incomplete = {place for place, each in people.items() if each.unseen.count} - hidden
        listed = len(output.places)
        if hidden:
            output = self._with_cut_papers(output, len(hidden))
        unlisted = self._unlisted([people[place] for place in incomplete])
        years = self._columns.years[output.places]
        has_citations = self._source is not None and (
            not len(output.places)
            or bool(np.isfinite(self._columns.most_citations[output.places]).any())
        )
        dated = {place: own for place, own in staff.members.items() if own.is_dated}
        all_posts = self._posts(staff, None)

        @cache
        def indicators(year: int | None) -> Indicators:
            if not len(output.places) and unlisted.papers >= UNBOUNDED:
                return dict.fromkeys(INDICATORS)
            own = output if year is None else output.where(years == year)
            posts = self._posts(staff, year) if dated and year else all_posts
            found = self._calculator.indicators(own, unlisted, posts, has_citations=has_citations)
            may_hide = hidden and np.isin(own.places, output.places[listed:]).any()
            unknown = incomplete | hidden if may_hide else incomplete
            period = self._period if year is None else (year,)
            absent = (place for place, one in dated.items() if not any(map(one.part, period)))
            idle = self._without_papers(staff.members.keys() - absent, rows, unknown, year)
            return found | {"no_output": idle and replace(idle, papers=len(own.places))}

        papers = partial(credited_papers, self._columns, output, rows.papers, rows.members)
        return _OpenUnit(indicators, papers, _span(years), all_posts, len(incomplete))

    def _authorships(self, staff: Staff) -> _Authorships:
        pieces = [self._of_member(place, own) for place, own in staff.members.items()]
        empty = np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(0, bool), np.zeros(0)
        papers, members, certain, parts = map(np.concatenate, zip(empty, *pieces, strict=True))
        return _Authorships(papers, members, certain & self._pool.undisputed[papers], parts)

    def _of_member(self, place: int, own: Membership) -> tuple[Places, Places, Flags, Floats]:
        papers, certain = self._pool.of_person(place)
        if not own.is_dated:
            parts = np.full(len(papers), own.part(None))
        else:
            # A paper without a year may be from any of the person's appointments.
            years = self._columns.years[papers]
            part_in = {year: own.part(year) if year else 1.0 for year in set(years.tolist())}
            parts = np.array([part_in[year] for year in years.tolist()], dtype=float)
            held = parts > 0
            papers, certain, parts = papers[held], (certain & (years > 0))[held], parts[held]
        return papers, np.full(len(papers), place, np.int32), certain, parts

    def _output(self, rows: _Authorships) -> UnitOutput:
        # This takes less memory than `return_inverse`.
        places = np.unique(rows.papers)
        paper = places.searchsorted(rows.papers)

        def total(values: Floats | Flags | None) -> Floats:
            return np.bincount(paper, values, len(places)).astype(float, copy=False)

        # A paper has at least as many authors as the members who are counted for it.
        sure = total(rows.certain)
        most_authors = np.maximum(self._columns.most_authors[places], sure)
        fewest_authors = np.maximum(self._columns.fewest_authors[places], sure)
        least = total(rows.parts * rows.certain) / most_authors
        return UnitOutput(
            places, sure > 0, least, np.minimum(1, total(rows.parts) / fewest_authors)
        )

    def _is_behind_cuts(self, person: PooledPerson) -> bool:
        """Whether a person's list lacks only papers whose author lists the export cuts short."""
        return bool(self._cuts) and person.only_export and 0 < person.unseen.count < UNBOUNDED

    def _with_cut_papers(self, output: UnitOutput, people: int) -> UnitOutput:
        """Add, as possible, the export's papers whose cut author lists may hide these people."""
        papers, fewest = self._columns.papers, self._columns.fewest_authors
        collaborates = (fewest[output.places] >= LARGE_COLLABORATION).any()
        own = {(papers[at].title, papers[at].year) for at in output.places[output.certain].tolist()}
        hiding = [
            at
            for at, named in self._cuts.items()
            if (collaborates or named < LARGE_COLLABORATION)
            and (papers[at].title, papers[at].year) not in own
        ]
        places = np.array(hiding, dtype=np.intp)
        return UnitOutput(
            np.append(output.places, places),
            np.append(output.certain, np.zeros(len(places), dtype=bool)),
            np.append(output.least_share, np.zeros(len(places))),
            np.append(output.most_share, np.minimum(1, people / fewest[places].astype(float))),
        )

    def _unlisted(self, people: Sequence[PooledPerson]) -> Unlisted:
        """A list's bound on its missing citations holds only for its own source."""
        cited = (p.unseen.total if set(p.sources) <= {self._source} else UNBOUNDED for p in people)
        return Unlisted(float(sum(each.unseen.count for each in people)), float(sum(cited)))

    def _posts(self, staff: Staff, year: int | None) -> float:
        """Over the whole period, an appointment with dates counts for the years that it covers."""
        return sum(
            fmean(map(own.posts, self._period))
            if year is None and own.is_dated
            else own.posts(year)
            for own in staff.members.values()
        )

    def _without_papers(
        self, present: set[int], rows: _Authorships, incomplete: Collection[int], year: int | None
    ) -> UnitIndicator | None:
        if not present:
            return None
        members, certain = rows.members, rows.certain
        if year is not None:
            dated = self._columns.years[rows.papers] == year
            members, certain = members[dated], certain[dated]
        surely = present.difference(np.unique(members).tolist(), incomplete)
        possibly = present.difference(np.unique(members[certain]).tolist())
        return UnitIndicator(
            rounded_range(*(100 * len(e) / len(present) for e in (surely, possibly))), 0
        )


def export_unit(
    calculator: Calculator, places: Places, certain: Flags, name: str, *, whole: bool
) -> Unit:
    """Return the unit of all an export's papers. It has no members, so it counts papers whole."""
    output = UnitOutput(places, certain, certain.astype(float), np.ones(len(places)))
    unlisted = Unlisted() if whole else Unlisted(np.inf, np.inf)
    years = calculator.columns.years[places]
    has_citations = bool(np.isfinite(calculator.columns.most_citations[places]).any())

    def indicators(year: int | None) -> Indicators:
        own = output if year is None else output.where(years == year)
        return calculator.indicators(own, unlisted, None, has_citations=has_citations)

    figures = indicators(None), ByYear(_span(years), cache(indicators))
    about = Level.EXPORT.value, Level.EXPORT, name, None, (), 0
    papers = partial(credited_papers, calculator.columns, output, places[:0], places[:0])
    return Unit(*about, *figures, papers)

"""Norway's or Poland's points for each paper, person and unit of a result."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cache

from byline.errors import BylineError
from byline.indices.rules import Rules
from byline.indices.selection import admits
from byline.indices.values import Paper, Range
from byline.journals.addresses import Addresses, IsHome, read_addresses
from byline.journals.arithmetic import Tier
from byline.journals.lists import Journals, PointSystem, load_journals
from byline.journals.points import Claimant, norway_range, norway_total, poland_range
from byline.journals.venues import forms_of, norway_weights, poland_values
from byline.records import Count, Member
from byline.results.assessment import CountedPaper
from byline.results.keys import unit_key
from byline.results.method import Method
from byline.results.report import PersonResult, Report
from byline.units.values import Level

DISCIPLINE = "discipline"
_NO_POINTS = Range(0, 0)


class PointsDoubt(StrEnum):
    """What is not known about a paper, and makes its points a range."""

    VENUE = "its venue's value"
    TYPE = "its type"
    YEAR = "its year"
    AUTHORS = "its number of authors"
    ADDRESSES = "its authors' institutions"
    STANDING = "whether it counts for this person"
    COLLEAGUES = "which colleagues share it"


@dataclass(frozen=True, slots=True)
class PaperPoints:
    """What one paper gives one person."""

    person: str
    staff_id: str | None
    work: str
    title: str
    year: int | None
    venue: str | None
    authors: Count
    value: Range
    """Norway's weight or Poland's value, before it is shared."""
    total: Range
    """What the paper gives the institution or, in Poland, the discipline."""
    points: Range
    slots: Range | None
    doubts: tuple[PointsDoubt, ...]


@dataclass(frozen=True, slots=True)
class Total:
    """The points of a person or a unit. They have no upper end if papers may be missing."""

    level: str
    name: str | None
    institution: str | None
    papers: Count
    points: Range
    staff_id: str | None = None


@dataclass(frozen=True, slots=True)
class UnlistedVenue:
    name: str | None
    issn: tuple[str, ...]
    isbn: tuple[str, ...]
    papers: int


@dataclass(frozen=True, slots=True)
class Points:
    system: PointSystem | None
    """None if the lists serve only formulas or an exercise. Only `unlisted` is then filled."""
    rules: Rules
    units: Sequence[Total]
    people: Sequence[Total]
    papers: Sequence[PaperPoints]
    """The widest ranges come first."""
    unlisted: Sequence[UnlistedVenue]
    unidentified: int
    """How many papers have neither an ISSN nor an ISBN."""


@dataclass(frozen=True, slots=True)
class _Authorship:
    """One roster member's part in a work. `place` is their position in the roster."""

    place: int
    member: Member
    paper: Paper
    sure: bool
    departments: tuple[str, ...]


@dataclass(slots=True)
class _SharedWork:
    item: CountedPaper
    addresses: Addresses | None = None
    authorships: list[_Authorship] = field(default_factory=list)


def points_rules(method: Method) -> Rules:
    """Return the rules. Unless a first year is chosen, points start where the lists do."""
    journals, rules = load_journals(method.journals), method.rules
    starts = (
        max(first, each.since or 0)
        for each in journals.lists
        for _, first, last in each.covers
        if first <= last and each.origin.name == (method.points or "").upper()
    )
    return replace(rules, first_year=rules.first_year or min(starts, default=0) or None)


def counting_papers(person: PersonResult, rules: Rules) -> list[tuple[Paper, CountedPaper, bool]]:
    """Return each work that may earn points once, and whether it surely counts."""
    found: dict[str | None, tuple[Paper, CountedPaper, bool]] = {}
    for paper, item in person.papers:
        if forms_of(paper) and (admitted := admits(rules, paper)) is not False:
            sure = bool(admitted) and not item.work.retracted
            if paper.work not in found or sure > found[paper.work][2]:
                found[paper.work] = paper, item, sure
    return list(found.values())


def points_of(report: Report) -> Points:
    """Count a whole roster's points, since a person's share depends on their colleagues."""
    method = report.method
    if not method.journals:
        raise BylineError("This result has no journal list. Give one with --journals.")
    journals, rules = load_journals(method.journals), points_rules(method)
    tally = _Tally(journals, rules.year)
    home_test = cache(lambda name: _home_test(report, name))
    shared: dict[tuple[str, str, str | None], _SharedWork] = {}
    for place, person in enumerate(report.people(with_items=True)):
        member, record = person.assessment.member, person.assessment.record
        tally.add_person(place, member, method.points, whole=bool(record and not record.unseen))
        byline = report.bylines(person) if method.points is PointSystem.NORWAY else None
        institution, departments = _posts(member, rules.year)
        discipline = unit_key(member.field) if method.points is PointSystem.POLAND else ""
        for paper, item, sure in counting_papers(person, rules):
            if (key := (unit_key(institution), discipline, paper.work)) not in shared:
                shared[key] = _SharedWork(item)
                if byline:
                    listed, is_home = byline(item.work_key), home_test(institution)
                    shared[key].addresses = read_addresses(listed, paper.authors, is_home)
            shared[key].authorships.append(_Authorship(place, member, paper, sure, departments))
    for work in shared.values() if method.points else ():
        if work.addresses:
            tally.add_norwegian(work, work.addresses)
        else:
            tally.add_polish(work)
    papers = sorted(tally.papers, key=lambda each: (-_width(each.points), each.person, each.title))
    items = {key[2]: work.item for key, work in shared.items()}.values()
    unidentified = sum(not (item.work.issn or item.work.isbn) for item in items)
    totals = list(tally.totals.values()) if method.points else []
    units = [each for each in totals if each.level != "person"]
    units.sort(
        key=lambda each: (each.institution or "", each.level == Level.INSTITUTION, each.name or "")
    )
    people = [each for each in totals if each.level == "person"]
    return Points(
        method.points, rules, units, people, papers, _unlisted(items, journals), unidentified
    )


class _Tally:
    """Adds up the points of people and units, one work at a time."""

    def __init__(self, journals: Journals, year: int) -> None:
        self._journals, self._year = journals, year
        self.papers: list[PaperPoints] = []
        self.totals: dict[object, Total] = {}

    def add_person(
        self, place: int, member: Member, system: PointSystem | None, *, whole: bool
    ) -> None:
        institution, departments = _posts(member, self._year)
        units: list[tuple[str, str | None]] = [(Level.INSTITUTION, institution)]
        if system is PointSystem.POLAND:
            units.append((DISCIPLINE, member.field))
        else:
            units += ((Level.DEPARTMENT, name) for name in departments)
        blank = Total("person", member.name, institution, Count(0, 0), _NO_POINTS, member.staff_id)
        totals: dict[object, Total] = {place: blank}
        for level, name in units:
            key = self._key(member, level, name)
            totals[key] = replace(blank, level=level, name=name, staff_id=None)
        for key, total in totals.items():
            self.totals.setdefault(key, total)
            if not whole:
                self._add(key, Range(0, None), sure=False)

    def add_polish(self, work: _SharedWork) -> None:
        first = work.authorships[0]
        values = {
            value
            for each in work.authorships
            for value in poland_values(each.paper, self._journals, first.member.field)
        }
        authors = first.paper.authors
        claimants = [Claimant(each.sure) for each in work.authorships]
        total = poland_range(values, authors, claimants, Count(0, 0))
        sure = any(each.sure for each in claimants)
        self._add(self._key(first.member, DISCIPLINE, first.member.field), total, sure=sure)
        self._add(self._institution(first.member), total, sure=sure)
        reduced = any(each.tier is not Tier.WHOLE for each in values)
        worth = Range(min(each.points for each in values), max(each.points for each in values))
        for each, own in zip(work.authorships, claimants, strict=True):
            others = Count(sum(one.sure for one in claimants) - own.sure, len(claimants) - 1)
            points = poland_range(values, authors, [own], others)
            slots = poland_range(values, authors, [own], others, slots=True)
            doubts = {
                PointsDoubt.AUTHORS: reduced and not authors.exact,
                PointsDoubt.COLLEAGUES: not others.exact,
            }
            self._add_paper(work, each, worth, total, points, slots, doubts)

    def add_norwegian(self, work: _SharedWork, addresses: Addresses) -> None:
        authorships = [
            one for one in work.authorships if one.paper.position not in addresses.abroad
        ]
        if not authorships:
            return
        weights = {w for each in authorships for w in norway_weights(each.paper, self._journals)}
        claimants = [
            Claimant(each.sure and each.paper.position in addresses.home) for each in authorships
        ]
        positions = [each.paper.position for each in authorships]
        everyone = addresses.own_authors(positions)
        counts = any(each.sure for each in authorships)
        total = norway_total(weights, addresses, everyone if counts else replace(everyone, low=0))
        self._add(self._institution(authorships[0].member), total, sure=counts and everyone.low > 0)
        worth = Range(min(weights), max(weights))
        departments: dict[object, list[Claimant]] = defaultdict(list)
        for each, own in zip(authorships, claimants, strict=True):
            for name in each.departments:
                key = self._key(each.member, Level.DEPARTMENT, name)
                departments[key].append(replace(own, units=len(each.departments)))
            known = addresses.shares.exact and addresses.international is not None
            doubts = {
                PointsDoubt.AUTHORS: not each.paper.authors.exact,
                PointsDoubt.ADDRESSES: not known or each.paper.position not in addresses.home,
                PointsDoubt.COLLEAGUES: known and not everyone.exact,
            }
            points = norway_range(weights, addresses, [own], everyone)
            self._add_paper(work, each, worth, total, points, None, doubts)
        for key, members in departments.items():
            points = norway_range(weights, addresses, members, everyone)
            self._add(key, points, sure=any(each.sure for each in members))

    def _add_paper(
        self,
        work: _SharedWork,
        one: _Authorship,
        worth: Range,
        total: Range,
        points: Range,
        slots: Range | None,
        doubts: dict[PointsDoubt, bool],
    ) -> None:
        paper, typed = one.paper, len(forms_of(one.paper)) == 1
        listed = self._journals.lists_venue(paper.issn, paper.isbn)
        doubts = {
            PointsDoubt.VENUE: not worth.exact
            and ((typed and paper.year is not None) or not listed),
            PointsDoubt.TYPE: not typed,
            PointsDoubt.YEAR: paper.year is None,
            PointsDoubt.STANDING: paper.doubtful or work.item.work.retracted,
        } | doubts
        found = () if points.exact else tuple(doubt for doubt, holds in doubts.items() if holds)
        about = work.item.work_key, work.item.title, paper.year, work.item.work.venue, paper.authors
        name, staff_id = one.member.name, one.member.staff_id
        self.papers.append(PaperPoints(name, staff_id, *about, worth, total, points, slots, found))
        self._add(one.place, points, sure=one.sure)

    def _institution(self, member: Member) -> object:
        return self._key(member, Level.INSTITUTION, _posts(member, self._year)[0])

    def _key(self, member: Member, level: str, name: str | None) -> object:
        return level, unit_key(_posts(member, self._year)[0]), unit_key(name)

    def _add(self, key: object, points: Range, *, sure: bool) -> None:
        total = self.totals[key]
        is_open = total.points.high is None or points.high is None
        high = None if is_open else (total.points.high or 0) + (points.high or 0)
        papers = Count(total.papers.low + sure, None if is_open else (total.papers.high or 0) + 1)
        self.totals[key] = replace(
            total, papers=papers, points=Range(total.points.low + points.low, high)
        )


def _posts(member: Member, year: int) -> tuple[str | None, tuple[str, ...]]:
    """Return the institution of a member's first post in the year, and their departments there."""
    posts = member.appointments_in(year)
    here = (one for one in posts if unit_key(one.institution) == unit_key(posts[0].institution))
    departments = filter(None, (one.department or one.faculty for one in here))
    return posts[0].institution, tuple(dict.fromkeys(departments))


def _home_test(report: Report, institution: str | None) -> IsHome:
    """Recognise the institution by the roster's name for it, and by its export's spellings."""
    # Every stored result loads this module, and few have points.
    from byline.attribution.institution import HomeInstitution
    from byline.identity.affiliations import same_institution

    tests: list[Callable[[str], bool]] = []
    if institution:
        tests.append(lambda address: same_institution(institution, address))
    if report.export:
        usual = HomeInstitution([row for each in report.export.lists() for row in each.listings])
        if usual.name and (not institution or same_institution(institution, usual.name)):
            tests.append(lambda address: usual.is_in((address,)))
    return cache(lambda address: any(test(address) for test in reversed(tests)))


def _unlisted(items: Iterable[CountedPaper], journals: Journals) -> list[UnlistedVenue]:
    """Return the venues that no list has, with those of the most papers first."""
    venues: dict[object, UnlistedVenue] = {}
    for work in (item.work for item in items):
        if not journals.lists_venue(work.issn, work.isbn):
            key = unit_key(work.venue) or work.issn or work.isbn
            seen = venues.get(key, UnlistedVenue(work.venue, (), (), 0))
            issn = tuple(sorted({*seen.issn, *work.issn}))
            venues[key] = UnlistedVenue(seen.name, issn, seen.isbn or work.isbn, seen.papers + 1)
    return sorted(venues.values(), key=lambda each: (-each.papers, each.name or ""))


def _width(points: Range) -> float:
    return float((points.high or 0) - points.low)


@dataclass(frozen=True, slots=True)
class Stake:
    """An open fact about a paper, with the share of a person's points that it may move."""

    item: CountedPaper
    doubt: PointsDoubt
    share: float


def points_at_stake(person: PersonResult) -> Iterator[Stake]:
    """Yield each open fact that a decision can settle.

    Colleagues and addresses are not known while one person is assessed, so this is an estimate.
    """
    if not (system := person.method.points):
        return
    discipline = person.assessment.member.field

    def points(paper: Paper) -> Range:
        if system is PointSystem.POLAND:
            values = poland_values(paper, person.journals, discipline)
            return poland_range(values, paper.authors, [Claimant(True)], Count(0, 0))
        addresses = Addresses(paper.authors, False, frozenset(), frozenset(), 0, {})
        return norway_total(norway_weights(paper, person.journals), addresses, Count(1, 1))

    papers = [
        (p, item, points(p)) for p, item, _ in counting_papers(person, points_rules(person.method))
    ]
    most = float(sum(found.high or 0 for _, _, found in papers)) or 1.0
    for paper, item, found in papers:
        if paper.doubtful and found.high:
            yield Stake(item, PointsDoubt.STANDING, float(found.high) / most)
        if found.exact:
            continue
        fewest = replace(paper, authors=Count(paper.authors.low, paper.authors.low))
        for doubt, is_open in (
            (PointsDoubt.AUTHORS, not paper.authors.exact and points(fewest) != found),
            (PointsDoubt.TYPE, len(forms_of(paper)) > 1),
            (PointsDoubt.YEAR, paper.year is None),
        ):
            if is_open:
                yield Stake(item, doubt, _width(found) / most)

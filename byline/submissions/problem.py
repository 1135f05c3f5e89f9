"""Turn an exercise's rules and its entrants into options, limits and goals for the solver."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

from byline.submissions.rules import SubmissionRules
from byline.submissions.solver import Amounts, Limit
from byline.submissions.values import ONE, ZERO, CandidateOutput, Entrant

SCALE = 10**6
"""Scores and slots are whole numbers of millionths in the solver."""

SUBMITTED_IN_UNIT = "It is submitted for a co-author in the same unit."
SUBMITTED_ELSEWHERE = "Other units submit it as often as the rules allow."
PERSON_FULL = "The person's maximum leaves no room for it."
UNIT_FULL = "The unit's quota is filled without it."
TOO_MANY_CLOSED = "The unit has as many outputs as it may that are not known to be open access."
PERSON_BOOKS = "The person's limit on books leaves no room for it."
UNIT_BOOKS = "The unit's limit on books leaves no room for it."
BOOK_FULL = "The chapters of its book may not earn more than the book."
STUDENTS = "The unit's limit on doctoral students leaves no room for it."


class Option(NamedTuple):
    """One way to submit an output for an entrant, who is given by position."""

    entrant: int
    candidate: CandidateOutput
    weight: int


class Options:
    """Every way to submit an output. Few rules affect these, so problems can share them.

    The decisions whose numbers are in `ignored` are treated as undone.
    """

    def __init__(
        self, rules: SubmissionRules, entrants: Sequence[Entrant], ignored: Collection[int] = ()
    ) -> None:
        self._double_types, self._slots = rules.double_types, rules.slots
        self.all: list[Option] = []
        self.locks: Amounts = {}
        self.of_entrant = [self._add(at, each, ignored) for at, each in enumerate(entrants)]
        self.places = [int(o.candidate.slots * SCALE) * o.weight for o in self.all]
        self.scores = {
            at: int(o.candidate.score * SCALE) * o.weight for at, o in enumerate(self.all)
        }
        # With slots, each author has their own part of an output, to use in one unit.
        by_output: dict[tuple[int | str, str], list[int]] = defaultdict(list)
        for at, option in enumerate(self.all):
            entrant = entrants[option.entrant]
            holder = entrant.researcher_id if rules.slots else entrant.institution
            by_output[holder, option.candidate.output.key].append(at)
        self.shared = [each for each in by_output.values() if len(each) > 1]
        """The options of each output that has several."""

    def suit(self, rules: SubmissionRules) -> bool:
        return (self._double_types, self._slots) == (rules.double_types, rules.slots)

    def may_double(self, candidate: CandidateOutput) -> bool:
        return candidate.output.double and candidate.output.kind in self._double_types

    def _add(self, at: int, entrant: Entrant, ignored: Collection[int]) -> range:
        first = len(self.all)
        for candidate in entrant.candidates:
            ruling = candidate.ruling
            ruling = ruling if ruling and ruling.number not in ignored else None
            if candidate.obstacle or (ruling and not ruling.locks):
                continue
            start = len(self.all)
            self.all.append(Option(at, candidate, 1))
            if self.may_double(candidate):
                self.all.append(Option(at, candidate, 2))
            if ruling:
                self.locks |= dict.fromkeys(range(start, len(self.all)), 1)
        return range(first, len(self.all))


class Problem:
    """The goals are, in order: keep locks, meet minimums, fill quotas, and score the most.

    After the options come the empty places, one for each output that a person must give.
    """

    def __init__(
        self, rules: SubmissionRules, entrants: Sequence[Entrant], options: Options | None = None
    ) -> None:
        self.rules, self.entrants = rules, entrants
        self._options = options = options or Options(rules, entrants)
        self.options, self.scores = options.all, options.scores
        self._own, self._places = options.of_entrant, options.places
        self.limits: list[Limit] = []
        self.size = len(self.options)
        self.units: dict[str, list[int]] = defaultdict(list)
        for at, entrant in enumerate(entrants):
            self.units[entrant.unit].append(at)
        self._empty: Amounts = {}
        for shared in options.shared:
            self._limit_output(shared)
        for unit in self.units:
            self._limit_unit(unit)
        filling = {} if rules.slots else dict(enumerate(self._places))
        self.goals = [options.locks, self._empty, filling, self.scores]

    def under(self, rules: SubmissionRules) -> "Problem":
        """Return the same people's problem under other rules."""
        return Problem(rules, self.entrants, self._options if self._options.suit(rules) else None)

    def staff(self, unit: str) -> Decimal:
        return sum((each.share for each in self._employees(unit)), ZERO)

    def quota(self, unit: str) -> Decimal:
        rules = self.rules
        # Someone whose outputs are only in doubt, or not known, may well have one.
        idle = sum(
            not each.caveat and all(one.obstacle and not one.in_doubt for one in each.candidates)
            for each in self._employees(unit)
            if rules.lost_without_outputs and not each.exempt
        )
        return max(ZERO, rules.quota_for(self.staff(unit)) - rules.lost_without_outputs * idle)

    def minimum(self, entrant: Entrant) -> int:
        return 0 if entrant.exempt or entrant.student else self.rules.person_minimum

    def maximum(self, entrant: Entrant) -> Decimal:
        return self.rules.maximum_for(ONE if entrant.student else entrant.share)

    def _employees(self, unit: str) -> list[Entrant]:
        people = (self.entrants[at] for at in self.units[unit])
        return [e for e in people if not e.student and (self.rules.exempt_in_quota or not e.exempt)]

    def _limit_output(self, options: Sequence[int]) -> None:
        rules, candidate = self.rules, self.options[options[0]].candidate
        if rules.slots:
            self.limits.append(Limit(dict.fromkeys(options, 1), 1, SUBMITTED_ELSEWHERE))
            return
        by_unit: dict[str, list[int]] = defaultdict(list)
        for at in options:
            by_unit[self.entrants[self.options[at].entrant].unit].append(at)
        for own in (each for each in by_unit.values() if len(each) > 1):
            amounts, most = dict.fromkeys(own, 1), rules.uses_in_unit
            if self._options.may_double(candidate) and (rules.split_double or most > 1):
                amounts, most = {at: self.options[at].weight for at in own}, 2
            self.limits.append(Limit(amounts, most, SUBMITTED_IN_UNIT))
        many = rules.many_authors and candidate.output.authors >= rules.many_authors
        uses = (many and rules.uses_with_many_authors) or rules.uses_in_institution
        if uses and len(by_unit) > 1:
            self.limits.append(Limit(dict.fromkeys(options, 1), uses, SUBMITTED_ELSEWHERE))

    def _limit_unit(self, unit: str) -> None:
        rules, people, quota = self.rules, self.units[unit], self.quota(unit)
        empty = [place for at in people for place in self._limit_person(at)]
        options = [option for at in people for option in self._own[at]]
        self._limit_closed(options)
        if rules.slots:
            humanities = any(self.entrants[at].humanities for at in people)
            share = rules.humanities_book_share if humanities else rules.unit_book_share
            whole = rules.quota_for(self.staff(unit))
            books = (at for at in options if self.options[at].candidate.minor_book)
            self._limit_places(books, share * whole, UNIT_BOOKS)
            self._limit_chapters(options)
            students = (o for at in people if self.entrants[at].student for o in self._own[at])
            self._limit_places(students, rules.students_share * whole, STUDENTS)
        amounts = {at: self._places[at] for at in options}
        amounts |= dict.fromkeys(empty if rules.unmet_minimum_keeps_place else (), SCALE)
        self.limits.append(Limit(amounts, int(quota * SCALE), UNIT_FULL))

    def _limit_person(self, at: int) -> range:
        """Add a person's limits, and return their empty places."""
        entrant, own = self.entrants[at], self._own[at]
        most, least = self.maximum(entrant), self.minimum(entrant)
        self._limit_places(own, most, PERSON_FULL)
        if self.rules.slots:
            books = (option for option in own if self.options[option].candidate.small_book)
            self._limit_places(books, max(ONE, most * self.rules.person_book_share), PERSON_BOOKS)
        empty = range(self.size, self.size + least)
        if least:
            self.size += least
            self._empty |= dict.fromkeys(empty, -1)
            amounts = {option: -self._places[option] for option in own}
            self.limits.append(Limit(amounts | dict.fromkeys(empty, -SCALE), -least * SCALE))
        return empty

    def _limit_chapters(self, options: Iterable[int]) -> None:
        books: dict[tuple[str, int], Amounts] = defaultdict(dict)
        for at in options:
            if book := self.options[at].candidate.part_of:
                books[book][at] = self.scores[at]
        self.limits += (Limit(own, book[1] * SCALE, BOOK_FULL) for book, own in books.items())

    def _limit_places(self, options: Iterable[int], most: Decimal, reason: str) -> None:
        self.limits.append(Limit({o: self._places[o] for o in options}, int(most * SCALE), reason))

    def _limit_closed(self, options: Sequence[int]) -> None:
        """The allowance is a share of the submitted outputs that the open-access policy covers."""
        rules = self.rules
        if not rules.open_access_types:
            return
        outputs = ((at, self.options[at].candidate.output) for at in options)
        covered = {at: each.closed for at, each in outputs if each.kind in rules.open_access_types}
        if closed := {at: 1 for at, is_closed in covered.items() if is_closed}:
            allowed, among = rules.closed_share.as_integer_ratio()
            amounts = {at: among * is_closed - allowed for at, is_closed in covered.items()}
            few = Limit(closed, rules.closed_always_allowed)
            self.limits.append(Limit(amounts, 0, TOO_MANY_CLOSED, few if few.most else None))

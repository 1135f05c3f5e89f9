"""Select the best legal submission, and explain it."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from byline.submissions.problem import (
    SCALE,
    SUBMITTED_ELSEWHERE,
    SUBMITTED_IN_UNIT,
    Options,
    Problem,
)
from byline.submissions.rules import SubmissionRules
from byline.submissions.solver import Limit, Solver
from byline.submissions.values import (
    ZERO,
    CandidateOutput,
    ChosenOutput,
    Entrant,
    OutputSelection,
    PersonSelection,
    RulingCost,
    SelectionOutcome,
    SettingEffect,
    UnitSelection,
)

MOST_COSTS = 10
"""Each decision's own cost needs another solution, so only this many of the latest get one."""

_BARRED = "A decision bars it for this person."
_NO_GAIN = "It would add nothing to the score."
_SHARED = (SUBMITTED_IN_UNIT, SUBMITTED_ELSEWHERE)


class ExerciseSubmission:
    """A problem with its best solution."""

    def __init__(self, problem: Problem, solver: Solver, *, what_if: bool = False) -> None:
        found = solver.solve(problem.size, problem.limits, problem.goals, what_if=what_if)
        self.problem, self.chosen = problem, found.chosen
        total = sum(problem.scores.get(at, 0) for at in found.chosen)
        self.score = Decimal(total) / SCALE
        self.gap = 100 * found.slack / (total + found.slack or 1)
        self.most = Decimal(total + found.slack) / SCALE
        """No legal submission scores more than this."""
        options = (problem.options[at] for at in found.chosen if at < len(problem.options))
        self.weights = {(o.entrant, o.candidate.output.key): o.weight for o in options}

    def is_best_under(self, other: "ExerciseSubmission") -> bool:
        """Whether this submission is legal, and as good as any, under other rules."""
        problem = other.problem
        same = {
            at
            for at, o in enumerate(problem.options)
            if self.weights.get((o.entrant, o.candidate.output.key)) == o.weight
        }
        empty = (at - len(self.problem.options) for at in self.chosen)
        chosen = same | {at + len(problem.options) for at in empty if at >= 0}
        return (
            len(same) == len(self.weights)
            and other.score <= self.most
            and (problem.rules.slots or sum(other.weights.values()) == sum(self.weights.values()))
            and all(limit.holds(chosen) for limit in problem.limits)
        )


def in_fixed_order(entrants: Sequence[Entrant]) -> list[Entrant]:
    """Sort people and outputs by what they are, so that the order of rows settles no tie."""
    people = [
        replace(e, candidates=tuple(sorted(e.candidates, key=lambda c: (-c.score, c.output.key))))
        for e in entrants
    ]
    return sorted(
        people,
        key=lambda e: (e.unit, e.name, e.staff_id or "", [c.output.key for c in e.candidates]),
    )


def select(rules: SubmissionRules, entrants: Sequence[Entrant]) -> OutputSelection:
    solver, entrants = Solver(rules.tolerance), in_fixed_order(entrants)
    best = ExerciseSubmission(Problem(rules, entrants), solver)
    people = _Explanation(best).people()
    units = tuple(
        _unit(best.problem, name, [people[at] for at in own])
        for name, own in best.problem.units.items()
    )
    rulings, cost = _costs(best, solver)
    about = rules.name, rules.title, best.score, best.gap
    return OutputSelection(
        *about, units, tuple(people), rulings, cost, tuple(_effects(best, solver))
    )


class _Explanation:
    """Finds, for each output that is not chosen, the first limit that adding it would break."""

    def __init__(self, best: ExerciseSubmission) -> None:
        self._best, self._problem = best, best.problem
        self._reasons: dict[tuple[int, str], str] = {}
        self._reserved: set[tuple[str, str]] = set()
        options = self._problem.options
        for limit in self._problem.limits:
            for at in self._blocked(limit):
                if at < len(options) and options[at].weight == 1:
                    key = options[at].entrant, options[at].candidate.output.key
                    self._reasons.setdefault(key, limit.reason)

    def _blocked(self, limit: Limit) -> list[int]:
        room = limit.most - limit.used(self._best.chosen)
        blocked = [at for at, amount in limit.amounts.items() if amount > max(room, 0)]
        return sorted({*blocked} & {*self._blocked(limit.unless)}) if limit.unless else blocked

    def people(self) -> list[PersonSelection]:
        return [self._person(at, each) for at, each in enumerate(self._problem.entrants)]

    def _person(self, at: int, entrant: Entrant) -> PersonSelection:
        choices = [self._choice(at, each) for each in entrant.candidates]
        for place, choice in enumerate(choices):
            key = entrant.unit, choice.candidate.output.key
            is_free = choice.reason not in (*_SHARED, _BARRED) and key not in self._reserved
            if choice.outcome is SelectionOutcome.NOT_CHOSEN and is_free:
                choices[place] = replace(choice, outcome=SelectionOutcome.RESERVE)
                self._reserved.add(key)
                break
        choices.sort(key=_place_in_list)
        who = entrant.researcher_id, entrant.name, entrant.staff_id, entrant.unit
        limits = self._problem.minimum(entrant), self._problem.maximum(entrant)
        return PersonSelection(*who, *limits, tuple(choices), entrant.caveat)

    def _choice(self, entrant: int, candidate: CandidateOutput) -> ChosenOutput:
        key = entrant, candidate.output.key
        if weight := self._best.weights.get(key):
            return ChosenOutput(candidate, SelectionOutcome.SELECTED, "", weight)
        if candidate.ruling and not candidate.ruling.locks:
            return ChosenOutput(candidate, SelectionOutcome.NOT_CHOSEN, _BARRED)
        if candidate.obstacle:
            outcome = (
                SelectionOutcome.IN_DOUBT if candidate.in_doubt else SelectionOutcome.INELIGIBLE
            )
            return ChosenOutput(candidate, outcome, candidate.obstacle)
        return ChosenOutput(
            candidate, SelectionOutcome.NOT_CHOSEN, self._reasons.get(key, _NO_GAIN)
        )


def _place_in_list(choice: ChosenOutput) -> tuple[int, int]:
    """Most ineligible outputs are too old, so the recent ones, whose reasons matter, go first."""
    is_out = choice.outcome is SelectionOutcome.INELIGIBLE
    year = (choice.candidate.output.year or 0) if is_out else 0
    return list(SelectionOutcome).index(choice.outcome), -year


def _unit(problem: Problem, name: str, people: Sequence[PersonSelection]) -> UnitSelection:
    places = sum((each.places for each in people), ZERO)
    score = sum((one.score for each in people for one in each.selected), ZERO)
    quota = problem.quota(name)
    binding = tuple(_binding(problem.rules, people, quota - places)) if places < quota else ()
    return UnitSelection(name, problem.staff(name), quota, places, score, binding)


def _binding(
    rules: SubmissionRules, people: Sequence[PersonSelection], missing: Decimal
) -> Iterator[str]:
    """Say what keeps a unit from its quota."""
    held = sum(each.short_by for each in people) if rules.unmet_minimum_keeps_place else 0
    if held:
        yield f"Places that stay empty because people fall short of their minimum: {held}."
    if held >= missing:
        return
    choices = [one for each in people for one in each.choices]
    taken = {
        one.candidate.output.key for one in choices if one.outcome is SelectionOutcome.SELECTED
    }
    left: dict[str, set[str]] = defaultdict(set)
    for one in choices:
        key = one.candidate.output.key
        if one.outcome in (SelectionOutcome.RESERVE, SelectionOutcome.NOT_CHOSEN) and (
            rules.slots or key not in taken
        ):
            left[one.reason].add(key)
    for reason, count in Counter(
        {reason: len(keys) for reason, keys in left.items()}
    ).most_common():
        yield f"{reason.removesuffix(' for it.').rstrip('.')} ({count:,} left out)."
    if not left:
        yield "Its people have no other output that is known to be eligible."


def _costs(best: ExerciseSubmission, solver: Solver) -> tuple[tuple[RulingCost, ...], Decimal]:
    """Return what each lock and bar costs, and what they cost together."""
    rules, entrants = best.problem.rules, best.problem.entrants
    ruled = {}
    for at, entrant in enumerate(entrants):
        for each in entrant.candidates:
            if ruling := each.ruling:
                kept = ((at, each.output.key) in best.weights) == ruling.locks
                if kept or ruling.number not in ruled:
                    title = each.output.title
                    ruled[ruling.number] = RulingCost(ruling, entrant.name, title, kept, None)

    def cost_of(numbers: Collection[int]) -> Decimal:
        undone = Problem(rules, entrants, Options(rules, entrants, numbers))
        return ExerciseSubmission(undone, solver, what_if=True).score - best.score

    latest = sorted(ruled, reverse=True)
    for number in latest[:MOST_COSTS]:
        ruled[number] = replace(ruled[number], cost=cost_of({number}))
    return tuple(ruled[number] for number in latest), cost_of(ruled) if ruled else ZERO


def _effects(best: ExerciseSubmission, solver: Solver) -> Iterator[SettingEffect]:
    rules = best.problem.rules
    for key, setting in rules.settings.items():
        problem = best.problem.under(rules.with_values({key: setting.alternative}))
        if problem.limits == best.problem.limits:
            continue
        if not best.is_best_under(other := ExerciseSubmission(problem, solver, what_if=True)):
            values = (json.dumps(each).strip('"') for each in (setting.value, setting.alternative))
            yield SettingEffect(key, setting.question, next(values), next(values), other.score)

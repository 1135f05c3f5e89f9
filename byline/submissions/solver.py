"""Solve a problem of yes-or-no options under linear limits with HiGHS, and check the answer.

Every number in a problem is whole, so the check is exact although the solver uses floats.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import repeat
from math import floor, gcd
from typing import Any

import numpy as np
from numpy.typing import NDArray

from byline.errors import BylineError, Extra

_Vector = NDArray[Any]
Amounts = dict[int, int]
"""A number for each of some options, by the option's position."""

_SMALL_PROBLEM = 100
"""With no more options than this, no tolerance is used, because a proof is quick."""
_FIRST_FREE = 0.04
_MOST_FREE = 5000
"""An answer is kept with its gap if a proof would need a search among more options than this."""
_FAIR_GAP = 0.002
_LAST_FREE = 10_000
"""Before an answer with more than the fair gap is kept, this many options get one last search."""
_MOST_NODES = 20_000
_MOST_WORK = 40_000_000
"""A search's nodes times its free options. No search reads the clock, so load changes nothing."""
_LESS_THAN_ONE = 0.99
"""Goals are whole numbers, so a gap this small is a proof."""
_ROUNDING = 0.005
_FEASIBLE = 2
_SETTINGS = {
    "output_flag": False,
    "threads": 1,
    "mip_abs_gap": _LESS_THAN_ONE,
    # These searches for a first answer take longer here than the proof does.
    "mip_heuristic_run_feasibility_jump": False,
    "mip_heuristic_run_rins": False,
    "mip_heuristic_run_rens": False,
    "mip_heuristic_run_root_reduced_cost": False,
}
_WHOLE = 1e-7


@dataclass(frozen=True, slots=True)
class Limit:
    """The chosen options' amounts may add up to `most`."""

    amounts: Amounts
    most: int
    reason: str = ""
    """Why an option that would exceed it is not chosen, as a sentence."""
    unless: "Limit | None" = None
    """Another limit that may be kept in its place."""

    def used(self, chosen: Collection[int]) -> int:
        return sum(amount for option, amount in self.amounts.items() if option in chosen)

    def holds(self, chosen: Collection[int]) -> bool:
        return self.used(chosen) <= self.most or bool(self.unless and self.unless.holds(chosen))

    @property
    def most_excess(self) -> int:
        return sum([amount for amount in self.amounts.values() if amount > 0]) - self.most


@dataclass(frozen=True, slots=True)
class Solution:
    chosen: frozenset[int]
    slack: int
    """The most by which the last goal could be higher. It is 0 if this is proved best."""


class Solver:
    """Solves independent parts one by one, and remembers each for the problems that follow."""

    def __init__(self, tolerance: float = 0) -> None:
        Extra.SUBMISSIONS.require("Selecting a submission")
        self._tolerance = tolerance
        self._solved: dict[object, Solution] = {}

    def solve(
        self, size: int, limits: Sequence[Limit], goals: Sequence[Amounts], *, what_if: bool = False
    ) -> Solution:
        """Maximise each goal in turn, without giving up anything of an earlier one.

        `what_if` is for a solution of which only the totals are shown. It is always sought by
        cases, which is quicker. A selection's own small parts are not, so that ties between equal
        outputs fall as they did in an office's earlier selections.
        """
        chosen: set[int] = set()
        slack = 0
        for options, own in _independent_parts(size, [e for e in limits if e.most_excess > 0]):
            place = {option: at for at, option in enumerate(options)}
            rows = tuple(_rows(own, place))
            costs = tuple(tuple(map(goal.get, options, repeat(0))) for goal in goals)
            if (found := self._solved.get((rows, costs))) is None:
                tolerance = self._tolerance if len(options) > _SMALL_PROBLEM else 0
                found = self._solved[rows, costs] = _solve_part(rows, costs, tolerance, what_if)
            chosen.update(options[at] for at in found.chosen)
            slack += found.slack
        if not all(limit.holds(chosen) for limit in limits):
            raise BylineError("The solver's answer breaks a limit, so it is not used. Report this.")
        return Solution(frozenset(chosen), slack)


def _independent_parts(size: int, limits: Sequence[Limit]) -> list[tuple[list[int], list[Limit]]]:
    """Group the options that limits connect. Those under no limit form one last group."""
    parents = list(range(size + 1))

    def root(option: int) -> int:
        while parents[option] != option:
            parents[option] = parents[parents[option]]
            option = parents[option]
        return option

    limited: set[int] = set()
    for limit in limits:
        limited.update(limit.amounts)
        first = root(next(iter(limit.amounts), size))
        for option in limit.amounts:
            if parents[option] != first:
                parents[root(option)] = first
    parts: dict[int, tuple[list[int], list[Limit]]] = defaultdict(lambda: ([], []))
    for option in range(size):
        parts[root(option) if option in limited else size][0].append(option)
    for limit in limits:
        parts[root(next(iter(limit.amounts), size))][1].append(limit)
    return list(parts.values())


_Row = tuple[tuple[int, ...], tuple[int, ...], int]
"""Columns, their amounts, and the most that they may add up to."""


def _rows(limits: Sequence[Limit], place: dict[int, int]) -> Iterator[_Row]:
    """A limit with an alternative gets a further column, which says which of the two is kept."""
    switch = len(place)
    for limit in limits:
        columns, amounts = tuple(map(place.__getitem__, limit.amounts)), (*limit.amounts.values(),)
        if (other := limit.unless) is None:
            yield columns, amounts, limit.most
        elif (room := other.most_excess) > 0:
            # Under the alternative, no more than `other.most` options add to this limit.
            relief = min(limit.most_excess, other.most * max(amounts))
            yield (*columns, switch), (*amounts, -relief), limit.most
            others = map(place.__getitem__, other.amounts)
            yield (*others, switch), (*other.amounts.values(), room), other.most + room
            switch += 1


def _solve_part(
    rows: Sequence[_Row], goals: Sequence[Sequence[int]], tolerance: float, what_if: bool
) -> Solution:
    """The earlier goals nearly always reach their linear bounds, so that is assumed at first.

    Any solution that is then found proves it. If there is none, each goal gets its own search.
    """
    for assume in (True, False):
        programme = _Programme(rows, len(goals[0]), assume=assume)
        for goal in filter(any, goals[:-1]):
            programme.keep(goal)
        counts = _counts(rows, len(goals[0])) if what_if or len(goals[0]) > _MOST_FREE else []
        if found := programme.maximise_by_cases(goals[-1], tolerance, counts):
            return found
    raise BylineError("No submission was found that keeps these rules. Check the exercise's file.")


def _counts(rows: Sequence[_Row], options: int) -> list[tuple[int, ...]]:
    """Return the columns of each switch, and of what each limit on a share counts.

    The linear optimum takes a fraction of these, such as 9.4 closed outputs in 188. That is most
    of its distance from the best answer, and a search over single options is slow to rule it out.
    Several such limits in one part would make too many cases.
    """
    switches = {columns[-1:] for columns, _, _ in rows if columns[-1] >= options}
    shares = [
        tuple(column for column, amount in zip(columns, amounts, strict=True) if amount > 0)
        for columns, amounts, _ in rows
        if min(amounts) < 0 < max(amounts)
    ]
    return [*sorted(switches), *shares] if len(shares) == 1 else []


class _Programme:
    """One independent part, as HiGHS holds it."""

    def __init__(self, rows: Sequence[_Row], options: int, *, assume: bool) -> None:
        import highspy

        self._options, self._assumes = options, assume
        self._size = size = max([options, *(columns[-1] + 1 for columns, _, _ in rows)])
        self._all = np.arange(size, dtype=np.int32)
        self._highs: Any = highspy.Highs()  # type: ignore[no-untyped-call]
        for name, value in _SETTINGS.items():
            self._highs.setOptionValue(name, value)
        self._highs.addVars(size, np.zeros(size), np.ones(size))
        self._highs.changeObjectiveSense(highspy.ObjSense.kMaximize)
        self._add_rows(rows)

    def keep(self, goal: Sequence[int]) -> None:
        """Require every later solution to reach this goal's best value."""
        step = gcd(*goal)
        if self._assumes:
            relaxed = self._relax(goal, step)
            best = step * floor(relaxed[2] + _ROUNDING) if relaxed else 0
        else:
            found = self.maximise(goal, 0)
            best = sum(goal[at] for at in found.chosen) if found else 0
        used = tuple(at for at, amount in enumerate(goal) if amount)
        self._add_rows([(used, tuple(-goal[at] for at in used), -best)])

    def maximise_by_cases(
        self, goal: Sequence[int], tolerance: float, counts: Sequence[tuple[int, ...]]
    ) -> Solution | None:
        """Split the problem until each of these sums of columns is whole, and solve each case."""
        if not counts:
            return self.maximise(goal, tolerance, may_stop=True)
        step, first = gcd(*goal) or 1, self._highs.getNumRow()
        self._add_rows([(columns, (1,) * len(columns), len(columns)) for columns in counts])
        cases = [(-np.inf, [(0, len(columns)) for columns in counts])]
        best, reached, bound = None, -np.inf, -np.inf
        while cases and -cases[0][0] > reached / step + _LESS_THAN_ONE:
            ends = heappop(cases)[1]
            for row, (low, high) in enumerate(ends, first):
                self._highs.changeRowBounds(row, low, high)
            relaxed = self._relax(goal, step)
            if relaxed is None or relaxed[2] <= reached / step + _LESS_THAN_ONE:
                continue
            sums = np.clip([relaxed[0][list(each)].sum() for each in counts], *np.transpose(ends))
            if (open_sums := np.flatnonzero(np.abs(sums - sums.round()) > _WHOLE)).size:
                at = open_sums[0]
                (low, high), below = ends[at], floor(sums[at])
                for half in (low, below), (below + 1, high):
                    heappush(cases, (-relaxed[2], [*ends[:at], half, *ends[at + 1 :]]))
            elif cases and relaxed[2] < -cases[0][0] - _LESS_THAN_ONE:
                heappush(cases, (-relaxed[2], ends))
            elif found := self.maximise(goal, tolerance, may_stop=True):
                total = sum(goal[at] for at in found.chosen)
                bound = max(bound, total + found.slack)
                if total > reached:
                    best, reached = found.chosen, total
            elif self._is_out_of_work():
                bound = max(bound, step * relaxed[2])
        return None if best is None else Solution(best, int(bound - reached))

    def maximise(
        self, goal: Sequence[int], tolerance: float, *, may_stop: bool = False
    ) -> Solution | None:
        """Solve the linear relaxation, and then search among the options that it leaves open.

        Changing an option from its relaxed value loses at least its reduced cost. So the search
        frees the cheapest options, and more of them until no other could improve on its answer.
        With `may_stop`, a search that would be too large ends with the best answer so far.
        """
        step = gcd(*goal) or 1
        if (relaxed := self._relax(goal, step)) is None:
            return None
        values, losses, linear = relaxed
        answer, bound = values, linear
        is_whole = np.abs(values - values.round()).max() < _WHOLE
        free = max(_SMALL_PROBLEM, int(self._size * _FIRST_FREE))
        most_loss = np.sort(losses)[min(free, self._size - 1)]
        reached, is_last = -np.inf, False
        while not is_whole:
            fixed = losses > most_loss + _ROUNDING
            if found := self._search(values.round(), fixed, tolerance, may_stop=may_stop):
                if found[1] >= reached:
                    answer, reached = found[:2]
                beyond = linear - losses[fixed].min(initial=np.inf)
                bound = min(bound, max(found[2], beyond))
                if is_last or beyond - reached <= max(_LESS_THAN_ONE, tolerance * reached):
                    break
                searched, most_loss = most_loss, linear - reached
                if is_last := may_stop and int((losses <= most_loss).sum()) > _MOST_FREE:
                    most_loss = min(most_loss, np.sort(losses)[: _LAST_FREE + 1][-1])
                    if most_loss <= searched or bound - reached <= _FAIR_GAP * reached:
                        break
            elif reached > -np.inf:
                break
            elif fixed.any():
                most_loss = np.sort(losses)[min(4 * int((~fixed).sum()), self._size - 1)]
            elif self._is_out_of_work() and not self._assumes:
                raise BylineError(
                    "The search reached its limit before it found a submission. Let fewer outputs "
                    "count twice."
                )
            else:
                return None
        chosen = frozenset(np.flatnonzero(answer[: self._options] > 0.5).tolist())
        total = sum(goal[at] for at in chosen) // step
        return Solution(chosen, step * max(0, floor(bound - total + _ROUNDING)))

    def _relax(self, goal: Sequence[int], step: int) -> tuple[_Vector, _Vector, float] | None:
        """Return the linear optimum's values, the size of each reduced cost, and its total."""
        highs, size = self._highs, self._size
        highs.changeColsCost(len(goal), self._all[: len(goal)], np.array(goal) // step)
        highs.changeColsBounds(size, self._all, np.zeros(size), np.ones(size))
        if not self._run(whole=False):
            return None
        found, total = highs.getSolution(), highs.getInfo().objective_function_value
        return np.array(found.col_value), np.abs(found.col_dual), total

    def _search(
        self, values: _Vector, fixed: _Vector, tolerance: float, *, may_stop: bool
    ) -> tuple[_Vector, float, float] | None:
        """Return the best whole values with some of them fixed, their total, and a bound on it."""
        highs = self._highs
        ends = np.where(fixed, values, 0), np.where(fixed, values, 1)
        highs.changeColsBounds(self._size, self._all, *ends)
        highs.setOptionValue("mip_rel_gap", float(tolerance))
        nodes = _MOST_WORK // max(1, int((~fixed).sum())) if may_stop else _MOST_NODES
        highs.setOptionValue("mip_max_nodes", min(nodes, _MOST_NODES))
        if not self._run(whole=True):
            return None
        info, found = highs.getInfo(), np.array(highs.getSolution().col_value)
        return found, info.objective_function_value, info.mip_dual_bound

    def _is_out_of_work(self) -> bool:
        return bool(self._highs.getModelStatus().name == "kSolutionLimit")

    def _run(self, *, whole: bool) -> bool:
        kinds = np.full(self._size, whole, dtype=np.uint8)
        self._highs.changeColsIntegrality(self._size, self._all, kinds)
        self._highs.run()
        return bool(self._highs.getInfo().primal_solution_status == _FEASIBLE)

    def _add_rows(self, rows: Sequence[_Row]) -> None:
        starts: list[int] = []
        columns: list[int] = []
        amounts: list[int] = []
        mosts = []
        for own_columns, own_amounts, most in rows:
            step = gcd(*own_amounts) or 1
            starts.append(len(columns))
            columns += own_columns
            amounts += own_amounts if step == 1 else [amount // step for amount in own_amounts]
            mosts.append(most // step)
        lowest = [-np.inf] * len(rows)
        self._highs.addRows(len(rows), lowest, mosts, len(columns), starts, columns, amounts)

"""Suggest referees for submissions, leave out those with conflicts, and balance the load."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from heapq import heapify, heappop, heappush

from byline.plain_numbers import whole_number
from byline.topics.experts.index import ExpertIndex
from byline.topics.paper import Paper, sorted_by_id
from byline.topics.referees.conflicts import ConflictCheck, RefereePool
from byline.topics.referees.values import (
    Referee,
    Submission,
    Suggestion,
    Suggestions,
)


def _balance_load(candidates: Sequence[Suggestions], top: int, most_each: int) -> list[Suggestions]:
    """Give every submission a first referee before any gets a second, the best matches first."""
    chosen: list[list[Suggestion]] = [[] for _ in candidates]
    load: Counter[str] = Counter()

    def entry(at: int, rank: int) -> tuple[int, float, str, int, int]:
        one = candidates[at]
        return len(chosen[at]), -one.referees[rank].score, one.submission.id, at, rank

    heapify(queue := [entry(at, 0) for at, one in enumerate(candidates) if one.referees])
    while queue:
        *_, at, rank = heappop(queue)
        referee = candidates[at].referees[rank]
        if load[referee.person] < most_each:
            load[referee.person] += 1
            chosen[at].append(referee)
        if len(chosen[at]) < top and rank + 1 < len(candidates[at].referees):
            heappush(queue, entry(at, rank + 1))
    return [_with_referees(own, one, top) for own, one in zip(chosen, candidates, strict=True)]


def _with_referees(chosen: list[Suggestion], candidates: Suggestions, top: int) -> Suggestions:
    short = len(chosen) < min(top, len(candidates.referees))
    why = ("It has fewer referees than asked for, because its best have their full load.",) * short
    return replace(candidates, referees=tuple(chosen), doubts=candidates.doubts + why)


RECENT_YEARS = 5
_CANDIDATES_PER_PLACE = 10
"""With a limit on load, how many candidates are considered for each referee wanted."""


def suggest_referees(
    submissions: Iterable[Submission],
    referees: Iterable[Referee],
    papers: Iterable[Paper],
    *,
    year: int,
    top: int = 5,
    recent_years: int = RECENT_YEARS,
    most_each: int | None = None,
    index: ExpertIndex | None = None,
) -> list[Suggestions]:
    """Up to `top` referees for each submission, in the submissions' order.

    `papers` are the referees' own, with their completed bylines. Writing with an author in
    `year - recent_years` or later is a conflict. Nobody is suggested for more than `most_each`
    submissions. `index` is built from `papers` unless given.
    """
    year, top = whole_number(year, "The year"), whole_number(top, "The number of referees", 1)
    recent_years = whole_number(recent_years, "The number of years of co-authorship")
    if most_each is not None:
        most_each = whole_number(most_each, "The limit on submissions for each referee", 1)
    ordered = sorted_by_id(papers)
    pool = RefereePool(referees, ordered, year - recent_years)
    index = index or ExpertIndex.build(ordered)
    wanted = top * _CANDIDATES_PER_PLACE if most_each else top
    found = [_suggest(submission, pool, index, wanted) for submission in submissions]
    return _balance_load(found, top, most_each) if most_each else found


def _suggest(
    submission: Submission, pool: RefereePool, index: ExpertIndex, top: int
) -> Suggestions:
    check = ConflictCheck(submission, pool)
    conflicts = {key: check.conflicts(key) for key in check.authors}
    chosen = []
    text = Paper(submission.id, submission.title, submission.abstract).text
    covered = False
    for expert in index.ranked(text, among=pool.referees):
        covered = True
        if found := check.conflicts(expert.person):
            conflicts[expert.person] = found
            continue
        papers = tuple(paper.id for paper in expert.papers)
        doubts = tuple(check.doubts_about(expert.person))
        chosen.append(Suggestion(expert.person, expert.score, papers, doubts, expert.weak))
        if len(chosen) == top:
            break
    listed = tuple(conflict for found in conflicts.values() for conflict in found)
    return Suggestions(submission, tuple(chosen), listed, tuple(check.doubts()), covered)

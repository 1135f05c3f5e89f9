"""Share out the referees, so that nobody gets too many submissions."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from heapq import heapify, heappop, heappush

from byline.plain_numbers import whole_number
from byline.topics.experts.index import ExpertIndex
from byline.topics.paper import Paper, in_order
from byline.topics.referees.conflicts import Pool, Screening
from byline.topics.referees.values import Referee, Submission, Suggestion, Suggestions


def shared_out(candidates: Sequence[Suggestions], top: int, most_each: int) -> list[Suggestions]:
    """Every submission gets its first referee before any gets a second, the best matches first."""
    chosen: list[list[Suggestion]] = [[] for _ in candidates]
    load: Counter[str] = Counter()

    def bid(at: int, rank: int) -> tuple[int, float, str, int, int]:
        one = candidates[at]
        return len(chosen[at]), -one.referees[rank].score, one.submission.id, at, rank

    heapify(bids := [bid(at, 0) for at, one in enumerate(candidates) if one.referees])
    while bids:
        *_, at, rank = heappop(bids)
        referee = candidates[at].referees[rank]
        if load[referee.person] < most_each:
            load[referee.person] += 1
            chosen[at].append(referee)
        if len(chosen[at]) < top and rank + 1 < len(candidates[at].referees):
            heappush(bids, bid(at, rank + 1))
    return [_with(own, one, top) for own, one in zip(chosen, candidates, strict=True)]


def _with(chosen: list[Suggestion], candidates: Suggestions, top: int) -> Suggestions:
    short = len(chosen) < min(top, len(candidates.referees))
    why = ("It has fewer referees than asked for, because its best have their full load.",) * short
    return replace(candidates, referees=tuple(chosen), doubts=candidates.doubts + why)


RECENT_YEARS = 5
_RESERVES = 10
"""Under a cap, a submission has so many candidates for each place. Later ones are too remote."""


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
    ordered = in_order(papers)
    pool = Pool(referees, ordered, year - recent_years)
    index = index or ExpertIndex.build(ordered)
    wanted = top * _RESERVES if most_each else top
    found = [_suggest(submission, pool, index, wanted) for submission in submissions]
    return shared_out(found, top, most_each) if most_each else found


def _suggest(submission: Submission, pool: Pool, index: ExpertIndex, top: int) -> Suggestions:
    screening = Screening(submission, pool)
    conflicts = {key: screening.conflicts(key) for key in screening.authors}
    chosen = []
    text = Paper(submission.id, submission.title, submission.abstract).text
    for expert in index.ranked(text, among=pool.referees):
        if found := screening.conflicts(expert.person):
            conflicts[expert.person] = found
            continue
        papers = tuple(paper.id for paper in expert.papers)
        doubts = tuple(screening.doubts_about(expert.person))
        chosen.append(Suggestion(expert.person, expert.score, papers, doubts))
        if len(chosen) == top:
            break
    listed = tuple(conflict for found in conflicts.values() for conflict in found)
    return Suggestions(submission, tuple(chosen), listed, tuple(screening.doubts()))

"""Find, in a result, who takes part in an exercise and which outputs each of them can submit."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from byline.errors import BylineError
from byline.indices.values import Paper
from byline.journals.lists import Journals
from byline.records import Kind
from byline.results.assessment import CountedPaper, Flag, Status
from byline.results.report import PersonResult
from byline.submissions.rules import SubmissionRules
from byline.submissions.scores import OfficeScore, ScoreFile, percentiles, predicted
from byline.submissions.slots import SLOTS_NOTE, with_slots
from byline.submissions.staff import posts_of, with_one_spelling
from byline.submissions.values import ZERO, CandidateOutput, Entrant, Output, Ruling

_NOT_SURELY_THEIRS = frozenset(
    {Flag.POSSIBLE, Flag.NAMESAKE, Flag.NOT_IN_BYLINE, Flag.LIKE_ANOTHER}
)
_MOST_NAMED = 5
_ACCESS_UNKNOWN = "It is not known to be open access."
_NO_SCORE = "It has no score, and counts as 0."

Rulings = Mapping[tuple[int, str], Ruling]
"""The locks and bars in force, by the researcher's id and the output's key."""


@dataclass(frozen=True, slots=True)
class Entries:
    entrants: list[Entrant]
    notes: list[str]


def output_key(item: CountedPaper) -> str:
    """Works with one DOI are one output, so that a paper is never submitted twice by mistake."""
    return item.work.doi or item.work_key


def find_entrants(
    rules: SubmissionRules,
    people: Sequence[PersonResult],
    scores: ScoreFile | None,
    rulings: Rulings,
    journals: Journals,
) -> Entries:
    rows: dict[str, list[tuple[Paper, CountedPaper]]] = defaultdict(list)
    for person in people:
        for paper, item in person.papers:
            rows[output_key(item)].append((paper, item))
    for same in rows.values():
        same.sort(key=lambda row: (-(row[0].citations.low if row[0].citations else -1), row[1].key))
    given, notes = _office_scores(scores, rows)
    outputs = {key: _judge(rules, key, same, given.get(key)) for key, same in rows.items()}
    papers = {key: same[0][0] for key, same in rows.items()}
    if not scores and not rules.slots:
        notes.append(_predict(rules, outputs, papers))
    eligible = (each for each in outputs.values() if each.output.closed and not each.obstacle)
    if unknown := sum(_ACCESS_UNKNOWN in (each.caveat or "") for each in eligible):
        notes.append(
            f"Outputs that count as not open access only because no source says: {unknown:,}. "
            "Export the papers with their open access, or give it in a column of the scores."
        )
    newest = max((paper.year or 0 for paper in papers.values()), default=0)
    if 0 < newest < rules.last_year:
        notes.append(
            f"The lists of papers end in {newest}, but the exercise covers {rules.first_year} to "
            f"{rules.last_year}. Check that no later papers are missing."
        )
    entrants, absent = [], []
    for person in people:
        own = tuple(_candidates(person, outputs, rulings))
        is_whole = person.assessment.status is Status.OK
        caveat = None if is_whole else "Their list of papers is not known to be whole."
        posts = posts_of(rules, person.researcher_id, person.assessment.member)
        entrants += [replace(each, candidates=own, caveat=caveat) for each in posts]
        absent += [] if posts else [person.assessment.member.name]
    when = " to ".join(map(str, sorted({rules.staff_from, rules.staff_to})))
    if not entrants:
        raise BylineError(f"Nobody on the roster has an appointment that covers {when}.")
    if absent:
        notes.append(f"Left out, with no appointment that covers {when}: {_some(absent)}.")
    entrants = with_one_spelling(entrants)
    if rules.slots:
        return Entries(with_slots(entrants, papers, journals, given), [*notes, SLOTS_NOTE])
    return Entries(entrants, notes)


def _some(names: Iterable[str]) -> str:
    ordered = sorted(names)
    more = len(ordered) - _MOST_NAMED
    return "; ".join(ordered[:_MOST_NAMED]) + (f"; and {more:,} more" if more > 0 else "")


def _office_scores(
    file: ScoreFile | None, rows: Mapping[str, Sequence[tuple[Paper, CountedPaper]]]
) -> tuple[dict[str, OfficeScore], list[str]]:
    if file is None:
        return {}, []
    given, matched = {}, set()
    for key, same in rows.items():
        ids = sorted({each.lower() for _, item in same for each in (*item.ids, item.key)})
        if named := [each for each in (key, *ids) if each in file.scores]:
            given[key] = file.scores[named[0]]
            matched.update(named)
    if not given:
        raise BylineError(f"No row of {file.name} names a paper of this run. Check its DOIs.")
    notes = [f"Scores are from {file.name}.", *file.notes]
    if unmatched := file.scores.keys() - matched:
        notes.append(f"These rows of {file.name} are on nobody's list: {_some(unmatched)}.")
    return given, notes


def _judge(
    rules: SubmissionRules,
    key: str,
    rows: Sequence[tuple[Paper, CountedPaper]],
    given: OfficeScore | None,
) -> CandidateOutput:
    """Judge an output by what holds for all of its authors.

    The office has looked at an output that it scored, so a type or open access that no source
    states does not keep it out. It is marked for checking.
    """
    work = rows[0][1].work
    stated = {each.open_access for _, item in rows for each in item.traits} - {None}
    is_open = any(stated) if stated else None
    is_open = given.open_access if given and given.open_access is not None else is_open
    caveats = [] if given or rules.slots else [_NO_SCORE]
    if work.kind is Kind.UNKNOWN:
        caveats.append("Its type is not known.")
    if is_open is None and work.kind in rules.open_access_types:
        caveats.append(_ACCESS_UNKNOWN)
    closed = not given if is_open is None else not is_open
    facts = work.title, work.doi, work.year, work.kind, work.authors.low
    output = Output(key, *facts, bool(given and given.double), closed)
    found = CandidateOutput(
        output, given.score if given else ZERO, caveat=" ".join(caveats) or None
    )
    if work.retracted:
        return replace(found, obstacle="It was retracted.")
    if work.year and not rules.first_year <= work.year <= rules.last_year:
        years = f"{rules.first_year} to {rules.last_year}"
        return replace(found, obstacle=f"It was not published in the years {years}.")
    if work.kind not in (*rules.types, Kind.UNKNOWN):
        return replace(found, obstacle=f"The exercise does not take its type, {work.kind}.")
    if not work.year or (work.kind is Kind.UNKNOWN and not given):
        unknown = "type" if work.year else "year"
        return replace(found, obstacle=f"Its {unknown} is not known. Set it.", in_doubt=True)
    return found


def _predict(
    rules: SubmissionRules, outputs: dict[str, CandidateOutput], papers: Mapping[str, Paper]
) -> str:
    """Give the outputs their predicted scores, and return the sentence that states the method."""
    open_to = {k: papers[k] for k, each in outputs.items() if each.in_doubt or not each.obstacle}
    found, among = percentiles(open_to)
    if not rules.prediction or (open_to and not found):
        raise BylineError("No score can be predicted from citations here. Give a file of scores.")
    for key, percentile in found.items():
        caveat = (outputs[key].caveat or "").removeprefix(_NO_SCORE).strip() or None
        score = predicted(percentile, rules.prediction)
        outputs[key] = replace(outputs[key], score=score, caveat=caveat)
    scale = ", ".join(f"{score} at {at}" for at, score in rules.prediction)
    return (
        f"Scores are a prediction, not a panel's judgement. They rise with an output's citation "
        f"percentile {among}: {scale}."
    )


def _candidates(
    person: PersonResult, outputs: Mapping[str, CandidateOutput], rulings: Rulings
) -> Iterator[CandidateOutput]:
    """Yield each of a person's outputs once, although a source may list it twice."""
    own: dict[str, tuple[bool, str]] = {}
    for paper, item in person.papers:
        flags, key = {mark.flag for mark in item.marks}, output_key(item)
        doubted = (
            paper.doubtful or bool(flags & _NOT_SURELY_THEIRS)
        ) and Flag.CONFIRMED not in flags
        own[key] = min(own.get(key, (doubted, item.key)), (doubted, item.key))
    for key, (doubted, paper_key) in own.items():
        ruling = rulings.get((person.researcher_id, key))
        found = replace(outputs[key], ruling=ruling, paper_key=paper_key)
        if doubted and not found.obstacle:
            obstacle = "It may not be this person's. Confirm it in Review."
            found = replace(found, obstacle=obstacle, in_doubt=True)
        yield found

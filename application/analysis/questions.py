"""Ask an analysis about people and papers, search it, and find experts in it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from application.analysis.finished import Analysis, renamed_topics
from application.paging import Paging
from byline.errors import BylineError
from byline.results.keys import key_of, number_of
from byline.sources.identifiers import doi, guess_person_id
from byline.topics.experts import WEAK_SCORE
from models.analysis import analyses, full_text, papers, people
from models.analysis.full_text import SearchKind
from models.analysis.values import (
    AnalysedPerson,
    PaperSummary,
    TopicShare,
    WeightedPhrase,
)

if TYPE_CHECKING:
    from byline.topics import Expert

LONGEST_QUERY = 10_000


@dataclass(frozen=True, slots=True)
class AboutPerson:
    person: AnalysedPerson
    papers: int
    keyphrases: tuple[WeightedPhrase, ...]
    topics: tuple[TopicShare, ...]


@dataclass(frozen=True, slots=True)
class AboutPaper:
    paper: PaperSummary
    people: tuple[AnalysedPerson, ...]
    topics: tuple[TopicShare, ...]


@dataclass(frozen=True, slots=True)
class SearchResults:
    people: list[AboutPerson]
    papers: list[AboutPaper]
    people_found: int
    """How many match in all, on every page."""
    papers_found: int


def about_people(analysis: Analysis, ids: list[int]) -> list[AboutPerson]:
    with analysis.context.database.snapshot() as connection:
        named = people.by_id(connection, analysis.run.roster_id, ids)
        made = people.profiles(connection, analysis.run.roster_id, ids)
        names = analyses.topic_names(connection, analysis.run.roster_id)
    return [
        AboutPerson(
            named[n], made[n].papers, made[n].keyphrases, renamed_topics(made[n].topics, names)
        )
        for n in ids
        if n in named
    ]


def about_papers(analysis: Analysis, ids: list[int]) -> list[AboutPaper]:
    roster_id = analysis.run.roster_id
    with analysis.context.database.snapshot() as connection:
        found = {
            number_of(one.summary.key): one
            for one in papers.with_topics(connection, roster_id, ids)
        }
        named = people.by_id(connection, roster_id, (n for p in found.values() for n in p.people))
        names = analyses.topic_names(connection, roster_id)
    return [
        AboutPaper(
            one.summary, tuple(named[who] for who in one.people), renamed_topics(one.topics, names)
        )
        for one in filter(None, map(found.get, ids))
    ]


def papers_of(analysis: Analysis, researcher_id: int) -> list[PaperSummary]:
    """Return a person's papers, the newest first."""
    roster_id = analysis.run.roster_id
    with analysis.context.database.snapshot() as connection:
        own = people.work_ids(connection, roster_id, [researcher_id])
        summaries = papers.summaries_of(connection, roster_id, own).values()
    return sorted(summaries, key=lambda summary: (-(summary.year or 0), summary.title))


def _checked_query(text: str) -> str:
    if not text.strip():
        raise BylineError("Give some words to look for.")
    if len(text) > LONGEST_QUERY:
        raise BylineError(f"A query can have {LONGEST_QUERY:,} characters. Shorten it.")
    return text


def search(
    analysis: Analysis, text: str, top: int, department: str | None = None, page: int = 1
) -> SearchResults:
    """Find the people and papers that have every word, and then those with words that start so.

    A page has `top` of each. A pasted address is read as its id.
    """
    if "/" in _checked_query(text):
        text = doi(text) or guess_person_id(text) or text
    roster_id = analysis.run.roster_id
    staff = analysis.unit(department).people if department else None
    with analysis.context.database.snapshot() as connection:
        who = _matches(connection, roster_id, SearchKind.PERSON, text, staff)
        theirs = staff and people.work_ids(connection, roster_id, staff)
        what = _matches(connection, roster_id, SearchKind.PAPER, text, theirs)
    paging = Paging(page, max(len(who), len(what)), top)
    found = [_matches_first(one, text) for one in about_people(analysis, list(paging.of(who)))]
    return SearchResults(found, about_papers(analysis, list(paging.of(what))), len(who), len(what))


def _matches(
    connection: Connection, roster_id: int, kind: SearchKind, text: str, among: Sequence[int] | None
) -> list[int]:
    find = partial(full_text.find, connection, roster_id, kind, text)
    found = dict.fromkeys(find() + find(starts=True))
    return list(found if among is None else filter(set(among).__contains__, found))


def _matches_first(about: AboutPerson, text: str) -> AboutPerson:
    """Put matching keyphrases first, so that the few shown explain why the person was found."""
    starts = tuple(full_text.stems(text))
    ordered = sorted(
        about.keyphrases,
        key=lambda one: not any(w.startswith(starts) for w in full_text.stems(one.text)),
    )
    return replace(about, keyphrases=tuple(ordered))


@dataclass(frozen=True, slots=True)
class RankedExpert:
    person: AnalysedPerson
    score: float
    """How well their papers match, from 0 to 1. It is not a measure of merit."""
    papers: tuple[PaperSummary, ...]
    weak: bool


@dataclass(frozen=True, slots=True)
class Experts:
    question: str
    experts: list[RankedExpert]


def experts_on_topic(analysis: Analysis, text: str, top: int) -> Experts:
    text = _checked_query(text)
    found = analysis.index().search(text, top)
    return Experts(f"Experts on “{' '.join(text.split())}”", _named(analysis, found))


def experts_on_paper(analysis: Analysis, work_id: int, top: int) -> Experts:
    (about,) = about_papers(analysis, [work_id])
    found = analysis.index().for_paper(key_of(work_id), top)
    return Experts(
        f"Experts on “{about.paper.title}”, besides its authors", _named(analysis, found)
    )


def similar_people(analysis: Analysis, researcher_id: int, top: int) -> Experts:
    about = next(iter(about_people(analysis, [researcher_id])), None)
    if not about or not about.papers:
        who = about.person.name if about else "This person"
        raise BylineError(f"{who} has no papers in the analysis, so nobody can be like them.")
    found = analysis.index().similar_to(str(researcher_id), top)
    return Experts(
        f"People whose work is like that of {about.person.name}", _named(analysis, found)
    )


def _named(analysis: Analysis, found: Sequence["Expert"]) -> list[RankedExpert]:
    return ranked_experts(analysis, [(e.person, e.score, [p.id for p in e.papers]) for e in found])


def ranked_experts(
    analysis: Analysis, found: Sequence[tuple[str, float, Sequence[str]]]
) -> list[RankedExpert]:
    """Look up the people and papers of an answer. Anyone no longer analysed is left out."""
    roster_id = analysis.run.roster_id
    work_ids = {number_of(key) for _, _, keys in found for key in keys}
    with analysis.context.database.reading() as connection:
        named = people.by_id(connection, roster_id, (int(who) for who, _, _ in found))
        summaries = {
            summary.key: summary
            for summary in papers.summaries_of(connection, roster_id, work_ids).values()
        }
    return [
        RankedExpert(
            named[int(who)],
            round(score, 4),
            tuple(summaries[key] for key in keys if key in summaries),
            score < WEAK_SCORE,
        )
        for who, score, keys in found
        if int(who) in named
    ]

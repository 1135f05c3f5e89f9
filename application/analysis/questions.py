"""Open a roster's analysis and ask it questions: keyphrases, topics, search and experts."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from sqlalchemy import Connection

from application.paging import Paging
from application.results import export_of
from byline.errors import BylineError, Extra
from byline.names.folding import fold
from byline.results.keys import find_member_row, is_key, key_of, number_of
from byline.sources.identifiers import doi, guess_person_id
from byline.topics.experts import WEAK_SCORE
from models.analysis import analyses, full_text, papers, people
from models.analysis.analyses import TopicNames
from models.analysis.full_text import SearchKind
from models.analysis.values import (
    AnalysedPerson,
    AnalysedUnit,
    Overview,
    PaperSummary,
    TopicShare,
    TopicSummary,
    WeightedPhrase,
)
from models.rosters import runs
from models.rosters.runs import Run, RunState
from workers.analysis import expert_index
from workers.context import Context

if TYPE_CHECKING:
    from byline.topics import Expert, ExpertIndex

LONGEST_QUERY = 10_000

_MAX_CANDIDATES = 2000
_MAX_NAMED = 8
_Topic = TypeVar("_Topic", TopicShare, TopicSummary)


class NotAnalysed(BylineError):
    """The roster has no finished analysis yet."""


_ON_AN_EXPORT = (
    "The papers come from an institution's export, which lacks what people wrote elsewhere, and "
    "with whom. Papers that are only possibly a person's are included."
)


@dataclass(frozen=True, slots=True)
class Analysis:
    """A roster's finished analysis. Its methods find what a user's words refer to."""

    context: Context
    run: Run
    """The run that was analysed."""
    overview: Overview
    index_digest: int | None
    notices: tuple[str, ...]
    """Warnings to show with every answer."""
    asked_run_id: int
    """The run that the user opened. A roster has one analysis, which may be of another run."""

    @property
    def title(self) -> str:
        return runs.title_of(self.run)

    def close(self) -> None:
        self.context.database.close()

    def index(self) -> "ExpertIndex":
        """Open the expert index. The embedding model is loaded only when a query needs it."""
        Extra.TOPICS.require("Finding experts")
        if self.index_digest is None:
            raise BylineError("The analysis was made without the 'topics' extra. Analyse again.")
        model = self.overview.embedding
        embed = partial(expert_index.embed, self.context.settings, model) if model else None
        return expert_index.open_index(self.context, self.index_digest, embed)

    def departments(self) -> list[str]:
        with self.context.database.reading() as connection:
            return list(analyses.unit_names(connection, self.run.roster_id))

    def unit(self, department: str | None = None) -> AnalysedUnit:
        """Find a department by its name or part of it. The default is the whole roster."""
        name = _find_department(self.departments(), department) if department else ""
        with self.context.database.reading() as connection:
            unit = analyses.unit(connection, self.run.roster_id, name)
            names = analyses.topic_names(connection, self.run.roster_id)
        return replace(unit, topics=_renamed(unit.topics, names))

    def person(self, text: str) -> int:
        roster_id = self.run.roster_id
        with self.context.database.reading() as connection:
            # The search index is tried first, to avoid reading a whole national roster.
            likely = full_text.find(connection, roster_id, SearchKind.PERSON, text, _MAX_CANDIDATES)
            if len(likely) < _MAX_CANDIDATES:
                with suppress(BylineError):
                    return find_member_row(people.members_of(connection, roster_id, likely), text)
            return find_member_row(people.members_of(connection, roster_id), text)

    def paper(self, text: str) -> int:
        """Find a paper's work id by its key, its DOI or words of its title."""
        roster_id = self.run.roster_id
        with self.context.database.reading() as connection:
            summaries = papers.summaries_of(
                connection, roster_id, _works_with_id(connection, roster_id, text)
            )
            if not summaries:
                likely = full_text.find(
                    connection, roster_id, SearchKind.PAPER, text, _MAX_CANDIDATES
                )
                found, typed = papers.summaries_of(connection, roster_id, likely), fold(text)
                summaries = {
                    n: summary for n, summary in found.items() if fold(summary.title) == typed
                }
                summaries = summaries or {
                    n: summary for n, summary in found.items() if typed in fold(summary.title)
                }
        if not summaries:
            raise BylineError(f"No paper of this roster is known as {text!r}. Search for its key.")
        if len(summaries) > 1:
            named = _first_few(
                [f"{summary.key} “{summary.title}”" for summary in summaries.values()]
            )
            raise BylineError(f"{text!r} fits {len(summaries)} papers: {named}. Give its key.")
        return next(iter(summaries))


def open_analysis(context: Context, run: Run) -> Analysis:
    """Open the roster's analysis. It has a notice if it is out of date or of another run."""
    expert_index.delete_unused_indexes(context)
    with context.database.snapshot() as connection:
        stored = analyses.of_roster(connection, run.roster_id)
        if stored is None or stored.overview is None:
            raise NotAnalysed(f"Run {run.id} is not analysed yet. Run `byline analyse {run.id}`.")
        overview, job = stored.overview, runs.by_id(connection, stored.run_id)
        source = runs.by_id(connection, overview.source_run) or run
        same = people.current_checksum(connection, source.id) == overview.checksum
        changed = 0 if same else len(people.changed(connection, run.roster_id, source.id))
    notices = list(overview.notes)
    if export_of(context, source):
        notices.append(_ON_AN_EXPORT)
    if job and job.state not in {RunState.DONE, RunState.PARKED}:
        notices.append(f"A newer analysis is {job.state}, so parts of this one are out of date.")
    elif changed:
        notices.append(f"People whose results changed since: {changed:,}. Analyse again.")
    if source.id != run.id:
        notices.append(f"This is the analysis of run {source.id}, and not of run {run.id}.")
    return Analysis(context, source, overview, stored.index_digest, tuple(notices), run.id)


def _renamed(found: Iterable[_Topic], names: TopicNames) -> tuple[_Topic, ...]:
    return tuple(replace(one, label=names.get((one.topic, one.label), one.label)) for one in found)


def _works_with_id(connection: Connection, roster_id: int, text: str) -> list[int]:
    if is_key(key := text.strip().lower()):
        # Imported late: it loads all the matching code, which no other question needs.
        from models.papers import works

        return [number_of(key), *works.of_listings(connection, [number_of(key)]).values()]
    return papers.with_doi(connection, roster_id, bare) if (bare := doi(text)) else []


def _find_department(names: list[str], text: str) -> str:
    if text in names:
        return text
    typed = fold(text)
    fitting = [name for name in names if fold(name) == typed]
    fitting = fitting or [name for name in names if typed and typed in fold(name)]
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        raise BylineError(f"{text!r} fits several departments. Choose from: {_first_few(fitting)}.")
    known = f"Choose from: {_first_few(names)}." if names else "The roster names none."
    raise BylineError(f"There is no department called {text!r}. {known}")


def _first_few(texts: list[str]) -> str:
    return "; ".join(texts[:_MAX_NAMED]) + ("; …" if len(texts) > _MAX_NAMED else "")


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
        AboutPerson(named[n], made[n].papers, made[n].keyphrases, _renamed(made[n].topics, names))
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
            one.summary, tuple(named[who] for who in one.people), _renamed(one.topics, names)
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

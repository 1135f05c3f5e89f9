"""Open a roster's finished analysis, and find the department, person or paper that a user names."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from sqlalchemy import Connection

from application.results import export_of
from byline.errors import BylineError, Extra
from byline.names.folding import fold
from byline.results.keys import find_member_row, is_key, number_of
from byline.sources.identifiers import doi
from models.analysis import analyses, full_text, papers, people
from models.analysis.analyses import TopicNames
from models.analysis.full_text import SearchKind
from models.analysis.values import AnalysedUnit, Overview, TopicShare, TopicSummary
from models.rosters import runs
from models.rosters.runs import Run, RunState
from workers.analysis import expert_index
from workers.context import Context

if TYPE_CHECKING:
    from byline.topics import ExpertIndex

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
        return replace(unit, topics=renamed_topics(unit.topics, names))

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


def renamed_topics(found: Iterable[_Topic], names: TopicNames) -> tuple[_Topic, ...]:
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

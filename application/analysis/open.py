"""Open a roster's analysis, and find the department, person or paper that a user means in it."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from byline.errors import BylineError, Extra
from byline.names.folding import fold
from byline.results.keys import find_member_row, is_key, number_of
from byline.sources.identifiers import doi
from models.analysis import analyses, full_text, papers, people
from models.analysis.full_text import SearchKind
from models.analysis.values import AnalysedUnit, Overview
from models.rosters import runs
from models.rosters.runs import Run, RunState
from workers.analysis import embeddings, index_files
from workers.context import Context

if TYPE_CHECKING:
    from byline.topics import ExpertIndex

_MOST_CANDIDATES = 2000
_MOST_NAMED = 8


class NotAnalysed(BylineError):
    pass


@dataclass(frozen=True, slots=True)
class Analysis:
    context: Context
    run: Run
    """The run that was analysed."""
    overview: Overview
    index_digest: int | None
    notices: tuple[str, ...]
    """What the reader of any answer should know."""

    def index(self) -> "ExpertIndex":
        """The embedding model is loaded only when a new text is asked about."""
        Extra.TOPICS.require("Finding experts")
        if self.index_digest is None:
            raise BylineError("The analysis was made without the 'topics' extra. Analyse again.")
        model = self.overview.embedding
        embed = partial(embeddings.embed, self.context.settings, model) if model else None
        return index_files.opened(self.context, self.index_digest, embed)

    def departments(self) -> list[str]:
        with self.context.database.reading() as connection:
            return list(analyses.unit_names(connection, self.run.roster_id))

    def unit(self, department: str | None = None) -> AnalysedUnit:
        """By a department's name or part of it; with none, the whole roster."""
        name = _department(self.departments(), department) if department else ""
        with self.context.database.reading() as connection:
            return analyses.unit(connection, self.run.roster_id, name)

    def person(self, text: str) -> int:
        roster_id = self.run.roster_id
        with self.context.database.reading() as connection:
            # The search index spares reading a national roster to find one name.
            likely = full_text.find(
                connection, roster_id, SearchKind.PERSON, text, _MOST_CANDIDATES
            )
            if len(likely) < _MOST_CANDIDATES:
                with suppress(BylineError):
                    return find_member_row(people.members_of(connection, roster_id, likely), text)
            return find_member_row(people.members_of(connection, roster_id), text)

    def paper(self, text: str) -> int:
        """By key, DOI, or words of the title."""
        roster_id = self.run.roster_id
        with self.context.database.reading() as connection:
            cards = papers.cards(connection, roster_id, _identified(connection, roster_id, text))
            if not cards:
                likely = full_text.find(
                    connection, roster_id, SearchKind.PAPER, text, _MOST_CANDIDATES
                )
                found, typed = papers.cards(connection, roster_id, likely), fold(text)
                cards = {n: card for n, card in found.items() if fold(card.title) == typed}
                cards = cards or {n: card for n, card in found.items() if typed in fold(card.title)}
        if not cards:
            raise BylineError(f"No paper of this roster is known as {text!r}. Search for its key.")
        if len(cards) > 1:
            named = _some([f"{card.key} “{card.title}”" for card in cards.values()])
            raise BylineError(f"{text!r} fits {len(cards)} papers: {named}. Give its key.")
        return next(iter(cards))


def open_analysis(context: Context, run: Run) -> Analysis:
    """The analysis of the run's roster, with a notice if it is of another run or out of date."""
    index_files.sweep(context)
    with context.database.snapshot() as connection:
        stored = analyses.of_roster(connection, run.roster_id)
        if stored is None or stored.overview is None:
            raise NotAnalysed(f"Run {run.id} is not analysed yet. Run `byline analyse {run.id}`.")
        overview, job = stored.overview, runs.by_id(connection, stored.run_id)
        source = runs.by_id(connection, overview.source_run) or run
        same = people.present_checksum(connection, source.id) == overview.checksum
        changed = 0 if same else len(people.changed(connection, run.roster_id, source.id))
    notices = list(overview.notes)
    if job and job.state not in {RunState.DONE, RunState.PARKED}:
        notices.append(f"A newer analysis is {job.state}, so parts of this one are out of date.")
    elif changed:
        notices.append(f"People whose results changed since: {changed:,}. Analyse again.")
    if source.id != run.id:
        notices.append(f"This is the analysis of run {source.id}, and not of run {run.id}.")
    return Analysis(context, source, overview, stored.index_digest, tuple(notices))


def _identified(connection: Connection, roster_id: int, text: str) -> list[int]:
    if is_key(key := text.strip().lower()):
        # It brings in all of matching, which no other question needs.
        from models.papers import works

        return [number_of(key), *works.of_listings(connection, [number_of(key)]).values()]
    return papers.with_doi(connection, roster_id, bare) if (bare := doi(text)) else []


def _department(names: list[str], text: str) -> str:
    if text in names:
        return text
    typed = fold(text)
    fitting = [name for name in names if fold(name) == typed]
    fitting = fitting or [name for name in names if typed and typed in fold(name)]
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        raise BylineError(f"{text!r} fits several departments. Choose from: {_some(fitting)}.")
    known = f"Choose from: {_some(names)}." if names else "The roster names none."
    raise BylineError(f"There is no department called {text!r}. {known}")


def _some(texts: list[str]) -> str:
    return "; ".join(texts[:_MOST_NAMED]) + ("; …" if len(texts) > _MOST_NAMED else "")

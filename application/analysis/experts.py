"""Who on a roster knows a subject, with the papers that show it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from application.analysis.open import Analysis
from application.analysis.subjects import about_papers, about_people, checked
from byline.errors import BylineError
from byline.results.keys import key_of, number_of
from models.analysis import papers, people
from models.analysis.values import AnalysedPerson, PaperSummary

if TYPE_CHECKING:
    from byline.topics import Expert


@dataclass(frozen=True, slots=True)
class RankedExpert:
    person: AnalysedPerson
    score: float
    """It orders the people of one answer, and is no measure of merit."""
    papers: tuple[PaperSummary, ...]


@dataclass(frozen=True, slots=True)
class Experts:
    question: str
    experts: list[RankedExpert]


def on_topic(analysis: Analysis, text: str, top: int) -> Experts:
    text = checked(text)
    found = analysis.index().search(text, top)
    return Experts(f"Experts on “{' '.join(text.split())}”", _named(analysis, found))


def on_paper(analysis: Analysis, work_id: int, top: int) -> Experts:
    (about,) = about_papers(analysis, [work_id])
    found = analysis.index().for_paper(key_of(work_id), top)
    return Experts(
        f"Experts on “{about.paper.title}”, besides its authors", _named(analysis, found)
    )


def like(analysis: Analysis, researcher_id: int, top: int) -> Experts:
    about = next(iter(about_people(analysis, [researcher_id])), None)
    if not about or not about.papers:
        who = about.person.name if about else "This person"
        raise BylineError(f"{who} has no papers in the analysis, so nobody can be like them.")
    found = analysis.index().similar_to(str(researcher_id), top)
    return Experts(
        f"People whose work is like that of {about.person.name}", _named(analysis, found)
    )


def _named(analysis: Analysis, found: Sequence["Expert"]) -> list[RankedExpert]:
    return ranked(analysis, [(e.person, e.score, [p.id for p in e.papers]) for e in found])


def ranked(
    analysis: Analysis, found: Sequence[tuple[str, float, Sequence[str]]]
) -> list[RankedExpert]:
    """From the library's keys. Someone whom a newer analysis has dropped is left out."""
    roster_id = analysis.run.roster_id
    work_ids = {number_of(key) for _, _, keys in found for key in keys}
    with analysis.context.database.reading() as connection:
        named = people.named(connection, roster_id, (int(who) for who, _, _ in found))
        cards = {card.key: card for card in papers.cards(connection, roster_id, work_ids).values()}
    return [
        RankedExpert(
            named[int(who)], round(score, 4), tuple(cards[key] for key in keys if key in cards)
        )
        for who, score, keys in found
        if int(who) in named
    ]

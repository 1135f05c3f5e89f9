"""What a paper or a person is about, and which papers and people have some words."""

from dataclasses import dataclass, replace

from application.analysis.open import Analysis
from byline.errors import BylineError
from byline.results.keys import number_of
from byline.sources.identifiers import doi, guess_person_id
from models.analysis import full_text, papers, people
from models.analysis.full_text import SearchKind
from models.analysis.values import AnalysedPerson, PaperSummary, Share, WeightedPhrase

LONGEST_QUERY = 10_000


@dataclass(frozen=True, slots=True)
class AboutPerson:
    person: AnalysedPerson
    papers: int
    keyphrases: tuple[WeightedPhrase, ...]
    topics: tuple[Share, ...]


@dataclass(frozen=True, slots=True)
class AboutPaper:
    paper: PaperSummary
    people: tuple[AnalysedPerson, ...]
    topics: tuple[Share, ...]


@dataclass(frozen=True, slots=True)
class Hits:
    people: list[AboutPerson]
    papers: list[AboutPaper]


def about_people(analysis: Analysis, ids: list[int]) -> list[AboutPerson]:
    with analysis.context.database.snapshot() as connection:
        named = people.named(connection, analysis.run.roster_id, ids)
        made = people.profiles(connection, analysis.run.roster_id, ids)
    return [
        AboutPerson(named[n], made[n].papers, made[n].keyphrases, made[n].topics)
        for n in ids
        if n in named
    ]


def about_papers(analysis: Analysis, ids: list[int]) -> list[AboutPaper]:
    roster_id = analysis.run.roster_id
    with analysis.context.database.snapshot() as connection:
        found = {number_of(one.card.key): one for one in papers.placed(connection, roster_id, ids)}
        named = people.named(connection, roster_id, (n for p in found.values() for n in p.people))
    return [
        AboutPaper(one.card, tuple(named[who] for who in one.people), tuple(one.topics))
        for one in filter(None, map(found.get, ids))
    ]


def papers_of(analysis: Analysis, researcher_id: int) -> list[PaperSummary]:
    """The newest first."""
    roster_id = analysis.run.roster_id
    with analysis.context.database.snapshot() as connection:
        own = people.work_ids(connection, roster_id, [researcher_id])
        cards = papers.cards(connection, roster_id, own).values()
    return sorted(cards, key=lambda card: (-(card.year or 0), card.title))


def checked(text: str) -> str:
    if not text.strip():
        raise BylineError("Give some words to look for.")
    if len(text) > LONGEST_QUERY:
        raise BylineError(f"A query can have {LONGEST_QUERY:,} characters. Shorten it.")
    return text


def search(analysis: Analysis, text: str, top: int) -> Hits:
    """The people and the papers that have every word. A pasted address stands for its id."""
    if "/" in checked(text):
        text = doi(text) or guess_person_id(text) or text
    with analysis.context.database.reading() as connection:
        who, what = (
            full_text.find(connection, analysis.run.roster_id, kind, text, top)
            for kind in (SearchKind.PERSON, SearchKind.PAPER)
        )
    found = [_matches_first(one, text) for one in about_people(analysis, who)]
    return Hits(found, about_papers(analysis, what))


def _matches_first(about: AboutPerson, text: str) -> AboutPerson:
    """So that the few keyphrases which are shown say why the person was found."""
    sought = set(full_text.stems(text))
    ordered = sorted(about.keyphrases, key=lambda one: sought.isdisjoint(full_text.stems(one.text)))
    return replace(about, keyphrases=tuple(ordered))

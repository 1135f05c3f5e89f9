"""Find a person among a source's profiles by name, or leave the choice to someone."""

import re
import unicodedata
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from byline.errors import BylineError
from byline.identity.candidates import RankedCandidate, choose
from byline.names.folding import fold, words
from byline.names.parsing import parse_name
from byline.records import Candidate, Member
from byline.results.lists import ListFailure
from byline.sources.replies import NotFound

_MOST_OPTIONS = 20
_MOST_WORDS = 8
_TAIL = 10

# Every query language gives a meaning to some ASCII punctuation. "O'Brien" keeps its own.
_WORD = re.compile(r"(?:[a-z0-9]|[^\x00-\x7f\s]|(?<=\w)'(?=\w))+")
_PLAIN_MARKS = str.maketrans("’ʼ‐‑–“”", "''     ")


class Ambiguous(BylineError):
    """Someone must choose among these profiles."""

    def __init__(self, message: str, ranked: Sequence[RankedCandidate]) -> None:
        super().__init__(message)
        self.failure = ListFailure(message, tuple(ranked[:_MOST_OPTIONS]))


@dataclass(frozen=True, slots=True)
class NameSearch:
    candidates: tuple[Candidate, ...]
    cut: bool = False
    """Whether more people of the name lie beyond those that were sent."""


async def search_for(
    person: Member, ask: Callable[[Sequence[str]], Awaitable[tuple[Candidate, ...]]], most: int
) -> NameSearch:
    """Ask without middle names, which a profile may lack; with them, if that finds too many."""
    found = NameSearch(())
    for terms in search_terms(person):
        candidates = await ask(terms)
        # Some services follow the matches with everyone who has just one of the words.
        cut = len(candidates) >= most and any(_has(each, terms) for each in candidates[-_TAIL:])
        found = NameSearch(candidates, cut) if candidates else found
        if not found.cut:
            break
    return found


def search_terms(person: Member) -> list[tuple[str, ...]]:
    """The words to search by, the widest set first. In lower case, none is an operator."""
    name = person.parsed_name or parse_name(person.name)
    given = [word for word in _words(name.given) if len(fold(word)) > 1]
    family = _words(name.family)
    sets = (*given[:1], *family)[:_MOST_WORDS], (*given, *family)[:_MOST_WORDS]
    return [terms for terms in dict.fromkeys(sets) if terms]


def _words(text: str) -> list[str]:
    # Python lowers the Turkish dotted I to an i and a combining dot, which no index holds.
    plain = unicodedata.normalize("NFC", text).replace("İ", "I").lower()
    return _WORD.findall(plain.translate(_PLAIN_MARKS))


def _has(candidate: Candidate, terms: Sequence[str]) -> bool:
    known_as = words(" ".join((candidate.name, *candidate.other_names)))
    return set(words(" ".join(terms))) <= set(known_as)


def clear_match(label: str, person: Member, search: NameSearch) -> tuple[Candidate, str]:
    """The one profile that is clearly this person's, and a note that says why."""
    choice = choose(person, search.candidates)
    if not choice.ranked:
        raise NotFound(f"{label} knows nobody called {person.name}. Give an identifier.")
    if choice.chosen is None:
        raise Ambiguous(f"{label}: {choice.reason}", choice.ranked)
    if (search.cut or person.has_namesake) and f"orcid:{choice.chosen.orcid}" not in person.ids:
        reason = (
            "Two rows of the roster have this name and affiliation, so the profile may be either's."
            if person.has_namesake
            else "More profiles have this name than one search shows, so another may fit as well."
        )
        raise Ambiguous(f"{label}: {reason}", choice.ranked)
    evidence = next(each.evidence for each in choice.ranked if each.candidate == choice.chosen)
    return choice.chosen, f"Found at {label} as {choice.chosen.id}: {'; '.join(evidence)}."

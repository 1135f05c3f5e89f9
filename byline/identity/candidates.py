"""Choose which of a source's profiles belongs to a roster member, or leave the choice to staff."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

from byline.identity.affiliations import english_words, same_institution
from byline.identity.namesakes.evidence import is_distinctive
from byline.identity.people import best_fit
from byline.names.comparing import Fit, blocking_keys
from byline.names.folding import words
from byline.names.parsing import Name, parse_name
from byline.records import Candidate, Member

_PARTS_OF_AN_ADDRESS = re.compile(r"[,;|/()]|\s[-–—]\s")
_LARGEST_FRAGMENT = 2
"""A profile that names no institution usually holds only one or two stray papers."""


@dataclass(frozen=True, slots=True)
class RankedCandidate:
    """A profile, with the evidence for and against it."""

    candidate: Candidate
    evidence: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Choice:
    """The outcome. `chosen` is None if staff must decide. `ranked` has all profiles, best first."""

    chosen: Candidate | None
    ranked: tuple[RankedCandidate, ...]
    reason: str


class _Agreement(IntEnum):
    DIFFERENT = -1
    UNKNOWN = 0
    SAME = 1


@dataclass(frozen=True, slots=True)
class _Match:
    """How one profile compares with the roster member."""

    candidate: Candidate
    named_by_roster: bool
    orcid: _Agreement
    name: Fit | None
    related_name: bool
    """Whether they have at least a family name in common."""
    place: _Agreement
    institution: str | None
    topic: str | None

    @property
    def papers(self) -> int | None:
        return self.candidate.stated.papers

    @property
    def possible(self) -> bool:
        return self.name is not None and self.orcid is not _Agreement.DIFFERENT and self.papers != 0


def choose(member: Member, candidates: Sequence[Candidate]) -> Choice:
    """Accept a profile only on an identifier, on name and affiliation, or on a rare full name."""
    names = _names_of(member)
    distinct = {(c.source, c.id): c for c in sorted(candidates, key=repr)}
    matches = sorted(
        (_compare(member, names, c) for c in distinct.values()), key=_rank, reverse=True
    )
    chosen, reason = _by_identifier(matches) or _by_name(member, names[0], matches)
    ranked = tuple(RankedCandidate(match.candidate, _evidence(match)) for match in matches)
    return Choice(chosen.candidate if chosen else None, ranked, reason)


def settled_at_institution(member: Member, candidates: Sequence[Candidate]) -> bool:
    """Whether the profiles of this name at the member's institution make a search needless.

    They do if several fit, since staff must then choose in any case. They also do if one is
    accepted that is too large to be rivalled by a fragment, which only a search would find.
    """
    names = _names_of(member)
    matches = [match for each in candidates if (match := _compare(member, names, each)).possible]
    fitting = [match for match in matches if match.place is _Agreement.SAME]
    if len(fitting) != 1:
        return bool(fitting)
    return _names_agree(fitting[0], names[0]) and (fitting[0].papers or 0) >= 2 * _LARGEST_FRAGMENT


@dataclass(frozen=True, slots=True)
class InstitutionName:
    name: str
    words: frozenset[str]
    """The same for most spellings and translations of the name."""


@lru_cache(maxsize=1 << 12)
def sole_institution(affiliation: str | None) -> InstitutionName | None:
    """Return the part of an affiliation that names the institution, unless it names several."""
    if not affiliation:
        return None
    parts = map(str.strip, _PARTS_OF_AN_ADDRESS.split(affiliation))
    name, *others = [part for part in parts if same_institution(part, affiliation)] or [affiliation]
    if not all(same_institution(name, other) for other in others):
        return None
    return InstitutionName(name, frozenset(english_words(name)))


def shares_family_name(member: Member, candidate: Candidate) -> bool:
    return _compare(member, _names_of(member), candidate).related_name


def _names_of(member: Member) -> list[Name]:
    return [member.parsed_name or parse_name(member.name), *map(parse_name, member.other_names)]


def _compare(member: Member, names: Sequence[Name], candidate: Candidate) -> _Match:
    main, others = parse_name(candidate.name), list(map(parse_name, candidate.other_names))
    # A profile's other names hold bare initials, which fit every namesake: only full ones count.
    fits = [best_fit(names, main), *(f for o in others if (f := best_fit(names, o)) and f.names)]
    keys = frozenset[str]().union(*map(blocking_keys, names))
    ours, theirs = member.identifier("orcid"), candidate.orcid
    where = member.affiliation or ""
    institution = next((a for a in candidate.affiliations if same_institution(where, a)), None)
    subjects = {w for w in words(f"{member.field or ''} {member.department or ''}") if len(w) > 4}
    return _Match(
        candidate,
        named_by_roster=f"{candidate.source}:{candidate.id}" in member.ids,
        orcid=_agreement(bool(ours and theirs), _bare(ours) == _bare(theirs)),
        name=max(filter(None, fits), default=None),
        related_name=any(keys & blocking_keys(name) for name in (main, *others)),
        place=_agreement(bool(where and candidate.affiliations), institution is not None),
        institution=institution,
        topic=next((t for t in candidate.topics if subjects.intersection(words(t))), None),
    )


def _agreement(known: bool, agrees: bool) -> _Agreement:
    return (_Agreement.SAME if agrees else _Agreement.DIFFERENT) if known else _Agreement.UNKNOWN


def _bare(orcid: str | None) -> str:
    return (orcid or "").upper().replace("-", "")[-16:]


def _rank(match: _Match) -> tuple[object, ...]:
    by_id = (match.named_by_roster, match.orcid)
    by_name = (match.possible, match.place, match.name or ())
    return (*by_id, *by_name, match.topic is not None, match.papers or 0)


def _by_identifier(matches: list[_Match]) -> tuple[_Match | None, str] | None:
    if matches and matches[0].named_by_roster:
        return matches[0], "The roster gives this profile's identifier."
    same = [match for match in matches if match.orcid is _Agreement.SAME]
    same = [match for match in same if match.papers != 0] or same
    if len(same) > 1:
        return None, f"{len(same)} profiles carry this ORCID, and each may hold part of the papers."
    if same and not same[0].related_name:
        return None, "The profile with this ORCID has another name: check the ORCID in the roster."
    return (same[0], "The ORCID is the same.") if same else None


def _by_name(member: Member, name: Name, matches: list[_Match]) -> tuple[_Match | None, str]:
    possible = [match for match in matches if match.possible]
    if not possible:
        return None, "No profile fits this person." if matches else "No profile was found."
    best, *others = possible
    if best.place is _Agreement.SAME:
        if rivals := [other for other in others if _is_rival(other, best)]:
            return None, f"{len(rivals) + 1} profiles fit the name and may be at this institution."
        if not _names_agree(best, name):
            return None, "One profile is at this institution, but its name fits only in part."
        return best, "The name and the institution fit, and no other profile's do."
    if others:
        lack = "none is known to be at" if member.affiliation else "the roster does not give"
        return None, f"{len(possible)} profiles fit the name, and {lack} the person's institution."
    if best.place is _Agreement.DIFFERENT:
        return None, "The only profile that fits the name is at another institution."
    if _is_spelled_out(best) and is_distinctive(name):
        return best, "The full name is rare, and this is the only profile that has it."
    return None, "One profile fits the name, but the name alone is too little to go on."


def _is_rival(other: _Match, best: _Match) -> bool:
    """Whether `other` may be the person too. With no institution it may, unless it is small."""
    if other.place is not _Agreement.UNKNOWN:
        return other.place is _Agreement.SAME
    return other.papers is None or best.papers is None or 2 * other.papers > best.papers


def _names_agree(match: _Match, name: Name) -> bool:
    """Whether the name fits well enough. Initials are enough only with a rare family name."""
    found = match.name
    if found is None or not found.given:
        return found is not None and found.balanced and is_distinctive(name)
    return found.names > 0 or (found.plain and is_distinctive(Name("", name.family)))


def _is_spelled_out(match: _Match) -> bool:
    return match.name is not None and match.name.plain and match.name.names > 0


def _evidence(match: _Match) -> tuple[str, ...]:
    candidate = match.candidate
    elsewhere = (
        f"at {candidate.affiliations[0]}" if candidate.affiliations else "no institution given"
    )
    phrases = (
        "named in the roster" if match.named_by_roster else None,
        {_Agreement.SAME: "same ORCID", _Agreement.DIFFERENT: "a different ORCID"}.get(match.orcid),
        _name_phrase(match.name),
        f"same institution ({match.institution})" if match.institution else elsewhere,
        f"works on {match.topic}" if match.topic else None,
        None if match.papers is None else f"{match.papers} paper{'' if match.papers == 1 else 's'}",
    )
    return tuple(filter(None, phrases))


def _name_phrase(found: Fit | None) -> str:
    if found is None:
        return "a different name"
    if not found.given:
        return "same family name"
    if not found.plain:
        return "a variant of the name"
    return "same name" if found.names else "same family name and initials"

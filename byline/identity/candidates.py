"""Choose which of a source's profiles belongs to a roster member, or leave the choice to staff."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

from byline.identity.affiliations import english_words, same_institution
from byline.identity.namesakes.evidence import is_distinctive
from byline.identity.people import best_fit
from byline.names.comparing import Fit, blocking_keys
from byline.names.folding import words
from byline.names.parsing import Name, parse_name
from byline.records import Candidate, Member, RankedCandidate

_PARTS_OF_AN_ADDRESS = re.compile(r"[,;|/()]|\s[-–—]\s")
_LARGEST_FRAGMENT = 2
"""A profile that names no institution usually holds only one or two stray papers."""
_CLEAR_LEAD = 3
"""OpenAlex gives some papers to a namesake, so a profile with a third as many is no rival."""
_SHORT_SELECTION = 3


@dataclass(frozen=True, slots=True)
class Choice:
    """The outcome. `chosen` is None if staff must decide. `ranked` has all profiles, best first."""

    chosen: Candidate | None
    ranked: tuple[RankedCandidate, ...]
    reason: str
    fragments: tuple[Candidate, ...] = ()
    """Further profiles into which the source has split the chosen person."""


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
    matches = _ranked_matches(member, candidates)
    chosen, reason = _by_identifier(matches) or _by_name(member, member.main_name, matches)
    ranked = tuple(RankedCandidate(match.candidate, _evidence(match)) for match in matches)
    return Choice(chosen.candidate if chosen else None, ranked, reason)


def possible_profiles(member: Member, candidates: Sequence[Candidate]) -> list[Candidate]:
    """Return the profiles that the name and the ORCID allow, the likeliest first."""
    return [match.candidate for match in _ranked_matches(member, candidates) if match.possible]


def choose_by_papers(
    member: Member, candidates: Sequence[Candidate], held: Mapping[str, int], known: int
) -> Choice:
    """Accept the profile that holds the papers of the member's homepage, and never one without.

    `held` has the number of the `known` papers that each profile holds, where that was checked.
    """

    def holds(match: _Match) -> int:
        return held.get(match.candidate.id, 0)

    def is_mostly_theirs(match: _Match) -> bool:
        return holds(match) > 0 and 2 * holds(match) >= (match.papers or 0)

    def evidence(match: _Match) -> tuple[str, ...]:
        phrase = f"papers from their homepage: {holds(match)} of {known}"
        return (*[phrase] * (match.candidate.id in held), *_evidence(match))

    matches = sorted(_ranked_matches(member, candidates), key=holds, reverse=True)
    ranked = tuple(RankedCandidate(match.candidate, evidence(match)) for match in matches)
    if not (matches and holds(matches[0])):
        return Choice(None, ranked, "No profile was found to hold a paper from their homepage.")
    best, *others = (match for match in matches if match.possible)
    fragments = [match for match in others if is_mostly_theirs(match)]
    rest = [match for match in others if match not in fragments]
    colleagues = [match for match in rest if match.place is _Agreement.SAME]
    if any(map(holds, colleagues)) or any(_CLEAR_LEAD * holds(m) > holds(best) for m in rest):
        return Choice(None, ranked, "Several profiles hold papers from their homepage.")
    if (best.papers or 0) <= _LARGEST_FRAGMENT and any(map(_is_large, colleagues)):
        reason = (
            "Their homepage's papers are in a tiny profile, and a larger one may be theirs too."
        )
        return Choice(None, ranked, reason)
    supported = best.place is _Agreement.SAME or is_mostly_theirs(best)
    if holds(best) == 1 and known > _SHORT_SELECTION and not supported:
        reason = "One profile holds just one paper from their homepage, which may be a mistake."
        return Choice(None, ranked, reason)
    reason = f"Of the papers checked from their homepage, it holds {holds(best)} of {known}."
    return Choice(best.candidate, ranked, reason, tuple(match.candidate for match in fragments))


def _is_large(match: _Match) -> bool:
    return (match.papers or 0) >= 2 * _LARGEST_FRAGMENT


def _ranked_matches(member: Member, candidates: Sequence[Candidate]) -> list[_Match]:
    names = member.names
    distinct = {(c.source, c.id): c for c in sorted(candidates, key=repr)}
    return sorted((_compare(member, names, c) for c in distinct.values()), key=_rank, reverse=True)


def settled_at_institution(member: Member, candidates: Sequence[Candidate]) -> bool:
    """Whether the profiles of this name at the member's institution make a search needless.

    They do if several fit, since staff must then choose in any case. They also do if one is
    accepted that is too large to be rivalled by a fragment. `most_papers_of_no_rival` then says
    which profiles without an institution must still be sought.
    """
    names = member.names
    matches = [match for each in candidates if (match := _compare(member, names, each)).possible]
    fitting = [match for match in matches if match.place is _Agreement.SAME]
    if len(fitting) != 1:
        return bool(fitting)
    return _names_agree(fitting[0], names[0]) and _is_large(fitting[0])


def most_papers_of_no_rival(member: Member, candidates: Sequence[Candidate]) -> int | None:
    """Return the size above which a profile without an institution would rival the accepted one.

    Return None if these profiles, which are the institution's, do not settle the name for one.
    """
    chosen = settled_at_institution(member, candidates) and choose(member, candidates).chosen
    return _most_of_no_rival(chosen.stated.papers or 0) if chosen else None


@dataclass(frozen=True, slots=True)
class SoleInstitution:
    name: str
    words: frozenset[str]
    """The same for most spellings and translations of the name."""


@lru_cache(maxsize=1 << 12)
def sole_institution(affiliation: str | None) -> SoleInstitution | None:
    """Return the part of an affiliation that names the institution, unless it names several."""
    if not affiliation:
        return None
    parts = map(str.strip, _PARTS_OF_AN_ADDRESS.split(affiliation))
    name, *others = [part for part in parts if same_institution(part, affiliation)] or [affiliation]
    if not all(same_institution(name, other) for other in others):
        return None
    return SoleInstitution(name, frozenset(english_words(name)))


def shares_family_name(member: Member, candidate: Candidate) -> bool:
    return _compare(member, member.names, candidate).related_name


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
    if other.papers is None or best.papers is None:
        return True
    return other.papers > _most_of_no_rival(best.papers)


def _most_of_no_rival(papers: int) -> int:
    return papers // 2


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

"""Choose among a source's profiles the one that is a roster member's, or leave it to a person."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from byline.identity.affiliations import same_institution
from byline.identity.namesakes.evidence import is_distinctive
from byline.identity.people import best_fit
from byline.names.comparing import Fit, blocking_keys
from byline.names.folding import words
from byline.names.parsing import Name, parse_name
from byline.records import Candidate, Member


@dataclass(frozen=True, slots=True)
class RankedCandidate:
    """A profile, with what speaks for and against it."""

    candidate: Candidate
    evidence: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Choice:
    """`chosen` is None where someone must decide; `ranked` has every profile, best first."""

    chosen: Candidate | None
    ranked: tuple[RankedCandidate, ...]
    reason: str


class _Agreement(IntEnum):
    AGAINST = -1
    SILENT = 0
    FOR = 1


@dataclass(frozen=True, slots=True)
class _Comparison:
    candidate: Candidate
    named_by_roster: bool
    orcid: _Agreement
    name: Fit | None
    related_name: bool
    """At least a family name in common."""
    place: _Agreement
    institution: str | None
    topic: str | None

    @property
    def papers(self) -> int | None:
        return self.candidate.stated.papers

    @property
    def possible(self) -> bool:
        return self.name is not None and self.orcid is not _Agreement.AGAINST and self.papers != 0


def choose(member: Member, candidates: Sequence[Candidate]) -> Choice:
    """Accept a profile only on an identifier, on name and affiliation, or on a rare full name."""
    names = [member.parsed_name or parse_name(member.name), *map(parse_name, member.other_names)]
    distinct = {(c.source, c.id): c for c in sorted(candidates, key=repr)}
    cases = sorted((_compare(member, names, c) for c in distinct.values()), key=_rank, reverse=True)
    chosen, reason = _by_identifier(cases) or _by_name(member, names[0], cases)
    ranked = tuple(RankedCandidate(case.candidate, _evidence(case)) for case in cases)
    return Choice(chosen.candidate if chosen else None, ranked, reason)


def _compare(member: Member, names: Sequence[Name], candidate: Candidate) -> _Comparison:
    main, others = parse_name(candidate.name), list(map(parse_name, candidate.other_names))
    # A profile's other names hold bare initials, which fit every namesake: only full ones count.
    fits = [best_fit(names, main), *(f for o in others if (f := best_fit(names, o)) and f.names)]
    keys = frozenset[str]().union(*map(blocking_keys, names))
    ours, theirs = member.identifier("orcid"), candidate.orcid
    where = member.affiliation or ""
    institution = next((a for a in candidate.affiliations if same_institution(where, a)), None)
    subjects = {w for w in words(f"{member.field or ''} {member.department or ''}") if len(w) > 4}
    return _Comparison(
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
    return (_Agreement.FOR if agrees else _Agreement.AGAINST) if known else _Agreement.SILENT


def _bare(orcid: str | None) -> str:
    return (orcid or "").upper().replace("-", "")[-16:]


def _rank(case: _Comparison) -> tuple[object, ...]:
    by_id = (case.named_by_roster, case.orcid)
    by_name = (case.possible, case.place, case.name or ())
    return (*by_id, *by_name, case.topic is not None, case.papers or 0)


def _by_identifier(cases: list[_Comparison]) -> tuple[_Comparison | None, str] | None:
    if cases and cases[0].named_by_roster:
        return cases[0], "The roster gives this profile's identifier."
    same = [case for case in cases if case.orcid is _Agreement.FOR]
    same = [case for case in same if case.papers != 0] or same
    if len(same) > 1:
        return None, f"{len(same)} profiles carry this ORCID, and each may hold part of the papers."
    if same and not same[0].related_name:
        return None, "The profile with this ORCID has another name: check the ORCID in the roster."
    return (same[0], "The ORCID is the same.") if same else None


def _by_name(
    member: Member, name: Name, cases: list[_Comparison]
) -> tuple[_Comparison | None, str]:
    possible = [case for case in cases if case.possible]
    if not possible:
        return None, "No profile fits this person." if cases else "No profile was found."
    best, *others = possible
    if best.place is _Agreement.FOR:
        if rivals := [other for other in others if _is_rival(other, best)]:
            return None, f"{len(rivals) + 1} profiles fit the name and may be at this institution."
        if not _names_agree(best, name):
            return None, "One profile is at this institution, but its name fits only in part."
        return best, "The name and the institution fit, and no other profile's do."
    if others:
        lack = "none is known to be at" if member.affiliation else "the roster does not give"
        return None, f"{len(possible)} profiles fit the name, and {lack} the person's institution."
    if best.place is _Agreement.AGAINST:
        return None, "The only profile that fits the name is at another institution."
    if _is_spelled_out(best) and is_distinctive(name):
        return best, "The full name is rare, and this is the only profile that has it."
    return None, "One profile fits the name, but the name alone is too little to go on."


def _is_rival(other: _Comparison, best: _Comparison) -> bool:
    """A profile with no known institution may be the main one, unless it is much the smaller."""
    if other.place is not _Agreement.SILENT:
        return other.place is _Agreement.FOR
    return other.papers is None or best.papers is None or 2 * other.papers > best.papers


def _names_agree(case: _Comparison, name: Name) -> bool:
    """A large institution has many a "J Wang": initials will do only beside a rare family name."""
    found = case.name
    if found is None or not found.given:
        return found is not None and found.balanced and is_distinctive(name)
    return found.names > 0 or (found.plain and is_distinctive(Name("", name.family)))


def _is_spelled_out(case: _Comparison) -> bool:
    return case.name is not None and case.name.plain and case.name.names > 0


def _evidence(case: _Comparison) -> tuple[str, ...]:
    candidate = case.candidate
    elsewhere = (
        f"at {candidate.affiliations[0]}" if candidate.affiliations else "no institution given"
    )
    phrases = (
        "named in the roster" if case.named_by_roster else None,
        {_Agreement.FOR: "same ORCID", _Agreement.AGAINST: "a different ORCID"}.get(case.orcid),
        _name_phrase(case.name),
        f"same institution ({case.institution})" if case.institution else elsewhere,
        f"works on {case.topic}" if case.topic else None,
        None if case.papers is None else f"{case.papers} paper{'' if case.papers == 1 else 's'}",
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

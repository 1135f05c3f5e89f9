"""Find the papers that need no weighing, because they have a member's id."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from byline.attribution.export import IndexedExport, Signature
from byline.attribution.name_evidence import DOUBTFUL_FROM, weigh_name
from byline.attribution.readings import Reading, member_readings, undivided_words
from byline.names.folding import words
from byline.records import Member

UNPLACED = -1
"""The position of an author who is known to be on a paper, but not where."""


@dataclass(eq=False, slots=True)
class Person:
    """A member, with what is settled about them before any name is weighed."""

    member: Member
    readings: list[Reading]
    by_id: dict[int, tuple[int, str]] = field(default_factory=dict)
    """For each paper that has one of their ids, their position and that id."""
    suspect_ids: set[str] = field(default_factory=set)
    """The ids that the export only has under a quite different name."""
    companion_ids: set[str] = field(default_factory=set)
    """The other ids that the export prints together with theirs."""

    @property
    def settled(self) -> dict[int, int]:
        """The papers that an id makes certain, with the person's position on each."""
        return {
            paper: position
            for paper, (position, identifier) in self.by_id.items()
            if identifier not in self.suspect_ids
        }


def settle(members: Sequence[Member], export: IndexedExport) -> list[Person]:
    family_first = _has_family_names_first(members, export)
    people = [Person(each, member_readings(each, family_first=family_first)) for each in members]
    unplaced: dict[str, list[Signature]] = defaultdict(list)
    for paper, listing in enumerate(export.papers):
        for author in listing.details.unplaced_authors:
            for identifier in author.ids:
                unplaced[identifier].append((paper, UNPLACED))
    for person in people:
        for identifier in sorted(person.member.ids):
            _add_id(person, identifier, export, unplaced.get(identifier, ()))
    return people


def _add_id(
    person: Person, identifier: str, export: IndexedExport, unplaced: Sequence[Signature]
) -> None:
    signatures = export.by_id.get(identifier, [])
    for paper, position in (*signatures, *unplaced):
        if person.by_id.get(paper, (UNPLACED,))[0] == UNPLACED:
            person.by_id[paper] = position, identifier
    if signatures and not unplaced and _are_another_persons(signatures, person, export):
        person.suspect_ids.add(identifier)
    else:
        person.companion_ids.update(*(export.author(each).ids for each in signatures))
        if not export.all_identified:
            _learn_other_names(person, signatures, export)


def _learn_other_names(
    person: Person, signatures: Sequence[Signature], export: IndexedExport
) -> None:
    """A maiden name or nickname that is printed with the person's id can stand without it too."""
    for spelling in sorted(set(map(export.spelling, signatures))):
        printed = export.readings(spelling)
        spelled_out = any(len(word) > 2 for word in spelling.given)
        if printed and spelled_out and not weigh_name(person.readings, printed, export.rarity):
            person.readings.append(Reading(printed[0].name, DOUBTFUL_FROM))


def _are_another_persons(
    signatures: Sequence[Signature], person: Person, export: IndexedExport
) -> bool:
    """Whether no signature has anything of the person's name, as when an id is on the wrong row."""
    own = set(words(" ".join((person.member.name, *person.member.other_names))))
    if not own or not any("a" <= letter <= "z" for letter in person.member.name.lower()):
        return False  # A name in another script cannot be compared with confidence.
    return not any(
        any(len(word) > 1 and word in own for word in (*spelling.family, *spelling.given))
        or weigh_name(person.readings, export.readings(spelling), export.rarity)
        for spelling in set(map(export.spelling, signatures))
    )


def _has_family_names_first(members: Sequence[Member], export: IndexedExport) -> bool:
    """Whether the roster writes "Bruni Ada", judging by which words the export has as families."""
    votes = 0
    for member in members:
        if not member.parsed_name and (parts := undivided_words(member.name)):
            first, *rest = (export.family_uses("".join(words(part)[-1:])) for part in parts)
            votes += (first > max(rest, default=0)) - (first < max(rest, default=0))
    return votes > 0

"""Decide which rows of a roster's new version are researchers who are already known.

Private links, appeals and decisions follow a researcher, so a row is matched only on proof. Any
other row is a new person. If it resembles someone who was not matched, it is also reported as a
doubt, which staff can settle.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto

from byline.names.folding import fold, words
from byline.records import Member
from byline.sources.roster.duplicates import can_be_one_person, email_of

FEWEST_IN_A_COPY = 3
"""Two rosters that are shorter than this can have the same names by chance."""


class RowOrigin(Enum):
    """Where a known researcher's row comes from. This decides what can count as proof."""

    PREVIOUS = auto()
    """The roster's previous version."""
    EARLIER = auto()
    """An earlier version. The person has left since."""
    SIMILAR_ROSTER = auto()
    """A roster that has most of the same names, and is taken to use the same staff ids."""
    OTHER_ROSTER = auto()


class Clue(StrEnum):
    """Something that two rows can share. The strongest comes first."""

    IDENTIFIER = "identifier"
    STAFF_ID = "staff id"
    EMAIL = "e-mail address"
    NAME = "name"
    FILE = "file"


@dataclass(frozen=True, slots=True)
class KnownResearcher:
    """A researcher, as one roster last gave them."""

    researcher_id: int
    member: Member
    origin: RowOrigin = RowOrigin.PREVIOUS


@dataclass(frozen=True, slots=True)
class IdentityDoubt:
    """A known researcher whom a row resembles, and the strongest clue that they share."""

    researcher_id: int
    shared: Clue


@dataclass(frozen=True, slots=True)
class Matching:
    """Both mappings are keyed by a row's place in the new version, counted from 0."""

    same: Mapping[int, int]
    """The researcher whom each row is proved to be. No researcher is given to two rows."""
    doubts: Mapping[int, tuple[IdentityDoubt, ...]]


def match_members(known: Sequence[KnownResearcher], members: Sequence[Member]) -> Matching:
    """Match a new version's rows. The previous version's must be given in their order."""
    previous = [each.member for each in known if each.origin is RowOrigin.PREVIOUS]
    if _has_row_numbers(members) and _has_row_numbers(previous):
        # Staff ids of 1, 2, 3… may be real. They are row numbers if someone's has changed.
        matching = _match([_without_staff_id(each) for each in known], members)
        before = {
            k.researcher_id: k.member.staff_id for k in known if k.origin is RowOrigin.PREVIOUS
        }
        now = {number: members[place].staff_id for place, number in matching.same.items()}
        if any(before.get(number, staff_id) != staff_id for number, staff_id in now.items()):
            return matching
        # No number shifts when a namesake takes a leaver's row, so the rest of the row must tell.
        rows = {member.staff_id: member for member in members}
        known = [
            _without_staff_id(each) if _is_replaced(each.member, rows) else each for each in known
        ]
    return _match(known, members)


def from_similar_roster(
    old: Mapping[int, Member], members: Sequence[Member]
) -> list[KnownResearcher]:
    """Return the people of the roster that a new one resembles, each with their origin.

    Exactly the same names in the same units mean that the roster's file was moved or renamed.
    Otherwise a shared name may belong to a namesake.
    """
    before, now = (Counter(map(_name_and_unit, rows)) for rows in (old.values(), members))
    if before == now and len(members) >= FEWEST_IN_A_COPY:
        return [KnownResearcher(number, member) for number, member in old.items()]
    known = [
        KnownResearcher(number, member, RowOrigin.SIMILAR_ROSTER) for number, member in old.items()
    ]
    return list(map(_without_staff_id, known)) if _has_row_numbers(list(old.values())) else known


def _has_row_numbers(members: Sequence[Member]) -> bool:
    ids = [member.staff_id for member in members]
    return bool(ids) and ids == [str(number) for number in range(1, len(ids) + 1)]


def _is_replaced(old: Member, by_staff_id: Mapping[str | None, Member]) -> bool:
    """Whether the row with this staff id now has another address or identifier, and other files."""
    new = by_staff_id.get(old.staff_id, old)
    return bool(_differing(_clues(old), _clues(new))) and _has_other_files(old, new)


def _has_other_files(old: Member, new: Member) -> bool:
    return bool(old.files and new.files) and set(old.files).isdisjoint(new.files)


def _without_staff_id(known: KnownResearcher) -> KnownResearcher:
    return replace(known, member=replace(known.member, staff_id=None))


def _name_key(member: Member) -> str:
    return " ".join(sorted(words(member.name)))


def _name_and_unit(member: Member) -> tuple[str, str, str]:
    return _name_key(member), fold(member.affiliation or ""), fold(member.department or "")


_Key = tuple[Clue, str]


def _clues(member: Member) -> set[_Key]:
    single = [(Clue.STAFF_ID, member.staff_id), (Clue.EMAIL, (email_of(member) or "").lower())]
    single += [(Clue.NAME, _name_key(member)), *((Clue.FILE, each) for each in member.files)]
    single += [(Clue.IDENTIFIER, each) for each in member.ids]
    return {(clue, value) for clue, value in single if value}


@dataclass(frozen=True, slots=True)
class _Pair:
    """A new row and a known researcher who have something in common."""

    place: int
    new: Member
    known: KnownResearcher
    shared: frozenset[Clue]
    differing: frozenset[Clue]
    """The ids and addresses that both rows give, with different values."""
    alone: bool
    """Whether each row is the only one in its version with this name and unit."""
    same_unit: bool
    name_replaced: bool
    """Whether the old name is not in the new version, nor the new name in the previous one."""

    @property
    def ids(self) -> frozenset[Clue]:
        return self.shared - {Clue.NAME, Clue.FILE}

    @property
    def names_fit(self) -> bool:
        old, new = self.known.member, self.new
        if not old.name or not new.name or can_be_one_person(old, new):
            return True
        spellings = [{fold(name) for name in (m.name, *m.other_names)} for m in (old, new)]
        return not spellings[0].isdisjoint(spellings[1])


def _is_unchanged(pair: _Pair) -> bool:
    """Every cell is as it was, so that loading a version again never changes who is who."""
    old = pair.known.member
    cells = replace(old, staff_id=old.staff_id or pair.new.staff_id, row=pair.new.row)
    # Rows that version 0.2 stored have no appointments, though their cells are the same.
    posts = old.stated_appointments or pair.new.stated_appointments
    return replace(cells, has_namesake=pair.new.has_namesake, stated_appointments=posts) == pair.new


def _shares_an_id(pair: _Pair) -> bool:
    return bool(pair.ids) and not pair.differing and pair.names_fit


def _has_the_name_and_unit(pair: _Pair) -> bool:
    return Clue.NAME in pair.shared and pair.same_unit and not pair.differing


def _is_uncontradicted(pair: _Pair) -> bool:
    return _shares_an_id(pair) or (pair.alone and _has_the_name_and_unit(pair))


def _outweighs_a_change(pair: _Pair) -> bool:
    """Whether a shared identifier or staff id outweighs a change, such as a new e-mail address.

    An e-mail address alone does not, since a namesake can inherit it. An ORCID is for life, so a
    different ORCID is outweighed only by two things that agree.
    """
    orcids = {member.identifier("orcid") for member in (pair.new, pair.known.member)} - {None}
    enough = len(pair.ids) >= max(len(pair.differing), len(orcids))
    return enough and bool(pair.ids - {Clue.EMAIL}) and pair.names_fit


def _has_the_same_files(pair: _Pair) -> bool:
    """Their own files tell namesakes apart, and show that someone who left has come back."""
    return Clue.FILE in pair.shared and _has_the_name_and_unit(pair)


def _changed_surname(pair: _Pair) -> bool:
    """An identifier under a wholly different name was more likely pasted on the wrong row."""
    if Clue.IDENTIFIER not in pair.shared or pair.differing or not pair.name_replaced:
        return False
    old, new = pair.known.member.main_name, pair.new.main_name
    return bool(old.given) and words(old.given)[:1] == words(new.given)[:1]


_THIS_ROSTER = (RowOrigin.PREVIOUS, RowOrigin.EARLIER)
_PROOFS: Sequence[tuple[Callable[[_Pair], bool], Sequence[RowOrigin]]] = (
    (_is_unchanged, [RowOrigin.PREVIOUS]),
    (_is_uncontradicted, [RowOrigin.PREVIOUS]),
    (_shares_an_id, [RowOrigin.EARLIER]),
    (_outweighs_a_change, [RowOrigin.PREVIOUS]),
    (_outweighs_a_change, [RowOrigin.EARLIER]),
    (_has_the_same_files, [RowOrigin.PREVIOUS]),
    (_has_the_same_files, [RowOrigin.EARLIER]),
    (_shares_an_id, [RowOrigin.SIMILAR_ROSTER]),
    (_shares_an_id, [RowOrigin.OTHER_ROSTER]),
    (_changed_surname, list(RowOrigin)),
)
"""The proofs, strongest first. This roster's own people come first, as its links are theirs."""


def _match(known: Sequence[KnownResearcher], members: Sequence[Member]) -> Matching:
    pairs = list(_pairs(known, members))
    same: dict[int, int] = {}
    unsettled = pairs
    for proves, origins in _PROOFS:
        proved = {
            (pair.place, pair.known.researcher_id)
            for pair in unsettled
            if pair.known.origin in origins and proves(pair)
        }
        places, numbers = Counter(p for p, _ in proved), Counter(n for _, n in proved)
        same |= {p: n for p, n in proved if places[p] == numbers[n] == 1}
        # Proofs that point two ways cancel out, and a weaker one must not choose between them.
        unsettled = [
            p for p in unsettled if p.place not in places and p.known.researcher_id not in numbers
        ]
    taken = set(same.values())
    doubts: dict[int, dict[int, IdentityDoubt]] = defaultdict(dict)
    for pair in pairs:
        number = pair.known.researcher_id
        if pair.place not in same and number not in taken and _needs_review(pair):
            strongest = next(clue for clue in Clue if clue in pair.shared)
            doubts[pair.place].setdefault(number, IdentityDoubt(number, strongest))
    return Matching(same, {place: tuple(found.values()) for place, found in doubts.items()})


def _needs_review(pair: _Pair) -> bool:
    """Namesakes are common across rosters, so there a name counts only within one unit."""
    return pair.known.origin in _THIS_ROSTER or bool(pair.ids) or _has_the_name_and_unit(pair)


def _pairs(known: Sequence[KnownResearcher], members: Sequence[Member]) -> Iterator[_Pair]:
    previous = [each.member for each in known if each.origin is RowOrigin.PREVIOUS]
    unit_of = _comparable_unit(previous, members)
    old_counts, new_counts = (
        Counter((_name_key(m), unit_of(m)) for m in rows) for rows in (previous, members)
    )
    old_names, new_names = ({name for name, _ in counts} for counts in (old_counts, new_counts))
    new_clues, old_clues = list(map(_clues, members)), [_clues(each.member) for each in known]
    own = (c for c, each in zip(old_clues, known, strict=True) if each.origin is RowOrigin.PREVIOUS)
    common = _on_several_rows(new_clues) | _on_several_rows(own)
    holders: dict[_Key, list[int]] = defaultdict(list)
    for at, each in enumerate(known):
        old_clues[at] -= common
        if each.origin is RowOrigin.OTHER_ROSTER:
            # Another office has its own staff ids, addresses and files.
            old_clues[at] = {k for k in old_clues[at] if k[0] in {Clue.IDENTIFIER, Clue.NAME}}
        for key in old_clues[at]:
            holders[key].append(at)
    for place, (new, clues) in enumerate(zip(members, new_clues, strict=True)):
        clues -= common
        name_and_unit = _name_key(new), unit_of(new)
        for at in sorted({at for key in clues for at in holders.get(key, ())}):
            old = known[at].member
            yield _Pair(
                place,
                new,
                known[at],
                shared=frozenset(clue for clue, _ in clues & old_clues[at]),
                differing=_differing(clues, old_clues[at]),
                alone=old_counts[name_and_unit] == new_counts[name_and_unit] == 1,
                same_unit=unit_of(old) == name_and_unit[1],
                name_replaced=name_and_unit[0] not in old_names and _name_key(old) not in new_names,
            )


def _comparable_unit(
    previous: Sequence[Member], members: Sequence[Member]
) -> Callable[[Member], Hashable]:
    """Return a function that gives a row's unit, ignoring columns that only one version fills."""
    columns = [
        column
        for column in ("affiliation", "department")
        if not previous or all(any(getattr(m, column) for m in v) for v in (previous, members))
    ]
    return lambda member: tuple(fold(getattr(member, column) or "") for column in columns)


def _on_several_rows(rows: Iterable[set[_Key]]) -> set[_Key]:
    """Return the clues on several rows, such as an office's address. They identify nobody."""
    counts = Counter(key for clues in rows for key in clues if key[0] is not Clue.NAME)
    return {key for key, count in counts.items() if count > 1}


def _differing(one: set[_Key], other: set[_Key]) -> frozenset[Clue]:
    """Return the clues with conflicting values. Files are ignored, as they are often renamed."""

    def kinds(keys: set[_Key]) -> set[_Key]:
        return {
            (clue, value.partition(":")[0] if clue is Clue.IDENTIFIER else "")
            for clue, value in keys
            if clue not in {Clue.NAME, Clue.FILE}
        }

    return frozenset(clue for clue, _ in kinds(one - other) & kinds(other - one))

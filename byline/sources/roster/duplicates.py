"""Join the rows of a roster that are the same person, and report those that conflict."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from byline.names.comparing import compatible
from byline.names.folding import fold, words
from byline.names.parsing import parse_name
from byline.records import Appointment, Member
from byline.sources.roster.rows import REPEATABLE_SCHEMES, RosterRow, without_homonym_mark

_DETAILS = ("staff_id", "homepage", "affiliation", "department", "field", "subfield", "rank")
_MOST_COMPARED = 30
MAIL_HEADINGS = {"email", "e mail", "mail", "email address", "e mail address"}


def join_rows(entries: Sequence[RosterRow], *, by_homepage: bool) -> list[RosterRow]:
    """Return one row for each person, in order. Rows are joined by identifier, never by name.

    `by_homepage` is for a layout in which a personal web page also identifies someone.
    """
    joined: list[RosterRow] = []
    for group in _groups(entries, by_homepage):
        if len(group) > 1 and (conflict := _conflict([e.member for e in group], by_homepage)):
            # Nothing shows which row is right, and a guess gives one person another's figures.
            joined += [RosterRow(entry.member, conflict) for entry in group]
        elif len(group) > 1:
            fault = next((_fault_in(e, group[0]) for e in group if e.fault), None)
            joined.append(RosterRow(_merged([entry.member for entry in group]), fault))
        else:
            joined += group
    checked = [
        e if e.fault or len(e.member.ids) < 2 else _check_one_id_per_source(e) for e in joined
    ]
    return sorted(checked, key=lambda entry: entry.member.row or 0)


def with_one_spelling(members: Sequence[Member]) -> list[Member]:
    """Give each unit its commonest spelling, so that "Law" and "LAW." are the same unit."""
    posts = (one for member in members for one in member.appointments)
    names = (name for one in posts for name in (one.department, one.faculty, one.institution))
    counts = Counter(filter(None, names))
    by_fold: dict[str, str] = {}
    commonest = sorted(counts, key=lambda text: (-counts[text], text.isupper(), len(text), text))
    usual = {text: by_fold.setdefault(fold(text) or text, text) for text in commonest}
    respelled: dict[str, Any] = {text: new for text, new in usual.items() if text != new}
    if not respelled:
        return list(members)

    def spelled(value: object, *fields: str) -> dict[str, Any]:
        return {f: respelled[text] for f in fields if (text := getattr(value, f)) in respelled}

    return [
        replace(
            member,
            **spelled(member, "affiliation", "department"),
            stated_appointments=tuple(
                replace(one, **spelled(one, "department", "faculty", "institution"))
                for one in member.stated_appointments
            ),
        )
        for member in members
    ]


def email_of(member: Member) -> str | None:
    return next((cell for name, cell in member.extra if name in MAIL_HEADINGS), None)


def _fault_in(entry: RosterRow, first: RosterRow) -> str | None:
    return entry.fault if entry is first else f"see also row {entry.member.row}: {entry.fault}"


def _groups(entries: Sequence[RosterRow], by_homepage: bool) -> list[list[RosterRow]]:
    leader = list(range(len(entries)))

    def root(at: int) -> int:
        while leader[at] != at:
            leader[at] = leader[leader[at]]
            at = leader[at]
        return at

    first: dict[str, int] = {}
    on_page: dict[tuple[str, str | None], list[int]] = defaultdict(list)
    for at, entry in enumerate(entries):
        member = entry.member
        for key in _keys(member):
            leader[root(at)] = root(first.setdefault(key, at))
        if by_homepage and member.homepage and not member.ids:
            # A department's page can stand on many people's rows, so the names must agree too.
            others = on_page[member.homepage, member.affiliation]
            for other in others[-_MOST_COMPARED:]:
                earlier = entries[other].member
                if can_be_one_person(member, earlier) or _same_family_name(member, earlier):
                    leader[root(at)] = root(other)
            others.append(at)
    groups = defaultdict(list)
    for at, entry in enumerate(entries):
        groups[root(at)].append(entry)
    return list(groups.values())


def _keys(member: Member) -> Iterator[str]:
    yield from member.ids
    if member.staff_id:
        yield f"id:{member.staff_id}"
    elif email := email_of(member):
        # Several people can give an office's address, so the name must be the same too.
        yield f"address:{email.lower()} of {fold(member.name)}"


def can_be_one_person(a: Member, b: Member) -> bool:
    """Whether two names can be one person's, in either order of their words."""
    bare_a, bare_b = without_homonym_mark(a.name), without_homonym_mark(b.name)
    if bare_a == bare_b:
        return a.name == b.name or bare_a in (a.name, b.name)
    return sorted(words(bare_a)) == sorted(words(bare_b)) or compatible(
        a.parsed_name or parse_name(bare_a), b.parsed_name or parse_name(bare_b)
    )


def _same_family_name(a: Member, b: Member) -> bool:
    """Whether the last names and first letters agree, which is enough on a shared homepage."""
    one, other = words(without_homonym_mark(a.name)), words(without_homonym_mark(b.name))
    return one != other and one[-1:] == other[-1:] and a.name[0] == b.name[0]


def _conflict(members: Sequence[Member], by_homepage: bool) -> str | None:
    """Return the reason why rows that share an identifier cannot be one person, if there is one."""
    first = members[0]
    staff = [member for member in members if member.staff_id]
    different = next((m for m in staff if m.staff_id != staff[0].staff_id), None)
    for at, member in enumerate(members[1:], 1):
        same_page = by_homepage and member.homepage and member.homepage == first.homepage
        earlier = members[max(0, at - _MOST_COMPARED) : at]
        if not (
            different or same_page or any(can_be_one_person(member, other) for other in earlier)
        ):
            different = member
    if different is None:
        return None
    shared = next((key for key in _keys(different) if key in set(_keys(first))), "an identifier")
    return (
        f"{shared.replace(':', ' ', 1)} is given to different people, in rows {first.row} "
        f"({first.name}) and {different.row} ({different.name}). Correct one of them."
    )


def _merged(members: Sequence[Member]) -> Member:
    first = members[0]
    names = dict.fromkeys(name for m in members for name in (m.name, *m.other_names))
    details = {f: next((v for m in members if (v := getattr(m, f))), None) for f in _DETAILS}
    # A row that only adds a spelling or a file may leave the unit blank.
    posts = tuple(dict.fromkeys(one for m in members for one in m.appointments))
    posts = tuple(one for one in posts if one.department or one.faculty) or tuple(
        one for one in posts if one != Appointment()
    )
    implied = (Appointment(details["department"], None, details["affiliation"]),)
    return replace(
        first,
        stated_appointments=() if posts == implied else posts,
        ids=tuple(dict.fromkeys(i for m in members for i in m.ids)),
        files=tuple(dict.fromkeys(file for m in members for file in m.files)),
        other_names=tuple(names)[1:],
        extra=tuple(dict(pair for m in reversed(members) for pair in m.extra).items()),
        **details,  # type: ignore[arg-type]
    )


def _check_one_id_per_source(entry: RosterRow) -> RosterRow:
    """Refuse a row with two ids for a source of which only one profile would be read."""
    seen: dict[str, str] = {}
    for identifier in entry.member.ids:
        scheme, _, value = identifier.partition(":")
        if scheme not in REPEATABLE_SCHEMES and seen.setdefault(scheme, value) != value:
            fault = f"there are two {scheme} ids, {seen[scheme]} and {value}. Keep one."
            return RosterRow(entry.member, fault)
    return entry

"""Decide whether a file on a person's roster row is their list, and leave it out if it is not."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from os.path import normpath

from byline.identity.people import places
from byline.names.comparing import family_key
from byline.names.folding import fold
from byline.names.parsing import Name, parse_name
from byline.records import AuthorList, FileRows, Member
from byline.results.aliases import KnownBylines, Signature, has_given_name, signature, signatures
from byline.results.authorship import AuthorIdentity
from byline.results.lists import GatheredList, MemberDecisions
from byline.results.work import Work

MIN_BYLINES_WITHOUT_PERSON = 3
"""If fewer bylines than this lack the person, they may be errors in a list that is theirs."""

_MOST_CHECKED = 300
"""A sample of this size is enough to show whose list it is, and long bylines are slow to load."""
_NEARLY_ALL = 0.9
_MOST = 0.8
_ADVICE = (
    "It is not counted. Give this person's own file, or add the name under which they publish "
    "to the roster's column 'Other names'. If the file is theirs, staff can accept it in review."
)


@dataclass(frozen=True, slots=True)
class ExcludedFile:
    """A file that is not the person's list, with the reason as the user reads it."""

    name: str
    reason: str
    listings: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class _Byline:
    authors: AuthorList
    complete: bool
    """Whether everyone is named.

    False if a group signs, as the person may be one of its members.
    """


def with_shared_files(
    people: Sequence[tuple[Member, str | None]],
) -> list[tuple[Member, str | None]]:
    """Mark, on each roster row, the files that another person's row names too."""
    named = {(normpath(file), fold(member.name)) for member, _ in people for file in member.files}
    rows = Counter(path for path, _ in named)

    def marked(one: Member) -> Member:
        shared = tuple(file for file in one.files if rows[normpath(file)] > 1)
        return one if shared == one.shared_files else replace(one, shared_files=shared)

    return [(marked(one), problem) for one, problem in people]


def exclude_others_files(
    member: Member,
    lists: Sequence[GatheredList],
    works: Mapping[str, Work],
    byline_of: Callable[[str], AuthorList],
    decisions: MemberDecisions,
) -> tuple[list[GatheredList], list[ExcludedFile]]:
    """Return the lists without the rows of other people's files, and the files left out."""
    person = AuthorIdentity.of(member, lists)
    confirmed = decisions.confirmed | decisions.accepted
    kept, excluded = [], []
    for gathered in lists:
        files, own = _files_of(gathered) if person.names else (), []
        for file in files:
            # A profile in the person's name is theirs, as it would be if it had been fetched.
            if file.owner and parse_name(file.owner) in person.names:
                own.append(file)
                continue
            entries = [gathered.entries[at] for at in file.positions]
            # A listing's key is a hash, so the sample does not depend on the order of the rows.
            ordered = dict.fromkeys(e.work for e in sorted(entries, key=lambda e: e.listing))
            keys = [key for key in ordered if key not in decisions.rejected][:_MOST_CHECKED]
            bylines = [_byline(works[k], byline_of(k)) for k in keys if k not in confirmed]
            shared = file.name in member.shared_files
            if why := _reason_to_exclude(person, bylines, len(keys) - len(bylines), shared=shared):
                name = file.name or f"The file from {gathered.source}"
                reason = f"{name} does not seem to be this person's list: {why}. {_ADVICE}"
                excluded.append(
                    ExcludedFile(name, reason, tuple(entry.listing for entry in entries))
                )
            else:
                own.append(file)
        kept.append(gathered if len(own) == len(files) else _reduced_to(own, gathered))
    return kept, excluded


def _files_of(gathered: GatheredList) -> tuple[FileRows, ...]:
    """Return the files of a list. One stored without file names is treated as a single file."""
    heading = gathered.heading
    if not heading or not heading.from_file or heading.from_export:
        return ()
    return heading.files or (FileRows("", tuple(range(len(gathered.entries))), heading.owner),)


def _byline(work: Work, authors: AuthorList) -> _Byline:
    return _Byline(authors, work.complete and not authors.groups)


def _reduced_to(files: Sequence[FileRows], gathered: GatheredList) -> GatheredList:
    """Keep only these files' rows. The list becomes partial, as a right file may be missing."""
    if not files or not gathered.heading:
        return replace(gathered, heading=None, entries=())
    positions = sorted({at for file in files for at in file.positions})
    heading = replace(gathered.heading, whole=False, unseen_citations_at_most=None, files=())
    return replace(gathered, heading=heading, entries=tuple(gathered.entries[n] for n in positions))


def _reason_to_exclude(
    person: AuthorIdentity, bylines: Sequence[_Byline], confirmed: int, *, shared: bool
) -> str | None:
    """Return why a file is not the person's list, or None if nothing shows that.

    `confirmed` is the number of further papers in the file that decisions say are theirs.
    """
    found = _names_person(person, bylines)
    lacking = [b for b, named in zip(bylines, found, strict=True) if b.complete and not named]
    own, papers = sum(found) + confirmed, len(bylines) + confirmed
    counts = f"{len(lacking)} of the {papers} author lists that were checked"
    if len(lacking) > own and (
        len(lacking) >= MIN_BYLINES_WITHOUT_PERSON or 2 * len(lacking) > papers
    ):
        ids = " with their identifier" if _has_other_id(person, lacking) else ""
        return f"{counts} do not name them{ids}"
    if 2 * confirmed > papers:
        return None
    if shared and 2 * own <= papers:
        return "another row of the roster has it too, and most of its papers do not show their name"
    if _is_a_coauthors(bylines, lacking):
        return f"{counts} do not name them, while one co-author is on more of them"
    return None


def _is_a_coauthors(bylines: Sequence[_Byline], lacking: Sequence[_Byline]) -> bool:
    """Whether this is a co-author's list, which names them more often than it names the person."""
    complete = [each for each in bylines if each.complete]
    if not lacking:
        return False
    if len(lacking) < MIN_BYLINES_WITHOUT_PERSON and 2 * len(complete) <= len(bylines):
        return False
    named = len(complete) - len(lacking)
    # A person's own list can have a few stray papers, but hardly one co-author on all of them too.
    needed = len(complete) * (1 if named > _NEARLY_ALL * len(complete) else _MOST)
    return any(times >= needed and times > named for times in _signatures(complete).values())


def _has_other_id(person: AuthorIdentity, lacking: Sequence[_Byline]) -> bool:
    return any(places(person.names, (), each.authors) for each in lacking)


def _names_person(person: AuthorIdentity, bylines: Sequence[_Byline]) -> list[bool]:
    """Whether each byline names the person, under any form of their name that the file shows."""
    ids = set(person.ids)
    identified = [a for each in bylines for a in each.authors.people if ids.intersection(a.ids)]
    names = tuple(dict.fromkeys([*person.names, *(author.name for author in identified)]))
    # A source can give one person several ids. Another id shows a namesake only in a file
    # that never has the person's own.
    binding = () if identified else person.ids
    positions = [places(names, binding, each.authors) for each in bylines]
    if all(positions):
        return [True] * len(bylines)
    known = KnownBylines(names, binding, ids)
    for each, own in zip(bylines, positions, strict=True):
        known.add(each.authors, own)
    rest = [each for each, own in zip(bylines, positions, strict=True) if not own]
    # These are weak signs, so they count only in a file that also has the person's known name.
    changed = (
        {*_other_surnames(names, rest), *_other_given(names, rest)} if any(positions) else set()
    )
    return [
        bool(own) or any(known.is_alias(author, changed) for author in each.authors.people)
        for each, own in zip(bylines, positions, strict=True)
    ]


def _other_surnames(names: Sequence[Name], rest: Sequence[_Byline]) -> Iterator[Signature]:
    """Yield authors who may be the person under another surname: they have nearly all the rest."""
    complete = [each for each in rest if each.complete]
    times = _signatures(complete)
    for printed in {author.name for each in complete for author in each.authors.people}:
        signed = signature(printed)
        if times[signed] >= _NEARLY_ALL * len(complete) and has_given_name(names, printed):
            yield signed


def _other_given(names: Sequence[Name], rest: Sequence[_Byline]) -> set[Signature]:
    """Find other given names ("Gina" for Georgina), if nearly all the rest have the family name."""
    families = set(map(family_key, names))
    found = [
        {signed for signed in _signatures([each]) if signed[0] in families}
        for each in rest
        if each.complete
    ]
    return set().union(*found) if sum(map(bool, found)) >= _NEARLY_ALL * len(found) else set()


def _signatures(bylines: Sequence[_Byline]) -> Counter[Signature]:
    return signatures(each.authors for each in bylines)

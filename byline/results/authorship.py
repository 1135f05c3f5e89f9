"""Find a person's position in each byline, their self-citations, and papers of namesakes."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise, starmap
from operator import attrgetter, le

from byline.identity.namesakes.evidence import has_rare_middle_name, is_distinctive
from byline.identity.namesakes.outliers import doubtful, ruled_out
from byline.identity.people import AuthorMatch, has_author, places, shared_author
from byline.names.comparing import compatible
from byline.names.folding import fold
from byline.names.parsing import Name, parse_name
from byline.records import HOMEPAGE_SOURCE, AuthorList, Count, Listing, Member
from byline.results.aliases import KnownBylines, has_whole_given_name
from byline.results.assessment import Flag, Mark
from byline.results.counting import CountedEntry, ListRole
from byline.results.lists import GatheredList
from byline.results.long_bylines import IndexedByline
from byline.results.work import Work

_SCOPUS_AUTHOR_ID = re.compile(r"\d{10,11}")
_OPENALEX = "openalex"
_COAUTHORS_COMPARED = 60
_FEWEST_FOR_ALPHABETICAL = 4
"""Three names are in alphabetical order by chance one time in six, so more are needed."""
_READ_AS_LATIN = frozenset({"CYRILLIC", "GREEK"})
"""Names in these scripts compare well with Latin ones. Arabic or Japanese have many readings."""
_NOT_IN_BYLINE = Mark(Flag.NOT_IN_BYLINE, "The complete author list does not name this person.")
_folded = lru_cache(maxsize=1 << 13)(fold)


@dataclass(frozen=True, slots=True)
class AuthorIdentity:
    """The names and identifiers by which a member is found in a byline."""

    names: tuple[Name, ...]
    ids: tuple[str, ...]
    notes: tuple[tuple[str, str], ...] = ()
    """Each note as staff read it, and as the person does, without another's name."""
    former_names: tuple[Name, ...] = ()
    """The names on their own profiles that have their given name and another surname."""

    def places_in(self, byline: AuthorList) -> tuple[int, ...]:
        """Return the person's positions.

        A source may give them several ids, so a name is enough.
        """
        if isinstance(byline, IndexedByline):
            near = byline.candidates(self.names, self.ids)
            few = AuthorList(tuple([byline.people[place - 1] for place in near]))
            return tuple([near[place - 1] for place in self.places_in(few)])
        return places(self.names, self.ids, byline) or places(self.names, (), byline)

    @classmethod
    def of(cls, member: Member, lists: Sequence[GatheredList]) -> "AuthorIdentity":
        names = list(member.names if member.name else member.names[1:])
        notes, former = [], []
        for gathered in lists:
            if not (owner := gathered.heading and gathered.heading.owner):
                continue
            printed = parse_name(owner)
            if not names or any(compatible(printed, name) for name in names):
                names.append(printed)
            else:
                if has_whole_given_name(names, printed):
                    former.append(printed)
                start = f"The list from {gathered.source} is in the name of"
                advice = f"Check that this is {member.name}."
                notes.append((f"{start} {owner}. {advice}", f"{start} someone else. {advice}"))
        found = (one for each in lists if each.heading for one in each.heading.owner_ids)
        ids = {*member.ids, *found, *_scopus_ids(member)}
        return cls(tuple(dict.fromkeys(names)), tuple(ids), tuple(notes), tuple(former))


def _scopus_ids(member: Member) -> list[str]:
    """Read Scopus author ids from the roster's extra columns, where version 0.2 kept them."""
    cells = " ".join(cell for heading, cell in member.extra if "scopus" in heading)
    return [f"scopus:{number}" for number in _SCOPUS_AUTHOR_ID.findall(cells)]


def find_roles(
    person: AuthorIdentity,
    counted: Sequence[CountedEntry],
    works: Mapping[str, Work],
    byline_of: Callable[[str], AuthorList],
) -> dict[str, ListRole]:
    """Return the person's role in each counted work, by the work's key."""
    found: dict[str, ListRole] = {}
    compared: dict[str, Listing] = {}
    absent: dict[str, AuthorList] = {}
    for each in counted:
        if (key := each.entry.work) in found:
            continue
        if attribution := each.attribution:
            # Attribution has found the person already, and has weighed their namesakes.
            found[key] = ListRole(attribution.position, attribution.alphabetical)
            continue
        work, byline = works[key], byline_of(key)
        positions = person.places_in(byline)
        position = positions[0] if len(positions) == 1 and byline.from_start else None
        found[key] = ListRole(position, is_alphabetical(byline))
        if person.names and work.complete and not positions and not byline.groups:
            absent[key] = byline
        else:
            compared[key] = _for_comparison(work, byline, positions)
    for key, mark, is_open in _namesakes(person, counted, compared):
        found[key] = replace(found[key], doubts=(mark,), may_be_anothers=is_open)
    for key in _unsigned(person, absent, compared.values()):
        found[key] = replace(found[key], doubts=(_NOT_IN_BYLINE,), may_be_anothers=True)
    return found


def _namesakes(
    person: AuthorIdentity, counted: Sequence[CountedEntry], compared: Mapping[str, Listing]
) -> Iterator[tuple[str, Mark, bool]]:
    """Yield each work that is unlike the person's others, and whether another may have signed it.

    Under a rare name, such a paper is nearly always their own work with a new team.
    """
    keys, listings = list(compared), list(compared.values())
    if not listings or not (suspects := doubtful(person.names, person.ids, listings)):
        return
    # Nobody lists a namesake's paper on their own homepage.
    entries = (entry for each in counted for entry in each.entries)
    claimed = {entry.work for entry in entries if entry.source == HOMEPAGE_SOURCE}
    excluded = ruled_out(person.names, person.ids, listings)
    for at, reason in suspects.items():
        if keys[at] not in claimed:
            byline = listings[at].authors
            printed = [byline.people[place - 1].name for place in person.places_in(byline)]
            is_rare = is_distinctive(person.names[0]) or any(map(has_rare_middle_name, printed))
            has_other_orcid = at in excluded and bool(printed)
            yield keys[at], Mark(Flag.NAMESAKE, reason), has_other_orcid or not is_rare


def _unsigned(
    person: AuthorIdentity,
    absent: Mapping[str, AuthorList],
    others: Collection[Listing],
) -> list[str]:
    """Of the works whose whole byline lacks the name, return those with no sign of the person."""
    if not absent:
        return []
    ids = set(person.ids)
    authors = (author for each in others for author in each.authors.people)
    identified = (author.name for author in authors if not ids.isdisjoint(author.ids))
    names = dict.fromkeys([*person.names, *person.former_names, *identified])
    known = KnownBylines(tuple(names), (), ids)
    for each in others:
        known.add(each.authors, person.places_in(each.authors))
    signed = known.signed_under_alias(list(absent.values()))
    return [
        key
        for (key, byline), named in zip(absent.items(), signed, strict=True)
        if not named and _can_be_compared(person.names, byline)
    ]


def _can_be_compared(names: Sequence[Name], byline: AuthorList) -> bool:
    """Whether every author is in a script of the person's names, so that a miss means absence."""
    return {_script(author.name) for author in byline.people} <= set(map(_script, names))


def _script(name: Name) -> str:
    letter = next(filter(str.isalpha, name.family), "a")
    script = unicodedata.name(letter, "").partition(" ")[0]
    return "LATIN" if script in _READ_AS_LATIN else script


def with_self_citations(
    roles: Mapping[str, ListRole],
    person: AuthorIdentity,
    counted: Sequence[CountedEntry],
    works: Mapping[str, Work],
    byline_of: Callable[[str], AuthorList],
    citing: Callable[[str], Iterable[AuthorList] | None],
    referenced: Mapping[str, Count],
) -> dict[str, ListRole]:
    """Add to each role the citations from the person's own papers, and from their co-authors'.

    `referenced` has each listing's own citations, for use where its citing works were not gathered.
    """
    found = dict(roles)
    for each in counted:
        key, listing = each.entry.work, each.entry.listing
        if each.citations and (bylines := citing(listing)) is not None:
            own, shared = self_citations(
                person.names, person.ids, byline_of(key), bylines, each.citations
            )
        elif each.citations and listing in referenced:
            # The references of a co-author's other papers are not in hand.
            own, alone = referenced[listing], works[key].authors == Count(1, 1)
            shared = own if alone else Count(own.low, each.citations.high)
        else:
            continue
        found[key] = replace(
            found[key],
            own_citations={**found[key].own_citations, listing: own},
            shared_citations={**found[key].shared_citations, listing: shared},
        )
    return found


def is_alphabetical(byline: AuthorList) -> bool:
    if len(byline.people) < _FEWEST_FOR_ALPHABETICAL:
        return False
    families = map(attrgetter("name.family"), byline.people[:_COAUTHORS_COMPARED])
    return all(starmap(le, pairwise(map(_folded, families))))


def _for_comparison(work: Work, byline: AuthorList, positions: Sequence[int]) -> Listing:
    """Describe a work for the namesake check. The start of a long byline identifies its team."""
    if len(byline.people) > _COAUTHORS_COMPARED:
        later = [byline.people[spot - 1] for spot in positions if spot > _COAUTHORS_COMPARED]
        people = (*byline.people[:_COAUTHORS_COMPARED], *later)
        stated, listed = byline.stated_count, byline.members_listed
        byline = AuthorList(people, byline.groups, False, True, byline.from_start, stated, listed)
    source = work.claims[0].origin
    return Listing(source, work.title, byline, year=work.year, venue=work.venue, kind=work.kind)


def own_citations_by_references(
    counted: Sequence[CountedEntry],
    lists: Sequence[GatheredList],
    references: Mapping[str, Collection[str]],
) -> dict[str, Count]:
    """Count how many of a person's papers cite each of their OpenAlex listings.

    `references` has those of each listing. OpenAlex counts citations from these same references, so
    a whole list gives an exact count. Any paper whose references are not in hand may be one more.
    """
    gathered = next((each for each in lists if each.source == _OPENALEX and each.heading), None)
    if not (references and gathered and gathered.heading):
        return {}
    certain: Counter[str] = Counter()
    possible: Counter[str] = Counter()
    works: dict[str, list[CountedEntry]] = {}
    for each in counted:
        works.setdefault(each.entry.work, []).append(each)
    unread = 0
    for papers in works.values():
        listings = {e.listing for one in papers for e in one.entries if e.source == _OPENALEX}
        cited = [set(references.get(key, ())) for key in listings]
        # A file may have been saved without the references.
        unread += not cited or (gathered.heading.from_file and not all(cited))
        for some in cited:
            (possible if papers[0].unconfirmed else certain).update(some)
    is_whole = gathered.whole and not gathered.from_export
    found = {}
    for each in counted:
        if each.entry.listing in references and (citations := each.citations):
            key = f"{_OPENALEX}:{each.entry.row.native_id}"
            most = certain[key] + possible[key] + unread if is_whole else None
            high = min((n for n in (most, citations.high) if n is not None), default=None)
            found[each.entry.listing] = Count(min(certain[key], citations.low), high)
    return found


def self_citations(
    names: Sequence[Name],
    ids: Collection[str],
    byline: AuthorList,
    citing: Iterable[AuthorList],
    citations: Count,
) -> tuple[Count, Count]:
    """Count citations from the person's own papers, and from papers that share any author."""
    own: Counter[AuthorMatch] = Counter()
    shared: Counter[AuthorMatch] = Counter()
    for other in citing:
        by_person = has_author(names, ids, other)
        own[by_person] += 1
        shared[by_person if by_person is AuthorMatch.YES else shared_author(byline, other)] += 1
    return _as_count(own, citations), _as_count(shared, citations)


def _as_count(answers: Counter[AuthorMatch], citations: Count) -> Count:
    """Return a range that allows for the source counting more or fewer citing works than we saw."""
    surplus = max(0, answers.total() - citations.low)
    low = max(0, answers[AuthorMatch.YES] - surplus)
    if citations.high is None:
        return Count(low, None)
    unseen = max(0, citations.high - answers.total())
    possible = answers[AuthorMatch.YES] + answers[AuthorMatch.UNKNOWN] + unseen
    return Count(low, min(citations.high, possible))

"""Find a person's position in each byline, their self-citations, and papers of namesakes."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise, starmap
from operator import attrgetter, le

from byline.identity.namesakes.outliers import doubtful
from byline.identity.people import AuthorMatch, has_author, places, shared_author
from byline.names.comparing import compatible
from byline.names.folding import fold
from byline.names.parsing import Name, parse_name
from byline.records import HOMEPAGE_SOURCE, AuthorList, Count, Listing, Member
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
_folded = lru_cache(maxsize=1 << 13)(fold)


@dataclass(frozen=True, slots=True)
class AuthorIdentity:
    """The names and identifiers by which a member is found in a byline."""

    names: tuple[Name, ...]
    ids: tuple[str, ...]
    notes: tuple[tuple[str, str], ...] = ()
    """Each note as staff read it, and as the person does, without another's name."""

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
        notes = []
        for gathered in lists:
            if not (owner := gathered.heading and gathered.heading.owner):
                continue
            printed = parse_name(owner)
            if not names or any(compatible(printed, name) for name in names):
                names.append(printed)
            else:
                start = f"The list from {gathered.source} is in the name of"
                advice = f"Check that this is {member.name}."
                notes.append((f"{start} {owner}. {advice}", f"{start} someone else. {advice}"))
        found = (one for each in lists if each.heading for one in each.heading.owner_ids)
        ids = {*member.ids, *found, *_scopus_ids(member)}
        return cls(tuple(dict.fromkeys(names)), tuple(ids), tuple(notes))


def _scopus_ids(member: Member) -> list[str]:
    """Read Scopus author ids from the roster's extra columns, where version 0.2 kept them."""
    cells = " ".join(cell for heading, cell in member.extra if "scopus" in heading)
    return [f"scopus:{number}" for number in _SCOPUS_AUTHOR_ID.findall(cells)]


def find_roles(
    person: AuthorIdentity,
    counted: Sequence[CountedEntry],
    works: Mapping[str, Work],
    byline_of: Callable[[str], AuthorList],
    citing: Callable[[str], Iterable[AuthorList] | None],
    referenced: Mapping[str, Count],
) -> dict[str, ListRole]:
    """Return the person's role in each counted work, by the work's key.

    `referenced` has each listing's own citations, for use where its citing works were not gathered.
    """
    rows: dict[str, list[CountedEntry]] = {}
    for each in counted:
        rows.setdefault(each.entry.work, []).append(each)
    found: dict[str, ListRole] = {}
    compared: dict[str, Listing] = {}
    for key, papers in rows.items():
        own, shared = {}, {}
        for each in papers:
            listing = each.entry.listing
            if each.citations and (bylines := citing(listing)) is not None:
                own[listing], shared[listing] = self_citations(
                    person.names, person.ids, byline_of(key), bylines, each.citations
                )
            elif each.citations and (count := referenced.get(listing)):
                # The references of a co-author's other papers are not in hand.
                alone = works[key].authors == Count(1, 1)
                own[listing] = count
                shared[listing] = count if alone else Count(count.low, each.citations.high)
        if attribution := papers[0].attribution:
            # Attribution has found the person already, and has weighed their namesakes.
            found[key] = ListRole(attribution.position, attribution.alphabetical, (), own, shared)
            continue
        work, byline = works[key], byline_of(key)
        positions = person.places_in(byline)
        absent = bool(person.names) and work.complete and not positions and not byline.groups
        doubt = Mark(Flag.NOT_IN_BYLINE, "The complete author list does not name this person.")
        position = positions[0] if len(positions) == 1 and byline.from_start else None
        doubts = (doubt,) if absent else ()
        found[key] = ListRole(position, is_alphabetical(byline), doubts, own, shared)
        compared[key] = _for_comparison(work, byline, positions)
    keys, listings = list(compared), list(compared.values())
    suspects = doubtful(person.names, person.ids, listings) if person.names and listings else {}
    for index, reason in suspects.items():
        # Nobody lists a namesake's paper on their own homepage.
        claimed = any(entry.source == HOMEPAGE_SOURCE for entry in rows[keys[index]][0].entries)
        if not claimed and not (role := found[keys[index]]).doubts:
            found[keys[index]] = replace(role, doubts=(Mark(Flag.NAMESAKE, reason),))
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

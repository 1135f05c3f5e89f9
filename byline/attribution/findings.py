"""Turn decided pairings into each member's papers, proposed ids and the unlisted authors."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from byline.attribution.clusters import main_id
from byline.attribution.decide import LINKED, POSSIBLE
from byline.attribution.export import AddressMatch, IndexedExport, Signature, Spelling
from byline.attribution.pairings import LONG_BYLINE, Doubt, Pairing, Rival, RivalRole
from byline.attribution.settled import UNPLACED, Person
from byline.attribution.values import AttributedPaper, ProposedId, UnlistedAuthor

FREQUENT = 5
"""An author who is not on the roster is reported from this many papers."""
_ID_NAMES = {
    "scopus": "Scopus author id",
    "researcherid": "ResearcherID",
    "orcid": "ORCID iD",
    "openalex": "OpenAlex id",
}
_CHANGED_NAMES: dict[Doubt | None, tuple[str, str]] = {
    Doubt.OTHER_FAMILY_NAME: (
        "has this person's given names",
        "it is theirs only if their family name has changed or is spelled in another way",
    ),
    Doubt.OTHER_GIVEN_NAME: (
        "has this person's family name",
        "it is theirs only if they sign with another given name",
    ),
    Doubt.NAME_BESIDE_ID: (
        "is printed with an author id that this person's other papers have",
        "an id can be given to two people by mistake",
    ),
}
"""For each kind of other name, what speaks for it and what against."""


def standing(pairings: Iterable[Pairing]) -> list[Pairing]:
    """Return the pairings that are at least possible, the strongest first."""
    kept = (pairing for pairing in pairings if pairing.certain or pairing.probability >= POSSIBLE)
    return sorted(
        kept, key=lambda pairing: (not pairing.certain, -pairing.score, pairing.cluster.key)
    )


def papers_of(
    person: Person, pairings: Sequence[Pairing], export: IndexedExport
) -> list[AttributedPaper]:
    """Return the papers of standing pairings. An id outranks those."""
    found: dict[int, tuple[bool, str, str]] = {}
    positions: dict[int, set[int]] = defaultdict(set)
    for pairing in pairings:
        verdict = pairing.certain, _explain(pairing, export), pairing.cluster.key
        for paper, position in pairing.cluster.signatures:
            if found.setdefault(paper, verdict)[0] == pairing.certain:
                positions[paper].add(position)
    for paper, (position, identifier) in person.by_id.items():
        label = _ID_NAMES.get(identifier.partition(":")[0], "id")
        if suspect := identifier in person.suspect_ids:
            printed = _printed([(paper, position)], export)
            evidence = f"The {label} on the staff list belongs to {printed} in the export."
        else:
            evidence = f"The paper has the {label} that is on the staff list."
        found[paper] = not suspect, evidence, identifier
        if position != UNPLACED:
            positions[paper] = {position}
    papers = []
    for paper, (certain, evidence, key) in found.items():
        known = len(positions[paper]) == 1 and export.papers[paper].authors.from_start
        place = min(positions[paper]) + 1 if known else None
        papers.append(AttributedPaper(export.rows[paper], certain, place, evidence, key))
    return sorted(papers, key=lambda paper: paper.listing)


def _explain(pairing: Pairing, export: IndexedExport) -> str:
    cluster = pairing.cluster
    verb = "resembles this person's" if pairing.name.doubtful else "fits"
    verb = _CHANGED_NAMES[pairing.doubt][0] if pairing.doubt in _CHANGED_NAMES else verb
    clauses = [f"The name {_printed(cluster.signatures, export)} {verb}"]
    if pairing.name.weight >= 3 and not (pairing.rival or pairing.name.doubtful):
        clauses[0] += " and is rare in the export"
    if cluster.ids & pairing.person.companion_ids:
        clauses.append("its id is printed elsewhere with the one on the staff list")
    if cluster.address is AddressMatch.HOME:
        clauses.append("the address is the institution's")
    if pairing.link.circle >= LINKED:
        clauses.append("co-authors or an address recur in the person's other papers")
    elif pairing.link.subjects >= 1:
        clauses.append("the subject recurs in the person's other papers")
    *first, last = clauses
    sentence = f"{', '.join(first)}, and {last}" if first else last
    return f"{sentence}." if pairing.certain else f"{sentence}, but {_doubt(pairing, export)}."


def _doubt(pairing: Pairing, export: IndexedExport) -> str:
    if pairing.doubt in _CHANGED_NAMES:
        return _CHANGED_NAMES[pairing.doubt][1]
    if pairing.doubt is Doubt.SEPARATE_WORK:
        return "the papers under this name form unrelated groups, so two people may have it"
    rival = pairing.rival and _describe_rival(pairing.rival, export)
    if pairing.second_id:
        other_id = "the author id is not the one on the staff list"
        return f"{other_id}, and {rival}" if rival else other_id
    if rival:
        return rival
    if pairing.cluster.address is AddressMatch.ELSEWHERE:
        return "the address is another institution's"
    if pairing.name.doubtful:
        return "the difference may mean another person"
    return "that is too little to rule out a namesake"


def _describe_rival(rival: Rival, export: IndexedExport) -> str:
    """Name a rival only as the export does, so that no roster's row is kept in another's result."""
    if not rival.signatures:
        return "the name fits someone else on the staff list too"
    papers = len({paper for paper, _ in rival.signatures})
    name = f"{_printed(rival.signatures, export)} ({papers:,} paper{'s' * (papers > 1)})"
    if rival.role is RivalRole.INSTEAD:
        return f"this person may instead be another author, who signs as {name}"
    where = "also" if rival.role is RivalRole.COLLEAGUE else "not"
    return f"the author may be {name}, who is {where} on the staff list"


def _printed(signatures: Iterable[Signature], export: IndexedExport) -> str:
    """Return the commonest printed form of a name."""
    names = Counter(export.author(signature).name for signature in signatures)
    forms = ((-n, ", ".join(filter(None, (name.family, name.given)))) for name, n in names.items())
    return min(forms)[1]


def proposed_ids(
    person: Person, pairings: Sequence[Pairing], export: IndexedExport
) -> list[ProposedId]:
    """Return the ids of standing pairings, and those printed beside the person's listed ids."""
    certain = dict.fromkeys(person.companion_ids, True)
    for pairing in pairings:
        certain = dict.fromkeys(pairing.cluster.ids, pairing.certain) | certain
    proposed = [
        ProposedId(
            each,
            _printed(export.by_id[each], export),
            _rows(export.by_id[each], export),
            certain[each],
        )
        for each in certain.keys() - set(person.member.ids)
    ]
    return sorted(proposed, key=lambda each: (not each.certain, -len(each.listings), each.id))


def unlisted_authors(
    export: IndexedExport, attributed: Collection[Signature]
) -> list[UnlistedAuthor]:
    """Return the frequent authors whose signatures are not `attributed`, even possibly."""
    found = []
    for signatures in _remaining_authors(export, attributed):
        at_home = any(export.address(each) is AddressMatch.HOME for each in signatures)
        if len({p for p, _ in signatures}) >= FREQUENT and (at_home or not export.institution.name):
            ids = tuple(sorted({each for s in signatures for each in export.author(s).ids}))
            name, rows = _printed(signatures, export), _rows(signatures, export)
            found.append(UnlistedAuthor(name, ids, rows, at_home))
    return sorted(found, key=lambda author: (-len(author.listings), author.name, author.ids))


def _remaining_authors(
    export: IndexedExport, attributed: Collection[Signature]
) -> Iterator[list[Signature]]:
    """Group signatures by id. Those without one go with the only id that has their spelling."""
    groups: dict[str | Spelling, list[Signature]] = defaultdict(list)
    frequent = {each for each, own in export.by_spelling.items() if len(own) >= FREQUENT}
    frequent.update(
        export.spelling(each)
        for own in export.by_id.values()
        if len(own) >= FREQUENT
        for each in own
    )
    for spelling in frequent:
        by_key: dict[str | Spelling, list[Signature]] = defaultdict(list)
        for signature in export.by_spelling[spelling]:
            if signature not in attributed and _may_be_local(signature, export):
                ids = export.author(signature).ids
                by_key[main_id(ids) if ids else spelling].append(signature)
        if len(by_key) == 2 and spelling in by_key:
            bare = by_key.pop(spelling)
            next(iter(by_key.values())).extend(bare)
        for key, each in by_key.items():
            groups[key] += each
    return (signatures for signatures in groups.values() if len(signatures) >= FREQUENT)


def _may_be_local(signature: Signature, export: IndexedExport) -> bool:
    address = export.address(signature)
    if address is AddressMatch.UNKNOWN:
        # Without addresses, the members of large collaborations would fill the list.
        return len(export.bylines[signature[0]]) <= LONG_BYLINE
    return address is AddressMatch.HOME


def _rows(signatures: Iterable[Signature], export: IndexedExport) -> tuple[int, ...]:
    return tuple(sorted({export.rows[paper] for paper, _ in signatures}))

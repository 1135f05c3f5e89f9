"""Turn decided claims into each member's papers, proposed ids and the unlisted authors."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from byline.attribution.claims import LONG_BYLINE, Claim
from byline.attribution.clusters import main_id
from byline.attribution.decide import LINKED, POSSIBLE
from byline.attribution.export import Address, Export, Signature, Spelling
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
_RULED = "This paper was confirmed in review."


def standing(claims: Iterable[Claim]) -> list[Claim]:
    """Return the claims that are at least possible, the strongest first."""
    kept = (claim for claim in claims if claim.certain or claim.probability >= POSSIBLE)
    return sorted(kept, key=lambda claim: (not claim.certain, -claim.score, claim.cluster.key))


def papers_of(person: Person, claims: Sequence[Claim], export: Export) -> list[AttributedPaper]:
    """`claims` are the person's standing claims. An id outranks them, and a ruling outranks all."""
    found: dict[int, tuple[bool, str, str]] = {}
    positions: dict[int, set[int]] = defaultdict(set)
    for claim in claims:
        verdict = claim.certain, _explain(claim, export), claim.cluster.key
        for paper, position in claim.cluster.signatures:
            if found.setdefault(paper, verdict)[0] == claim.certain:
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
    for paper in person.owned:
        found[paper] = True, _RULED, found[paper][2] if paper in found else "confirmed"
    papers = []
    for paper in found.keys() - person.disowned:
        certain, evidence, key = found[paper]
        known = len(positions[paper]) == 1 and export.papers[paper].authors.from_start
        place = min(positions[paper]) + 1 if known else None
        papers.append(AttributedPaper(export.rows[paper], certain, place, evidence, key))
    return sorted(papers, key=lambda paper: paper.listing)


def _explain(claim: Claim, export: Export) -> str:
    cluster = claim.cluster
    verb = "resembles this person's" if claim.name.doubtful else "fits"
    clauses = [f"The name {_printed(cluster.signatures, export)} {verb}"]
    if claim.name.weight >= 3 and not claim.contested and not claim.name.doubtful:
        clauses[0] += " and is rare in the export"
    if cluster.ids & claim.person.companion_ids:
        clauses.append("its id is printed elsewhere with the one on the staff list")
    if cluster.address is Address.HOME:
        clauses.append("the address is the institution's")
    if claim.link.circle >= LINKED:
        clauses.append("co-authors or an address recur in the person's other papers")
    elif claim.link.subjects >= 1:
        clauses.append("the subject recurs in the person's other papers")
    *first, last = clauses
    sentence = f"{', '.join(first)}, and {last}" if first else last
    return f"{sentence}." if claim.certain else f"{sentence}, but {_doubt(claim)}."


def _doubt(claim: Claim) -> str:
    if claim.second_id:
        return "the author id is not the one on the staff list"
    if claim.contested:
        return "another author's name fits too"
    if claim.cluster.address is Address.ELSEWHERE:
        return "the address is another institution's"
    if claim.name.doubtful:
        return "the difference may mean another person"
    return "that is too little to rule out a namesake"


def _printed(signatures: Iterable[Signature], export: Export) -> str:
    """Return the commonest printed form of a name."""
    names = Counter(export.author(signature).name for signature in signatures)
    forms = ((-n, ", ".join(filter(None, (name.family, name.given)))) for name, n in names.items())
    return min(forms)[1]


def proposed_ids(person: Person, claims: Sequence[Claim], export: Export) -> list[ProposedId]:
    """Return the ids of the person's standing claims, and those printed beside their listed ids."""
    certain = dict.fromkeys(person.companion_ids, True)
    for claim in claims:
        if not claim.cluster.papers <= person.disowned:
            certain = dict.fromkeys(claim.cluster.ids, claim.certain) | certain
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


def unlisted_authors(export: Export, claimed: Collection[Signature]) -> list[UnlistedAuthor]:
    """Return the frequent authors whose signatures are not `claimed`, even possibly."""
    found = []
    for signatures in _unclaimed_authors(export, claimed):
        at_home = any(export.address(each) is Address.HOME for each in signatures)
        if len({p for p, _ in signatures}) >= FREQUENT and (at_home or not export.institution.name):
            ids = tuple(sorted({each for s in signatures for each in export.author(s).ids}))
            name, rows = _printed(signatures, export), _rows(signatures, export)
            found.append(UnlistedAuthor(name, ids, rows, at_home))
    return sorted(found, key=lambda author: (-len(author.listings), author.name, author.ids))


def _unclaimed_authors(export: Export, claimed: Collection[Signature]) -> Iterator[list[Signature]]:
    """Group signatures by id. Those without one go with the only id that has their spelling."""
    groups: dict[str | Spelling, list[Signature]] = defaultdict(list)
    for spelling, signatures in export.by_spelling.items():
        own: dict[str | Spelling, list[Signature]] = defaultdict(list)
        for signature in signatures:
            author = export.author(signature)
            # Without addresses, the members of large collaborations would fill the list.
            short = len(export.bylines[signature[0]]) <= LONG_BYLINE
            if signature not in claimed and (short or author.affiliations):
                own[main_id(author.ids) if author.ids else spelling].append(signature)
        if len(own) == 2 and spelling in own:
            bare = own.pop(spelling)
            next(iter(own.values())).extend(bare)
        for key, each in own.items():
            groups[key] += each
    for signatures in groups.values():
        if len(signatures) >= FREQUENT:
            yield [each for each in signatures if export.address(each) is not Address.ELSEWHERE]


def _rows(signatures: Iterable[Signature], export: Export) -> tuple[int, ...]:
    return tuple(sorted({export.rows[paper] for paper, _ in signatures}))

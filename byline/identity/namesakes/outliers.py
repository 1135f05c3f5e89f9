"""Find the papers on one person's list that seem to be someone else's."""

from collections.abc import Collection, Iterable, Sequence
from math import sqrt

from byline.identity.affiliations import same_institution
from byline.identity.namesakes import model
from byline.identity.namesakes.cluster import grow_main_group, join_certain_groups, sure_to_be_main
from byline.identity.namesakes.evidence import AuthorEvidence, Mention, evidence_of, links_of
from byline.identity.namesakes.model import ModelPurpose, NamesakeModel
from byline.identity.people import conflicting_aliases, names_everyone, places
from byline.names.parsing import Name
from byline.records import Author, Listing

DOUBTFUL_BELOW = 0.2
"""The chance of being the same person's under which a group of papers is flagged."""
_MIN_MAIN_PAPERS = 5
_MOST_COAUTHORS = 40
_MIN_COAUTHOR_KEYS, _LEAST_WORDS = 3, 6
_FAMILIAR_SHARE, _FOREIGN_COSINE = 0.3, 0.03
# These sources copy a profile's ORCID to all of its papers, the wrongly assigned ones too.
_INFERRED_ORCIDS = frozenset({"openalex", "semanticscholar"})


def doubtful(
    names: Sequence[Name],
    ids: Collection[str],
    listings: Sequence[Listing],
    *,
    network: NamesakeModel | None = None,
    below: float = DOUBTFUL_BELOW,
) -> dict[int, str]:
    """Return the indexes of the papers that someone should review, each with the reason.

    A paper is flagged if its author list rules the person out, or if nothing links it to their main
    group of papers. A paper that the author signed with this ORCID is never flagged.
    """
    if not names:
        return {}
    names, orcids, found = _located(names, ids, listings)
    flagged = _ruled_out(names, listings, found)
    rest = [index for index in range(len(listings)) if index not in flagged]
    signed = (_as_signed(names[0], listings[index], found[index]) for index in rest)
    if len(rest) > _MIN_MAIN_PAPERS and not _have_one_institution(signed):
        mentions = {n: _mention(names[0], orcids, listings[n], found[n]) for n in rest}
        flagged |= _outliers(mentions, network or model.shipped_model(ModelPurpose.LIST), below)
    return dict(sorted(flagged.items()))


def ruled_out(names: Sequence[Name], ids: Collection[str], listings: Sequence[Listing]) -> set[int]:
    """Return the indexes of those doubtful papers whose author list itself excludes the person."""
    names, _, found = _located(names, ids, listings)
    return set(_ruled_out(names, listings, found))


def _located(
    names: Sequence[Name], ids: Collection[str], listings: Sequence[Listing]
) -> tuple[Sequence[Name], list[str], list[tuple[int, ...]]]:
    """Return the names that are not a co-author's, the ORCIDs, and the places in each listing."""
    coauthors = conflicting_aliases(names, (listing.authors for listing in listings))
    names = [name for name in names if name not in coauthors]
    orcids = [one for one in ids if one.startswith("orcid:")]
    return names, orcids, [_own_places(names, ids, orcids, listing) for listing in listings]


def _own_places(
    names: Sequence[Name], ids: Collection[str], orcids: Collection[str], listing: Listing
) -> tuple[int, ...]:
    """Sources split one person over several profiles, so only another ORCID rules an author out."""
    found = places(names, ids, listing.authors)
    return found or (places(names, orcids, listing.authors) if len(ids) > len(orcids) else ())


def _ruled_out(
    names: Sequence[Name], listings: Sequence[Listing], found: Sequence[tuple[int, ...]]
) -> dict[int, str]:
    absent, others = {}, {}
    for index, listing in enumerate(listings):
        if found[index]:
            continue
        if places(names, (), listing.authors):
            others[index] = "The author of this name has another ORCID."
        elif names_everyone(listing.authors):
            absent[index] = f"{names[0]} is not among the authors."
    # A person who is missing from most author lists must publish under a name that is not known.
    return others | absent if len(absent) <= sum(map(bool, found)) else others


def _as_signed(name: Name, listing: Listing, own: Sequence[int]) -> Author:
    return listing.authors.people[own[0] - 1] if len(own) == 1 else Author(name)


def _mention(name: Name, orcids: Collection[str], listing: Listing, own: Sequence[int]) -> Mention:
    people, author = listing.authors.people, _as_signed(name, listing, own)
    orcid_is_reliable = listing.source not in _INFERRED_ORCIDS
    shown = enumerate(people[:_MOST_COAUTHORS], 1)
    return Mention(
        name,
        listing.title,
        tuple([person.name for place, person in shown if place not in own]),
        listing.venue,
        listing.year,
        author.affiliations,
        listing.abstract,
        tuple([one for one in author.ids if orcid_is_reliable and one in orcids]),
    )


def _outliers(mentions: dict[int, Mention], network: NamesakeModel, below: float) -> dict[int, str]:
    """Return the papers that neither the model nor an institution links to the main group."""
    indexes = sorted(mentions, key=lambda index: mentions[index].order)
    ordered = [mentions[index] for index in indexes]
    if _are_all_linked(ordered):
        return {}
    groups = join_certain_groups(evidence_of(ordered))
    chance = network.pair_scorer(model.name_features(groups))
    main, rest = grow_main_group(
        groups,
        lambda a, b: 0.0 if _is_another_field(a, b) else chance(model.pair_features(a, b)),
        below,
    )
    if len(main.members) < _MIN_MAIN_PAPERS:
        return {}
    known = _affiliations(main, ordered) if rest else set()
    return {
        indexes[member]: _reason(group, main)
        for group in rest
        if group.coauthors or group.vectors["place"].papers or group.vectors["venue"].papers
        if not _shares_institution(group, ordered, known)
        for member in group.members
    }


def _have_one_institution(signed: Iterable[Author]) -> bool:
    """Whether the same institution is on every paper, which links each to any main group."""
    shared = set.intersection(*(set(author.affiliations) for author in signed))
    return any(same_institution(text, text) for text in shared)


def _are_all_linked(mentions: Sequence[Mention]) -> bool:
    """Whether co-authors and institutions alone clear every paper, so that no model is needed.

    Weighing the words of each paper for the model takes longer than all the rest of scoring.
    """
    groups = join_certain_groups(links_of(mentions))
    main = sure_to_be_main(groups)
    known = {text for member in main for text in mentions[member].affiliations}
    return all(
        group.members[0] in main or _shares_institution(group, mentions, known) for group in groups
    )


def _shares_institution(
    group: AuthorEvidence, mentions: Sequence[Mention], known: Collection[str]
) -> bool:
    return any(same_institution(a, b) for a in _affiliations(group, mentions) for b in known)


def _is_another_field(group: AuthorEvidence, main: AuthorEvidence) -> bool:
    """Whether co-authors, venue and words are all new. The model was trained on only one field."""
    ours, theirs = group.vectors["text"], main.vectors["text"]
    if len(group.coauthors) < _MIN_COAUTHOR_KEYS or len(ours.weights) < _LEAST_WORDS:
        return False
    if len(main.members) < _MIN_MAIN_PAPERS or group.vectors["outlet"].dot(main.vectors["outlet"]):
        return False
    familiar = sum(word in theirs.weights for word in ours.weights) / len(ours.weights)
    alike = ours.dot(theirs) >= _FOREIGN_COSINE * sqrt(ours.square * theirs.square)
    return familiar < _FAMILIAR_SHARE and not alike


def _affiliations(group: AuthorEvidence, mentions: Sequence[Mention]) -> set[str]:
    return {text for member in group.members for text in mentions[member].affiliations}


def _reason(group: AuthorEvidence, main: AuthorEvidence) -> str:
    signs = ["no distinctive co-author in common"]
    if group.vectors["place"].papers and main.vectors["place"].papers:
        signs.append("another institution")
    if group.vectors["outlet"].papers and not group.vectors["outlet"].dot(main.vectors["outlet"]):
        signs.append("another venue")
    if group.years and main.years and group.years[-1] < main.years[0]:
        signs.append(f"published before the first of them ({main.years[0]})")
    others = len(group.members) - 1
    together = f" It goes with {others} more on this list." if others else ""
    return f"Unlike this person's {len(main.members)} main papers: {', '.join(signs)}.{together}"

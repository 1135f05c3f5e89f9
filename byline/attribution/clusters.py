"""Group signatures that are one person's, whoever that is, so that they are decided together."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from byline.attribution.context import PaperContext, PaperProfile
from byline.attribution.export import AddressMatch, IndexedExport, Signature, Spelling

SAME_PERSON = 3.5
"""The log odds from which two signatures with one spelling are taken to be one person's."""
_SCHEMES = ("scopus", "openalex", "orcid", "researcherid")
"""The schemes that more authors have come first."""
_GROUPS_TRIED = 2
_COMMON = 12
"""A feature that this many namesakes share does not tell them apart."""


@dataclass(eq=False, slots=True)
class Cluster:
    key: str
    signatures: list[Signature]
    identified: bool
    """Whether an author id holds the signatures together. The key is then that id."""
    address: AddressMatch
    spellings: list[Spelling]
    ids: frozenset[str]
    papers: frozenset[int]


def main_id(ids: Sequence[str]) -> str:
    def rank(identifier: str) -> tuple[int, str]:
        scheme = identifier.partition(":")[0]
        return _SCHEMES.index(scheme) if scheme in _SCHEMES else len(_SCHEMES), identifier

    return ids[0] if len(ids) == 1 else min(ids, key=rank)


def build_cluster(
    export: IndexedExport, signatures: list[Signature], identifier: str = ""
) -> Cluster:
    signatures = sorted(signatures)
    addresses = set(map(export.address, signatures))
    spellings = sorted(set(map(export.spelling, signatures)))
    paper, position = signatures[0]
    name = " ".join(spellings[0].family)
    return Cluster(
        identifier or f"name:{name}:{export.paper_key(paper)}:{position + 1}",
        signatures,
        bool(identifier),
        next(each for each in AddressMatch if each in addresses),
        spellings,
        frozenset(each for signature in signatures for each in export.author(signature).ids),
        frozenset(paper for paper, _ in signatures),
    )


def group_by_name(
    export: IndexedExport,
    context: PaperContext,
    signatures: Sequence[Signature],
    name_weight: float,
) -> list[Cluster]:
    """Group signatures with one spelling. The commoner the name, the more they have to share."""
    if len({paper for paper, _ in signatures}) < len(signatures):
        name_weight = min(name_weight, 0.0)  # A name that is twice on one paper is two people's.
    elsewhere: list[Signature] = []
    others: list[Signature] = []
    for each in signatures:
        (elsewhere if export.address(each) is AddressMatch.ELSEWHERE else others).append(each)
    groups = []
    for part in filter(None, (others, elsewhere)):
        if name_weight >= SAME_PERSON or len(part) == 1:
            groups.append(part)
        else:
            groups += _linked_groups(context, part, min(max(SAME_PERSON - name_weight, 1.0), 6.0))
    return [build_cluster(export, group) for group in groups]


def _linked_groups(
    context: PaperContext, signatures: Sequence[Signature], needed: float
) -> list[list[Signature]]:
    """Add each signature to a group with which it shares much, if the link is strong enough."""
    groups: list[list[Signature]] = []
    profiles: list[PaperProfile] = []
    holders: dict[str, list[int]] = defaultdict(list)
    for signature in signatures:
        own = PaperProfile(1, dict.fromkeys(context.circle(signature), 1), {})
        shared = [n for each in own.circle if len(holders[each]) < _COMMON for n in holders[each]]
        likeliest = sorted(set(shared), key=lambda n: (-shared.count(n), n))[:_GROUPS_TRIED]
        for number in likeliest:
            # The signatures are in order, so a group that has this paper has it last.
            is_free = groups[number][-1][0] != signature[0]
            if is_free and context.circle_link(profiles[number], own) >= needed:
                break
        else:
            number = len(groups)
            groups.append([])
            profiles.append(PaperProfile(0, {}, {}))
        groups[number].append(signature)
        profile = profiles[number]
        profile.size += 1
        for feature in own.circle:
            if feature not in profile.circle:
                holders[feature].append(number)
            profile.circle[feature] = profile.circle.get(feature, 0) + 1
    return groups

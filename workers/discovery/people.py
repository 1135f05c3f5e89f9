"""Which homepages are one person's.

A name alone joins two pages only if it is spelled out and they are not two entries of one
directory, since a department can hold namesakes.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from urllib.parse import urlsplit

from byline.documents.homepages import page_key
from byline.documents.profiles import Profile
from byline.names.comparing import compatible, family_key
from byline.names.folding import words
from byline.names.parsing import Name
from models.discovery.findings import Finding, Homepage

SCHEMES = ("orcid", "scholar", "dblp")


@dataclass(frozen=True, slots=True)
class Named:
    """A homepage whose owner is known."""

    lead_ids: frozenset[int]
    """Of the address that was asked for, and of the one that it led to."""
    name: Name
    homepage: Homepage
    finding: Finding


def identifiers(profile: Profile) -> dict[str, str]:
    return {scheme: found.value for scheme in SCHEMES if (found := getattr(profile, scheme))}


def people_among(pages: Sequence[Named]) -> list[list[Named]]:
    """No group holds two pages that contradict each other, even through a third."""
    groups = {at: [at] for at in range(len(pages))}
    for _, a, b in sorted(_ties(pages)):
        ours, theirs = groups[a], groups[b]
        if ours is not theirs and all(_agree(pages[x], pages[y]) for x in ours for y in theirs):
            ours += theirs
            groups.update(dict.fromkeys(theirs, ours))
    return [[pages[at] for at in group] for first, group in groups.items() if group[0] == first]


def _ties(pages: Sequence[Named]) -> Iterator[tuple[int, int, int]]:
    """Pairs that may be one person's, each after its rank: the surest ties are made first."""
    families: dict[str, list[int]] = {}
    for at, page in enumerate(pages):
        families.setdefault(family_key(page.name), []).append(at)
    for family in families.values():
        for a, b in combinations(family, 2):
            tests = (_same_page, _share_an_identifier, _linked, _one_site, _same_full_name)
            holding = (rank for rank, test in enumerate(tests) if test(pages[a], pages[b]))
            if (rank := next(holding, None)) is not None:
                yield rank, a, b


def _agree(a: Named, b: Named) -> bool:
    ours, theirs = identifiers(a.homepage.profile), identifiers(b.homepage.profile)
    same_ids = all(theirs.get(scheme, value) == value for scheme, value in ours.items())
    return compatible(a.name, b.name) and same_ids and not _two_entries(a, b)


def _same_page(a: Named, b: Named) -> bool:
    return a.finding.digest == b.finding.digest or not a.lead_ids.isdisjoint(b.lead_ids)


def _share_an_identifier(a: Named, b: Named) -> bool:
    return bool(identifiers(a.homepage.profile).items() & identifiers(b.homepage.profile).items())


def _linked(a: Named, b: Named) -> bool:
    return any(not y.lead_ids.isdisjoint(x.finding.page_links) for x, y in ((a, b), (b, a)))


def _one_site(a: Named, b: Named) -> bool:
    """One page lies under the other, or both under one "~user"."""
    ours, theirs = sorted(f"{page_key(each.homepage.url)}/" for each in (a, b))
    before, tilde, rest = ours.partition("/~")
    return theirs.startswith(f"{before}/~{rest.partition('/')[0]}/" if tilde else ours)


def _same_full_name(a: Named, b: Named) -> bool:
    ours, theirs = words(a.name.given)[:1], words(b.name.given)[:1]
    return ours == theirs and bool(ours) and len(ours[0]) > 1


def _two_entries(a: Named, b: Named) -> bool:
    """Neighbours in a folder, such as "people/wang-1" and "people/wang-2", and no more."""
    folders = {_folder(each.homepage.url) for each in (a, b)}
    ties = (_same_page, _share_an_identifier, _linked, _one_site)
    return len(folders) == 1 and not any(tie(a, b) for tie in ties)


def _folder(url: str) -> tuple[str, str]:
    parts = urlsplit(f"//{page_key(url)}")
    return parts.netloc, parts.path if parts.query else parts.path.rpartition("/")[0]

"""A homepage's profile and papers, as `read-homepage` and a discovery both show them."""

from collections.abc import Iterator
from dataclasses import fields

from byline.documents.profiles import Profile, ProfileDetail
from byline.records import AuthorList, Listing


def details(profile: Profile) -> dict[str, ProfileDetail]:
    return {f.name: found for f in fields(profile) if (found := getattr(profile, f.name))}


def labelled(profile: Profile) -> dict[str, ProfileDetail]:
    """Return the details under a roster's names. The tagger's "affiliation" is a department."""
    return {"department" if p == "affiliation" else p: d for p, d in details(profile).items()}


def detail_lines(profile: Profile) -> Iterator[str]:
    for part, detail in labelled(profile).items():
        source = "" if detail.source == detail.value else f'  (from "{detail.source}")'
        yield f"{part + ':':<14}{detail.value}{source}"


def names(byline: AuthorList) -> str:
    """Join the authors' names, and add an ellipsis unless their number is certain."""
    shown = ", ".join([*map(str, byline.people), *byline.groups])
    return shown if byline.count.exact or not shown else f"{shown}, …"


def paper_line(listing: Listing) -> str:
    return f"{listing.year or '':<5}{listing.title} [{names(listing.authors) or 'no names'}]"


def paper_facts(listing: Listing) -> dict[str, object]:
    shown = ("title", "year", "venue", "doi", "urls", "citations")
    return {name: getattr(listing, name) for name in shown} | {
        "authors": list(map(str, listing.authors.people)),
        "complete": listing.authors.complete,
    }

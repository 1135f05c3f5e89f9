"""The ORCID, Scholar and DBLP ids that a page links as its owner's own.

A wrong id would give a person someone else's papers, so in doubt none is given.
"""

import re

from byline.documents.homepages.link_view import name_in_label
from byline.documents.homepages.owner import line_around, names_in
from byline.documents.homepages.page import Anchor, WebPage
from byline.documents.profiles.profile import ProfileDetail
from byline.names.comparing import compatible
from byline.names.folding import words
from byline.names.parsing import Name, parse_name
from byline.sources.identifiers import guess_person_id, orcid

_PROFILE_LINK = re.compile(
    r"(?:https?:)?//(?:www\.)?(?:orcid\.org/|scholar\.google\.[a-z.]{2,6}/citations\?"
    r"|dblp\.(?:org|uni-trier\.de|dagstuhl\.de)/pid/)",
    re.I,
)
_WRITTEN_ORCID = re.compile(
    r"orcid[^\n\d]{0,30}\n?[^\n\d]{0,20}(\d{4}-\d{4}-\d{4}-\d{3}[\dX])", re.I
)
_MOST_TEXT = 100_000
_OWN_LABEL = """
    google scholar googlescholar gscholar gs citations citation orcid dblp id profile profiles page
    my here link publications publication papers list record org https http com view full all
    """
_OWN_WORDS = frozenset(_OWN_LABEL.split())
_OF_OTHERS = frozenset({"students", "alumni", "members", "collaborators", "coauthors", "postdocs"})


def own_identifiers(page: WebPage, owner: str | None) -> dict[str, ProfileDetail]:
    """By scheme. A scheme in which the page claims two ids is left out."""
    name = parse_name(owner) if owner else None
    claims: dict[str, dict[str, ProfileDetail]] = {}
    for anchor in page.anchors:
        tagged = guess_person_id(anchor.href) if _PROFILE_LINK.match(anchor.href) else None
        if tagged and _is_own(anchor, name):
            scheme, _, value = tagged.partition(":")
            claims.setdefault(scheme, {}).setdefault(value, ProfileDetail(value, anchor.href[:300]))
    for found in _WRITTEN_ORCID.finditer(page.text, 0, _MOST_TEXT):
        line = line_around(page.text, *found.span())
        if (written := orcid(found[1])) and not _names_another(line, name):
            claims.setdefault("orcid", {}).setdefault(written, ProfileDetail(written, found[0]))
    return {scheme: ids.popitem()[1] for scheme, ids in claims.items() if len(ids) == 1}


def _is_own(anchor: Anchor, owner: Name | None) -> bool:
    """People link their co-authors' and students' profiles too, by name or beside a name."""
    said = words(anchor.text)
    is_generic = not said or not _OWN_WORDS.isdisjoint(said)
    if not is_generic and not any(map(str.isdigit, said)):
        return owner is not None and compatible(parse_name(anchor.text), owner)
    if (named := name_in_label(anchor.text)) and _names_another(named, owner):
        return False
    if not _OF_OTHERS.isdisjoint(words(anchor.heading)):
        return False
    return "my" in said or not _names_another(anchor.around, owner)


def _names_another(text: str, owner: Name | None) -> bool:
    named = [m.text for m in names_in(text) if m.likeness > 2]
    people = [name for name in named if _OWN_WORDS.isdisjoint(words(name))]
    return any(owner is None or not compatible(parse_name(name), owner) for name in people)

"""The passage in which a homepage says what its owner works on."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from byline.documents.homepages.owner import find_owner, line_around, spells_name
from byline.documents.homepages.page import WebPage
from byline.documents.homepages.vocabulary import CUES, Cue
from byline.documents.profiles.contacts import impersonal, plain_email, without_contacts
from byline.documents.profiles.identifiers import own_identifiers
from byline.documents.profiles.profile import Profile, ProfileDetail
from byline.documents.profiles.tokens import telling_stretches, tokenise
from byline.errors import Extra
from byline.names.folding import words

_LISTS = frozenset({Cue.PAPERS, Cue.TEACHING, Cue.NEWS})
_END_OF_SECTION = "Publications"
"""No passage runs on past this heading, so it stands for each section that is left out."""


def research_of(page: WebPage) -> ProfileDetail | None:
    """Without any sentence that holds an address or a number to call."""
    from byline.topics import research_description  # Of the extras, it needs NumPy alone.

    passage = impersonal(research_description(list(_without_lists(page))) or "")
    return ProfileDetail(passage, passage) if passage else None


def _without_lists(page: WebPage) -> Iterator[str]:
    """Titles of papers and courses have more of a subject's words than any description has."""
    list_level = 0
    for line in page.text.split("\n"):
        level = page.section_headings.get(line)
        if level and (level <= list_level or not list_level):
            list_level = level if _announces_list(words(line)) else 0
            yield _END_OF_SECTION if list_level else line
        elif not list_level:
            yield line


def _announces_list(heading: list[str]) -> bool:
    """ "Research and teaching" may open a description."""
    is_list = not _LISTS.isdisjoint(map(CUES.get, heading)) and "and" not in heading
    return len(heading) < 5 and (is_list or "output" in heading)


_FIELDS = {
    "POS": "position",
    "AFFL": "affiliation",
    "UNIV": "university",
    "EMAIL": "email",
    "PHN": "phone",
    "FAX": "fax",
}
_CONTACT_FIELDS = ("email", "phone", "fax")
_MAILTO = re.compile(r"mailto:([^?,;]+)", re.I)
_PLACE_FIELDS = ("affiliation", "university")
_OPENING, _BESIDE = 600, 300
"""In characters."""


class _Found(NamedTuple):
    offset: int
    detail: ProfileDetail


def read_profile(
    html: str | bytes, url: str = "", *, contact: bool = False, charset: str | None = None
) -> Profile:
    """Without `contact`, no e-mail address or number is given, not even in a detail's source."""
    page = WebPage(html, charset)
    owner = find_owner(page, url)
    name = owner.name if owner else None
    tagged = _tagged(page.text)
    details = _chosen(tagged)
    if owner:
        details["name"] = ProfileDetail(owner.name, owner.source)
    if contact:
        if email := _email(page, name, [found.detail for found in tagged.get("email", [])]):
            details["email"] = email
    else:
        private = [d.value for field in _CONTACT_FIELDS for _, d in tagged.get(field, ())]
        details = {
            field: ProfileDetail(found.value, without_contacts(found, private))
            for field, found in details.items()
            if field not in _CONTACT_FIELDS
        }
    return Profile(**details, **own_identifiers(page, name), research=research_of(page))


def _tagged(text: str) -> dict[str, list[_Found]]:
    Extra.DISCOVERY.require("Reading a profile")
    from byline.documents.profiles.tagger import shipped_tagger

    tokens = tokenise(text, telling_stretches(text))
    found: dict[str, list[_Found]] = {}
    for span in shipped_tagger().tag(tokens):
        start, end = tokens.starts[span.start], tokens.end(span.end - 1)
        detail = ProfileDetail(" ".join(text[start:end].split()), line_around(text, start, end))
        found.setdefault(_FIELDS[span.tag], []).append(_Found(start, detail))
    return found


def _chosen(tagged: dict[str, list[_Found]]) -> dict[str, ProfileDetail]:
    """The first of each field. A place counts only in the opening, or beside a rank or a contact:
    further down, pages name the universities of hosts, co-authors and students."""
    anchors = [found[0].offset for field, found in tagged.items() if field not in _PLACE_FIELDS]
    chosen = {}
    for field, found in tagged.items():
        own = [
            detail
            for offset, detail in found
            if field not in _PLACE_FIELDS
            or offset < _OPENING
            or any(abs(offset - anchor) < _BESIDE for anchor in anchors)
        ]
        if own:
            chosen[field] = own[0]
    return chosen


def _email(page: WebPage, owner: str | None, tagged: list[ProfileDetail]) -> ProfileDetail | None:
    """An address made from the owner's name, in the text or in a link, before any other."""
    written = [ProfileDetail(plain_email(found.value), found.source) for found in tagged]
    links = (_MAILTO.match(anchor.href) for anchor in page.anchors)
    linked = [ProfileDetail(plain_email(unquote(link[1])), link[0]) for link in links if link]
    for found in (*written, *linked):
        local, at, _ = found.value.partition("@")
        if owner and at and spells_name(local, owner):
            return found
    return written[0] if written else None

"""Read a homepage into a `Profile`: its owner's name, position, identifiers and research."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple
from urllib.parse import unquote

from byline.documents.homepages.links import name_in_label
from byline.documents.homepages.owner import find_owner, line_around, names_in, spells_name
from byline.documents.homepages.page import Anchor, WebPage
from byline.documents.homepages.vocabulary import CUES, Cue
from byline.documents.profiles.employer import find_employer, is_statement
from byline.documents.profiles.phrases import PhraseKind, phrases_in
from byline.documents.profiles.tokens import ranges_to_tag, tokenise
from byline.errors import Extra
from byline.names.comparing import compatible
from byline.names.folding import words
from byline.names.parsing import Name, parse_name
from byline.sources.identifiers import guess_person_id, orcid


@dataclass(frozen=True, slots=True)
class ProfileDetail:
    value: str
    source: str
    """The text or link that it came from."""
    is_stated: bool = False
    """Whether a sentence says that the owner works at this institution or department now."""


@dataclass(frozen=True, slots=True)
class Profile:
    """A field is None if the page does not give it. Identifiers have no scheme prefix."""

    name: ProfileDetail | None = None
    position: ProfileDetail | None = None
    affiliation: ProfileDetail | None = None
    university: ProfileDetail | None = None
    orcid: ProfileDetail | None = None
    scholar: ProfileDetail | None = None
    dblp: ProfileDetail | None = None
    email: ProfileDetail | None = None
    phone: ProfileDetail | None = None
    fax: ProfileDetail | None = None
    research: ProfileDetail | None = None
    """The passage that says what they work on."""


_DISGUISED = r"\s*[(\[{<]\s*WORD\s*[)\]}>]\s*|\s+-?WORD-?\s+|_WORD_|\s*MARK\s*"
_AT = re.compile(_DISGUISED.replace("WORD", "(?:at|@)").replace("MARK", "@"), re.I)
_DOT = re.compile(_DISGUISED.replace("WORD", r"(?:dot|\.)").replace("MARK", r"\."), re.I)
_ADDRESS = re.compile(r"[\w+-]+(?:\.[\w+-]+)*@[\w-]+(?:\.[\w-]+)+")
_SENTENCE_END = re.compile(r"(?<=\w{4}[.;!?]) ")
_CONTACT_SIGN = re.compile(r"@\w|\d{3}|\b(?:e-?mail|phone|tel|fax)\b|[(\[]at[)\]]", re.I)


def plain_email(written: str) -> str:
    """Turn "ada [at] example [dot] edu" into an address. Anything else is left unchanged."""
    plain = _DOT.sub(".", _AT.sub("@", written.strip()[:200]))
    return plain if _ADDRESS.fullmatch(plain) else written


def _without_contact_sentences(passage: str) -> str:
    """Drop the sentences that hold an e-mail address or a phone number."""
    return " ".join(each for each in _SENTENCE_END.split(passage) if not _has_contact(each))


def _source_without_contacts(detail: ProfileDetail, private: list[str]) -> str:
    """Return the detail's source, or only its value if the source may hold contact details."""
    source = detail.source
    may_hold = _CONTACT_SIGN.search(source) or _has_contact(source)
    return detail.value if may_hold or any(text in source for text in private) else source


def _has_contact(text: str) -> bool:
    return any(
        phrase.form in {PhraseKind.EMAIL, PhraseKind.NUMBER}
        for phrase in phrases_in(tokenise(text))
    )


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


def _own_identifiers(page: WebPage, owner: str | None) -> dict[str, ProfileDetail]:
    """Return the owner's ORCID, Scholar and DBLP ids, by scheme.

    A wrong id would give a person someone else's papers, so a scheme with two ids is left out.
    """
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
    """Whether a profile link is the owner's. People also link to their co-authors and students."""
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


_LISTS = frozenset({Cue.PAPERS, Cue.TEACHING, Cue.NEWS})
_END_OF_SECTION = "Publications"
"""Replaces each section that is left out, because no passage continues past this heading."""


def _research_passage(page: WebPage) -> ProfileDetail | None:
    """Return the passage that says what the owner works on, without contact details."""
    from byline.topics import research_description  # Of the extras, it needs NumPy alone.

    passage = _without_contact_sentences(research_description(list(_without_lists(page))) or "")
    return ProfileDetail(passage, passage) if passage else None


def _without_lists(page: WebPage) -> Iterator[str]:
    """Yield the lines outside lists of papers and courses, whose titles would score too high."""
    list_level = 0
    for line in page.text.split("\n"):
        level = page.section_headings.get(line)
        if level and (level <= list_level or not list_level):
            list_level = level if _announces_list(words(line)) else 0
            yield _END_OF_SECTION if list_level else line
        elif not list_level:
            yield line


def _announces_list(heading: list[str]) -> bool:
    """Whether a heading opens a list. One like "Research and teaching" may open a description."""
    is_list = not _LISTS.isdisjoint(map(CUES.get, heading)) and "and" not in heading
    return len(heading) < 5 and (is_list or "output" in heading)


_FIELDS = {
    "POS": "position",
    "AFFL": "affiliation",
    "EMAIL": "email",
    "PHN": "phone",
    "FAX": "fax",
}
_CONTACT_FIELDS = ("email", "phone", "fax")
_MAILTO = re.compile(r"mailto:([^?,;]+)", re.I)
_OPENING, _BESIDE = 600, 300
"""In characters."""


class _Found(NamedTuple):
    offset: int
    detail: ProfileDetail


def read_profile(
    html: str | bytes, url: str = "", *, contact: bool = False, charset: str | None = None
) -> Profile:
    """Read a homepage. Unless `contact` is set, no field holds an e-mail address or a number."""
    page = WebPage(html, charset)
    owner = find_owner(page, url)
    name = owner.name if owner else None
    tagged = _tagged_details(page.text, name)
    details = _choose_details(tagged)
    if employer := find_employer(page, url, name):
        details["university"] = ProfileDetail(*employer)
    if owner:
        details["name"] = ProfileDetail(owner.name, owner.source)
    if contact:
        if email := _email(page, name, [found.detail for found in tagged.get("email", [])]):
            details["email"] = email
    else:
        private = [d.value for field in _CONTACT_FIELDS for _, d in tagged.get(field, ())]
        details = {
            field: replace(found, source=_source_without_contacts(found, private))
            for field, found in details.items()
            if field not in _CONTACT_FIELDS
        }
    return Profile(**details, **_own_identifiers(page, name), research=_research_passage(page))


def _tagged_details(text: str, owner: str | None) -> dict[str, list[_Found]]:
    Extra.DISCOVERY.require("Reading a profile")
    from byline.documents.profiles.tagger import shipped_tagger

    tokens = tokenise(text, ranges_to_tag(text))
    found: dict[str, list[_Found]] = {}
    for span in shipped_tagger().tag(tokens):
        if span.tag not in _FIELDS:
            continue
        start, end = tokens.starts[span.start], tokens.end(span.end - 1)
        stated = span.tag == "AFFL" and is_statement(
            text, start, end, frozenset(words(owner or ""))
        )
        value = " ".join(text[start:end].split())
        detail = ProfileDetail(value, line_around(text, start, end), stated)
        found.setdefault(_FIELDS[span.tag], []).append(_Found(start, detail))
    return found


def _choose_details(tagged: dict[str, list[_Found]]) -> dict[str, ProfileDetail]:
    """Take the first value of each field.

    A department counts only near the top, or beside a position or contact detail. Further down,
    pages name the departments of hosts, co-authors and students.
    """
    anchors = [found[0].offset for field, found in tagged.items() if field != "affiliation"]
    chosen = {}
    for field, found in tagged.items():
        own = [
            detail
            for offset, detail in found
            if field != "affiliation"
            or offset < _OPENING
            or any(abs(offset - anchor) < _BESIDE for anchor in anchors)
        ]
        if own:
            chosen[field] = own[0]
    return chosen


def _email(page: WebPage, owner: str | None, tagged: list[ProfileDetail]) -> ProfileDetail | None:
    """Choose the e-mail address, preferring one that is made from the owner's name."""
    written = [ProfileDetail(plain_email(found.value), found.source) for found in tagged]
    links = (_MAILTO.match(anchor.href) for anchor in page.anchors)
    linked = [ProfileDetail(plain_email(unquote(link[1])), link[0]) for link in links if link]
    for found in (*written, *linked):
        local, at, _ = found.value.partition("@")
        if owner and at and spells_name(local, owner):
            return found
    return written[0] if written else None

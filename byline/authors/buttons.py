"""Whether a button beside a list says that the page holds back some of its names."""

import re
from itertools import islice

from byline.authors.candidates import BylineLocation, CandidateList
from byline.authors.page import BLOCK, HtmlPage
from byline.authors.wording.omissions import Offer, Omission, OmissionSign, offer, sign_at
from byline.html.parser import Element

_REACH = 300
"""In letters: affiliations may stand between a list and its button."""
_MOST_ELEMENTS = 200
_LONGEST_LABEL = 50
_AUTHOR_COUNT = re.compile(r"\(?(\d{1,5}) authors\)?", re.IGNORECASE)
_OTHER_PURPOSE = re.compile(
    r"af+il|institu|inf[oa]|d[eé]tail|abstra|r[eé]sum|\bcit|\bzit|bib|share|download|pdf|note"
    r"|follow|contact|mail|orcid|profil|about|correspond|show authors|less|fewer|hide"
    r"|[单單]位|机构|所属|信息|情報|简介|摘要|引用|下载|소속|정보|цитир|скачать|аннотац|об автор",
    re.IGNORECASE,
)
_UNDISPLAYED = re.compile("display: *none", re.IGNORECASE)
_HIDDEN = re.compile(rf"hid(?:e|den)|\bd-none|\bcollapse\b|{_UNDISPLAYED.pattern}", re.IGNORECASE)
_CLIPPED = re.compile(r"truncat|clamp|collaps|overflow|ellipsis", re.IGNORECASE)
_DOTS = re.compile(r"…|\.\.\.")
_LATIN = re.compile("[A-Za-z]")


def check_buttons(site: BylineLocation, reading: CandidateList) -> None:
    """Note a button that offers more names, unless it only unhides those that were read."""
    holder = site.page.around(reading.start, reading.end)
    if reading.omission is None and (sign := _control_beside(site, reading, holder)):
        reading.note_sign(sign)
    elif reading.omission and not reading.count_stated():
        reading.stated_count = _count_in_tooltip(site.page, reading)
    if reading.omission in (Omission.TOGGLE, Omission.DOTS) and _hides_own_names(
        site.page, reading, holder
    ):
        reading.omission = None


def _count_in_tooltip(page: HtmlPage, reading: CandidateList) -> int | None:
    """An ellipsis among the names may have a label, such as "Show all 9 authors"."""
    labels = (
        e.get("aria-label") or e.get("title") for e in page.opening_in(reading.start, reading.end)
    )
    signs = (sign_at(label, 0) for label in labels if label)
    return next((sign.total for sign in signs if sign and sign.total), None)


def _control_beside(
    site: BylineLocation, reading: CandidateList, holder: Element
) -> OmissionSign | None:
    page, bounds = site.page, site.bounds
    list_end = _end_of_last_entry(page, reading, holder)
    for element in islice(page.opening_in(reading.end, bounds.end), _MOST_ELEMENTS):
        gap = page.count_letters(list_end, page.start(element))
        if gap > _REACH * site.own_page:
            break
        for label in _labels(page, element) if not gap or _is_control(element) else ():
            if sign := _sign_of(site, reading, holder, element, label, adjoins=not gap):
                return None if _is_switched_off(element, holder) else sign
    low = max(bounds.start, reading.start - 2 * _REACH)
    above = filter(_is_control, page.opening_in(low, reading.start))
    if any(offer(label) is Offer.AUTHORS for one in above for label in _labels(page, one)):
        return OmissionSign(Omission.TOGGLE, reading.end)
    return None


def _sign_of(
    site: BylineLocation,
    reading: CandidateList,
    holder: Element,
    element: Element,
    label: str,
    *,
    adjoins: bool,
) -> OmissionSign | None:
    page, start, offered = site.page, site.page.start(element), offer(label)
    if offered is Offer.AUTHORS and not (reading.has_and and "affil" in label.lower()):
        return sign_at(label, 0) or OmissionSign(Omission.TOGGLE, start)
    if not adjoins:
        return None
    same_line = BLOCK not in page.shape[reading.end : start]
    own_holder = page.start(holder) >= site.bounds.start and page.end(holder) <= site.bounds.end
    within = same_line or (own_holder and start < page.end(holder))
    if within and (count := _AUTHOR_COUNT.fullmatch(label)):
        return OmissionSign(Omission.TOGGLE, start, total=int(count[1]))
    if reading.has_and:
        return None
    # Below a list, a bare "Show more" as a rule unfolds affiliations.
    if offered is Offer.ALL or (offered is Offer.MORE and within):
        return OmissionSign(Omission.TOGGLE, start)
    if offered or not site.own_page or _OTHER_PURPOSE.search(label):
        return None
    unreadable = not _LATIN.search(label) and any(map(str.isalpha, label))
    unfolds = element.get("aria-expanded") == "false"
    if unfolds and (unreadable or (within and " " in label)) and _is_lone_control(page, element):
        return None if label in reading.names else OmissionSign(Omission.TOGGLE, start)
    return None


def _end_of_last_entry(page: HtmlPage, reading: CandidateList, holder: Element) -> int:
    """Past the last author's card, where they have an element of their own."""
    lineage = _lineage(page.element_at(reading.end - 1))
    depth = lineage.index(holder) if holder in lineage else 0
    return page.end(lineage[depth - 1]) if depth else reading.end


def _labels(page: HtmlPage, element: Element) -> list[str]:
    start, end = page.start(element), page.end(element)
    text = page.shown(start, end) if end - start < 10 * _LONGEST_LABEL else ""
    labels = (text, element.get("aria-label"), element.get("title"))
    return [label for label in labels if label and len(label) <= _LONGEST_LABEL]


def _is_control(element: Element) -> bool:
    return (
        element.tag in ("button", "summary")
        or element.get("role") == "button"
        or "aria-expanded" in element.attrib
        or "onclick" in element.attrib
        or stays_on_page(element)
    )


def stays_on_page(link: Element) -> bool:
    return link.get("href", "").startswith(("#", "javascript:"))


def _is_switched_off(element: Element, holder: Element) -> bool:
    """A template may print its button for every paper, and show it only for long lists."""
    own = set(_lineage(element)) - set(_lineage(holder))
    return any("hidden" in e.attrib or _UNDISPLAYED.search(e.get("style", "")) for e in own)


def _is_lone_control(page: HtmlPage, element: Element) -> bool:
    """Several in a row are a toolbar, or the authors' own."""
    end = page.end(element)
    later = (e for e in islice(page.opening_in(end, end + 400), 8) if _is_control(e))
    return all(page.count_letters(end, page.start(other)) for other in later)


def _hides_own_names(page: HtmlPage, reading: CandidateList, holder: Element) -> bool:
    """A server that shortens a list sends no hidden names, and no "and" in a clipped box."""
    if len(reading.names) < 3 or reading.count_stated():
        return False
    is_clipped = _CLIPPED.search(" ".join(map(_styling, _lineage(holder)[:2])))
    if reading.has_and and is_clipped and not _DOTS.search(page.shape, reading.start, reading.end):
        return True
    outside = _lineage(holder)
    first, last_but_one, last = (
        any(_HIDDEN.search(_styling(e)) for e in _lineage(page.element_at(at)) if e not in outside)
        for at in (reading.starts[0], *reading.starts[-2:])
    )
    # Dots before a last name that is shown may stand for names that were never sent.
    dotted = _DOTS.search(page.shape, reading.starts[-2], reading.end + 20)
    return not first and (last or (last_but_one and not dotted))


def _lineage(element: Element) -> list[Element]:
    return [element, *element.iterancestors()]


def _styling(element: Element) -> str:
    hidden = "hidden" * ("hidden" in element.attrib)
    return f"{element.get('class', '')} {element.get('style', '')} {hidden}"

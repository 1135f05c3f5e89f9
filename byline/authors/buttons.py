"""Notice the buttons and counts beside a list that say that some of its names are held back."""

import re
from itertools import islice

from byline.authors.candidates import BylineLocation, CandidateList
from byline.authors.wording.labels import count_before
from byline.authors.wording.omissions import Omission, OmissionSign, sign_at
from byline.html.page import BLOCK, RAISED, HtmlPage
from byline.html.parser import Element
from byline.names.author_lists.button_labels import Offer, offer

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
_STATED = re.compile(
    r"(?:(?:number of|total|no\. of) authors\W{1,30}|\bauthors \((?=\d+\)))(\d{1,5})\b", re.I
)
_MORE_ICON = re.compile(r"(?<![a-z])(?:more|plus|ellipsis|expand|dots)(?![a-z])|\A[+»>]+ ", re.I)
_PART_OF_WHOLE = re.compile(r"\b(\d{1,4}) (?:of|out of|von|de|sur|di|van|av|iz) (\d{1,5})\b")
_LEFT_OUT = re.compile(
    r"[(\[](?:\+? ?\d+ (?:\w+ )?(?:(?:co-?)?authors|others)[)\]]|incl(?:\.|uding) )"
)
_LATIN = re.compile("[A-Za-z]")


def check_buttons(location: BylineLocation, candidate: CandidateList) -> None:
    """Note a button that offers more names, unless it only unhides those that were read."""
    holder = location.page.around(candidate.start, candidate.end)
    if candidate.omission is None and (sign := _control_beside(location, candidate, holder)):
        candidate.note_sign(sign)
    elif candidate.omission and not candidate.count_stated():
        candidate.stated_count = _count_in_tooltip(location.page, candidate)
    if candidate.omission in (Omission.TOGGLE, Omission.DOTS) and hides_own_names(
        location.page, candidate, holder
    ):
        candidate.omission = None


def check_counts(location: BylineLocation, candidate: CandidateList) -> None:
    """Note a count such as "Authors (12)", "Showing 4 of 12" or "[12 authors]"."""
    shape, bounds, size = location.page.shape, location.bounds, len(candidate.names)
    unsigned = not candidate.omission and not candidate.hidden
    if unsigned and _LEFT_OUT.search(shape, candidate.start, candidate.end + 30):
        candidate.note_sign(OmissionSign(Omission.DOTS, candidate.end))
    if location.own_page and not candidate.count_stated():
        before = shape[max(bounds.start, candidate.start - 200) : candidate.start]
        near = f"{before} {shape[candidate.end : min(bounds.end, candidate.end + 300)]}"
        counts = [int(m[2]) for m in _PART_OF_WHOLE.finditer(near) if int(m[1]) == size > 2]
        counts += map(int, _STATED.findall(near))
        count = count_before(shape, bounds.start, candidate.start) or max(counts, default=0)
        if count >= size:
            candidate.stated_count = count


def _count_in_tooltip(page: HtmlPage, candidate: CandidateList) -> int | None:
    """An ellipsis among the names may have a label, such as "Show all 9 authors"."""
    labels = (
        e.get("aria-label") or e.get("title")
        for e in page.opening_in(candidate.start, candidate.end)
    )
    signs = (sign_at(label, 0) for label in labels if label)
    return next((sign.total for sign in signs if sign and sign.total), None)


def _control_beside(
    location: BylineLocation, candidate: CandidateList, holder: Element
) -> OmissionSign | None:
    page, bounds = location.page, location.bounds
    list_end = end_of_last_entry(page, candidate, holder)
    toggle = OmissionSign(Omission.TOGGLE, candidate.end)
    for element in islice(page.opening_in(candidate.end, bounds.end), _MOST_ELEMENTS):
        gap = page.count_letters(list_end, page.start(element))
        if gap > _REACH * location.own_page:
            break
        if not gap and _is_icon_for_more(page, candidate, element):
            return None if _is_switched_off(element, holder) else toggle
        for label in _labels(page, element) if not gap or _is_control(element) else ():
            if sign := _sign_of(location, candidate, holder, element, label, adjoins=not gap):
                return None if _is_switched_off(element, holder) else sign
    low = max(bounds.start, candidate.start - 2 * _REACH)
    above = filter(_is_control, page.opening_in(low, candidate.start))
    if any(offer(label) is Offer.AUTHORS for one in above for label in _labels(page, one)):
        return toggle
    return None


def _is_icon_for_more(page: HtmlPage, candidate: CandidateList, element: Element) -> bool:
    """Whether a button has no words, but a sign or class for "more". Each author's own is none."""
    if candidate.has_and or not _is_control(element):
        return False
    labels = _labels(page, element)
    if page.count_letters(page.start(element), page.end(element)) or _LATIN.search("".join(labels)):
        return False
    markup = " ".join([*labels, *(e.get("class", "") for e in islice(element.iter("*"), 4))])
    earlier = islice(page.opening_in(candidate.start, candidate.end), _MOST_ELEMENTS)
    return (
        _MORE_ICON.search(markup) is not None
        and not _OTHER_PURPOSE.search(markup)
        and not any(
            e.tag == element.tag and e.get("class") == element.get("class") for e in earlier
        )
    )


def _sign_of(
    location: BylineLocation,
    candidate: CandidateList,
    holder: Element,
    element: Element,
    label: str,
    *,
    adjoins: bool,
) -> OmissionSign | None:
    page, start, offered = location.page, location.page.start(element), offer(label)
    if offered is Offer.AUTHORS and not (candidate.has_and and "affil" in label.lower()):
        return sign_at(label, 0) or OmissionSign(Omission.TOGGLE, start)
    if not adjoins:
        return None
    same_line = BLOCK not in page.shape[candidate.end : start]
    own_holder = (
        page.start(holder) >= location.bounds.start and page.end(holder) <= location.bounds.end
    )
    within = same_line or (own_holder and start < page.end(holder))
    if within and (count := _AUTHOR_COUNT.fullmatch(label)):
        return OmissionSign(Omission.TOGGLE, start, total=int(count[1]))
    if candidate.has_and:
        return None
    # A bare "Show more" is about something else if it stands below a whole panel, or below names
    # whose footnote marks point to notes that it can unfold.
    is_beside = not {*_lineage(holder)[:3]}.isdisjoint(_lineage(element)[:3])
    is_ours = is_beside and location.own_page and RAISED not in page.shape[candidate.start : start]
    if offered is Offer.ALL or (offered is Offer.MORE and (within or is_ours)):
        return OmissionSign(Omission.TOGGLE, start)
    if offered or not location.own_page or _OTHER_PURPOSE.search(label):
        return None
    unreadable = not _LATIN.search(label) and any(map(str.isalpha, label))
    unfolds = element.get("aria-expanded") == "false"
    if unfolds and (unreadable or (within and " " in label)) and _is_lone_control(page, element):
        return None if label in candidate.names else OmissionSign(Omission.TOGGLE, start)
    return None


def end_of_last_entry(page: HtmlPage, candidate: CandidateList, holder: Element) -> int:
    """Past the last author's card, where they have an element of their own."""
    lineage = _lineage(page.element_at(candidate.end - 1))
    depth = lineage.index(holder) if holder in lineage else 0
    return page.end(lineage[depth - 1]) if depth else candidate.end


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


def hides_own_names(page: HtmlPage, candidate: CandidateList, holder: Element) -> bool:
    """A server that shortens a list sends no hidden names, and no "and" in a clipped box."""
    if len(candidate.names) < 3 or candidate.count_stated():
        return False
    is_clipped = _CLIPPED.search(" ".join(map(_styling, _lineage(holder)[:2])))
    if (
        candidate.has_and
        and is_clipped
        and not _DOTS.search(page.shape, candidate.start, candidate.end)
    ):
        return True
    outside = _lineage(holder)
    first, last_but_one, last = (
        any(_HIDDEN.search(_styling(e)) for e in _lineage(page.element_at(at)) if e not in outside)
        for at in (candidate.starts[0], *candidate.starts[-2:])
    )
    # Dots before a last name that is shown may stand for names that were never sent.
    dotted = _DOTS.search(page.shape, candidate.starts[-2], candidate.end + 20)
    return not first and (last or (last_but_one and not dotted))


def _lineage(element: Element) -> list[Element]:
    return [element, *element.iterancestors()]


def _styling(element: Element) -> str:
    hidden = "hidden" * ("hidden" in element.attrib)
    return f"{element.get('class', '')} {element.get('style', '')} {hidden}"

"""Whether a list was over before the point at which its page breaks off."""

from byline.authors.candidates import CandidateGroup, CandidateList
from byline.authors.completeness import block_around, next_section
from byline.authors.page import EDGES, HtmlDocument, HtmlPage
from byline.html.parser import Element

_LONGEST_ASIDE = 1500
"""Letters. An author's affiliations and biography are shorter, so more text is past the list."""
_NEXT_LINE = 60
"""Letters after a list's closed element that show that no second row of names was starting."""


def ends_before_break(document: HtmlDocument, account: CandidateGroup) -> bool:
    """Whether some reading that vouches for the list is seen to end."""
    vouching = [*account.witnesses, *(r for r in account.readings if r.has_stated_count)]
    return any(_has_ended(document, reading) for reading in vouching or account.readings)


def stops_in_last_name(document: HtmlDocument, reading: CandidateList) -> bool:
    """Whether the page stops in the last name, which may then be only a part of one."""
    page = reading.page
    if page is None or page.text[reading.end :].strip(EDGES):
        return False
    return page.element_at(reading.end - 1) in document.left_open


def _has_ended(document: HtmlDocument, reading: CandidateList) -> bool:
    if reading.page is not None:
        return _printed_list_has_ended(document, reading.page, reading)
    holder = reading.holder
    if holder is None:
        return True
    if holder.tag == "script":
        # Scripts often name the first author alone, and the byline that would show it is lost.
        return holder not in document.left_open and len(reading.names) > 1
    if next(holder.iterancestors("head"), None) is not None:
        return not any(element.tag == "head" for element in document.left_open)
    # Tags in the body may each stand beside their author's printed name.
    return _letters_after(document.whole(), holder) > _LONGEST_ASIDE


def _printed_list_has_ended(document: HtmlDocument, page: HtmlPage, reading: CandidateList) -> bool:
    block, whole = block_around(page, reading), document.whole()
    last = page.element_at(reading.end - 1)
    end = whole.start(last) + reading.end - page.start(last)
    if whole.count_letters(end, len(whole.text)) > _LONGEST_ASIDE:
        return True
    heading = next_section(page, reading, reading.end, len(page.text))
    if heading is not None and page.element_at(heading) not in document.left_open:
        return True
    # The element around a single name may be the first of many.
    if block in document.left_open or len(reading.names) == 1:
        return False
    between_blocks = all(element.tag in ("html", "body") for element in document.left_open)
    return reading.has_and or between_blocks or _letters_after(whole, block) > _NEXT_LINE


def _letters_after(page: HtmlPage, element: Element) -> int:
    return page.count_letters(page.end(element), len(page.text))

"""On a page that breaks off, tell whether a list is seen to end before the break."""

from byline.authors.candidates import CandidateGroup, CandidateList
from byline.authors.entries import block_around, next_section
from byline.html.page import EDGES, HtmlDocument, HtmlPage
from byline.html.parser import Element

_LONGEST_ASIDE = 1500
"""Letters. An author's affiliations and biography are shorter, so more text is past the list."""
_NEXT_LINE = 60
"""Letters after a list's closed element that show that no second row of names was starting."""


def ends_before_break(document: HtmlDocument, group: CandidateGroup) -> bool:
    """Whether some candidate that vouches for the list is seen to end."""
    vouching = [copy for copy in group.independent_copies if copy.is_placed]
    return any(_has_ended(document, candidate) for candidate in vouching or group.copies)


def stops_in_last_name(document: HtmlDocument, candidate: CandidateList) -> bool:
    """Whether the page stops in the last name, which may then be only a part of one."""
    page = candidate.location.page if candidate.location else None
    if not document.left_open or page is None or page.text[candidate.end :].strip(EDGES):
        return False
    return page.element_at(candidate.end - 1) in document.left_open


def _has_ended(document: HtmlDocument, candidate: CandidateList) -> bool:
    if candidate.location is not None:
        return _printed_list_has_ended(document, candidate.location.page, candidate)
    holder = candidate.holder
    if holder is None:
        return True
    if holder.tag == "script":
        # Scripts often name the first author alone, and the byline that would show it is lost.
        return holder not in document.left_open and len(candidate.names) > 1
    if next(holder.iterancestors("head"), None) is not None:
        return not any(element.tag == "head" for element in document.left_open)
    # Tags in the body may each stand beside their author's printed name.
    return _letters_after(document.whole(), holder) > _LONGEST_ASIDE


def _printed_list_has_ended(
    document: HtmlDocument, page: HtmlPage, candidate: CandidateList
) -> bool:
    block, whole = block_around(page, candidate), document.whole()
    last = page.element_at(candidate.end - 1)
    end = whole.start(last) + candidate.end - page.start(last)
    if whole.count_letters(end, len(whole.text)) > _LONGEST_ASIDE:
        return True
    heading = next_section(page, candidate, candidate.end, len(page.text))
    if heading is not None and page.element_at(heading) not in document.left_open:
        return True
    # The element around a single name may be the first of many.
    if block in document.left_open or len(candidate.names) == 1:
        return False
    between_blocks = all(element.tag in ("html", "body") for element in document.left_open)
    return candidate.has_and or between_blocks or _letters_after(whole, block) > _NEXT_LINE


def _letters_after(page: HtmlPage, element: Element) -> int:
    return page.count_letters(page.end(element), len(page.text))

"""Check whether a list is complete, by what surrounds it and by where the page is cut off."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from byline.authors.buttons import check_buttons, stays_on_page
from byline.authors.candidates import BylineLocation, CandidateGroup, CandidateList
from byline.authors.page import BLOCK, EDGES, HEADINGS, INLINE, SPAN, HtmlDocument, HtmlPage
from byline.authors.text.normalise import tidy
from byline.authors.text.patterns import LINE_START, NameStyle, Window
from byline.authors.wording import items
from byline.authors.wording.labels import (
    FURTHER_AUTHORS,
    count_before,
    follows_with,
    is_another_field,
    mentions_role,
)
from byline.authors.wording.omissions import Omission, OmissionSign
from byline.html.parser import Element
from byline.names.author_lists.languages import OMISSION
from byline.names.folding import words
from byline.names.groups import names_institution
from byline.names.parsing import EAST_ASIAN_FAMILY_NAMES

_REACH = 1200
_MOST_LINES = 5
_LEFT_OVER = re.compile(rf",? [a-z][a-z.`]+(?: [a-z.`]+){{0,2}}\s*+[{SPAN}{INLINE}]*+{BLOCK}")
_CAPITALISED = re.compile(r"(?<![\w'`.-])[A-Z]")
_END_OF_BYLINE = re.compile(r"\b(?:[12]\d\d\d|[Ii]n|by)\b|[:\"(\n]")
_STATED = re.compile(r"(?:number of|total|no\. of) authors\W{1,30}(\d{1,5})\b", re.IGNORECASE)
_JOINED = re.compile(r"[ *\t]*(?:[,;&]|and\b)")
_PART_OF_WHOLE = re.compile(r"\b(\d{1,4}) (?:of|out of|von|de|sur|di|van|av|iz) (\d{1,5})\b")
_NOTICE = re.compile(
    r"(?:full|complete) (?:authors? list|list of authors) (?:is|can|may|appears|available|in)\b"
    r"|for (?:a|the) (?:full|complete) (?:author list|list of authors)|first \d+ authors"
    r"|authors (?:are )?not (?:shown|displayed|listed)|list (?:\w+ ){0,2}(?:truncated|shortened)",
    re.IGNORECASE,
)
_LEFT_OUT = re.compile(
    r"[(\[](?:\+? ?\d+ (?:\w+ )?(?:(?:co-?)?authors|others)[)\]]|incl(?:\.|uding) )"
)
_PLACE_MARKUP = re.compile("af+il|institut", re.IGNORECASE)
_SUBJECT_LINK = re.compile(r"[/?&=](?:tags?|keywords?|subjects?|topics?|categor\w+)[/=:]")


def check_ending(site: BylineLocation, reading: CandidateList, *, is_tagged: bool) -> None:
    """Mark the reading as cut, or as doubtful, where its surroundings speak against it.

    `is_tagged` says that the metadata gives the same list, so that no further name is sought.
    """
    reading.page = site.page
    if (cut := OMISSION.search(reading.names[-1])) and cut.end() == len(reading.names[-1]):
        reading.distrust(f'"{cut[0]}" was read as a name', len(reading.names) - 1)
        reading.omission = Omission.WORDS
    check_buttons(site, reading)
    _heed_notices(site, reading)
    if follows_with(site.page.shape, reading.start):
        reading.distrust("it names only the co-authors of the page's owner", 0)
    if _is_owner(site, reading):
        reading.distrust("its one name is a heading above the title", 0)
    if _goes_round(reading.names):
        reading.distrust("its names come round again", 0)
    if _has_marked_place(site.page, reading):
        reading.distrust("one of its names is marked up as an affiliation", 1)
    if _ends_in_subject(site.page, reading):
        reading.distrust("it runs on into links to subjects", 1)
    if not (is_tagged or reading.omission or reading.doubt):
        if name := _name_beside(site, reading) or _name_below(site, reading):
            reading.distrust(f'"{name}" follows it, and may be one more author')
        elif rest := _left_over(site, reading):
            reading.distrust(f'"{rest}" may say that there are more authors')


def next_section(page: HtmlPage, reading: CandidateList, low: int, high: int) -> int | None:
    """Where a heading or label starts that is not one of the list's names, nor about them."""
    for element in islice(page.opening_in(low, high), 500):
        if element.tag in HEADINGS or element.tag in ("dt", "th"):
            start, end = page.start(element), page.end(element)
            text = page.shown(start, end)
            if any(start <= at < end for at in reading.starts) or names_institution(text):
                continue
            is_own_label = text in page.text[max(0, reading.start - 300) : reading.start]
            is_name = start >= reading.end and items.likeness(text) > items.STRONG
            if not (is_own_label or is_name or items.is_about_author(text)):
                return start
    return None


def _heed_notices(site: BylineLocation, reading: CandidateList) -> None:
    """Such as "Authors (12)", "Showing 4 of 12" and "The full list of authors is in the PDF"."""
    shape, bounds = site.page.shape, site.bounds
    before = shape[max(bounds.start, reading.start - 200) : reading.start]
    after = shape[reading.end : min(bounds.end, reading.end + 300)]
    if (
        not reading.omission
        and not reading.hidden
        and _LEFT_OUT.search(shape, reading.start, reading.end + 30)
    ):
        reading.note_sign(OmissionSign(Omission.DOTS, reading.end))
    if not reading.groups and _NOTICE.search(after):
        reading.note_sign(OmissionSign(Omission.TOGGLE, reading.end))
    if site.own_page and not reading.count_stated():
        near, size = f"{before} {after}", len(reading.names)
        counts = [int(m[2]) for m in _PART_OF_WHOLE.finditer(near) if int(m[1]) == size > 2]
        counts += map(int, _STATED.findall(near))
        count = count_before(shape, bounds.start, reading.start) or max(counts, default=0)
        if count > size + len(reading.groups):
            reading.stated_count = count


def _is_owner(site: BylineLocation, reading: CandidateList) -> bool:
    """A homepage may list bare titles under its owner's name."""
    above_title = not site.bounds.start and site.bounds.end < len(site.page.text)
    alone = len(reading.names) == 1 and not site.own_page
    return alone and above_title and block_around(site.page, reading).tag in HEADINGS


def _left_over(site: BylineLocation, reading: CandidateList) -> str | None:
    """A few small words that end the list's line may be "et al." in any language."""
    rest = _LEFT_OVER.match(site.page.shape, reading.end, site.bounds.end)
    if rest is None or reading.has_and or reading.groups or mentions_role(rest[0]):
        return None
    return None if items.is_about_author(rest[0]) else site.page.shown(*rest.span()).strip(", ")


def _name_beside(site: BylineLocation, reading: CandidateList) -> str | None:
    """A list of one, with a stranger on its line, may have glue that no reader knows."""
    if len(reading.names) > 1:
        return None
    low, high = reading.end, min(site.bounds.end, reading.end + 120)
    window = Window(tidy(site.page.shape[low:high]), site.page.text[low:high])
    line = _END_OF_BYLINE.split(window.text, maxsplit=1)[0]
    if mentions_role(line) or names_institution(line):
        return None
    spans = (
        window.name_at(word.start(), NameStyle.GIVEN_FIRST) for word in _CAPITALISED.finditer(line)
    )
    names = (window.name(span) for span in spans if span and window.likeness(span) > 3)
    return next((name for name in names if not site.seed.shares_family_name(name)), None)


def _goes_round(names: list[str]) -> bool:
    """Some authors share a printed name, but not half of them: these are cards, or countries."""
    if len(names) < 6:
        return False
    name, times = Counter(names).most_common(1)[0]
    is_rare = "." not in name and EAST_ASIAN_FAMILY_NAMES.isdisjoint(words(name))
    return 2 * len(set(names)) <= len(names) or (is_rare and times > max(2, len(names) / 10))


def _has_marked_place(page: HtmlPage, reading: CandidateList) -> bool:
    """The name model takes "Johns Hopkins" for a person, though its markup may say otherwise."""

    def is_place(start: int) -> bool:
        element = page.element_at(start)
        holders = (element, *islice(element.iterancestors(), element.tag == "a"))
        return any(_PLACE_MARKUP.match(one.get("class", "")) for one in holders)

    return not is_place(reading.starts[0]) and any(map(is_place, reading.starts[1:20]))


def _ends_in_subject(page: HtmlPage, reading: CandidateList) -> bool:
    """Blogs file a paper under "Monte Carlo" as they do under its authors."""
    first, last = (page.element_at(reading.starts[at]).get("href", "") for at in (0, -1))
    return bool(_SUBJECT_LINK.search(last)) and not _SUBJECT_LINK.search(first)


def _name_below(site: BylineLocation, reading: CandidateList) -> str | None:
    """A stranger who opens one of the next lines, marked up as the list's own names are."""
    page, low = site.page, reading.end
    high = min(site.bounds.end, low + _REACH)
    # Among other papers, a list has more than its next line only inside a block of its own.
    block = block_around(page, reading)
    own_block = page.start(block) >= site.bounds.start and page.end(block) <= site.bounds.end
    own_end = high if site.own_page else page.end(block) * own_block
    high = min(high, max(own_end, low) + _REACH // 4)
    high = next_section(page, reading, low, high) or high
    if BLOCK not in page.shape[low:high]:
        return None
    window = Window(tidy(page.shape[low:high]), page.text[low:high])
    known = set(words(" ".join(reading.names[:50] + reading.names[-50:])))
    markings = {_marking(page.element_at(reading.starts[at])) for at in (0, -1)}
    for number, (start, labelled) in enumerate(_line_starts(window.text)):
        is_own = low + start < own_end
        if number and not is_own:
            return None
        span = window.name_at(start, NameStyle.GIVEN_FIRST)
        if span is None or mentions_role(window.text[start:].partition("\n")[0]):
            continue
        name = window.name(span)
        if any(len(word) > 2 and word in known for word in words(name)[-1:]):
            return None
        odds, alike = items.likeness(name), _marking(page.element_at(low + start)) in markings
        if odds > 0 and (labelled or (alike and _opens_list(window, span[1]))):
            return name
        if odds > items.STRONG and alike and is_own:
            return name
    return None


def _line_starts(text: str) -> Iterator[tuple[int, bool]]:
    """Where each line starts, up to the record's next field; and whether after a label."""
    done = 0
    for line in islice(LINE_START.finditer(text), _MOST_LINES):
        passed = text[done : line.start()]
        if is_another_field(passed) or (done and mentions_role(passed)):
            return
        if label := FURTHER_AUTHORS.match(text, line.end()):
            yield label.end(), True
            return
        yield (done := line.end()), False


def block_around(page: HtmlPage, reading: CandidateList) -> Element:
    """The innermost block element that holds the whole list."""
    holder = page.around(reading.start, reading.end)
    blocks = (e for e in (holder, *holder.iterancestors()) if page.shape[page.start(e)] == BLOCK)
    return next(blocks, holder)


def _opens_list(window: Window, end: int) -> bool:
    following = window.name_at(window.after_glue(end), NameStyle.GIVEN_FIRST)
    return bool(_JOINED.match(window.text, end)) and window.likeness(following) > items.STRONG


def _marking(element: Element) -> tuple[object, ...]:
    """Bare links differ too: one that stays on the page is a button, as "Save" is."""
    return element.tag, element.get("class"), stays_on_page(element)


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

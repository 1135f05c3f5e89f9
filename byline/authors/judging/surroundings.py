"""Measure what stands around and inside a printed list: its title, its labels and other text."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, pairwise
from math import log2
from unicodedata import category

from rapidfuzz import fuzz

from byline.authors.buttons import end_of_last_entry, hides_own_names, stays_on_page
from byline.authors.candidates import BylineLocation, CandidateList
from byline.authors.entries import EntryOrder, PrintedTitle, block_around, next_section
from byline.authors.locate import is_set_aside
from byline.authors.text.normalise import tidy
from byline.authors.text.patterns import LINE_START, NameStyle, Window
from byline.authors.wording import items, labels
from byline.html.page import BLOCK, HEADINGS, HtmlPage, collapse
from byline.html.parser import Element
from byline.names.author_lists.button_labels import offer
from byline.names.author_lists.languages import CONJUNCTIONS, OTHERS, any_of
from byline.names.author_lists.reader import read_byline
from byline.names.east_asian import in_east_asian_script
from byline.names.folding import words
from byline.names.groups import names_institution

Features = dict[str, float]

_REACH = 1200
_CLOSE = 45
_MOST_LINES = 5
_SURE_NAME = 3
_FIELD_TAGS = ("dt", "th", "label", "b", "strong", *HEADINGS[2:])
_LINE = re.compile(rf"[A-Za-z][^{BLOCK}]*")
_LONG_WORD = re.compile("[A-Za-z]{3,}")
_SECTION_OF_OTHERS = re.compile(
    r"relat|recomm|similar|suggest|cit(?:ed|ing)|refer|biblio|popular|trending|sidebar", re.I
)
_CONTACT = re.compile(r"@|\[email|e-?mail|correspond", re.IGNORECASE)
_EAST_ASIAN_CONTACT = re.compile(r"(?:通[讯訊信]作者|責任著者|連絡先|교신 ?저자)\W*\Z")
_NOT_AN_AUTHOR = re.compile(
    r"af+il|institut|editor|advis|supervis|keyword|[/?&=](?:tags?|subjects?|topics?|categor\w+)\b",
    re.IGNORECASE,
)
_END_OF_BYLINE = re.compile(
    r"(?<![\w-])[12]\d\d\d\b|\b(?:[Ii]n|by)\b|[:\"\n{}]|(?:\A|(?<=[a-z)\]*]{2}))\.(?=[\s*]|\Z)"
)
_MARKS = re.compile(r"(?:[ \t*,\d]|[a-z]\b(?= *[,*\t\n]| *\Z))*+")
_CITED_TITLE = re.compile(
    r'(?=.*\b(?:19|20)\d\d\b)\W*+(?:\d{4}[a-z]?\W++)?(?!In\b)([A-Z][^.,?"]{15,}+)\W++[A-Za-z]'
)
_LEADS_IN = re.compile(r" [a-z]+ [a-z]+\Z")
_PIECE = re.compile(r"(?<![^\t|*)\]\d, ])[A-Za-z][^\t|*(\[\d]*+")
_DOTS = re.compile(r",[\s\x01-\x05]*(?:…|\.\.\.)")
_READING_TIME = re.compile(r"min(?:ute)?s?\b")
_BRACKETS = re.compile(r"\([^()]*\)?")
_LAST_REMARK = re.compile(r"[ \t*,]*[(\[]([^()\[\]\n]{2,40})[)\]]")
_ADDS = re.compile(rf"(?:{any_of(CONJUNCTIONS - {'in', 'a'})}|plus) (?![A-Z])|[和及]其")
_JOINED = re.compile(r"[ *\t]*(?:[,;&]|and\b)")
_NUMBER = re.compile(
    r"\+ ?\d{1,3}\b(?![ -]\d)|\b\d{1,3} ?\+|\b1 ?(?:/|[a-z]{2,3}) ?\d{1,2}\b(?![/.])"
)
_COUNTING_ATTRIBUTE = re.compile("remain|more|hidden|count|total|overflow|extra|rest")
_NOTICE = re.compile(
    r"(?:full|complete) (?:authors? list|list of authors)|first \d+ authors"
    r"|authors (?:are )?not (?:shown|displayed|listed)|list (?:\w+ ){0,2}(?:truncated|shortened)",
    re.IGNORECASE,
)


def placement(location: BylineLocation, candidate: CandidateList) -> Features:
    """Measure how well the list is tied to the title, and what else it could belong to."""
    page, shape, bounds = location.page, location.page.shape, location.bounds
    start, end = candidate.start, candidate.end
    low = max(bounds.start, start - _REACH)
    lines = list(_LINE.finditer(shape, low, start))[-3:]
    above = [collapse(line[0]) for line in lines]
    rest = shape[end : min(bounds.end, end + 300)]
    found: Features = {
        "is_labelled": labels.is_labelled_author(shape, start),
        "set_aside": is_set_aside(candidate)
        or labels.follows_with(shape, start)
        or labels.role_precedes(shape, start)
        or _EAST_ASIAN_CONTACT.search(page.shown(max(low, start - 30), start)) is not None
        or any(_heads_other_papers(page, line) for line in lines[-1:]),
        "contact_beside": len(candidate.names) < 3
        and _CONTACT.search(" ".join([*above[-1:], collapse(rest)[:80]])) is not None,
        "contested": candidate.is_contested,
    }
    title = PrintedTitle(page, candidate.title) if candidate.title else None
    below = list(islice(_LINE.finditer(shape, end, end + len(rest)), 1))
    if location.own_page and (title is None or start > title.span.start):
        own = collapse(shape[title.span.start : title.span.end]) if title else ""
        cited = _CITED_TITLE.match(collapse(rest.partition(BLOCK)[0]))
        near = [collapse(one[0]) for one in (*lines, *below) if _is_entry_title(location, one)]
        found |= {
            "other_title": any(
                items.may_be_title(text) and fuzz.partial_ratio(text.lower(), own.lower()) < 90
                for text in (*near, *(cited.groups() if cited else ()))
            ),
            "unknown_label": len(candidate.names) < 3
            and any(_is_label(page, line, start) for line in lines[-1:])
            and not any(labels.mentions_authors(page.shown(*one.span())) for one in lines[-2:]),
        }
    if title is None or (start > title.span.start and title.distance_to(candidate) > _CLOSE):
        lineage = islice(page.element_at(start).iterancestors(), 6)
        markup = " ".join(f"{e.get('class', '')} {e.get('id', '')}" for e in lineage)
        headings = [e for e in page.opening_in(low, start) if e.tag in HEADINGS]
        markup += "".join(page.shown(page.start(e), page.end(e)) for e in headings[-2:])
        found |= {
            "title_above": any(_is_title(page, line) for line in lines),
            "title_below": any(_is_title(page, line) for line in below),
            "in_sentence": len(_LONG_WORD.findall(rest.partition(BLOCK)[0])) > 2,
            "among_other_papers": _SECTION_OF_OTHERS.search(markup) is not None,
        }
    if title is None:
        distance = log2(1 + page.count_letters(bounds.start, start)) * bool(bounds.start)
        return found | {"away_from_title": 1, "distance": distance}
    is_before = start < title.span.start
    is_listed = not location.own_page and title.is_on_other_line(candidate)
    order = (
        title.entry_order(candidate) if is_listed and (is_before or not title.is_heading) else None
    )
    return found | {
        "distance": log2(1 + title.distance_to(candidate)),
        "other_entry": is_listed and title.is_parted_from(candidate),
        "divided": is_listed and title.has_divider_before(candidate),
        "wrong_side": order is (EntryOrder.TITLE_FIRST if is_before else EntryOrder.AUTHORS_FIRST),
        "page_owner": is_before and is_listed and block_around(page, candidate).tag in HEADINGS,
    }


def _heads_other_papers(page: HtmlPage, line: re.Match[str]) -> bool:
    is_heading = page.element_at(line.start()).tag in HEADINGS
    return is_heading and len(line[0]) < 20 and labels.is_rail_heading(collapse(line[0]))


def _is_title(page: HtmlPage, line: re.Match[str]) -> bool:
    """Whether a line is a heading or a link of several words, as another paper's title is."""
    text, element = collapse(line[0]), page.element_at(line.start())
    is_set_off = any(
        e.tag in ("a", *HEADINGS) for e in (element, *islice(element.iterancestors(), 2))
    )
    return is_set_off and 3 < len(text.split()) < 35 and not items.is_about_author(text)


def _is_entry_title(location: BylineLocation, line: re.Match[str]) -> bool:
    """Whether a line is a title in one element with the list, which the page's title is outside."""
    page, name, bounds = location.page, location.mention, location.bounds
    entry = page.around(min(line.start(), name.start), max(line.end(), name.end))
    is_entry = page.start(entry) >= bounds.start and page.end(entry) <= bounds.end
    return is_entry and _is_title(page, line)


def _is_label(page: HtmlPage, line: re.Match[str], start: int) -> bool:
    """Whether a line says what the names at `start` are, as a field's label or a sentence does."""
    text, element = page.shown(*line.span()), page.element_at(line.start())
    is_field = element.tag in _FIELD_TAGS and text.count(" ") < 3
    if line.end() == start and (is_field or _LEADS_IN.search(text)):
        return True
    is_label = text.endswith((":", "\uff1a")) or (is_field and element.getnext() is not None)
    return is_label and len(text) < 40 and not items.group(text)


def irregularity(page: HtmlPage, candidate: CandidateList) -> Features:
    """Measure how much the last name, or the text before it, differs from the others."""
    starts = candidate.starts[:3] + candidate.starts[3:][-12:]
    if len(starts) < 2:
        return {}
    first, *others = (page.element_at(at) for at in starts)
    markings = Counter(map(_marking, (first, *others)))
    tail = candidate.starts[-13:]
    gaps = [page.shape[a:b] for a, b in pairwise(tail)]
    lines = [len(_LINE.findall(gap)) + gap.rstrip("\x01\x04 ").endswith(BLOCK) for gap in gaps]
    is_odd = markings[_marking(others[-1])] == 1 and len(markings) == 2
    return {
        "odd_markup": is_odd,
        "odd_gap": min(3, max(lines) - min(lines)) if len(gaps) > 1 else 0,
        "marked_as_other": (is_odd and candidate.names[-1].split()[-1].islower())
        or (not _is_marked_as_other(first) and any(map(_is_marked_as_other, others))),
    }


def _is_marked_as_other(element: Element) -> bool:
    holders = (element, *islice(element.iterancestors(), element.tag == "a"))
    markup = " ".join(f"{one.get('class', '')} {one.get('href', '')}" for one in holders)
    return _NOT_AN_AUTHOR.search(markup) is not None


def _marking(element: Element) -> tuple[object, ...]:
    """Bare links differ too: one that stays on the page is a button, as "Save" is."""
    return element.tag, element.get("class"), stays_on_page(element)


def unexplained_text(location: BylineLocation, candidate: CandidateList) -> Features:
    """Measure the text after the last name that may be more names, or may say that there are."""
    page, bounds = location.page, location.bounds
    entry_end = end_of_last_entry(page, candidate, page.around(candidate.start, candidate.end))
    found: Features = {
        **_names_below(location, candidate),
        "dots_inside": _DOTS.search(page.shape, candidate.start, candidate.end) is not None
        and not hides_own_names(page, candidate, page.around(candidate.start, candidate.end)),
    }
    # An author's card may stand between their name and what follows the list.
    for low in {candidate.end, entry_end}:
        high = min(bounds.end, low + 300)
        window = Window(tidy(page.shape[low:high]), page.text[low:high])
        for name, value in _read_rest(window, candidate).items():
            found[name] = max(found.get(name, 0), value)
    if _ends_in_other_script(candidate.names):
        found["words_after"] = 1
    has_marks = "+" in page.shape[candidate.start : candidate.end]
    found["number_after"] = (found["number_after"] and not has_marks) or any(
        _COUNTING_ATTRIBUTE.search(key) and value.isdigit() and value != "0"
        for element in islice(page.opening_in(candidate.end, min(bounds.end, entry_end + 8)), 30)
        for key, value in element.items()
    )
    return found


def _ends_in_other_script(names: list[str]) -> bool:
    """Whether the last name has taken in words of a script without capitals, which no other has."""
    *others, last = names[-3:]
    first, _, rest = last.partition(" ")
    if last.isascii() or first == first.lower() or in_east_asian_script(rest[-1:] or first):
        return False
    return _has_caseless_letter(rest) and not any(map(_has_caseless_letter, others))


def _has_caseless_letter(text: str) -> bool:
    return any(category(letter) == "Lo" and letter not in "ªº" for letter in text)


def _remark_adds_authors(window: Window) -> bool:
    """Whether a remark in brackets goes on with the list, as "(plus nine)" does."""
    remark = _LAST_REMARK.match(window.text)
    text = window.printed(remark.span(1)) if remark else ""
    return _ADDS.match(text) is not None and not items.group(text)


def _read_rest(window: Window, candidate: CandidateList) -> Features:
    text = window.text
    start = marks.end() if (marks := _MARKS.match(text)) else 0
    stop = _END_OF_BYLINE.search(text, start)
    text = _BRACKETS.sub(lambda remark: "*" * len(remark[0]), text)
    pieces = _PIECE.finditer(text, start, stop.start() if stop else len(text))
    line = ", ".join(window.printed(piece.span()) for piece in islice(pieces, 3))
    next_line = next(filter(None, (part.strip(" \t*") for part in text.split("\n"))), "")
    found: Features = {
        "number_after": len(next_line) < 25 and _NUMBER.search(next_line) is not None,
        "notice_after": not candidate.groups and _NOTICE.search(window.text) is not None,
    }
    is_aside = names_institution(line[:60]) or items.group(line) or _READING_TIME.match(line)
    if line and not (is_aside or labels.mentions_role(line) or offer(line)):
        printed = read_byline(line)
        left = (*printed.names, *printed.unexplained)
        known = words(candidate.names[-1])
        left = tuple(item for item in left if not _is_explained(item, known))
        is_phrase = " " in line and not (printed.groups or printed.affiliations)
        is_lower = not line[0].isupper() and not in_east_asian_script(line[0])
        is_wording = is_lower and (is_phrase or bool(left))
        likeness = max(map(items.likeness, left), default=items.NEVER)
        found |= {"words_after": printed.cut or is_wording, "name_after": max(0.0, likeness + 1)}
    elif (
        stop
        and stop[0] == "."
        and (span := window.name_at(window.after_glue(stop.end()), NameStyle.GIVEN_FIRST))
    ):
        found["name_after_stop"] = max(0.0, window.likeness(span))
    if _remark_adds_authors(window) or (line.strip().lower() in OTHERS and not candidate.has_and):
        found["words_after"] = 1
    return found


def _is_explained(item: str, last_name: list[str]) -> bool:
    parts = words(item)
    return (
        (item.isascii() and sum(map(len, parts)) < 2)
        or not parts
        or parts[-1] in last_name
        or (items.is_about_author(item) and (len(parts) == 1 or item[0].isupper()))
        or items.are_degrees(item, others_have_some=False)
    )


def _names_below(location: BylineLocation, candidate: CandidateList) -> Features:
    """Measure strangers who open the next lines. One marked up as the list's names counts most."""
    found: Features = {}
    page, low, bounds = location.page, candidate.end, location.bounds
    high = min(bounds.end, low + _REACH)
    # Among other papers, a list has more than its next line only inside a block of its own.
    block = block_around(page, candidate)
    own_block = page.start(block) >= bounds.start and page.end(block) <= bounds.end
    own_end = high if location.own_page else page.end(block) * own_block
    high = min(high, max(own_end, low) + _REACH // 4)
    high = next_section(page, candidate, low, high) or high
    if BLOCK not in page.shape[low:high]:
        return found
    window = Window(tidy(page.shape[low:high]), page.text[low:high])
    markings = {_marking(page.element_at(candidate.starts[at])) for at in (0, -1)}
    for number, (start, labelled) in enumerate(_line_starts(window.text)):
        is_own = low + start < own_end
        if number and not is_own:
            break
        span = window.name_at(start, NameStyle.GIVEN_FIRST)
        if span is None or (odds := window.likeness(span)) <= 0:
            continue
        if labels.mentions_role(window.text[start:].partition("\n")[0]):
            continue
        known = words(" ".join(candidate.names[:50] + candidate.names[-50:]))
        family = "".join(words(window.name(span))[-1:])
        if len(family) > 2 and family in known:
            markings = set()
            continue
        alike = _marking(page.element_at(low + start)) in markings
        is_likely = (odds > items.STRONG and is_own) or _opens_list(window, span[1])
        if labelled or (alike and is_likely):
            return {"name_below": 1}
        if location.own_page and odds > _SURE_NAME and not (family in known or candidate.has_and):
            found["stranger_below"] = 1
    return found


def _line_starts(text: str) -> Iterator[tuple[int, bool]]:
    """Yield where each line starts, up to the record's next field, and whether after a label."""
    done = 0
    for line in islice(LINE_START.finditer(text), _MOST_LINES):
        passed = text[done : line.start()]
        if labels.is_another_field(passed) or (done and labels.mentions_role(passed)):
            return
        if label := labels.FURTHER_AUTHORS.match(text, line.end()):
            yield label.end(), True
            return
        yield (done := line.end()), False


def _opens_list(window: Window, end: int) -> bool:
    following = window.name_at(window.after_glue(end), NameStyle.GIVEN_FIRST)
    return bool(_JOINED.match(window.text, end)) and window.likeness(following) > items.STRONG

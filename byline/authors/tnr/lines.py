"""Bylines of several lines, where affiliations stand between the names."""

from collections.abc import Iterator
from itertools import islice

from byline.authors.candidates import SURE_MARGIN
from byline.authors.text.patterns import LINE_START, Glue, Separator
from byline.authors.text.window import Span, Window
from byline.authors.tnr.list_style import ListStyle
from byline.authors.weights import Text
from byline.authors.wording.labels import FURTHER_AUTHORS, has_other_role, is_another_field
from byline.authors.wording.omissions import sign_at
from byline.names.folding import words
from byline.names.groups import names_institution

MOST_LINES = 4


def place_follows(habits: ListStyle) -> bool:
    """Whether the last name is followed on its line by a comma and an affiliation."""
    if len(habits.spans) > 1 and not habits.has_remarks:
        return False
    end = habits.spans[-1][1]
    rest = habits.window.text[end : end + 60].partition("\n")[0].lstrip(" *\t")
    return rest.startswith(",") and (habits.has_remarks or names_institution(rest))


def take_next_line(habits: ListStyle) -> bool:
    """Skip the last name's affiliation, and take the name that opens a line after it."""
    window = habits.window
    if habits.closed or habits.separator not in (None, Separator.LINE):
        return False
    for remark, start in _lines_below(habits) if window.starts_line(habits.spans[-1][0]) else ():
        if sign := sign_at(window.text, window.text.rfind("\n", 0, start)):
            habits.reading.note_sign(sign)
            return False
        span = habits.name_at(start)
        if span and remark.strip() and _opens_entry(habits, span, remark):
            habits.has_remarks = True
            habits.take(span, Glue(Separator.LINE, conjunction=False))
            return True
    return False


def take_next_part(habits: ListStyle) -> bool:
    """A byline goes on under "Other authors", or after the affiliation of its first few names."""
    window = habits.window
    for remark, start in _lines_below(habits):
        label = FURTHER_AUTHORS.match(window.text, start)
        span = habits.name_at(label.end() if label else start)
        if span is None or window.name(span) in habits.reading.names:
            continue
        if window.likeness(span) > 0 if label else _opens_part(habits, span, remark):
            habits.take(span, Glue(habits.separator or Separator.LINE, conjunction=False))
            habits.separator, habits.has_asides = None, True
            return True
    return False


def _lines_below(habits: ListStyle) -> Iterator[tuple[str, int]]:
    """What is passed to reach each of the next lines, and where it starts."""
    window, end = habits.window, habits.spans[-1][1]
    if not window.own_page or habits.reading.omission:
        return
    for line in islice(LINE_START.finditer(window.text, end, end + 1500), MOST_LINES):
        window.seen_to = max(window.seen_to, line.end())
        if is_another_field(remark := window.text[end : line.start()]):
            return
        yield remark, line.end()


def _opens_part(habits: ListStyle, span: Span, remark: str) -> bool:
    window = habits.window
    if window.likeness(span) < SURE_MARGIN or has_other_role(window.text, *span):
        return False
    alike = window.starts_line(habits.spans[0][0]) and (
        window.opening(span) == window.opening(habits.spans[0])
    )
    placed = names_institution(remark) and names_institution(window.text[span[1] : span[1] + 250])
    return alike and placed and _is_new(window.name(span), habits.reading.names)


def _is_new(name: str, names: list[str]) -> bool:
    return not any(words(name)[-1] in words(known) for known in names[:50])


def _opens_entry(habits: ListStyle, span: Span, remark: str) -> bool:
    window = habits.window
    name = window.name(span)
    if name in (habits.reading.names[0], habits.reading.names[-1]):
        return False
    if has_other_role(window.text, *span) or _frame(window, span) != _frame(
        window, habits.spans[-1]
    ):
        return False
    remarks = f"{remark} {window.text[span[1] : span[1] + 150]}"
    if habits.separator is None and not names_institution(remarks):
        return False
    odds = window.likeness(span) + Text.AFTER_REMARK + Text.SAME_BREAK * (len(habits.spans) > 1)
    if abs(odds) < SURE_MARGIN:
        habits.reading.doubt_name(name)
    return odds > 0


def _frame(window: Window, span: Span) -> tuple[str, str]:
    """The markup that opens a name, and the sign that follows it."""
    closing = window.text[span[1] : span[1] + 200].lstrip(" *\t")[:1]
    return window.opening(span), closing if closing in ",(\n~-" else ""

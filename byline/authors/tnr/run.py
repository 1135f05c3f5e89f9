"""Follow a run of names through the text, over one or several lines, and decide where it ends."""

import re
from collections.abc import Iterator
from itertools import islice

from byline.authors.candidates import SURE_MARGIN, Doubt
from byline.authors.text.patterns import (
    EREGS,
    LINE_START,
    Glue,
    NameStyle,
    Separator,
    Span,
    Window,
    read_glue,
)
from byline.authors.tnr.list_style import ListStyle, TextWeights
from byline.authors.tnr.non_names import NonNames, may_be_author
from byline.authors.wording import items
from byline.authors.wording.labels import (
    FURTHER_AUTHORS,
    has_other_role,
    is_another_field,
    role_differs,
    role_follows,
)
from byline.authors.wording.omissions import Omission, OmissionSign, sign_at
from byline.names.folding import words
from byline.names.groups import names_institution

MOST_LINES = 4


def affiliation_follows(style: ListStyle) -> bool:
    """Whether the last name is followed on its line by a comma and an affiliation."""
    if len(style.spans) > 1 and not style.has_remarks:
        return False
    end = style.spans[-1][1]
    rest = style.window.text[end : end + 60].partition("\n")[0].lstrip(" *\t")
    return rest.startswith(",") and (style.has_remarks or names_institution(rest))


def take_next_line(style: ListStyle) -> bool:
    """Skip the last name's affiliation, and take the name that opens a line after it."""
    window = style.window
    if style.closed or style.separator not in (None, Separator.LINE):
        return False
    for remark, start in _lines_below(style) if window.starts_line(style.spans[-1][0]) else ():
        if sign := sign_at(window.text, window.text.rfind("\n", 0, start)):
            style.candidate.note_sign(sign)
            return False
        span = style.name_at(start)
        if span and remark.strip() and _opens_entry(style, span, remark):
            style.has_remarks = True
            style.take(span, Glue(Separator.LINE, conjunction=False))
            return True
    return False


def take_next_part(style: ListStyle) -> bool:
    """Take a name under "Other authors", or after the affiliation of the first few names."""
    window = style.window
    for remark, start in _lines_below(style):
        label = FURTHER_AUTHORS.match(window.text, start)
        span = style.name_at(label.end() if label else start)
        if span is None or window.name(span) in style.candidate.names:
            continue
        if window.likeness(span) > 0 if label else _opens_part(style, span, remark):
            style.take(span, Glue(style.separator or Separator.LINE, conjunction=False))
            style.separator, style.has_skipped_text = None, True
            return True
    return False


def _lines_below(style: ListStyle) -> Iterator[tuple[str, int]]:
    """Yield the text that is skipped to reach each of the next lines, and the line's start."""
    window, end = style.window, style.spans[-1][1]
    if not window.own_page or style.candidate.omission:
        return
    for line in islice(LINE_START.finditer(window.text, end, end + 1500), MOST_LINES):
        window.seen_to = max(window.seen_to, line.end())
        if is_another_field(remark := window.text[end : line.start()]):
            return
        yield remark, line.end()


def _opens_part(style: ListStyle, span: Span, remark: str) -> bool:
    window = style.window
    if window.likeness(span) < SURE_MARGIN or has_other_role(window.text, *span):
        return False
    alike = window.starts_line(style.spans[0][0]) and (
        window.opening(span) == window.opening(style.spans[0])
    )
    placed = names_institution(remark) and names_institution(window.text[span[1] : span[1] + 250])
    return alike and placed and _is_new(window.name(span), style.candidate.names)


def _is_new(name: str, names: list[str]) -> bool:
    return not any(words(name)[-1] in words(known) for known in names[:50])


def _opens_entry(style: ListStyle, span: Span, remark: str) -> bool:
    window = style.window
    name = window.name(span)
    if name in (style.candidate.names[0], style.candidate.names[-1]):
        return False
    same_frame = _frame(window, span) == _frame(window, style.spans[-1])
    if has_other_role(window.text, *span) or not same_frame:
        return False
    remarks = f"{remark} {window.text[span[1] : span[1] + 150]}"
    if style.separator is None and not names_institution(remarks):
        return False
    odds = (
        window.likeness(span)
        + TextWeights.AFTER_REMARK
        + TextWeights.SAME_BREAK * (len(style.spans) > 1)
    )
    if abs(odds) < SURE_MARGIN:
        style.candidate.doubt(Doubt.CLOSE_CALL)
    return odds > 0


def _frame(window: Window, span: Span) -> tuple[str, str]:
    """The markup that opens a name, and the sign that follows it."""
    closing = window.text[span[1] : span[1] + 200].lstrip(" *\t")[:1]
    return window.opening(span), closing if closing in ",(\n~-" else ""


MOST_STEPS = 32
"""How many degrees, groups and other items may stand between two names."""

_PLAIN_GLUE = re.compile(r"[ *\t]*+[,;][\s*]*+")
_RUNS_INTO_TITLE = re.compile(r" +[a-z]{2}(?<!an)(?<!et)")


class TextRun:
    """Reads the list that starts at one name."""

    def __init__(self, window: Window, first: Span, form: NameStyle) -> None:
        self.window, self.style = window, ListStyle(window, form)
        self.candidate, self.spans = self.style.candidate, self.style.spans
        self.style.take(first)
        while self._take_next():
            self._follow_pattern()
            self.candidate.settle()

    @property
    def is_punctuated(self) -> bool:
        """Whether punctuation alone separates the names, so that the markup has nothing to add."""
        return (self.style.separator or 0) >= Separator.COMMA and not self.style.has_skipped_text

    def _take_next(self) -> bool:
        # If an affiliation follows the name, look for the next name on the next line.
        if affiliation_follows(self.style) and take_next_line(self.style):
            return True
        return self._advance() or take_next_line(self.style) or take_next_part(self.style)

    def _follow_pattern(self) -> None:
        """Take names for as long as they are plain and joined by the list's own separator."""
        text, style, names = self.window.text, self.style, self.candidate.names
        ereg, gap = EREGS[style.form], _PLAIN_GLUE.match(text, self.spans[-1][1])
        while gap and not style.closed and read_glue(gap[0]).separator == style.separator:
            found = ereg.match(text, gap.end())
            if found is None or ("\n" in gap[0] and not style.has_lines):
                return
            name, end = self.window.name(found.span()), found.end()
            if items.likeness(name) <= items.STRONG or name in (names[0], names[-1]):
                return
            gap = _PLAIN_GLUE.match(text, end)
            if gap is None or role_follows(text, end) or (style.has_affiliations and ";" in gap[0]):
                return
            style.take(found.span(), name=name)

    def _advance(self) -> bool:
        """Take the next name, stepping over degrees, groups, labels and names of odd shape."""
        text, offset, non_names = self.window.text, self.spans[-1][1], NonNames(self.style)
        for _ in range(MOST_STEPS):
            start = self.window.after_glue(offset)
            non_names.note_remarks(offset, start)
            glue = read_glue(text[offset:start].replace(self.window.label or "\0", ""))
            span = self.style.name_at(start)
            if span and self._accepts(span, glue, after_unclear=bool(non_names.unclear)):
                non_names.settle(span, glue)
                self.style.take(span, glue)
                return True
            if len(non_names.unclear) < 4 and (
                sign := sign_at(text, offset) or sign_at(text, start)
            ):
                non_names.note_passed_names()
                return self._resume_after(sign)
            if (after := non_names.step_over(start, glue)) is None:
                break
            if non_names.take_marked_name():
                return True
            offset = after
        ends_in_and = glue.conjunction and "and" in text[offset:start]
        if ends_in_and and not non_names.unclear and not self.candidate.groups:
            self.candidate.doubt(Doubt.MISSED_NAME)
        non_names.close()
        return False

    def _accepts(self, span: Span, glue: Glue, *, after_unclear: bool) -> bool:
        style, name = self.style, self.window.name(span)
        if not may_be_author(style, name, span, glue):
            return False
        odds, prior = items.likeness(name), style.prior(span, glue)
        if after_unclear:
            return prior >= TextWeights.SAME_BREAK and odds >= 0 and odds + prior >= 5
        if odds + prior >= SURE_MARGIN:
            return True
        if odds + prior <= -SURE_MARGIN:
            return False
        if style.is_followed_by_name(span):
            return True
        self.candidate.doubt(Doubt.CLOSE_CALL)
        return odds + prior > 0

    def _resume_after(self, sign: OmissionSign) -> bool:
        """Go on after a sign of omission if names follow, as they do when a button hides them."""
        span = self.style.name_at(self.window.after_glue(sign.end))
        if span is None or not self._goes_on_at(span, sign):
            self.candidate.note_sign(sign)
            return False
        self.candidate.note_gap(sign)
        self.style.take(span)
        return True

    def _goes_on_at(self, span: Span, sign: OmissionSign) -> bool:
        window, text = self.window, self.window.text
        if window.name(span) in self.candidate.names or has_other_role(text, *span):
            return False
        if _RUNS_INTO_TITLE.match(text, span[1]) or role_differs(text, self.spans[0][1], span[1]):
            return False
        same_line = self.style.has_lines or "\n" not in text[sign.end : span[0]]
        if (same_line or window.own_page) and self.style.is_followed_by_name(span):
            return window.likeness(span) > -1
        least = 4 if sign.omission is Omission.WORDS and not sign.more else 0
        return same_line and window.likeness(span) > least

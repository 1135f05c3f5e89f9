"""Follow a run of names through tidy text, and decide where it ends."""

import re
from collections.abc import Iterator
from itertools import islice

from byline.authors.candidates import SURE_MARGIN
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
    odds = (
        window.likeness(span)
        + TextWeights.AFTER_REMARK
        + TextWeights.SAME_BREAK * (len(habits.spans) > 1)
    )
    if abs(odds) < SURE_MARGIN:
        habits.reading.doubt_name(name)
    return odds > 0


def _frame(window: Window, span: Span) -> tuple[str, str]:
    """The markup that opens a name, and the sign that follows it."""
    closing = window.text[span[1] : span[1] + 200].lstrip(" *\t")[:1]
    return window.opening(span), closing if closing in ",(\n~-" else ""


MOST_STEPS = 32
"""How many degrees, groups and other items may stand between two names."""

_PLAIN_GLUE = re.compile(r"[ *\t]*+[,;][\s*]*+")
_LIST_IS_OVER = re.compile(r"\b(?:[12]\d\d\d|[Ii]n|[Ee]d(?:s|itors?|ited)?|by)\b|[:\"]")
_RUNS_INTO_TITLE = re.compile(r" +[a-z]{2}(?<!an)(?<!et)")


class TextRun:
    """The list that starts at one name."""

    def __init__(self, window: Window, first: Span, form: NameStyle) -> None:
        self.window, self.habits = window, ListStyle(window, form)
        self.reading, self.spans = self.habits.reading, self.habits.spans
        self.habits.take(first)
        while self._take_next():
            self._follow_pattern()
            self.reading.settle()
        if self.reading.omission is None:
            self._look_for_lost_names()

    @property
    def is_punctuated(self) -> bool:
        """Whether signs alone part the names, so that the markup has nothing to add."""
        return (self.habits.separator or 0) >= Separator.COMMA and not self.habits.has_asides

    def _take_next(self) -> bool:
        # A place after a name on its line is not to be searched for names: the next line is.
        if place_follows(self.habits) and take_next_line(self.habits):
            return True
        return self._advance() or take_next_line(self.habits) or take_next_part(self.habits)

    def _follow_pattern(self) -> None:
        """Take names for as long as they are plain and joined by the list's own separator."""
        text, habits, names = self.window.text, self.habits, self.reading.names
        ereg, gap = EREGS[habits.form], _PLAIN_GLUE.match(text, self.spans[-1][1])
        while gap and not habits.closed and read_glue(gap[0]).separator == habits.separator:
            found = ereg.match(text, gap.end())
            if found is None or ("\n" in gap[0] and not habits.has_lines):
                return
            name, end = self.window.name(found.span()), found.end()
            if items.likeness(name) <= items.STRONG or name in (names[0], names[-1]):
                return
            gap = _PLAIN_GLUE.match(text, end)
            if gap is None or role_follows(text, end) or (habits.has_bare_places and ";" in gap[0]):
                return
            habits.take(found.span(), name=name)

    def _advance(self) -> bool:
        """Take the next name, stepping over degrees, groups, labels and names of odd shape."""
        text, offset, asides = self.window.text, self.spans[-1][1], NonNames(self.habits)
        for _ in range(MOST_STEPS):
            start = self.window.after_glue(offset)
            asides.note_remarks(offset, start)
            glue = read_glue(text[offset:start].replace(self.window.label or "\0", ""))
            span = self.habits.name_at(start)
            if span and self._accepts(span, glue, after_odd=bool(asides.odd)):
                asides.settle(span, glue)
                self.habits.take(span, glue)
                return True
            if len(asides.odd) < 4 and (sign := sign_at(text, offset) or sign_at(text, start)):
                asides.note_passed_names()
                return self._resume_after(sign)
            if (after := asides.step_over(start, glue)) is None:
                break
            if asides.take_marked_name():
                return True
            offset = after
        if (
            glue.conjunction
            and "and" in text[offset:start]
            and not asides.odd
            and not self.reading.groups
        ):
            self.reading.distrust('nobody follows its last "and"')
        asides.close()
        return False

    def _accepts(self, span: Span, glue: Glue, *, after_odd: bool) -> bool:
        habits, name = self.habits, self.window.name(span)
        if not may_be_author(habits, name, span, glue):
            return False
        odds, prior = items.likeness(name), habits.prior(span, glue)
        if after_odd:
            return prior >= TextWeights.SAME_BREAK and odds >= 0 and odds + prior >= 5
        if odds + prior >= SURE_MARGIN:
            return True
        if odds + prior <= -SURE_MARGIN:
            return False
        if habits.is_followed_by_name(span):
            return True
        self.reading.doubt_name(name)
        return odds + prior > 0

    def _resume_after(self, sign: OmissionSign) -> bool:
        """Names after "et al." are the rest, which a button unhides; dots may have hidden some."""
        span = self.habits.name_at(self.window.after_glue(sign.end))
        if span is None or not self._goes_on_at(span, sign):
            self.reading.note_sign(sign)
            return False
        self.reading.note_gap(sign)
        self.habits.take(span)
        return True

    def _goes_on_at(self, span: Span, sign: OmissionSign) -> bool:
        window, text = self.window, self.window.text
        if window.name(span) in self.reading.names or has_other_role(text, *span):
            return False
        if _RUNS_INTO_TITLE.match(text, span[1]) or role_differs(text, self.spans[0][1], span[1]):
            return False
        same_line = self.habits.has_lines or "\n" not in text[sign.end : span[0]]
        if (same_line or window.own_page) and self.habits.is_followed_by_name(span):
            return window.likeness(span) > -1
        least = 4 if sign.omission is Omission.WORDS and not sign.more else 0
        return same_line and window.likeness(span) > least

    def _look_for_lost_names(self) -> None:
        """Names further along the line mean that something unforeseen broke the run."""
        start, window = self.spans[-1][1], self.window
        line = window.text[start : start + 250].partition("\n")[0]
        window.seen_to = max(window.seen_to, start + len(line))
        for separator in re.finditer("[,;]", _LIST_IS_OVER.split(line, maxsplit=1)[0]):
            span = self.habits.name_at(window.after_glue(start + separator.start()))
            if span and window.likeness(span) > 4 and self.habits.is_followed_by_name(span):
                self.reading.distrust("more names follow on its line")
                return

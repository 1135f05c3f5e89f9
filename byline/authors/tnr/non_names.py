"""Reasons why words shaped like a name are not the next author, however they are glued."""

import re
from dataclasses import dataclass, field

from byline.authors.text.patterns import Glue, NameStyle, Separator, Span
from byline.authors.tnr.list_style import ListStyle
from byline.authors.wording import items
from byline.authors.wording.labels import ends_in_role, role_differs
from byline.names.groups import names_institution

_MORE_WORDS = re.compile(r" +(?!and\b|et\b)(?:[a-z]{2,}|[A-Za-z]+\b(?! *[,;*]))")


def may_be_author(habits: ListStyle, name: str, span: Span, glue: Glue) -> bool:
    odds, capitals = items.likeness(name), habits.reading.names[0].isupper()
    if odds == items.NEVER or role_differs(habits.window.text, habits.spans[0][1], span[1]):
        return False
    if not habits.has_lines and _opens_line_of_others(habits, span):
        return False
    if _starts_again(habits, name, span, glue) or _is_unfinished(habits, name, span):
        return False
    abbreviated = name[:2].isupper() and name.isupper() != capitals
    if abbreviated and habits.are_degrees(name.replace(",", " ")):
        return False
    if odds > items.STRONG:
        return True
    return not _opens_group(habits, span) and not items.is_body(name, among_capitals=capitals)


def _opens_line_of_others(habits: ListStyle, span: Span) -> bool:
    """A role may stand only after the last name: "Gil Hall, Ida Jona (Eds.)"."""
    window = habits.window
    return window.starts_line(span[0]) and ends_in_role(window.text[span[0] : span[0] + 300])


def _starts_again(habits: ListStyle, name: str, span: Span, glue: Glue) -> bool:
    """A byline printed twice, or a note on one author; not two people of one name."""
    names, window = habits.reading.names, habits.window
    if name in (names[0], names[-1]) and window.starts_line(span[0]):
        return True
    if glue.separator <= Separator.LINE and not glue.conjunction:
        return name == names[0] or (habits.separator != glue.separator and name in names)
    following = habits.name_at(window.after_glue(span[1])) if name == names[0] else None
    return following is not None and [window.name(following)] == names[1:2]


def _is_unfinished(habits: ListStyle, name: str, span: Span) -> bool:
    """The EREG matches only the start of "Nick orr" or "Julia A knight"."""
    partial = " " not in name or (habits.form is NameStyle.GIVEN_FIRST and name[-2] == " ")
    goes_on = partial and _MORE_WORDS.match(habits.window.text, span[1]) is not None
    return goes_on and habits.form is not NameStyle.UNSPACED


def _opens_group(habits: ListStyle, span: Span) -> bool:
    """As "Hereditary Breast" opens "Hereditary Breast and Ovarian Cancer Group"."""
    item = habits.window.item_at(span[0])
    if item is None or item[1] <= span[1] + 5:
        return False
    return items.group(habits.window.text[item[0] : item[1]]) is not None


MOST_ODD = 8

_ENDS_LIST = re.compile(r"\b[12]\d\d\d\b|[a-z]{3}\. +[A-Z]|^[.:\"'(]|^[Ii]n\b|: ")
_REMARK = re.compile(r"\(([^(),]{4,})\)")
_GROUP_LEAD = re.compile(r"(?:for|on behalf|the)\b", re.IGNORECASE)
_MARK = re.compile(r"[ \t]*[*\d]")
_CONJUNCTION = re.compile(r" (?:and|&) +")


@dataclass(eq=False)
class NonNames:
    """The items after one name. What an odd one is shows only when a name follows, or none does."""

    habits: ListStyle
    odd: list[tuple[Span, Glue]] = field(default_factory=list)
    _in_a_place: bool = False

    def note_remarks(self, start: int, end: int) -> None:
        """A group may stand in brackets: "Ada Bruni (CMS Collaboration)"."""
        for remark in _REMARK.finditer(self.habits.window.text, start, end):
            if not names_institution(remark[1]):
                self._note_group(self.habits.window.printed(remark.span(1)))

    def step_over(self, start: int, glue: Glue) -> int | None:
        """The end of the item here, if the list may go on after it."""
        window = self.habits.window
        item = window.item_at(start)
        shape = window.text[item[0] : item[1]] if item else ""
        if item is None or len(self.odd) > MOST_ODD or _ENDS_LIST.search(shape):
            return None
        if window.starts_line(start) and not self._belongs_on_own_line(shape):
            return None
        item = self._before_last_name(item)
        text = window.printed(item)
        if self.habits.are_degrees(text):
            self.habits.has_degrees = True
        elif not (self._may_list_group(text, glue) and self._note_group(text.rstrip("."))):
            self.odd.append((item, glue))
            self._in_a_place |= names_institution(text)
        return item[1]

    def take_marked_name(self) -> bool:
        """Among footnote marks, one item that is plainly a name needs no other to follow it."""
        if len(self.odd) != 1:
            return False
        habits, (item, glue) = self.habits, self.odd[0]
        if glue.separator is not Separator.MARKUP or not self._has_own_mark(item):
            return False
        text = habits.window.printed(item)
        if items.likeness(text) <= items.STRONG or text == habits.reading.names[0]:
            return False
        if self._has_other_role(item) or habits.separator not in (None, glue.separator):
            return False
        habits.take(item, glue)
        return True

    def settle(self, span: Span, glue: Glue) -> None:
        """The name at `span` follows the odd items, so each is a person, a group or an aside."""
        habits, alone = self.habits, len(self.odd) == 1
        separator = habits.separator or glue.separator
        habits.has_asides |= bool(self.odd)
        if habits.starts_next_place(span, glue):
            return
        in_a_place = self._in_a_place or len(self.odd) > (
            1 if separator is Separator.SEMICOLON else 4
        )
        for place, own in self.odd:
            text = habits.window.printed(place)
            listed = own.conjunction or Separator.MARKUP != own.separator == separator
            if not listed or self._has_other_role(place):
                continue
            if not in_a_place and items.is_body(text):
                habits.reading.groups.append(text)
            elif (alone or self._has_own_mark(place)) and items.could_be_person(text):
                habits.take(place)
            elif separator is not Separator.SEMICOLON and not glue.conjunction:
                unexplained = alone and not in_a_place and not items.is_about_author(text)
                if unexplained or not habits.is_followed_by_name(span):
                    habits.reading.distrust(f'"{text}" interrupts the list')

    def note_passed_names(self) -> None:
        """The list may go on after a sign of omission, but not over the heads of its names."""
        if any(self.habits.window.likeness(item) > items.STRONG for item, _ in self.odd):
            self.habits.reading.distrust("a name before its sign of omission was passed over")

    def close(self) -> None:
        """No name follows. What comes after "and" is an author of some kind all the same."""
        if not self.odd or (self.habits.has_bare_places and not self.odd[0][1].conjunction):
            return
        habits, (place, glue) = self.habits, self.odd[0]
        text = habits.window.printed(place).rstrip(".")
        listed = glue.separator == (habits.separator or Separator.COMMA) and not habits.closed
        miscased = sum(word.islower() for word in text.split()) == 1 and items.could_be_person(text)
        if (glue.conjunction or listed) and miscased and items.likeness(text) > items.STRONG:
            habits.take(place, glue)
        elif glue.conjunction and (items.is_acronym(text) or len(text.split()) > 3):
            habits.reading.groups.append(text)
        elif glue.conjunction or (listed and self._ends_line_like_a_name(place)):
            habits.reading.distrust(f'"{text}" may be one more author')

    def _has_own_mark(self, item: Span) -> bool:
        """What carries a footnote mark, as the name before it does, is no affiliation."""
        text = self.habits.window.text
        return bool(_MARK.match(text, item[1]) and _MARK.match(text, self.habits.spans[-1][1]))

    def _may_list_group(self, text: str, glue: Glue) -> bool:
        """A group's word within an affiliation does not make it an author."""
        unglued = glue.separator <= Separator.MARKUP and not glue.conjunction
        opens_place = unglued and names_institution(text) and not _GROUP_LEAD.match(text)
        return not self._in_a_place and not opens_place

    def _belongs_on_own_line(self, item: str) -> bool:
        has_lines = self.habits.has_lines
        if items.group(item):
            return (has_lines and not self.habits.has_remarks) or bool(_GROUP_LEAD.match(item))
        return has_lines and items.could_be_person(item) and items.likeness(item) > -2

    def _before_last_name(self, item: Span) -> Span:
        """Where "X Consortium and Ada Bruni" is to be parted; "Head and Neck Group" is not."""
        window = self.habits.window
        for conjunction in _CONJUNCTION.finditer(window.text, *item):
            span = self.habits.name_at(conjunction.end())
            if span and window.likeness(span) > items.STRONG and span[1] >= item[1] - 2:
                return item[0], conjunction.start()
        return item

    def _has_other_role(self, item: Span) -> bool:
        end = (self.habits.name_at(item[0]) or item)[1]
        return role_differs(self.habits.window.text, self.habits.spans[0][1], end)

    def _ends_line_like_a_name(self, item: Span) -> bool:
        """The model is wrong about some rare names; what ends the list's own line may be one."""
        window = self.habits.window
        rest = window.text[item[1] : item[1] + 200].partition("\n")[0]
        shaped = self.habits.name_at(item[0]) == item and " " in window.name(item)
        return shaped and window.likeness(item) > -7 and not re.search(r"\w", rest)

    def _note_group(self, text: str) -> bool:
        name, groups = items.group(text), self.habits.reading.groups
        if name and name not in groups[-50:]:
            groups.append(name)
        return name is not None

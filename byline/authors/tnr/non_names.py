"""Handle the items in a byline that are not authors: degrees, groups, affiliations and roles."""

import re
from dataclasses import dataclass, field

from byline.authors.candidates import Doubt
from byline.authors.text.patterns import Glue, NameStyle, Separator, Span
from byline.authors.tnr.list_style import ListStyle
from byline.authors.wording import items
from byline.authors.wording.labels import ends_in_role, role_differs
from byline.names.groups import names_institution

_MORE_WORDS = re.compile(r" +(?!and\b|et\b)(?:[a-z]{2,}|[A-Za-z]+\b(?! *[,;*]))")


def may_be_author(style: ListStyle, name: str, span: Span, glue: Glue) -> bool:
    odds, capitals = items.likeness(name), style.candidate.names[0].isupper()
    if odds == items.NEVER or role_differs(style.window.text, style.spans[0][1], span[1]):
        return False
    if not style.has_lines and _opens_line_of_others(style, span):
        return False
    if _starts_again(style, name, span, glue) or _is_unfinished(style, name, span):
        return False
    abbreviated = name[:2].isupper() and name.isupper() != capitals
    if abbreviated and style.are_degrees(name.replace(",", " ")):
        return False
    if odds > items.STRONG:
        return True
    return not _opens_group(style, span) and not items.is_body(name, among_capitals=capitals)


def _opens_line_of_others(style: ListStyle, span: Span) -> bool:
    """Whether a line lists people in another role, as in "Gil Hall, Ida Jona (Eds.)"."""
    window = style.window
    return window.starts_line(span[0]) and ends_in_role(window.text[span[0] : span[0] + 300])


def _starts_again(style: ListStyle, name: str, span: Span, glue: Glue) -> bool:
    """Whether a repeated name starts a second copy of the byline or a note, and is no namesake."""
    names, window = style.candidate.names, style.window
    if name in (names[0], names[-1]) and window.starts_line(span[0]):
        return True
    if glue.separator <= Separator.LINE and not glue.conjunction:
        return name == names[0] or (style.separator != glue.separator and name in names)
    following = style.name_at(window.after_glue(span[1])) if name == names[0] else None
    return following is not None and [window.name(following)] == names[1:2]


def _is_unfinished(style: ListStyle, name: str, span: Span) -> bool:
    """Whether the EREG matched only the start of a name, as in "Nick orr" or "Julia A knight"."""
    partial = " " not in name or (style.form is NameStyle.GIVEN_FIRST and name[-2] == " ")
    goes_on = partial and _MORE_WORDS.match(style.window.text, span[1]) is not None
    return goes_on and style.form is not NameStyle.UNSPACED


def _opens_group(style: ListStyle, span: Span) -> bool:
    """Whether the words start a group's name: "Hereditary Breast and Ovarian Cancer Group"."""
    item = style.window.item_at(span[0])
    if item is None or item[1] <= span[1] + 5:
        return False
    return items.group(style.window.text[item[0] : item[1]]) is not None


MOST_UNCLEAR = 8

_ENDS_LIST = re.compile(r"\b[12]\d\d\d\b|[a-z]{3}\. +[A-Z]|^[.:\"'(]|^[Ii]n\b|: ")
_REMARK = re.compile(r"\(([^(),]{4,})\)")
_GROUP_LEAD = re.compile(r"(?:for|on behalf|the)\b", re.IGNORECASE)
_MARK = re.compile(r"[ \t]*[*\d]")
_MARK_BEFORE = re.compile(r"\n[ \t]*[*\d]+[ \t]*\Z")
_CONJUNCTION = re.compile(r" (?:and|&) +")


@dataclass(eq=False)
class NonNames:
    """The items after one name. Unclear ones are classified once it is known if a name follows."""

    style: ListStyle
    unclear: list[tuple[Span, Glue]] = field(default_factory=list)
    _in_affiliation: bool = False

    def note_remarks(self, start: int, end: int) -> None:
        """Record any group in brackets, as in "Ada Bruni (CMS Collaboration)"."""
        for remark in _REMARK.finditer(self.style.window.text, start, end):
            if not names_institution(remark[1]):
                self._note_group(self.style.window.printed(remark.span(1)))

    def step_over(self, start: int, glue: Glue) -> int | None:
        """Skip the item here and return its end, or None if the list cannot go on after it."""
        window = self.style.window
        item = window.item_at(start)
        shape = window.text[item[0] : item[1]] if item else ""
        if item is None or len(self.unclear) > MOST_UNCLEAR or _ENDS_LIST.search(shape):
            return None
        if window.starts_line(start) and not self._belongs_on_own_line(shape):
            return None
        if items.group(shape) and self._opens_footnote(item):
            return None
        if _MARK.match(window.text, self.style.spans[-1][1]) and not items.group(shape):
            item = item[0], item[0] + len(shape.rstrip("0123456789"))
        item = self._before_last_name(item)
        text = window.printed(item)
        if self.style.are_degrees(text):
            self.style.has_degrees = True
        elif not (self._may_list_group(text, glue) and self._note_group(text.rstrip("."))):
            self.unclear.append((item, glue))
            self._in_affiliation |= names_institution(text)
        return item[1]

    def take_marked_name(self) -> bool:
        """Take an item that is clearly a name and has a footnote mark, even if no name follows."""
        if len(self.unclear) != 1:
            return False
        style, (item, glue) = self.style, self.unclear[0]
        if glue.separator is not Separator.MARKUP or not self._has_own_mark(item):
            return False
        text = style.window.printed(item)
        if items.likeness(text) <= items.STRONG or text == style.candidate.names[0]:
            return False
        if self._has_other_role(item) or style.separator not in (None, glue.separator):
            return False
        style.take(item, glue)
        return True

    def settle(self, span: Span, glue: Glue) -> None:
        """Classify each unclear item as a person, a group or a remark, now that a name follows."""
        style, alone = self.style, len(self.unclear) == 1
        separator = style.separator or glue.separator
        style.has_skipped_text |= bool(self.unclear)
        if style.ends_affiliation(span, glue):
            return
        most = 1 if separator is Separator.SEMICOLON else 4
        in_affiliation = self._in_affiliation or len(self.unclear) > most
        for place, own in self.unclear:
            text = style.window.printed(place)
            listed = own.conjunction or Separator.MARKUP != own.separator == separator
            listed |= own.separator == separator and self._has_own_mark(place)
            if not listed or self._has_other_role(place):
                continue
            if not in_affiliation and items.is_body(text):
                style.candidate.groups.append(text)
            elif (alone or self._has_own_mark(place)) and items.could_be_person(text):
                style.take(place)
            elif separator is not Separator.SEMICOLON and not glue.conjunction:
                unexplained = alone and not in_affiliation and not items.is_about_author(text)
                if unexplained or not style.is_followed_by_name(span):
                    style.candidate.doubt(Doubt.MISSED_NAME)

    def note_passed_names(self) -> None:
        """Doubt the list if a likely name was skipped before a sign of omission."""
        if any(self.style.window.likeness(item) > items.STRONG for item, _ in self.unclear):
            self.style.candidate.doubt(Doubt.MISSED_NAME)

    def close(self) -> None:
        """Classify the first unclear item when no name follows.

        After "and" it is still an author.
        """
        if not self.unclear or (self.style.has_affiliations and not self.unclear[0][1].conjunction):
            return
        style, (place, glue) = self.style, self.unclear[0]
        text = style.window.printed(place).rstrip(".")
        listed = glue.separator == (style.separator or Separator.COMMA) and not style.closed
        miscased = sum(word.islower() for word in text.split()) == 1 and items.could_be_person(text)
        if (glue.conjunction or listed) and miscased and items.likeness(text) > items.STRONG:
            style.take(place, glue)
        elif glue.conjunction and (items.is_acronym(text) or len(text.split()) > 3):
            style.candidate.groups.append(text)
        elif glue.conjunction or (listed and self._ends_line_like_a_name(place)):
            style.candidate.doubt(Doubt.MISSED_NAME)

    def _has_own_mark(self, item: Span) -> bool:
        """Whether the item has a footnote mark like the name before it, as affiliations do not."""
        text = self.style.window.text
        return bool(_MARK.match(text, item[1]) and _MARK.match(text, self.style.spans[-1][1]))

    def _may_list_group(self, text: str, glue: Glue) -> bool:
        """Whether the item can be a group author, and is not part of an affiliation."""
        unglued = glue.separator <= Separator.MARKUP and not glue.conjunction
        opens_place = unglued and names_institution(text) and not _GROUP_LEAD.match(text)
        return not self._in_affiliation and not opens_place

    def _opens_footnote(self, item: Span) -> bool:
        """Whether the item opens an affiliation's line: "1 Ecology Program, Institute of ..."."""
        text = self.style.window.text
        is_marked = _MARK_BEFORE.search(text, max(0, item[0] - 20), item[0]) is not None
        return is_marked and names_institution(text[item[1] : item[1] + 80].partition("\n")[0])

    def _belongs_on_own_line(self, item: str) -> bool:
        has_lines = self.style.has_lines
        if items.group(item):
            return (has_lines and not self.style.has_remarks) or bool(_GROUP_LEAD.match(item))
        return has_lines and items.could_be_person(item) and items.likeness(item) > -2

    def _before_last_name(self, item: Span) -> Span:
        """Split "X Consortium and Ada Bruni" at "and", but not "Head and Neck Group"."""
        window = self.style.window
        for conjunction in _CONJUNCTION.finditer(window.text, *item):
            span = self.style.name_at(conjunction.end())
            if span and window.likeness(span) > items.STRONG and span[1] >= item[1] - 2:
                return item[0], conjunction.start()
        return item

    def _has_other_role(self, item: Span) -> bool:
        end = (self.style.name_at(item[0]) or item)[1]
        return role_differs(self.style.window.text, self.style.spans[0][1], end)

    def _ends_line_like_a_name(self, item: Span) -> bool:
        """Whether the item ends the line and may be a rare name that the name model rates low."""
        window = self.style.window
        rest = window.text[item[1] : item[1] + 200].partition("\n")[0]
        shaped = self.style.name_at(item[0]) == item and " " in window.name(item)
        return shaped and window.likeness(item) > -7 and not re.search(r"\w", rest)

    def _note_group(self, text: str) -> bool:
        name, groups = items.group(text), self.style.candidate.groups
        if name and name not in groups[-50:]:
            groups.append(name)
        return name is not None

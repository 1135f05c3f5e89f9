"""A stretch of a page's text, with the questions that TNR asks at an offset in it."""

import re
from dataclasses import dataclass

from byline.authors.page import BLOCK, INLINE, SPAN
from byline.authors.text.normalise import printed
from byline.authors.text.patterns import EREGS, GLUE, NameStyle
from byline.authors.wording import items

Span = tuple[int, int]

_ITEM = re.compile(
    r"(?:[^,;\n\t|*()\d]|\([^(),\n]{0,120}\)|(?<=[A-Za-z])\d{1,2}(?=[A-Za-z)])"
    r"|\d(?=\d* +[A-Z])){1,250}+\d*+"
)
_LINE_LABEL = re.compile(r"\n *([A-Za-z][\w.()]{1,25} *[:~-]) *\Z")


@dataclass(eq=False)
class Window:
    """`text` is tidy and `raw` is as the page spells it; an offset means the same in both."""

    text: str
    raw: str
    own_page: bool = False
    label: str = ""
    """What opens each line of a tagged record, such as "AU  -"; it counts as glue."""
    seen_to: int = 0
    """How far any reader has looked."""

    def learn_label(self, start: int) -> None:
        found = _LINE_LABEL.search(self.text, max(0, start - 40), start)
        self.label = found[1] if found else ""

    def after_glue(self, offset: int) -> int:
        glue = GLUE.match(self.text, offset)
        assert glue is not None
        if self.label and "\n" in glue[0] and self.text.startswith(self.label, glue.end()):
            glue = GLUE.match(self.text, glue.end() + len(self.label)) or glue
        self.seen_to = max(self.seen_to, glue.end())
        return glue.end()

    def name_at(self, start: int, form: NameStyle, *, semicolons: bool = False) -> Span | None:
        """A name in the list's own form, or else in another: lists typed by hand mix them."""
        found = EREGS[form].match(self.text, start)
        if form is not NameStyle.GIVEN_FIRST:
            for other in (NameStyle.INITIALS_LAST, NameStyle.GIVEN_FIRST):
                found = found or EREGS[other].match(self.text, start)
        elif found and " " not in found[0] and "." not in found[0]:
            inverted = EREGS[NameStyle.INVERTED].match(self.text, start)
            if inverted and (semicolons or inverted[0].endswith(".")):
                found = inverted
            found = EREGS[NameStyle.INITIALS_LAST].match(self.text, start) or found
        return found.span() if found else None

    def item_at(self, start: int) -> Span | None:
        """Whatever stands here, up to the next separator or mark."""
        item = _ITEM.match(self.text, start)
        if item is None:
            return None
        self.seen_to = max(self.seen_to, item.end())
        return start, start + len(item[0].rstrip())

    def printed(self, span: Span) -> str:
        return printed(self.raw[span[0] : span[1]], self.text[span[0] : span[1]])

    def name(self, span: Span) -> str:
        return items.person(self.printed(span))

    def likeness(self, span: Span | None) -> float:
        return items.likeness(self.name(span)) if span else items.NEVER

    def opening(self, span: Span) -> str:
        """The markup between the line before and this name."""
        lead = self.raw[max(0, span[0] - 300) : span[0]].rpartition(BLOCK)[2]
        return "".join(mark for mark in lead if mark in (SPAN, INLINE))

    def starts_line(self, start: int) -> bool:
        return self.text[max(0, start - 400) : start].rstrip(" \t*").endswith("\n")

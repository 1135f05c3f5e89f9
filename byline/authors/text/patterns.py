"""TNR's two regular expressions, and the `Window` of text that they are matched against.

EREG matches one name, and GREG the glue between two names. Both read the output of `tidy`.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, IntEnum
from functools import lru_cache

from byline.authors.text.normalise import APART, printed
from byline.authors.wording import items
from byline.html.ascii_shape import build_regex, to_ascii_shape
from byline.html.page import BLOCK, INLINE, SPAN
from byline.names.author_lists.languages import CONJUNCTIONS, any_of
from byline.names.east_asian import in_east_asian_script
from byline.names.parsing import PARTICLES

# After a name on a page, these more often open a venue, mark a footnote or name an editor.
_AMBIGUOUS = {"in", "a", "ed", "u.", *(word for word in PARTICLES if len(word) > 1)}
_SHAPES = {shape for shape in map(to_ascii_shape, CONJUNCTIONS) if shape.islower()}
_CONJUNCTIONS = any_of(_SHAPES - _AMBIGUOUS | {"AND", "And", "with"})
_WORD = r"(?:[a-z]{1,4}['-])?(?!AND\b|And\b)[A-Z][A-Za-z'`-]*+"
_LONG_WORD = rf"(?![A-Z]\b(?!['`-])|[JS]n?r\.){_WORD}(?<!-)"
_DOTTED = r"[A-Z]`?(?:-[A-Za-z])? ?\.(?:`*-[a-z]\.|(?! - ) ?`*-`*)?"
_INITIAL = (
    rf"(?:{_DOTTED}|(?:[A-Z]{{2}}|[CKPSTZ]h|Chr|[JY][au]|M[ad]|St)\.(?= *(?:[A-Z]|[dv][aeo]n? )))"
)
_SHORTENED = r"(?:[A-Z][a-z](?:\. (?=[A-Z])|[a-z]*\. ?(?=[A-Z]\.? [A-Z])))?"
_PARTICLE = (
    r"(?:[dv][aeiou][lmnrs]?|del+[aeio]|dalla|degli|vande[nr]|l[aeo]s?|[ae]l|te[nr]?|zur?|op|'t"
    r"|bint?i?|ben|ibn)"
)
_LINK = rf"(?:{_PARTICLE}|[yei](?= +{_WORD}(?! +[A-Z]|\. [A-Z]))|[(\"][A-Z][a-z]+[)\"](?= +[A-Z]))"
_LEADING_PART = rf"(?:{_INITIAL} *|(?:{_WORD}|{_LINK})(?: +|\.(?=[A-Z] [A-Z])))"
_MARK = r"[*+#]{0,9}"
_SUFFIX = r"(?:,? +(?:[JS]n?r\b\.?|III\b|II\b(?!\.)|2nd|3rd))?"
_FAMILY = rf"(?:(?:St\.|{_WORD}|{_LINK}) +){{0,4}}{_LONG_WORD}{_SUFFIX}"
_UNDOTTED = r"(?!AND\b)[A-Z](?:-?[A-Z]){0,3}\b\.?(?!['`-])"
_INITIALS = rf"(?:(?:{_DOTTED}|[CKPSTZ]h\.|Y[au]\.|{_UNDOTTED}) *){{1,5}}(?<! )"
_TRAILING = rf"(?: +{_PARTICLE}\b(?! +[A-Z])){{0,2}}{_SUFFIX}"
_SPELLED_OUT = rf"(?: +(?:{_PARTICLE} +)?[A-Z][a-z]+(?= *[;(&\n]|,? and |\.\W*\Z))?"
_GIVEN = rf"(?:(?:{_INITIAL} *|(?:{_WORD}|{_PARTICLE}) +){{0,4}}(?:{_DOTTED}|{_WORD}))"

_CAPITALS_FIRST = r"(?:[A-Z][A-Z'`-]{2,}+ +){1,3}[A-Z][a-z`-]++(?: +[A-Z]\.){1,2}(?= *[,;*\n])"


class NameStyle(Enum):
    """The ways in which a list prints its names. Each value is an EREG."""

    GIVEN_FIRST = rf"(?:{_CAPITALS_FIRST}|{_SHORTENED}{_LEADING_PART}{{0,8}}{_LONG_WORD}{_SUFFIX})"
    """Ada M. de Rossi; A. Rossi; and ROSSI Ada M., whose order the name parser finds."""
    INITIALS_LAST = rf"{_FAMILY}{_MARK} +{_INITIALS}{_SUFFIX}"
    """Rossi AM"""
    INVERTED_INITIALS = rf"{_FAMILY}{_MARK} *, *(?:{_INITIALS}{_SPELLED_OUT}|{_GIVEN}){_TRAILING}"
    """Rossi, A. M."""
    INVERTED = rf"{_FAMILY}{_MARK} *, *{_GIVEN}{_TRAILING}"
    """Rossi, Ada M."""
    UNSPACED = r"[A-Z][A-Z`]{1,15}+(?![a-z])"
    """王小明, where even a space parts two people."""


EREGS = {form: re.compile(form.value) for form in NameStyle}
GLUE = re.compile(
    rf"(?:[\s,;&|/*#+^$=%]++|and(?=[A-Z][a-z.])|\d{{1,3}}+(?!\d|[a-z]{{2}})"
    r"|\.(?= *[,;&*\n]| +(?:and|et)\b)"
    rf"|(?:{_CONJUNCTIONS})(?=[\s*])(?!\.? *al\b)|[a-z](?= *[,;*)\n\t]| +and\b| *\Z)"
    r"|[-~](?=\s)"
    rf"|\((?![12]\d\d\d)(?:[^()\n]|\([^()\n]{{0,80}}\)){{0,400}}+\)|\[[^\[\]\n]{{0,40}}\])*+"
)
"""All that can stand between two names: separators, marks, a conjunction, remarks in brackets."""

LINE_START = re.compile(r"\n[\s*]*+(?:(?:[&,;]|\d\d?\.|and\b|\\A(?:nd|ND))[\s*]*+)?")
"""Up to the first word of a line, past the glue or number that may open it."""
CONJUNCTION = re.compile(rf"&|(?<![A-Za-z])(?:{_CONJUNCTIONS})(?= +(?:\Z|[*\n\t]))|\b(?:and|AND)\b")
_REMARK = re.compile(r"\((?:[^()]|\([^()]*\))*+\)|\[[^\[\]]*\]")
_AFTER_FAMILY = re.compile(
    rf"(?:[A-Za-z'`-]*(?: +(?:{_LONG_WORD}|{_LINK})){{0,3}}{_SUFFIX}{_MARK}"
    rf"( *, *)|{_MARK}( +))(?=[A-Z])"
)
_ONLY_INITIALS = re.compile(rf"{_INITIALS}(?! *[A-Z][a-z]+ *(?:;|\n|\Z))")
_WORDY = re.compile(r"[A-Za-z](?:.*[A-Za-z])?(?: *[^A-Za-z ])?", re.DOTALL)


class Separator(IntEnum):
    """The strongest separator in the glue between two names. A list normally uses only one."""

    NONE = 0
    MARKUP = 1
    BAR = 2
    LINE = 3
    COMMA = 4
    SEMICOLON = 5


@dataclass(frozen=True, slots=True)
class Glue:
    separator: Separator
    conjunction: bool


@lru_cache(maxsize=4096)
def read_glue(text: str) -> Glue:
    if "(" in text or "[" in text:
        text = _REMARK.sub("*", text)
    if "|" in text:  # A comma before the bar is a degree's: "Ada Bruni, MD | Carlo Dalla".
        text = text[text.rfind("|") :]
    signs = (";", ",", "\n", "|/~-", APART + "*+0123456789")
    strength = next((5 - i for i, group in enumerate(signs) if any(s in text for s in group)), 0)
    return Glue(Separator(strength), CONJUNCTION.search(text) is not None)


def element_regex(text: str, family_end: int) -> list[NameStyle]:
    """Return the styles that a seed's name can have, judged by what follows its family name."""
    after = _AFTER_FAMILY.match(text, family_end)
    if after is None:
        return [NameStyle.GIVEN_FIRST]
    initials = _ONLY_INITIALS.match(text, after.end()) is not None
    if after[2] and initials:
        return [NameStyle.INITIALS_LAST, NameStyle.GIVEN_FIRST]
    if after[2]:
        return [NameStyle.GIVEN_FIRST]
    inverted = NameStyle.INVERTED_INITIALS if initials else NameStyle.INVERTED
    if _ONLY_INITIALS.match(text, family_end + 1):
        return [NameStyle.INITIALS_LAST, NameStyle.GIVEN_FIRST, inverted]
    return [NameStyle.GIVEN_FIRST, inverted]


def widened_regex(form: NameStyle, text: str, spans: Iterable[tuple[int, int]]) -> str:
    """Return the style's EREG, extended with the shape of each name that it does not match."""
    odd = {}
    for start, end in spans:
        found = EREGS[form].match(text, start)
        if found is None or found.end() != end:
            shape = re.escape(text[start : start + 2]) + build_regex(text[start + 2 : end])
            odd[shape] = end - start
    longest_first = sorted(odd, key=odd.__getitem__, reverse=True)
    return "|".join([*(f"{shape}(?![A-Za-z])" for shape in longest_first), form.value])


def glue_regex(gaps: Iterable[str]) -> str:
    """Build the GREG for these gaps between names from their words and their punctuation."""
    phrases, signs = set[str](), set[str]()
    for gap in set(gaps):
        if wordy := _WORDY.search(gap):
            phrases.add(
                r"\s+".join(map(re.escape, wordy[0].split())) + r"\b" * wordy[0][-1].isalpha()
            )
            gap = gap.replace(wordy[0], "")
        signs.update(r"\s" if s.isspace() else "0-9" if s.isdigit() else re.escape(s) for s in gap)
    classes = [f"[{''.join(sorted(signs))}]"] if signs else []
    return f"(?:{'|'.join([*sorted(phrases, key=lambda p: (-len(p), p)), *classes])})+"


Span = tuple[int, int]

_ITEM = re.compile(
    r"(?:[^,;\n\t|*()\d]|\([^(),\n]{0,120}\)|(?<=[A-Za-z])\d{1,2}(?=[A-Za-z)])"
    r"|\d(?=\d* +[A-Z])){1,250}+\d*+"
)
_INNER_MARK = re.compile(r"[*+#]+(?=[, ])")
_LINE_LABEL = re.compile(r"\n *([A-Za-z][\w.()]{1,25} *[:~-]) *\Z")


@dataclass(eq=False)
class Window:
    """A part of a page's text. `text` is tidied and `raw` is as printed; their offsets agree."""

    text: str
    raw: str
    own_page: bool = False
    label: str = ""
    """What opens each line of a tagged record, such as "AU  -"; it counts as glue."""
    seen_to: int = 0
    """The furthest offset that has been examined."""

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
        """Match a name in the list's own style, or else in another, as lists can mix styles."""
        found = EREGS[form].match(self.text, start)
        if form is not NameStyle.GIVEN_FIRST:
            for other in (NameStyle.INITIALS_LAST, NameStyle.GIVEN_FIRST):
                found = found or EREGS[other].match(self.text, start)
        elif found and " " not in found[0] and "." not in found[0]:
            inverted = EREGS[NameStyle.INVERTED].match(self.text, start)
            if inverted and (semicolons or inverted[0].endswith(".")):
                found = inverted
            found = EREGS[NameStyle.INITIALS_LAST].match(self.text, start) or found
        if found and "." in found[0] and in_east_asian_script(self.raw[start]):
            return start, start + found[0].index(".")  # These scripts have no initials.
        return found.span() if found else None

    def item_at(self, start: int) -> Span | None:
        """Match any text here, up to the next separator or footnote mark."""
        item = _ITEM.match(self.text, start)
        if item is None:
            return None
        self.seen_to = max(self.seen_to, item.end())
        return start, start + len(item[0].rstrip())

    def printed(self, span: Span) -> str:
        return printed(self.raw[span[0] : span[1]], self.text[span[0] : span[1]])

    def name(self, span: Span) -> str:
        raw, text = self.raw[span[0] : span[1]], self.text[span[0] : span[1]]
        if mark := _INNER_MARK.search(text):  # As in "Bruni*, A."
            raw, text = (part[: mark.start()] + part[mark.end() :] for part in (raw, text))
        return items.person(printed(raw, text))

    def likeness(self, span: Span | None) -> float:
        return items.likeness(self.name(span)) if span else items.NEVER

    def opening(self, span: Span) -> str:
        """Return the markup between the previous line and this name."""
        lead = self.raw[max(0, span[0] - 300) : span[0]].rpartition(BLOCK)[2]
        return "".join(mark for mark in lead if mark in (SPAN, INLINE))

    def starts_line(self, start: int) -> bool:
        return self.text[max(0, start - 400) : start].rstrip(" \t*").endswith("\n")

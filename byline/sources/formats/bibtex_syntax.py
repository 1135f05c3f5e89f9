"""Split BibTeX into entries and fields, and convert field values to and from LaTeX.

Real exports repeat keys, put spaces in field names and end early. A fault loses only one entry.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from byline.errors import BylineError
from byline.patterns import lazy_pattern
from byline.sources.formats.records import ListBuilder

MAX_NESTING = 12
MAX_EXPANDED_LENGTH = 1_000_000

_BRACED = r"\{[^{}]*+\}"
for _ in range(MAX_NESTING):
    _BRACED = rf"\{{(?:[^{{}}]++|{_BRACED})*+\}}"
_PIECE = lazy_pattern(rf'{_BRACED}|"(?:[^"{{}}\\]++|\\[^{{}}]?|{_BRACED})*+"|[^\s,#{{}}()"=]++')
_GAP = r"(?:[\s,]++|%[^\n]*+)*+"
_FIELD = lazy_pattern(
    rf"{_GAP}([^=,{{}}\n]++)\s*+=\s*+(?:({_PIECE.pattern})((?:\s*+#\s*+(?:{_PIECE.pattern}))*+))?"
)
# Scopus makes a key from the first author's name, which may hold a comma.
_KEY = re.compile(r"\s*+([^\s=%]{0,200}(?=,)|[^,=\n]*+)\s*+,")
# A brace with fields after it is one too many, not the end of the entry.
_CLOSE = re.compile(_GAP + r"""[})](?![^@%{]{0,300}?=\s*[{"])""")
_OPEN = re.compile(r"%[^\n]*|@([A-Za-z]+)\s*(?=[{(])")
_NEXT_ENTRY = re.compile(r"\n[ \t]*+@[A-Za-z]+[ \t]*[{(]")
_BROKEN_OPENING = re.compile(r"\s*@[A-Za-z]*")
_COMMENT = lazy_pattern(_BRACED)


@dataclass(frozen=True, slots=True)
class BibtexEntry:
    """One entry. Its type and field names are in lower case, and its values are still LaTeX."""

    line: int
    type: str
    key: str
    fields: dict[str, str]


def entries(text: str, builder: ListBuilder) -> Iterator[BibtexEntry]:
    """Yield the valid entries with their macros expanded, and report the rest to `builder`."""
    macros: dict[str, str] = {}
    at = end = counted = 0
    line, room = 1, 10 * (len(text) + MAX_EXPANDED_LENGTH)
    while opening := _OPEN.search(text, at):
        at = opening.end()
        kind = (opening[1] or "").lower()
        if kind in ("", "comment", "preamble"):
            at = skipped.end() if kind and (skipped := _COMMENT.match(text, at)) else at
            continue
        line, counted = line + text.count("\n", counted, at), at
        if end <= at:
            end = following.start() if (following := _NEXT_ENTRY.search(text, at)) else len(text)
        key = _KEY.match(text, at + 1, end)
        fields, at = _fields(text, key.end() if key else at + 1, end, macros)
        if (room := room - sum(map(len, fields.values()))) < 0:
            raise BylineError(
                f"{builder.filename}, line {line}: its @string macros grow too large."
            )
        closing = _CLOSE.match(text, at, end)
        at = closing.end() if closing else end
        if kind == "string":
            macros |= fields
        elif closing:
            yield BibtexEntry(line, kind, key[1].strip() if key else "", fields)
        else:
            builder.reject(f"line {line}", "the entry has unpaired braces or quotes, or ends early")
    if _BROKEN_OPENING.fullmatch(text[at:].rstrip().rpartition("\n")[2]):
        builder.reject("", "it stops at the start of an entry")


def split_outside_braces(text: str, marks: re.Pattern[str]) -> list[str]:
    """Split at the separators that `marks` matches. It must also match each brace."""
    if "{" not in text and "}" not in text:
        return [part.strip() for part in marks.split(text)]
    parts, start, depth = [], 0, 0
    for mark in marks.finditer(text):
        if mark[0] in "{}":
            depth += 1 if mark[0] == "{" else -1
        elif not depth:
            parts.append(text[start : mark.start()].strip())
            start = mark.end()
    return [*parts, text[start:].strip()]


def _fields(text: str, at: int, end: int, macros: dict[str, str]) -> tuple[dict[str, str], int]:
    fields: dict[str, str] = {}
    while field := _FIELD.match(text, at, end):
        name, first, more = field.groups()
        value = _expanded(first or "", macros)
        for piece in _PIECE.findall(more) if more else ():
            if len(value) > MAX_EXPANDED_LENGTH:
                return {}, at
            value += _expanded(piece, macros)
        fields.setdefault(name.strip().lower(), value)
        at = field.end()
    return fields, at


def _expanded(piece: str, macros: dict[str, str]) -> str:
    return piece[1:-1] if piece[:1] in '{"' else macros.get(piece.lower(), piece)


_ESCAPES = {char: "\\" + char for char in "&%$#_"} | {
    # BibTeX counts braces even after a backslash.
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "@": "{@}",
}
_TO_LATEX = str.maketrans(_ESCAPES)
_LITERALS = {latex.removesuffix("{}")[1:]: char for char, latex in _ESCAPES.items() if char != "@"}
_LITERALS |= {"{": "{", "}": "}"}
_ACCENTS = dict(
    zip(
        "`'^~=u.\"rHvdck",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328",
        strict=True,
    )
)
_TOKEN = re.compile(
    r"""\\(?P<accent>[`'^~=."]|[uvrHdck](?![A-Za-z]))\s*
          (?:\{\s*(?P<braced>\\[ij]|[A-Za-z])\s*\}|(?P<bare>\\[ij](?![A-Za-z])\s?|[A-Za-z]))
      | \\(?:(?P<word>[A-Za-z]+)\s*|(?P<symbol>.))
      | \$(?P<math>(?:[^$\\]|\\.){1,300})\$
      | [{}~]""",
    re.VERBOSE | re.DOTALL,
)
_MARKUP = re.compile(r"[\\{}~$]")


def to_latex(text: str) -> str:
    """Escape text as one line of LaTeX. Letters outside ASCII stay as they are."""
    return " ".join(text.split()).translate(_TO_LATEX)


def from_latex(text: str) -> str:
    """Return the text that LaTeX would print. A bare "%" or "&", common in exports, is kept."""
    return _TOKEN.sub(_printed, text) if _MARKUP.search(text) else text


def _printed(match: re.Match[str]) -> str:
    if accent := match["accent"]:
        letter = (match["braced"] or match["bare"]).strip()[-1]
        return unicodedata.normalize("NFC", letter + _ACCENTS[accent])
    if name := match["word"] or match["symbol"]:
        return _LITERALS.get(name) or _command(name)
    if math := match["math"]:
        # "$5 or $6" is money; mathematics has no space inside its closing sign.
        return match[0] if math[0].isdigit() and math[-1] == " " else from_latex(math)
    return " " if match[0] == "~" else ""


@lru_cache(maxsize=4096)
def _command(name: str) -> str:
    """Return what a command prints by itself. One that only styles its argument prints nothing."""
    from pylatexenc.latex2text import get_default_latex_context_db  # type: ignore[import-untyped]

    spec = get_default_latex_context_db().get_macro_spec(name)
    printed = spec.simplify_repl if spec else None
    if name in ("LaTeX", "TeX", "BibTeX"):
        return name
    # The rest are functions and templates, which need arguments or print today's date.
    return printed if isinstance(printed, str) and "%" not in printed and name != "today" else ""

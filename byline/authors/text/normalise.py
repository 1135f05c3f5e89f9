"""Reduce marked-up text to names and the glue between them, without changing any offset."""

import re
from string import ascii_letters

from byline.html.page import BLOCK, EDGES, INLINE, LOWERED, RAISED, SPAN, collapse
from byline.names.likeness import name_likeness
from byline.names.parsing import PARTICLES

APART = "\t"
"""Marks where only markup separates two words. A line break is a newline, a footnote mark "*"."""

_SOFT = SPAN + INLINE
_SPACES = str.maketrans("\n\r\t\f\v" + BLOCK, "     \n")
_UNMARKED = str.maketrans(_SOFT + RAISED + LOWERED, "  **")
_SUPERSCRIPT = re.compile(rf"{RAISED}[^{RAISED}{LOWERED}]{{0,1000}}{LOWERED}")
_URL = re.compile(r"(?:https?:/|www\.|orcid\.org)[^\s\x01-\x05,;)]*+|\[email protected\]")
_ORCID_LINK = re.compile(r"(?:(?:View|Open|Visit) )?ORCID (?:[Pp]rofile|[Ll]ogo|[Ii]con|[Rr]ecord)")
_HONOUR = re.compile(r"[Tt]he late\b|(?:Senior |Student |Life )?(?:Member|Fellow), [A-Z]{3,5}\b")
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}+@[\w.-]++")
_NUMBERS = re.compile(r"\d\d\d\d(?:-\d{4}-\d{4}-\d{3}[\dX]|(?<=1[89]..)[-~](?:\d{4}\b|(?!\d)))")
_DEGREE = re.compile(
    r"[BDMOP](?<![A-Za-z].)(?:(?<=P)(?:h\.? ?D|harm\.?D|rof(?:essor)?)"
    r"|(?<=O)RCID(?=:| *\*| iD)(?: iD)?"
    r"|(?<=D)(?:r|ipl|ott)(?:\.?[ -]?(?:med|rer|nat|Ing|habil|phil)\b)*|(?<=M)rs?|\.?Sc|\.?Phil"
    r"|\.?B\.?B\.?S)\b(?:\.|(?<=[Ii]D):)?"
)
_TEX_LETTER = re.compile(
    r"""\{?\\(?:(?:["'`^~=.]|[cuvHkr](?=[ {])) ?\{?\\?([A-Za-z])\}?"""
    r"|([AaOoLlsi])[AaEes]?\b(?:\{\})?)\}?"
)
_SPLIT_WORD = re.compile(
    rf"[{_SOFT}](?<![{_SOFT}].)(?:(?<=\b[A-Z].)[{_SOFT}]*+(?=[a-z]|[A-Z]{{2}})|(?<=[-'].)[{_SOFT}]*+"
    rf"|[{_SOFT}]*+(?=[-']|\.(?! ?\.)))"
)
_EDGE = re.compile(rf"[{_SOFT}][ {_SOFT}]*+(?=([A-Za-z])?)")
_ENDS_INVERTED = re.compile(r", [A-Z][A-Za-z.'` -]*+\Z")
_OPENS_INVERTED = re.compile(r"[A-Za-z'` -]++, [A-Z]")
_BLANK = f" {_SOFT}"
_WORDS = re.compile(r"[A-Za-z][A-Za-z.'` -]{0,80}")
_OF_A_NAME = f"{ascii_letters}.'` -{_SOFT}"
_EDGE_MARKS = re.compile(f"[{EDGES}\u00ad\u200b\u200e\u200f\u2060\ufeff]")


def tidy(shape: str, *, parts_are_spans: bool = False) -> str:
    """Turn marks, addresses and degrees into "*", and element edges into white space."""
    text = shape.translate(_SPACES)
    for _ in range(2):  # One superscript may hold others.
        text = _SUPERSCRIPT.sub(_mask, text) if RAISED in text else text
    if "\\" in text:
        text = _TEX_LETTER.sub(lambda tex: (tex[1] or tex[2]).ljust(len(tex[0]), "`"), text)
    if "@" in text:
        text = _EMAIL.sub(_mask, text)
    if "/" in text or "[e" in text:
        text = _URL.sub(_mask, text)
    if "late" in text or "Member" in text or "Fellow" in text:
        text = _HONOUR.sub(_mask, text)
    if "ORCID" in text:
        text = _ORCID_LINK.sub(_mask, text)
    text = _DEGREE.sub(_mask, _NUMBERS.sub(_mask, text) if "-" in text or "~" in text else text)
    if SPAN in text or INLINE in text:
        text = _SPLIT_WORD.sub(lambda found: "`" * len(found[0]), text)
        text = _resolve_edges(text, parts_are_spans)
    return text.translate(_UNMARKED)


def printed(text: str, tidied: str) -> str:
    """Return the words as the page spells them, given the same text before and after `tidy`."""
    if "`" in tidied:
        if "\\" in text:
            return _from_tex(collapse(text))
        pairs = zip(text, tidied, strict=True)
        text = "".join(_EDGE_MARKS.sub("", ours) if its == "`" else ours for ours, its in pairs)
    return " ".join(text.split()) if text.isprintable() else collapse(_EDGE_MARKS.sub(" ", text))


def _from_tex(text: str) -> str:
    # Slow to load, and seldom needed.
    from pylatexenc.latex2text import LatexNodes2Text  # type: ignore[import-untyped]

    return str(LatexNodes2Text().latex_to_text(text))


def _mask(found: re.Match[str]) -> str:
    return "*" * len(found[0])


def _resolve_edges(text: str, parts_are_spans: bool) -> str:
    """Decide whether each element edge between two words is inside a name or ends one."""
    pieces, done = [], 0
    for edge in _EDGE.finditer(text):
        if edge[1] is None:
            continue
        lead = text[max(done, edge.start() - 200) : edge.start()].rstrip(_BLANK)
        if not lead or not (lead[-1].isalpha() or lead[-1] in ".`"):
            continue
        before = collapse(lead[len(lead.rstrip(_OF_A_NAME)) :]).split()
        follow = _WORDS.match(text, edge.end())
        after = follow[0] if follow else ""
        sibling_spans = edge[0].replace(" ", "") == SPAN * 2
        # In "<span>Bruni, Ada</span> <span>Dalla, Carlo</span>", each element is a whole name.
        inverted = _ENDS_INVERTED.search(lead) and _OPENS_INVERTED.match(text, edge.end())
        if not inverted and _is_unfinished(before, after.split()):
            parts_are_spans |= sibling_spans and len(before) == 1 and before[0][0].isupper()
        elif inverted or not (sibling_spans and _is_family_name(after.split(), parts_are_spans)):
            pieces += [text[done : edge.start()], APART * len(edge[0])]
            done = edge.end()
    return "".join([*pieces, text[done:]])


def _is_unfinished(before: list[str], after: list[str]) -> bool:
    """Whether the words before an edge are only the start of a name."""
    before = before[1:] if before[:1] in (["and"], ["by"]) else before
    if not before or before[-1] in PARTICLES or before[-1] in ("by", "and"):
        return True
    if _is_initial(before[-1]):
        return _is_initial(before[0]) or not (len(after) > 1 and _is_initial(after[-1]))
    return len(before) == 1 and name_likeness(f"{before[0]} {after[0]}") > -3


def _is_family_name(after: list[str], parts_are_spans: bool) -> bool:
    """Whether a span that follows given names holds the family name, and not a mark or a label."""
    own = [word for word in after if word not in PARTICLES]
    if not own or len(own) > (3 if parts_are_spans else 1) or not own[0][0].isupper():
        return False
    if own[0].isupper() and len(own[0].replace(".", "")) < 5:
        return False
    return name_likeness(f"A {' '.join(own)}") > (-2 if parts_are_spans else 3)


def _is_initial(word: str) -> bool:
    return word.isupper() and (len(word) < 3 or word.endswith("."))

"""Text to and from the LaTeX of BibTeX fields."""

import re
import unicodedata
from functools import lru_cache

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
    """One line in which nothing is a command. Letters outside ASCII stay as they are."""
    return " ".join(text.split()).translate(_TO_LATEX)


def from_latex(text: str) -> str:
    """The text that LaTeX would print. A bare "%" or "&", common in exports, stays."""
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
    """What a command prints by itself. One that only styles its argument prints nothing."""
    from pylatexenc.latex2text import get_default_latex_context_db  # type: ignore[import-untyped]

    spec = get_default_latex_context_db().get_macro_spec(name)
    printed = spec.simplify_repl if spec else None
    if name in ("LaTeX", "TeX", "BibTeX"):
        return name
    # The rest are functions and templates, which need arguments or print today's date.
    return printed if isinstance(printed, str) and "%" not in printed and name != "today" else ""

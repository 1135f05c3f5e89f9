"""Reduce text to ASCII letter for letter, so that one pattern reads names in every script."""

import re
import unicodedata
from functools import lru_cache

from anyascii import anyascii

from byline.names.author_lists.people import FAMILY_NAME_NEXT

_HAN = r"[\u3400-\u4ed5\u4ed7-\u7b48\u7b4a-\u9fff]"  # Without the two that mean "et al.".
_PAD = r"[ \xa0\u2003\u3000]{1,2}"
_NOT_ASCII = re.compile(
    r"[^\x00-\x7f](?:(?<=[Ã-Å])[\x80-\x9f¡-¿€‚„…‡ˆ‰Š‹ŒŽ‘’“”–—˜™š›œžŸ]|(?<=ほ)か(?!\w)|(?<=更)多(?!\w)"
    rf"|(?<={_HAN})(?:(?<!\w.),?{_PAD}{_HAN}++(?![\s\x01-\x05]*[:：])|{_PAD}{_HAN}"
    rf"(?!\w|{_PAD}{_HAN}|[\s\x01-\x05]*[:：])))?"
)
# These characters also occur in given names, so they mean "and" only between two names.
_AND = re.compile(rf"[和与與及](?:{FAMILY_NAME_NEXT}|(?= ?[A-Z]))(?:(?<=\w\w.)|(?<=[\w.] .))")
# In katakana, the dot separates one person's given and family names.
_DOT_IN_NAME = re.compile(r"・(?<=[ァ-ヺー].)(?=[ァ-ヺ])")
_RUNS = re.compile(r"([A-Z]+)|([a-z]+)|([0-9]+)|(\s+)|.", re.DOTALL)
_PUNCTUATION = {
    **dict.fromkeys("‐‑‒", "-"),
    **dict.fromkeys("’‘ʼ´ʻ′", "'"),
    **dict.fromkeys("，、،", ","),
    **dict.fromkeys("；؛", ";"),
    **dict.fromkeys("·•∙⋅・｜", "|"),
    **dict.fromkeys("\u200b\u200e\u200f\u2060\ufeff", " "),
    **dict.fromkeys("\u00ad\u200c\u200d\ufffd", "`"),
    **dict(zip("（）［］：．。＆“”«»", '()[]:..&""""', strict=True)),
    **dict.fromkeys("–—", "~"),
    **dict.fromkeys("…⋯等他외", "…"),
    **dict.fromkeys(("ほか", "更多"), "… "),
    "\u2028": "\x02",
}


def to_ascii_shape(text: str) -> str:
    """The same length as `text`: "Ž. Müller†" gives "Z. Muller*".

    Letters without case become capitals, a combining accent "`", and every other sign "*".
    """
    if text.isascii():
        return text
    text = _DOT_IN_NAME.sub("`", _AND.sub("&", text))
    return _NOT_ASCII.sub(lambda found: _plain(found[0]), text)


@lru_cache(maxsize=1 << 14)
def _plain(character: str) -> str:
    if character in _PUNCTUATION:
        return _PUNCTUATION[character]
    if len(character) == 2:  # UTF-8 that was once read as Latin-1: "JÃ¡nos".
        return "A`"
    if len(character) > 2:  # A lone character is half a name, not an initial: "林 健".
        return "".join(_plain(part) if part.isalpha() else "`" for part in character)
    category = unicodedata.category(character)
    if category[0] == "L" and category != "Lm":
        letter = next(filter(str.isalpha, anyascii(character)), "x")
        return letter.lower() if category == "Ll" else letter.upper()
    if category[0] == "M" or character in "々ー":
        return "`"
    return " " if character.isspace() else "*"


def build_regex(example: str) -> str:
    r"""A pattern for text shaped like the example: "A Turing" gives `[A-Z]\s+[A-Z][a-z]+`."""
    pattern = []
    for run in _RUNS.finditer(example):
        if run.lastindex is None:
            pattern.append(re.escape(run[0]))
        else:
            kind = ("[A-Z]", "[a-z]", "[0-9]", r"\s")[run.lastindex - 1]
            pattern.append(kind if run.lastindex == 1 and len(run[0]) == 1 else f"{kind}+")
    return "".join(pattern)

"""Notice when names that were read as Windows-1252 are in another encoding.

A file's bytes do not show its encoding, and a name with one wrong letter matches nobody. The names
that it is to be matched with do show it.
"""

import re
from collections.abc import Iterable

from byline.errors import BylineError
from byline.names.folding import fold, words

ENCODINGS = {
    "windows-1252": "Western European (Windows)",
    "mac-roman": "Western European (older Mac)",
    "cp850": "Western European (DOS)",
    "windows-1250": "Central European (Windows)",
    "cp852": "Central European (DOS)",
    "iso-8859-2": "Central European (ISO)",
    "windows-1251": "Cyrillic (Windows)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "windows-1253": "Greek",
    "windows-1254": "Turkish",
    "windows-1255": "Hebrew",
    "windows-1256": "Arabic",
    "windows-1257": "Baltic",
    "windows-1258": "Vietnamese",
    "gb18030": "Chinese, simplified",
    "big5": "Chinese, traditional",
    "cp932": "Japanese",
    "cp949": "Korean",
}
"""The encodings that spreadsheets save, with the names by which users know them."""

_WORD = re.compile(r"[A-Za-z\x80-\U0010ffff]+")
_WORD_OR_LOST = re.compile(r"[\w?]+")
_LATIN_ENCODINGS = ("windows-1250", "windows-1254", "windows-1257", "cp850", "cp852", "mac-roman")
_SHORTEST_WORD = 3


def check_encoding(
    filename: str, guessed: Iterable[str], known: Iterable[str], *, can_name: bool = True
) -> None:
    """Raise `BylineError` if another encoding of the `guessed` texts gives more `known` names.

    Western words have plain letters, so a text whose words have none is in another script.
    `can_name` says whether the user has a way to name the file's encoding.
    """
    accented = _accented_words(guessed)
    foreign = [word for word in accented if not min(word).isascii()]
    if 2 * len(foreign) > len(accented):
        example = f"One word was misread as “{foreign[0]}”."
        raise _misread(filename, example, "such as windows-1251" * can_name)
    names = {word for name in set(known) for word in words(name)}
    western = _known_words(accented, "windows-1252", names)
    found = {encoding: _known_words(accented, encoding, names) for encoding in _LATIN_ENCODINGS}
    best = max(found, key=lambda encoding: len(found[encoding]))
    if len(found[best]) > len(western):
        wrong = min(found[best].keys() - western.keys())
        example = f"“{found[best][wrong]}” was misread as “{wrong}”."
        raise _misread(
            filename, example, f"which seems to be {best}, for {ENCODINGS[best]}" * can_name
        )


def check_lost_letters(filename: str, text: str, known: Iterable[str]) -> None:
    """Raise `BylineError` if a Windows-1252 text has "?" for the letters of a `known` name."""
    lost = {word.casefold() for word in _WORD_OR_LOST.findall(text) if "?" in word}
    for word in _accented_words(known):
        saved = word.encode("cp1252", "replace").decode("cp1252")
        if saved.strip("?") and saved.casefold() in lost:
            example = f"“{word}” was saved as “{saved}”, so export it again."
            raise _misread(filename, example, "")


def unknown_encoding(filename: str, name: str) -> BylineError:
    """Return the error for a file whose names there is nothing to check against."""
    example = f"Its accents are not certain, as in “{name}”."
    return _misread(filename, example, "which is windows-1252 if that is right")


def _accented_words(texts: Iterable[str]) -> list[str]:
    found = {word for text in texts if not text.isascii() for word in _WORD.findall(text)}
    return sorted(word for word in found if len(word) >= _SHORTEST_WORD and not word.isascii())


def _known_words(accented: Iterable[str], encoding: str, names: set[str]) -> dict[str, str]:
    """Return each word that is one of the names in this encoding, with its spelling there."""
    spelled = {w: w.encode("cp1252", "replace").decode(encoding, "replace") for w in accented}
    return {
        word: own
        for word, own in spelled.items()
        if own.isalpha() and (own.istitle() or own.isupper() or own.islower())
        if fold(own) in names
    }


def _misread(filename: str, example: str, which: str) -> BylineError:
    option = f", or name its encoding (--encoding), {which}" if which else ""
    return BylineError(
        f"{filename} is not in UTF-8, and a name with a wrong letter matches nobody. {example} "
        f"Save it as 'CSV UTF-8' or .xlsx{option}.",
        field="encoding" if which else None,
    )

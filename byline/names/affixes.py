"""Recognise the titles, degrees and generations that are printed around a name."""

import re

from byline.names.folding import words

_TITLES = frozenset(
    words("""
    assoc asst avv dame doc dott dottssa dr dra dring drssa habil hab ing ir miss mme mr mrs ms mx
    pd prof profa profdr professeur professor professore professoressa profesor profesora profssa
    rev sir univprof diplinf dipling doctor mgr rndr mudr
    """)
)
# Words that are titles only after another title: "Dr. rer. nat.", "Prof. em.".
_LATER_TITLES = frozenset({"em", "emeritus", "hc", "med", "nat", "phil", "rer", "sc", "techn"})
# These cannot be initials or names, so they are dropped wherever they follow a name.
_PLAIN_DEGREES = frozenset(
    {"BSc", "BPharm", "CSc", "DPhil", "DrPH", "DSc", "MBChB", "MPhil", "MSc", "PharmD", "PhD"}
    | {"MBBS", "PHD", "Phd", "PsyD", "ScD", "EdD", "Esq", "FRCP", "FRCPath", "FRCPC", "FRCS"}
)
# These can also be initials, so they are dropped only after a name that is complete.
_DEGREES = _PLAIN_DEGREES | frozenset(
    {"BA", "BS", "CBE", "DDS", "DMD", "DO", "DVM", "FACC", "FACP", "FACS", "FRS", "JD", "LLM"}
    | {"MA", "MBA", "MD", "MHS", "MPH", "MRCP", "MS", "MSN", "OBE", "RN"}
)
_GENERATIONS = {"jr": 2, "jnr": 2, "ii": 2, "2nd": 2, "sr": 1, "snr": 1}
_PUNCTUATION = re.compile(r"[.\-]")
AFFIX_WORDS = _TITLES | _GENERATIONS.keys() | {degree.lower() for degree in _PLAIN_DEGREES}


def generation(token: str) -> int | None:
    """Return 1 for "Sr.", 2 for "Jr" or "II", 3 for "III", and None for any other word."""
    return _GENERATIONS.get(token.rstrip(".").lower())


def without_titles(tokens: list[str]) -> list[str]:
    """Drop the leading titles, but always leave at least one token."""
    start = 0
    while start < len(tokens) - 1 and _is_title(tokens, start):
        start += 1
    return tokens[start:]


def _is_title(tokens: list[str], place: int) -> bool:
    token = tokens[place]
    word = _PUNCTUATION.sub("", token).lower()
    if word not in _TITLES:
        return place > 0 and word in _LATER_TITLES and token.islower()
    if token.isupper():  # "DR Cox" and "M.S. Kim" start with initials, "DR. ADA BRUNI" does not.
        return word.startswith("prof") or (token == "DR." and len(tokens) - place > 2)
    if token.endswith("."):
        return token[1] != "."
    # Without a full stop these are names too: "Doc Searls", "Ing Wei Tan", "Doctor R".
    return word.startswith(("prof", "dr", "dott", "mr")) or word in {"ms", "sir"}


def is_degree(token: str, *, after_whole_name: bool) -> bool:
    """Whether a token that follows a name is a degree: "Ada Bruni, MD", but not "Bruni, MD"."""
    return token.replace(".", "") in (_DEGREES if after_whole_name else _PLAIN_DEGREES)

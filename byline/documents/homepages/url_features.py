"""Describe a URL as a sequence of patterns, such as TILDENODICT, NUMBER and SEQEND.

The patterns are those of Gollapalli and others, "Document Analysis and Retrieval Tasks in
Scientific Digital Libraries", with cue classes and name-like words added.
"""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

from byline.documents.homepages.vocabulary import CUES, Cue, is_common_word, name_weight
from byline.names.folding import words

_PARTS = re.compile(r"(?:[a-zA-Z]+://)?([^/?#]*)([^?#]*)\??([^#]*)")
_EXTENSION = re.compile(r"\.(s?html?|php\d?|aspx?|jsp|cfm|cgi|xhtml|pl|do)(?:\.[a-z]{2})?$", re.I)
_FRONT_PAGES = frozenset({"index", "home", "default", "welcome", "homepage", "main", "en", "eng"})
_CAMEL = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")


class Address(NamedTuple):
    host: str
    steps: tuple[str, ...]
    """The path's segments, without a closing "index.html" or an extension."""
    extension: str
    query: str

    @property
    def places(self) -> list[str]:
        """The parts that may hold a person's name: the host's first label, steps and query."""
        return [self.host.partition(".")[0], *self.steps, *filter(None, [self.query])]


@lru_cache(maxsize=4096)
def split_address(url: str) -> Address:
    found = _PARTS.match(url[:1000].strip())
    assert found is not None  # Every part of the pattern may be empty.
    steps = [step for step in unquote(found[2]).split("/") if step]
    ending = _EXTENSION.search(steps[-1]) if steps else None
    if ending:
        steps[-1] = steps[-1][: ending.start()]
    while steps and steps[-1].lower().rstrip("12") in _FRONT_PAGES:
        steps.pop()
    host = found[1].lower().partition(":")[0].removeprefix("www.")
    return Address(host, tuple(steps), ending[1].lower() if ending else "", unquote(found[3]))


def url_features(url: str) -> list[str]:
    address = split_address(url)
    patterns = [step_pattern(step) for step in address.steps[-6:]]
    features = [f"depth {min(len(address.steps), 5)}", f"extension {bool(address.extension)}"]
    if not patterns:
        patterns = [f"HOST {_host_pattern(address.host)}"]
    for pair in address.query.split("&")[:3] if address.query else ():
        key, _, value = pair.partition("=")
        patterns += ["QMARK", step_pattern(value or key)]
        features.append(f"key {key.lower()}")
    sequence = ["SEQBEGIN", *patterns, "SEQEND"]
    features += patterns + [f"{a}_{b}" for a, b in pairwise(sequence)]
    features.append("_".join(sequence[-3:]))
    for place, step in enumerate(reversed(address.steps[-4:])):
        for word in words(step)[:8]:
            if word in CUES:
                features.append(f"{min(place, 2)} {CUES[word]}")
            if word in CUES or is_common_word(word):
                features.append(f"{min(place, 1)} {word}")
    return features


@lru_cache(maxsize=1 << 14)
def step_pattern(step: str) -> str:
    """The pattern of one segment of a path."""
    parts = words(_CAMEL.sub(" ", step))
    if step.startswith("~"):
        return "TILDEDICT" if parts and _word_pattern(parts[0]) in _PLAIN else "TILDENODICT"
    if len(parts) < 2:
        return _word_pattern(parts[0]) if parts else "SYMBOL"
    kinds = [_word_pattern(part) for part in parts]
    if len(parts) > 4:
        return "SENTENCE"
    if _reads_as_name(parts):
        return "FULLNAME"
    if cue := next((kind for kind in reversed(kinds) if kind in Cue.__members__), None):
        return f"HYPHENATED{cue}"
    return "HYPHENATEDNUMBER" if any("NUMBER" in kind for kind in kinds) else "HYPHENATEDWORD"


_PLAIN = frozenset({"DICTWORD", *Cue})


def _reads_as_name(parts: list[str]) -> bool:
    spelled = [part for part in parts if part.isalpha() and part not in ("dr", "prof")]
    weights = [name_weight(part) for part in spelled if len(part) > 1]
    return len(spelled) > 1 and bool(weights) and sum(weights) > 0 and min(weights) > -5


def _word_pattern(word: str) -> str:
    if word.isdigit():
        return "YEAR" if len(word) == 4 and word[:2] in ("19", "20") else "NUMBER"
    if not word.isalpha():
        return "ALPHANUMBER"
    if word in CUES and len(word) > 1:
        return CUES[word]
    if len(word) < 3:
        return "SHORTWORD"
    if name_weight(word) > 1.5:
        return "NAMEWORD"
    return "DICTWORD" if is_common_word(word) else "NONDICTWORD"


def _host_pattern(host: str) -> str:
    """Describe a host by its first label, which is often a name on a personal site."""
    labels = host.split(".")
    is_academic = not {"edu", "ac"}.isdisjoint(labels[1:]) or "uni" in host
    return f"{step_pattern(labels[0])} {is_academic}"

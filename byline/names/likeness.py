"""Estimate how much a few words look like a person's name, and not a title, a place or a button.

This is a logistic model. A common word has its own weight, and a rare one is judged by its letter
groups. The model file holds hashes and weights, and training/name_likeness.py rebuilds it.
"""

import re
import sys
from array import array
from functools import cache, lru_cache

from byline.learning.hashing import hash32
from byline.learning.model_file import ModelFile
from byline.names.folding import words
from byline.patterns import lazy_pattern

MODEL_FILE = ModelFile(__file__, "likeness.bin")
STEPS_PER_UNIT = 16
"""A weight is stored in one signed byte, in sixteenths."""

_INITIALS = re.compile(r"[A-Z](?<!\w.)[A-Z]{1,2}\b")
_SYLLABIC = lazy_pattern(r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_CASELESS = re.compile(r"[\u0590-\u109f]")
_INSTITUTION_ENDINGS = (
    *"院所室部系省市区県局社会會司科報报要者",
    "大学",
    "大學",
    "中心",
    "학교",
    "학과",
    "연구원",
)


@lru_cache(maxsize=1 << 13)
def name_likeness(text: str) -> float:
    """Log-odds that `text` is a name: above 3 is nearly sure, below -3 nearly surely not."""
    if not text.isascii() and (by_rule := _unlearned_script(text)) is not None:
        return by_rule
    odds = _odds(words(text))
    if _INITIALS.search(text):
        # Capitals are initials in "Rossi AB" and a word in "View PDF".
        return min(_odds(name_words(text)), odds + 4)
    return odds


def _odds(parts: list[str]) -> float:
    total, initials = 0, 0
    for part in parts:
        if len(part) > 1:
            total += _word_weight(part, part is parts[0] and len(parts) > 1)
        else:
            initials += 1
    return (total + _shape_weight(initials, len(parts) - initials)) / STEPS_PER_UNIT


def name_words(text: str) -> list[str]:
    """Return the folded words, counting run-together initials ("AM Turing") as one letter."""
    return words(text if text.isupper() else _INITIALS.sub("x", text))


def shape_feature(initials: int, others: int) -> str:
    return f"shape {min(initials, 2)} {min(others, 6)}"


def word_features(word: str, *, known: bool, first: bool) -> list[str]:
    edged, place = f"<{word}>", "first" if first else "later"
    if known:
        return [f"word {word}", f"{place} {word}", f"known {edged[-4:]}", f"known {edged[:4]}"]
    groups = [edged[i : i + size] for size in (3, 4) for i in range(len(edged) - size + 1)]
    return [f"rare {place}", f"length {min(len(word), 14)}", *groups]


def _unlearned_script(text: str) -> float | None:
    """Score by rule a text in a script that the model, trained on Latin letters, has not seen."""
    if syllables := _SYLLABIC.findall(text):
        if len(syllables) > 2 and text.endswith(_INSTITUTION_ENDINGS):
            return -4.0
        return 3.0 if 2 <= len(syllables) <= (14 if "・" in text else 5) else -1.5
    if _CASELESS.search(text):
        return 2.0 if 2 <= len(text.split()) <= 4 else -1.5
    return None


@lru_cache(maxsize=1 << 13)
def _word_weight(word: str, first: bool) -> int:
    weights = _model()
    features = word_features(word[:40], known=hash32(f"word {word}") in weights, first=first)
    return sum([weights.get(hash32(feature), 0) for feature in features])


@lru_cache(maxsize=256)
def _shape_weight(initials: int, others: int) -> int:
    return _model().get(hash32(shape_feature(initials, others)), 0)


@cache
def _model() -> dict[int, int]:
    """The file holds sorted keys, four little-endian bytes each, then a byte for each weight."""
    content = MODEL_FILE.read_bytes()
    keys = array("I", content[: len(content) // 5 * 4])
    if sys.byteorder == "big":
        keys.byteswap()
    return dict(zip(keys, array("b", content[4 * len(keys) :]), strict=True))

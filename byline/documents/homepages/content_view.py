"""The content view: a page's words, those of its opening above all, and a few counts."""

from collections import Counter
from functools import lru_cache
from itertools import pairwise

from byline.documents.homepages.owner import MOST_TEXT, NameMention
from byline.documents.homepages.page import WebPage
from byline.documents.homepages.vocabulary import CUES, is_common_word
from byline.names.folding import words

_OPENING_WORDS = 60
_BODY_WORDS = 400


def content_features(page: WebPage, mentions: list[NameMention]) -> list[str]:
    """Names and rare words are masked: they tell sites apart, not kinds of page."""
    text = page.text[:MOST_TEXT]
    parts, at = [], 0
    for mention in mentions:
        parts += [*map(masked, words(text[at : mention.start])), "PERSON"]
        at = mention.end
    parts += map(masked, words(text[at:]))
    opening = ["START", *parts[:_OPENING_WORDS]]
    classes = [CUES.get(word, word) for word in parts[:_BODY_WORDS]]
    counts = Counter(word for word in classes if word[0].isupper())
    features = parts[:_BODY_WORDS] + [f"open {word}" for word in opening + classes[:_OPENING_WORDS]]
    features += [f"{a} {b}" for a, b in pairwise(["START", *classes[: 3 * _OPENING_WORDS]])]
    features += [f"{word} {count.bit_length()}" for word, count in counts.items()]
    features.append(f"length {len(parts).bit_length()}")
    return features


@lru_cache(maxsize=1 << 16)
def masked(word: str) -> str:
    if word in CUES or is_common_word(word):
        return word
    return "RARE" if word.isalpha() else "NUMBER"

"""Which papers are most typical of a topic. Labels come from them, and pages show them.

This needs no NumPy, so that an analysis can sum up papers without the `topics` extra.
"""

from collections.abc import Sequence
from functools import lru_cache

from byline.topics.words import term, terms

TYPICAL_PAPERS = 8
MIN_SHARE = 0.02
"""A smaller share of a paper is dropped, and the others are scaled to add up to 1."""
NO_SUBJECT = frozenset(
    terms("""
    analysis application assessment case characteristic characterization comparison data design
    determination development effect efficient evaluation factor high general impact influence
    investigation level low model part performance problem process property report research review
    role study system task tool type
    """)
)
"""Words of titles on any subject. They label a topic only within a phrase."""


def typicality(share: float, title: str, words: Sequence[str]) -> float:
    """Rate a paper by its share of the topic, and by the topic's leading words in its title.

    The share alone would favour very short texts, which often fall wholly in one topic by chance.
    """
    own = _terms_of(title)
    found = (1 / (2 + rank) for rank, word in enumerate(words) if term(word.lower()) in own)
    return share * (0.5 + sum(found))


@lru_cache(maxsize=1)
def _terms_of(title: str) -> frozenset[str]:
    return frozenset(terms(title)) - NO_SUBJECT

"""Compare affiliations. This is the only place that decides whether two name one institution."""

from byline.identity.affiliations.comparing import (
    InstitutionMatch,
    compare_institutions,
    is_comparable,
    same_institution,
    share_place,
)
from byline.identity.affiliations.parsing import FOOTNOTE, is_known_institution, is_place
from byline.identity.affiliations.vocabulary import english_words

__all__ = [
    "FOOTNOTE",
    "InstitutionMatch",
    "compare_institutions",
    "english_words",
    "is_comparable",
    "is_known_institution",
    "is_place",
    "same_institution",
    "share_place",
]

"""Norway's and Poland's points for one publication whose facts are known, in exact arithmetic.

Norway's rules follow the national system, nva-nvi. Poland's follow Dz.U. 2022 poz. 661.
"""

from dataclasses import dataclass
from enum import Enum, StrEnum
from fractions import Fraction
from functools import lru_cache
from math import floor, isqrt


class Form(StrEnum):
    """The forms of publication that earn points."""

    ARTICLE = "article"
    MONOGRAPH = "monograph"
    EDITORSHIP = "editorship"
    CHAPTER = "chapter"


def rounded(value: Fraction, decimals: int = 4) -> Fraction:
    """Round half up."""
    return Fraction(floor(value * 10**decimals + Fraction(1, 2)), 10**decimals)


def rounded_root(square: Fraction, decimals: int = 4) -> Fraction:
    """Return a square root, rounded half up, without the error of floating point."""
    return Fraction((isqrt(floor(4 * square * 100**decimals)) + 1) // 2, 10**decimals)


_NORWAY_WEIGHTS: dict[Form, tuple[int | Fraction, ...]] = {
    Form.ARTICLE: (0, 1, 3),
    Form.CHAPTER: (0, Fraction(7, 10), 1),
    Form.MONOGRAPH: (0, 5, 8),
    Form.EDITORSHIP: (0, 0, 0),
}
_INTERNATIONAL = Fraction(13, 10)


def norway_weight(form: Form, level: int, *, in_series: bool = False) -> Fraction:
    """Return the weight at level 0, 1 or 2. A chapter in a series weighs as an article does."""
    as_article = in_series and form is Form.CHAPTER
    return Fraction(_NORWAY_WEIGHTS[Form.ARTICLE if as_article else form][level])


@lru_cache(maxsize=1 << 14)
def norway_points(weight: Fraction, own: int, shares: int, *, international: bool) -> Fraction:
    """Return the points of an institution that has `own` of a publication's `shares`."""
    root = rounded_root(rounded(Fraction(own, shares), 10), 10)
    return rounded(weight * (_INTERNATIONAL if international else 1) * root)


def norway_part(points: Fraction, among: int) -> Fraction:
    """Split an institution's points among its authors, or an author's among their units."""
    return rounded(points / among)


class Tier(Enum):
    """How Poland reduces a venue's value for outside authors. The value is the power of k/m."""

    WHOLE = Fraction(0)
    ROOT = Fraction(1, 2)
    PROPORTIONAL = Fraction(1)


@dataclass(frozen=True, slots=True)
class PolishValue:
    """What a publication is worth before it is shared, which the regulation calls Pc."""

    points: Fraction
    tier: Tier


@dataclass(frozen=True, slots=True)
class PolishShare:
    """The institution's points, and the points and the slot of each of its authors."""

    total: Fraction
    points: Fraction
    slot: Fraction


UNLISTED_ARTICLE = 5

# The values at a publisher that is unlisted, of level I and of level II. The second row is for
# the humanities, social sciences and theology.
_POLAND_BOOKS = {
    Form.MONOGRAPH: ((20, 80, 200), (20, 120, 300)),
    Form.EDITORSHIP: ((5, 20, 100), (10, 40, 150)),
    Form.CHAPTER: ((5, 20, 50), (5, 20, 75)),
}
_TIERS = (Tier.PROPORTIONAL, Tier.ROOT, Tier.WHOLE)


def poland_article(points: Fraction | int, year: int) -> PolishValue:
    """Return an article's value. Until 2018 the list's scale ended at 50 points."""
    root, whole = (20, 30) if year <= 2018 else (40, 100)
    return PolishValue(Fraction(points), _TIERS[(points >= root) + (points >= whole)])


def poland_book(form: Form, level: int, *, humanities: bool) -> PolishValue:
    """Return the value of a monograph, editorship or chapter at a publisher of level 0, 1 or 2."""
    return PolishValue(Fraction(_POLAND_BOOKS[form][humanities][level]), _TIERS[level])


@lru_cache(maxsize=1 << 14)
def poland_share(value: PolishValue, k: int, m: int | None) -> PolishShare:
    """Share a publication of `m` authors among the `k` who declare it in one discipline.

    If `m` is None, the result is that of an author list of any length: the floor of 10%.
    """
    part = Fraction(k, max(k, m)) if m else Fraction(0)
    square = max(Fraction(1, 100), part ** int(2 * value.tier.value))
    total = value.points**2 * square
    return PolishShare(rounded_root(total), rounded_root(total / k**2), rounded_root(square / k**2))

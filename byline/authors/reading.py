"""One method's account of one printing of the byline."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from rapidfuzz import fuzz

from byline.authors.extraction import Evidence, Method
from byline.authors.page import Element, Page
from byline.authors.seeds import Mention, Seed
from byline.authors.titles import Stretch
from byline.authors.wording.omissions import Omission, Sign
from byline.names.east_asian import in_own_script
from byline.names.folding import fold, words

_EITHER_WAY = "may or may not be an author"
SURE_MARGIN = 1.0
"""Log-odds this close to even, for taking a name or for leaving it, are a doubt."""


@dataclass(frozen=True, slots=True)
class Site:
    """Where to read: at a seed's mention, and no further than `bounds`."""

    page: Page
    mention: Mention
    seed: Seed
    bounds: Stretch
    own_page: bool
    """Whether the page is about this paper, so that no other paper's entry stands next to it."""


@dataclass(eq=False)
class Reading:
    method: Method
    start: int = 0
    end: int = 0
    names: list[str] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    """Where each printed name starts in the page's text."""
    groups: list[str] = field(default_factory=list)
    omission: Omission | None = None
    """The strongest sign that names are missing."""
    stated_count: int | None = None
    hidden: tuple[int, int] | None = None
    """A "12 more" in the middle of the list: how many names stand before it, and its number."""
    doubt: str | None = None
    """Why the list may be too long or too short, as the end of a sentence."""
    sure_of: int | None = None
    """How many names were read before the first doubt."""
    has_and: bool = False
    """Whether a conjunction comes before the last name."""
    closed: bool = False
    """Whether nothing can follow: the list has its "and", or fills the element that holds it."""
    source: str = ""
    """For metadata, the standard; readings with one source are not independent."""
    page: Page | None = None
    """For a printed list, the text that `start` and `end` point into."""
    holder: Element | None = None
    """For metadata, its script or its last meta tag. None where one tag holds the whole list."""
    evidence: Callable[[], Evidence] = Evidence
    """Built only if this is chosen. A reference back to it would keep the tree alive."""

    def distrust(self, reason: str, sure_of: int | None = None) -> None:
        if self.doubt is None:
            self.doubt, self.sure_of = reason, len(self.names) if sure_of is None else sure_of

    def doubt_name(self, name: str) -> None:
        self.distrust(f'"{name}" {_EITHER_WAY}')

    def settle(self) -> None:
        """A doubt about one name passes if the list goes on well beyond it."""
        if (self.doubt or "").endswith(_EITHER_WAY) and len(self.names) > (self.sure_of or 0) + 3:
            self.doubt = self.sure_of = None

    def note_sign(self, sign: Sign) -> None:
        """Record a sign of omission that stands after the names read so far."""
        omission = sign.omission
        if sign.total:
            self.stated_count = sign.total
        elif sign.more and (omission > Omission.TOGGLE or sign.more >= len(self.names)):
            # A bare "+3" after more than three names may be a button that hides some of them.
            self.stated_count, omission = len(self.names) + sign.more, Omission.WORDS
        self.omission = max(self.omission or omission, omission)

    def note_gap(self, sign: Sign) -> None:
        """Record a sign in the middle of the list: the names after it need not be all the rest."""
        self.stated_count = sign.total or self.stated_count
        if sign.more:
            self.hidden = (len(self.names), sign.more)
        if sign.omission is not Omission.WORDS or sign.more:
            self.omission = self.omission or min(sign.omission, Omission.DOTS)

    def count_stated(self) -> int | None:
        """The number of authors by the page's own account."""
        if self.stated_count or not self.hidden:
            return self.stated_count
        before, more = self.hidden
        after = len(self.names) - before
        unhidden = after > more or after == more > 1
        return len(self.names) if unhidden else len(self.names) + more

    @property
    def has_stated_count(self) -> bool:
        """Whether the list is as long as the page says, counting its groups or not."""
        return self.count_stated() in (len(self.names), len(self.names) + len(self.groups))

    @cached_property
    def _words(self) -> list[frozenset[str]]:
        return list(map(_telling_words, self.names))

    def holds(self, other: "Reading") -> bool:
        """Whether everyone in the other list is in this one, but for typos and garbled letters."""
        if len(other.names) > len(self.names):
            return False
        strangers = other.strangers_to(self) if self.names != other.names else []
        one_garbled = len(other.names) == len(self.names) > 5
        if len(strangers) <= max(one_garbled, len(other.names) // 20):
            return True
        if len(strangers) > max(1, len(other.names) // 4):
            return False
        ours = [fold(name) for name in self.strangers_to(other)[:100]]
        return all(
            any(fuzz.token_sort_ratio(fold(name), known) >= 70 for known in ours)
            for name in strangers[:100]
        )

    def strangers_to(self, other: "Reading") -> list[str]:
        """The names here that the other list lacks."""
        theirs = frozenset().union(*other._words)
        return [
            n for n, ours in zip(self.names, self._words, strict=True) if ours.isdisjoint(theirs)
        ]

    def agrees_with(self, other: "Reading") -> bool:
        return len(self.names) == len(other.names) and self.holds(other)

    def same_order_as(self, other: "Reading") -> bool:
        return self.names == other.names or not any(
            map(frozenset.isdisjoint, self._words, other._words)
        )

    def is_independent_of(self, other: "Reading") -> bool:
        if self.source or other.source:
            return self.source != other.source
        return self.end <= other.start or other.end <= self.start


def _telling_words(name: str) -> frozenset[str]:
    """A name's words less its initials. A Han name is the same with or without its space."""
    parts = words(name)
    whole = ["".join(parts)] if in_own_script(name) else []
    return frozenset([word for word in parts if len(word) > 1] + whole)

"""A candidate list is what one method reads from one copy of the byline."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from rapidfuzz import fuzz

from byline.authors.extraction import Evidence, ExtractionMethod
from byline.authors.page import HtmlPage
from byline.authors.seeds import Seed, SeedMention
from byline.authors.titles import TextSpan
from byline.authors.wording import items
from byline.authors.wording.omissions import Omission, OmissionSign
from byline.html.parser import Element
from byline.names.folding import fold, words
from byline.names.parsing import in_east_asian_script

_EITHER_WAY = "may or may not be an author"
SURE_MARGIN = 1.0
"""Log-odds this close to even, for taking a name or for leaving it, are a doubt."""


@dataclass(frozen=True, slots=True)
class BylineLocation:
    """Where to read: at a seed's mention, and no further than `bounds`."""

    page: HtmlPage
    mention: SeedMention
    seed: Seed
    bounds: TextSpan
    own_page: bool
    """Whether the page is about this paper, so that no other paper's entry stands next to it."""


@dataclass(eq=False)
class CandidateList:
    method: ExtractionMethod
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
    page: HtmlPage | None = None
    """For a printed list, the text that `start` and `end` point into."""
    holder: Element | None = None
    """For metadata, its script or its last meta tag. None where one tag holds the whole list."""
    evidence: Callable[[], Evidence] = Evidence
    """Built only for the chosen list. A reference to `self` in it would keep the tree alive."""

    def distrust(self, reason: str, sure_of: int | None = None) -> None:
        if self.doubt is None:
            self.doubt, self.sure_of = reason, len(self.names) if sure_of is None else sure_of

    def doubt_name(self, name: str) -> None:
        self.distrust(f'"{name}" {_EITHER_WAY}')

    def settle(self) -> None:
        """Drop a doubt about one name if the list goes on well beyond that name."""
        if (self.doubt or "").endswith(_EITHER_WAY) and len(self.names) > (self.sure_of or 0) + 3:
            self.doubt = self.sure_of = None

    def note_sign(self, sign: OmissionSign) -> None:
        """Record a sign of omission that stands after the names read so far."""
        omission = sign.omission
        if sign.total:
            self.stated_count = sign.total
        elif sign.more and (omission > Omission.TOGGLE or sign.more >= len(self.names)):
            # A bare "+3" after more than three names may be a button that hides some of them.
            self.stated_count, omission = len(self.names) + sign.more, Omission.WORDS
        self.omission = max(self.omission or omission, omission)

    def note_gap(self, sign: OmissionSign) -> None:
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

    def holds(self, other: "CandidateList") -> bool:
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

    def strangers_to(self, other: "CandidateList") -> list[str]:
        """The names here that the other list lacks."""
        theirs = frozenset().union(*other._words)
        return [
            n for n, ours in zip(self.names, self._words, strict=True) if ours.isdisjoint(theirs)
        ]

    def agrees_with(self, other: "CandidateList") -> bool:
        return len(self.names) == len(other.names) and self.holds(other)

    def same_order_as(self, other: "CandidateList") -> bool:
        return self.names == other.names or not any(
            map(frozenset.isdisjoint, self._words, other._words)
        )

    def is_independent_of(self, other: "CandidateList") -> bool:
        if self.source or other.source:
            return self.source != other.source
        return self.end <= other.start or other.end <= self.start


def _telling_words(name: str) -> frozenset[str]:
    """A name's words less its initials. A Han name is the same with or without its space."""
    parts = words(name)
    whole = ["".join(parts)] if in_east_asian_script(name) else []
    return frozenset([word for word in parts if len(word) > 1] + whole)


@dataclass(eq=False)
class CandidateGroup:
    """Candidate lists that name the same people."""

    readings: list[CandidateList] = field(default_factory=list)
    echoes: list[CandidateList] = field(default_factory=list)
    """Copies that may be of another paper: they can confirm a list, but not propose one."""

    def __len__(self) -> int:
        return len(self.readings[0].names)

    def holds(self, other: "CandidateGroup") -> bool:
        return self.readings[0].holds(other.readings[0])

    @property
    def witnesses(self) -> list[CandidateList]:
        """Uncut readings, no two of which come from one place."""
        found: list[CandidateList] = []
        cut = [reading for reading in self.readings if reading.omission]
        for reading in (*self.readings, *self.echoes):
            if reading.omission is None and all(map(reading.is_independent_of, (*found, *cut))):
                found.append(reading)
        return found

    @property
    def is_sound(self) -> bool:
        if any(r.has_stated_count for r in self.readings):
            return True
        if any(r.omission is Omission.WORDS and not self.groups for r in self.readings):
            return False
        witnesses = self.witnesses
        if len({witness.doubt or id(witness) for witness in witnesses}) > 1:
            return True
        if any(r.omission for r in self.readings):
            return any(witness.doubt is None for witness in witnesses)
        return any(r.doubt is None for r in self.readings)

    @property
    def is_confirmed(self) -> bool:
        """Whether the printed page and its metadata both give this list."""
        kinds = {reading.method is ExtractionMethod.METADATA for reading in self.witnesses}
        return len(kinds) == 2 and self.is_sound

    @property
    def is_printed(self) -> bool:
        return any(reading.method is not ExtractionMethod.METADATA for reading in self.readings)

    @property
    def groups(self) -> list[str]:
        return max((reading.groups for reading in self.readings), key=len)

    @property
    def likeness(self) -> float:
        return min(map(items.likeness, self.readings[0].names[:50]))

    def best(self) -> CandidateList:
        """The reading with the fullest names, among those in the printed order."""
        printed = [
            r for r in self.readings if r.method is not ExtractionMethod.METADATA
        ] or self.readings
        ordered = [r for r in self.readings if r.same_order_as(printed[0])] or printed
        return max(ordered, key=lambda r: (r.doubt is None, _fullness(r), r in printed))


def _fullness(reading: CandidateList) -> int:
    """How many of the first names have a given name spelled out."""
    spelled = (
        [w for w in name.replace(".", " ").split() if len(w) > 3 or w[1:].islower()]
        for name in reading.names[:20]
    )
    return sum(len(words) > 1 for words in spelled)

"""A candidate list is what one method reads from one copy of the byline."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

from rapidfuzz import fuzz

from byline.authors.extraction import Evidence, ExtractionMethod
from byline.authors.seeds import Seed, SeedMention
from byline.authors.wording.omissions import Omission, OmissionSign
from byline.html.page import HtmlPage
from byline.html.parser import Element
from byline.html.titles import TextSpan
from byline.names.east_asian import in_east_asian_script
from byline.names.folding import fold, words

SURE_MARGIN = 1.0
"""Log-odds this close to even, for taking a name or for leaving it, are a doubt."""


class Doubt(Enum):
    """What a reader noticed while it read a list. The model decides how much each one matters."""

    CLOSE_CALL = auto()
    """An item was nearly as likely to be an author as not."""
    MISSED_NAME = auto()
    STRANGER = auto()
    """One of the names may be something else, such as a publisher."""
    OTHER_ORDER = auto()
    WEAK_SOURCE = auto()
    """The metadata field often holds the first author alone, or the maker of the site."""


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
    doubts: dict[Doubt, int] = field(default_factory=dict)
    """For each doubt, how many names were read before it arose."""
    has_and: bool = False
    """Whether a conjunction comes before the last name."""
    closed: bool = False
    """Whether nothing can follow: the list has its "and", or fills the element that holds it."""
    source: str = ""
    """For metadata, the standard; readings with one source are not independent."""
    location: BylineLocation | None = None
    """For a list in the page's text, where it was read."""
    title: TextSpan | None = None
    """The occurrence of the title that the list stands beside, if it was found from one."""
    is_contested: bool = False
    """Whether a list on the other side of that title could as well be the paper's."""
    is_placed: bool = True
    """Whether its place says that it is about this paper. A list among the references is not."""
    holder: Element | None = None
    """For metadata, its script or its last meta tag. None where one tag holds the whole list."""
    evidence: Callable[[], Evidence] = Evidence
    """Built only for the chosen list. A reference to `self` in it would keep the tree alive."""

    def doubt(self, doubt: Doubt) -> None:
        self.doubts.setdefault(doubt, len(self.names))

    def settle(self) -> None:
        """Forget a close call if the list goes on well beyond that name."""
        if self.doubts and len(self.names) > self.doubts.get(Doubt.CLOSE_CALL, 1 << 30) + 3:
            del self.doubts[Doubt.CLOSE_CALL]

    @property
    def is_clean(self) -> bool:
        return not self.doubts and (self.omission is None or self.has_stated_count)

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
        strangers = other.strangers_to(self)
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
        if self.names == other.names[: len(self.names)]:
            return []
        theirs = frozenset().union(*other._words)
        return [
            n for n, ours in zip(self.names, self._words, strict=True) if ours.isdisjoint(theirs)
        ]

    def agrees_with(self, other: "CandidateList") -> bool:
        return len(self.names) == len(other.names) and self.holds(other)

    def same_order_as(self, other: "CandidateList") -> bool:
        pairs = () if self.names == other.names else zip(self._words, other._words, strict=False)
        return not any(ours.isdisjoint(theirs) for ours, theirs in pairs)

    def is_independent_of(self, other: "CandidateList") -> bool:
        if not (self.end and other.end):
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

    copies: list[CandidateList]

    def __len__(self) -> int:
        return len(self.copies[0].names)

    @property
    def printed(self) -> list[CandidateList]:
        return [copy for copy in self.copies if not copy.source]

    @property
    def is_placed(self) -> bool:
        return any(copy.is_placed for copy in self.copies)

    @property
    def independent_copies(self) -> list[CandidateList]:
        """The copies with no sign of omission, no two of which come from one place."""
        found: list[CandidateList] = []
        cut = [copy for copy in self.copies if copy.omission and not copy.has_stated_count]
        for copy in self.copies:
            if copy not in cut and all(map(copy.is_independent_of, (*found, *cut))):
                found.append(copy)
        return found

    @property
    def is_confirmed(self) -> bool:
        """Whether the printed page and its metadata both give this list."""
        return len({bool(copy.source) for copy in self.independent_copies if copy.is_placed}) == 2

    @property
    def groups(self) -> list[str]:
        return max((copy.groups for copy in self.copies if copy.is_placed), key=len, default=[])

    def best(self) -> CandidateList:
        """The copy with the fullest names, among those in the printed order."""
        placed = [copy for copy in self.copies if copy.is_placed] or self.copies
        printed = [copy for copy in placed if not copy.source] or placed
        ordered = [copy for copy in placed if copy.same_order_as(printed[0])] or printed
        if len(ordered) == 1:
            return ordered[0]
        return max(ordered, key=lambda copy: (not copy.doubts, _fullness(copy), copy in printed))


def add_candidates(groups: list[CandidateGroup], candidates: Iterable[CandidateList]) -> None:
    """Put each candidate in the group that names the same people, or in a new one."""
    for candidate in candidates:
        group = next((g for g in groups if g.copies[0].agrees_with(candidate)), None)
        if group is None:
            groups.append(CandidateGroup([candidate]))
        elif candidate not in group.copies:
            group.copies.append(candidate)


def _fullness(candidate: CandidateList) -> int:
    """How many of the first names have a given name spelled out."""
    spelled = (
        [w for w in name.replace(".", " ").split() if len(w) > 3 or w[1:].islower()]
        for name in candidate.names[:20]
    )
    return sum(len(words) > 1 for words in spelled)

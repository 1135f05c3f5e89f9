"""Infer from an export's addresses which institution it belongs to."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

from byline.identity.affiliations import same_institution
from byline.names.folding import fold
from byline.records import Listing

_ORGANISATION = re.compile(
    r"\b(?:uni[vw]|inst|ist\b|istit|poli?y?te|coll|a[ck]+ad|hosp|osped|hochsch|ecole|scuola|sch"
    r"|ctr|cent[er]|lab|f[ou]u?nda|fdn|council|minist|museum|observ|agenc|res\b|research|clin)"
)
_UNIT = re.compile(r"(?:dep[at]|dipart|fac|fak|div|grad|program|unit|sect|chair)")
_LEAST_SHARE = 0.15
"""The institution's usual spelling is on at least this share of the papers with addresses."""
_MOST_SPELLINGS_TRIED = 300


class HomeInstitution:
    """The institution that is on nearly every paper of an export, in its several spellings."""

    def __init__(self, listings: Sequence[Listing]) -> None:
        papers: dict[str, set[int]] = defaultdict(set)
        printed: Counter[str] = Counter()
        self._parts = lru_cache(maxsize=None)(_organisations)
        self.is_in = lru_cache(maxsize=None)(self._is_in)
        addressed = 0
        for at, listing in enumerate(listings):
            addresses = {each for author in listing.authors.people for each in author.affiliations}
            addressed += bool(addresses)
            for address in addresses:
                for folded, text in self._parts(address):
                    papers[folded].add(at)
                    printed[text] += 1
        self.name: str | None = None
        self._spellings: set[str] = set()
        self.papers: set[int] = set()
        """The papers on which the institution was recognised."""
        commonest = sorted(papers, key=lambda each: (-len(papers[each]), each))
        if not commonest or len(papers[commonest[0]]) < _LEAST_SHARE * addressed:
            return
        usual = commonest[0]
        by_use = sorted(printed, key=lambda text: (-printed[text], text), reverse=True)
        as_printed = {_folded(text): text for text in by_use}
        self.name = as_printed[usual]
        for rank, spelling in enumerate(commonest):
            # Another spelling stands in place of the usual one, and a partner stands beside it.
            own = papers[spelling]
            tried = rank < _MOST_SPELLINGS_TRIED
            replaces = tried and len(own - self.papers) >= 0.9 * len(own) > 3
            alike = (tried or usual in spelling) and same_institution(
                self.name, as_printed[spelling]
            )
            if spelling == usual or replaces or alike:
                self._spellings.add(spelling)
                self.papers |= own

    def _is_in(self, addresses: tuple[str, ...]) -> bool:
        return any(part in self._spellings for each in addresses for part, _ in self._parts(each))


def _organisations(address: str) -> tuple[tuple[str, str], ...]:
    """Return the parts of an address that can name an institution, folded and as printed."""
    parts = [part.strip() for part in address.split(",")]
    # The last part is the country, which can be an acronym too.
    return tuple(filter(None, map(_organisation, parts[:-1] or parts)))


@lru_cache(maxsize=1 << 16)
def _organisation(part: str) -> tuple[str, str] | None:
    folded = _folded(part)
    acronym = part.isupper() and part.isalpha() and len(part) > 2
    named = acronym or (_ORGANISATION.search(folded) and not _UNIT.match(folded))
    return (folded, part) if named else None


def _folded(part: str) -> str:
    return fold(part).removeprefix("the ")

"""A work: one paper as all its authors share it, built from its listings and the pages read.

Each source, page or decision makes a `Claim` about the byline. The claims together give the range
of the number of authors.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from urllib.parse import urlsplit
from zlib import crc32

from byline.authors.extraction import HIGH_CONFIDENCE, Evidence
from byline.identity.works.titles import looks_retracted
from byline.identity.works.venues import is_preprint
from byline.names.parsing import parse_name
from byline.records import Author, AuthorList, Count, Kind, Listing

ADDED = "added"
"""The source of a paper that someone typed in, by a decision."""

AS_LISTED = "listed"
DECIDED = "decision"
UNREAD = "unread"

_GROUPS_LISTED_AS_PEOPLE = 2


@dataclass(frozen=True, slots=True)
class Claim:
    """What one source, page or person says of a byline."""

    origin: str
    """A source's name, a page's URL, or who decided."""
    method: str
    """`AS_LISTED`, `DECIDED`, `UNREAD` (the page could not be read), or an extraction method."""
    count: Count
    named: int
    complete: bool
    evidence: Evidence = Evidence()
    confidence: float | None = None
    """The chance that a list from a page is right and whole, if the extractor judged it."""

    @classmethod
    def of(
        cls,
        byline: AuthorList,
        origin: str,
        method: str,
        evidence: Evidence = Evidence(),
        confidence: float | None = None,
    ) -> "Claim":
        named = len(byline.people)
        return cls(origin, method, byline.count, named, byline.complete, evidence, confidence)

    @property
    def from_page(self) -> bool:
        return self.method not in (AS_LISTED, DECIDED)

    @property
    def place(self) -> str:
        """The source or the site. Pages of one site share a layout, and so share its mistakes."""
        return urlsplit(self.origin).netloc if self.from_page else self.origin

    @property
    def tentative(self) -> bool:
        """Whether the page alone is too little evidence that these names are the authors."""
        judged = self.confidence is not None and self.confidence < HIGH_CONFIDENCE
        return judged and (self.complete or self.count == Count(self.named, None))

    @property
    def closed(self) -> bool:
        return self.count.high is not None

    @property
    def leaves_group_open(self) -> bool:
        """Whether the byline is complete, but includes a group whose members are not named."""
        return self.complete and self.named > 0 and not self.closed


def combine_counts(claims: Sequence[Claim]) -> Count:
    """Return the narrowest range that holds the true count, whichever claim is right."""
    if len(claims) == 1:
        return claims[0].count
    if decided := [claim for claim in claims if claim.method == DECIDED]:
        return decided[-1].count
    floor = max((claim.count.low for claim in claims if not claim.closed), default=1)
    closed = [claim.count for claim in claims if claim.closed]
    if not closed:
        return Count(floor, None)
    low, high = min(count.low for count in closed), max(count.high or 0 for count in closed)
    if floor > high or any(_overlooks_group(high, claim) for claim in claims):
        return Count(min(low, floor), None)
    return Count(low, high)


def _overlooks_group(count: int, claim: Claim) -> bool:
    """Whether a count may omit a consortium or list it as one person, as some sources do."""
    return claim.leaves_group_open and count <= claim.named + _GROUPS_LISTED_AS_PEOPLE


def needs_more_sources(claims: Sequence[Claim]) -> bool:
    """Whether another source or page could bound the count. None will name a group's members."""
    return combine_counts(claims).high is None and not any(
        claim.leaves_group_open for claim in claims
    )


def rests_on_one_site(claims: Sequence[Claim]) -> bool:
    """Whether the count is bounded, and only by pages of a single site."""
    closed = [claim for claim in claims if claim.closed]
    return len({c.place for c in closed}) == 1 and all(claim.from_page for claim in closed)


NAMES_SHOWN = 6

# Title, year and type come from the first of these sources, and from Scholar only as a last resort.
_TRUST = ("crossref", "europepmc", "pubmed", "scopus", "wos", "dblp", "inspire", "openalex")
_LEAST_TRUSTED = ("pop", "scholar")


@dataclass(frozen=True, slots=True)
class PageClaim:
    """A byline from somewhere other than a listing: a page, or a person's decision."""

    claim: Claim
    byline: AuthorList = AuthorList()


@dataclass(frozen=True, slots=True)
class Amendment:
    """A decision that sets a work's year or its type, whatever the sources say."""

    note: str
    """The decision as a sentence."""
    year: int | None = None
    kind: Kind | None = None


@dataclass(frozen=True, slots=True)
class Work:
    title: str
    year: int | None
    kind: Kind
    venue: str | None
    doi: str | None
    issn: tuple[str, ...]
    retracted: bool
    authors: Count
    first_names: tuple[str, ...]
    """The first few people of the byline, for display."""
    groups: tuple[str, ...]
    claims: tuple[Claim, ...]
    """The claim that gave the byline comes first."""
    amendments: tuple[Amendment, ...] = ()
    """The amendments in force: at most one for the year and one for the type."""
    later_names: int | None = None
    """A checksum of the names after `first_names`."""
    edited: bool | None = None
    """For a book: whether it is an edited volume. None if no source tells, or they disagree."""
    isbn: tuple[str, ...] = ()

    @property
    def complete(self) -> bool:
        """Whether the byline names everyone, and nothing contradicts it."""
        best = self.claims[0]
        agreed = self.authors.exact or best.leaves_group_open
        return best.complete and agreed and best.named == self.authors.low

    @property
    def decided(self) -> bool:
        return any(claim.method == DECIDED for claim in self.claims)

    @property
    def amended(self) -> set[str]:
        """The names of the fields that decisions set."""
        return {"year" if each.year else "kind" for each in self.amendments}

    def as_counted(self, byline: AuthorList) -> AuthorList:
        """Return the byline if it has not changed since, or else the names that are kept here."""
        best = self.claims[0]
        first = tuple(map(str, byline.people[:NAMES_SHOWN]))
        now = first, byline.groups, len(byline.people), byline.complete
        same = now == (self.first_names, self.groups, best.named, best.complete)
        if same and self.later_names in (None, _later_names(byline)):
            return byline
        people = tuple(Author(parse_name(name)) for name in self.first_names)
        whole = best.complete and best.named == len(people)
        return AuthorList(people, self.groups, whole, cut=best.count.low > len(people) > 0)


def build_work(
    listings: Sequence[Listing],
    page_claims: Sequence[PageClaim] = (),
    amendments: Sequence[Amendment] = (),
) -> tuple[Work, AuthorList]:
    """Return the work and its best byline.

    The order of the listings does not matter. If two amendments set the same field, the later one
    is used.
    """
    ranked = listings_by_trust(listings)
    stated = [PageClaim(_claim_of(listing), listing.authors) for listing in ranked] + list(
        page_claims
    )
    if page_claims:
        stated = [_if_confirmed(each, [other.claim for other in stated]) for each in stated]
    count = combine_counts([each.claim for each in stated])
    if len(stated) > 1:
        stated.sort(key=lambda each: _preference(each, count), reverse=True)
    byline = stated[0].byline
    dated = [each for each in amendments if each.year][-1:]
    typed = [each for each in amendments if each.kind][-1:]
    years = [each.year for each in dated] + [each.year for each in ranked]
    kinds = [each.kind for each in typed] + [each.kind for each in ranked]
    work = Work(
        title=ranked[0].title,
        year=next(filter(None, years), None),
        kind=next((kind for kind in kinds if kind and kind is not Kind.UNKNOWN), Kind.UNKNOWN),
        venue=next((listing.venue for listing in ranked if listing.venue), None),
        doi=next((listing.doi for listing in ranked if listing.doi), None),
        issn=tuple(sorted({issn for listing in ranked for issn in listing.issn})),
        retracted=any(map(looks_retracted, ranked)),
        authors=count,
        first_names=tuple(map(str, byline.people[:NAMES_SHOWN])),
        groups=byline.groups,
        claims=tuple(dict.fromkeys(each.claim for each in stated)),
        amendments=(*dated, *typed),
        later_names=_later_names(byline),
        # A decision that the type is book says that its people wrote it.
        edited=False if typed else _agreed_on_editing(ranked),
        isbn=tuple(sorted({isbn for listing in ranked for isbn in listing.details.isbn})),
    )
    return work, byline


def _if_confirmed(found: PageClaim, claims: Sequence[Claim]) -> PageClaim:
    """Return a claim as it counts. A tentative one bounds nothing until another place bounds it.

    If that place gives another count, both stand, and the range that they make goes to review.
    """
    claim = found.claim
    if not claim.tentative:
        return found
    others = [other for other in claims if other.closed and other.place != claim.place]
    if claim.complete and any(not o.tentative or o.count == claim.count for o in others):
        return found
    if claim.complete:
        note = "No other place confirms this list, so it does not settle the count."
        note = " ".join(filter(None, [claim.evidence.note, note]))
        claim = replace(claim, evidence=replace(claim.evidence, note=note))
    return PageClaim(replace(claim, count=Count(1, None), complete=False))


def with_other_decisions(former: Work, facts: Sequence[PageClaim | Amendment], now: Work) -> Work:
    """Return a work as a finished run knew it, but under these decisions in place of its own.

    The run did not keep a year or type that a decision replaced, so `now` gives it.
    """
    decided = [each.claim for each in facts if isinstance(each, PageClaim)]
    claims = (*(each for each in former.claims if each.method != DECIDED), *dict.fromkeys(decided))
    amendments = [each for each in facts if isinstance(each, Amendment)]
    dated = [each for each in amendments if each.year][-1:]
    typed = [each for each in amendments if each.kind][-1:]
    year = (now if "year" in former.amended else former).year
    of_type = now if "kind" in former.amended else former
    # A count can change which of the same claims gives the byline.
    named = now if set(claims) == set(now.claims) else replace(former, claims=claims)
    return replace(
        former,
        year=dated[0].year if dated else year,
        kind=(typed and typed[0].kind) or of_type.kind,
        edited=False if typed else of_type.edited,
        amendments=(*dated, *typed),
        authors=combine_counts(claims),
        claims=named.claims,
        first_names=named.first_names,
        groups=named.groups,
        later_names=named.later_names,
    )


def _agreed_on_editing(listings: Sequence[Listing]) -> bool | None:
    stated = {listing.edited for listing in listings} - {None}
    return stated.pop() if len(stated) == 1 else None


def _later_names(byline: AuthorList) -> int | None:
    # This is `str(name)`, without a call for each of thousands of names.
    later = [
        f"{name.given} {name.family}"
        if name.given and name.family and not name.suffix
        else str(name)
        for name in [each.name for each in byline.people[NAMES_SHOWN:]]
    ]
    return crc32("|".join(later).encode(errors="replace")) if later else None


def listings_by_trust(listings: Sequence[Listing]) -> list[Listing]:
    """Return the listings that describe a work, the most trusted first.

    A preprint's authors can differ from the published paper's, so preprints are used only when
    there is nothing else.
    """
    if len(listings) == 1:
        return list(listings)
    sourced = _sourced(listings)
    published = [listing for listing in sourced if not is_preprint(listing)]
    return sorted(published or sourced, key=_trust)


def _sourced(listings: Sequence[Listing]) -> Sequence[Listing]:
    """Leave out typed papers if a source has the work, since adding one is for one person alone."""
    return [listing for listing in listings if listing.source != ADDED] or listings


def _trust(listing: Listing) -> tuple[object, ...]:
    source = listing.source
    rank = _TRUST.index(source) if source in _TRUST else len(_TRUST) + (source in _LEAST_TRUSTED)
    people = listing.authors.people
    content = listing.year or 0, listing.venue or "", listing.doi or "", listing.kind
    title, names = listing.title, repr(people[:NAMES_SHOWN])
    return rank, source, -len(people), -len(title), title, content, names


def _claim_of(listing: Listing) -> Claim:
    byline = listing.authors
    shown = [*map(str, byline.people[:NAMES_SHOWN]), *byline.groups]
    if (more := len(byline.people) - NAMES_SHOWN) > 0:
        shown.append(f"{more:,} more")
    if not byline.complete:
        shown.append("…")
    return Claim.of(byline, listing.source, AS_LISTED, Evidence(text=", ".join(shown)))


def _preference(each: PageClaim, count: Count) -> tuple[bool, bool, int, int]:
    """Prefer a complete list that fits the count, then a longer list, then fuller names."""
    claim = each.claim
    spelled = sum(len(author.name.given) for author in each.byline.people[:NAMES_SHOWN])
    named = len(each.byline.people)
    return claim.complete and claim.count == count, claim.complete, named, spelled

"""Turn an institution's export into a list for each member, and describe what is left over.

`byline.attribution` decides whose each paper is. This module puts its answer into the form that
every other list has, so that counting, decisions and reports treat the papers alike.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from byline.records import Author, ListHeader, Listing, Member, ProposedAuthorId, PublicationList
from byline.results.authorship import is_alphabetical
from byline.results.lists import RowAttribution, is_sudden_loss
from byline.results.work import NAMES_SHOWN

if TYPE_CHECKING:
    from byline.attribution import ProposedId
    from byline.attribution.values import AttributedPaper, Attributions

ONLY_THE_INSTITUTION = (
    "The papers come from an institution's export, which lacks what people wrote elsewhere. "
    "These figures are not those of a whole career."
)
LARGE_COLLABORATION = 100
_FEWEST_PEOPLE_TO_JUDGE = 10
_FEWEST_PAPERS_TO_JUDGE = 100
_PAPERS_IN_A_SAMPLE = 5000


@dataclass(frozen=True, slots=True)
class ExportContents:
    """What a run's export files hold. All the files together are called the export."""

    files: tuple[str, ...]
    papers: tuple[tuple[str, int], ...]
    """Each source, with the number of its records."""
    whole: bool
    notes: tuple[str, ...]
    papers_before: int = 0
    """The size of the export that this one replaced on a run's roster."""

    @classmethod
    def of(cls, files: Sequence[str], lists: Sequence[PublicationList]) -> "ExportContents":
        sizes = tuple((each.source, len(each.listings)) for each in lists)
        notes = [note for each in lists for note in each.notes]
        if cut := sum(hides_authors(one) for each in lists for one in each.listings):
            notes.append(
                f"Author lists that the export cuts short: {cut:,}. The ranges allow for the "
                "people who may be among the missing names."
            )
        return cls(tuple(files), sizes, all(each.whole for each in lists), tuple(notes))

    @property
    def size(self) -> int:
        """The number of records of the largest source, since sources repeat each other's papers."""
        return max((records for _, records in self.papers), default=0)

    @property
    def notices(self) -> tuple[str, ...]:
        """The sentences that must be shown with every figure that rests on the export."""
        partial = "The export lacks some of its records, so its figures are lower bounds."
        fall = (
            f"The export fell from {self.papers_before:,} papers in an earlier version to "
            f"{self.size:,}. Check that no file or year is missing before you use these figures."
        )
        fell = is_sudden_loss(self.papers_before, self.size)
        return (*[fall] * fell, ONLY_THE_INSTITUTION, *[partial] * (not self.whole))


@dataclass(frozen=True, slots=True)
class UnmatchedPaper:
    """A paper of the export that is not even possibly any member's."""

    title: str
    year: int | None
    citations: int | None
    first_authors: tuple[str, ...]
    source: str
    id: str | None
    doi: str | None


@dataclass(frozen=True, slots=True)
class FrequentAuthor:
    """Someone who has many of the export's papers, and who is not on the roster."""

    name: str
    ids: tuple[str, ...]
    papers: int
    last_year: int | None
    at_institution: bool
    """Whether their address is the institution's. It is False if the export has no addresses."""
    source: str


@dataclass(frozen=True, slots=True)
class Leftovers:
    """What the export holds beyond the roster's members. The most cited or frequent come first."""

    papers: tuple[UnmatchedPaper, ...] = ()
    authors: tuple[FrequentAuthor, ...] = ()


@dataclass(frozen=True, slots=True)
class Export:
    """A report's export. Its large parts are read only when they are asked for."""

    contents: ExportContents
    leftovers: Callable[[], Leftovers]
    proposed_ids: Callable[[], Sequence[tuple[Member, ProposedAuthorId]]]
    lists: Callable[[], Sequence[PublicationList]]
    """Returns every paper, of staff or not, in one list for each source.

    A list has each record once. A paper that two sources hold is in both lists.
    """


@dataclass(frozen=True, slots=True)
class Share:
    """One member's part of one source's export."""

    member: int
    """The member's position among those who were given."""
    found: PublicationList
    attributions: tuple[RowAttribution, ...]
    """One for each listing of `found`."""


@dataclass(frozen=True, slots=True)
class ExportFit:
    """How many of a roster's people, and of one source's papers, certainly belong together."""

    source: str
    people: int
    people_matched: int
    papers: int
    papers_matched: int
    is_sample: bool = False

    @classmethod
    def of(cls, found: "Attributions", export: PublicationList) -> "ExportFit":
        certain = [{paper.listing for paper in own if paper.certain} for own in found.papers]
        people, papers = sum(map(bool, certain)), len(set().union(*certain))
        return cls(export.source, len(certain), people, len(export.listings), papers)

    @property
    def warning(self) -> str | None:
        """A warning if the export seems to be another institution's.

        A department's staff have few of their university's papers, and few of a university's staff
        have papers in a department's export. The files are wrong only when both are few.
        """
        if self.people < _FEWEST_PEOPLE_TO_JUDGE or self.papers < _FEWEST_PAPERS_TO_JUDGE:
            return None
        if 4 * self.people_matched >= self.people or 10 * self.papers_matched >= self.papers:
            return None
        return (
            f"The export fits only {self.people_matched:,} of the roster's {self.people:,} people, "
            "so it may be another institution's. Check that it is the right file. Its figures are "
            "only lower bounds."
        )

    def describe(self) -> str:
        what = "A sample of the export" if self.is_sample else "The export"
        return self.warning or (
            f"{what} fits {self.people_matched:,} of the roster's {self.people:,} people, and "
            f"{self.papers_matched:,} of its {self.papers:,} papers are certainly theirs."
        )


class SharedAuthors:
    """Lets a large collaboration's papers share one object for each author, to save memory."""

    def __init__(self) -> None:
        self._known: dict[Author, Author] = {}

    def shared_by(self, listing: Listing) -> Listing:
        if not _is_large(listing):
            return listing
        people = listing.authors.people
        shared = tuple(map(self._known.setdefault, people, people))
        return replace(listing, authors=replace(listing.authors, people=shared))


def without_repeats(export: PublicationList) -> PublicationList:
    """Keep each record once, with its highest count, which is taken to be the newest."""
    records: dict[object, Listing] = {}
    for listing in export.listings:
        kept = records.setdefault(key := listing.native_id or listing, listing)
        if (listing.citations or 0) > (kept.citations or 0):
            records[key] = listing
    return replace(export, listings=tuple(records.values()), files=())


def share_out(
    members: Sequence[Member], exports: Sequence[PublicationList]
) -> tuple[list[Share], Leftovers]:
    """Give every member a list from each source, which is empty if they have no papers there."""
    # It is slow to import, and only one task of a run needs it.
    from byline.attribution import attribute

    shares: list[Share] = []
    unmatched: list[Listing] = []
    authors: list[FrequentAuthor] = []
    for export in exports:
        listings, found = export.listings, attribute(members, export.listings)
        misfit = ExportFit.of(found, export).warning
        headers = _Headers(export, misfit)
        for member, (papers, ids) in enumerate(zip(found.papers, found.proposed_ids, strict=True)):
            if misfit:
                papers = tuple(_unless_by_id(paper, members[member]) for paper in papers)
                ids = tuple(replace(one, certain=False) for one in ids)
            clusters = {paper.listing: paper.cluster for paper in papers}
            header = headers.of(clusters, tuple(_proposed(one, clusters) for one in ids))
            own = header.with_listings(export.source, tuple(listings[p.listing] for p in papers))
            rows = (
                RowAttribution(
                    p.certain, p.place, p.cluster, p.evidence, is_alphabetical(one.authors)
                )
                for p, one in zip(papers, own.listings, strict=True)
            )
            shares.append(Share(member, own, tuple(rows)))
        unmatched += (listings[at] for at in found.unmatched)
        for one in found.unlisted:
            last_year = max(filter(None, (listings[at].year for at in one.listings)), default=None)
            about = len(one.listings), last_year, one.at_institution, export.source
            authors.append(FrequentAuthor(one.name, one.ids, *about))
    authors.sort(key=lambda author: (-author.papers, author.name))
    return shares, Leftovers(tuple(_unmatched_papers(unmatched, shares)), tuple(authors))


def export_fit(members: Sequence[Member], export: PublicationList) -> ExportFit:
    """Say how well an export fits a roster. A large one is judged by a sample, if that fits."""
    from byline.attribution import attribute

    if (step := len(export.listings) // _PAPERS_IN_A_SAMPLE) > 1:
        sample = replace(export, listings=export.listings[::step])
        if not (fit := ExportFit.of(attribute(members, sample.listings), sample)).warning:
            return replace(fit, is_sample=True)
    return ExportFit.of(attribute(members, export.listings), export)


def _unless_by_id(paper: "AttributedPaper", member: Member) -> "AttributedPaper":
    """Make a paper only possible, since in another institution's export a name proves nothing."""
    if not paper.certain or paper.cluster in member.ids:
        return paper
    evidence = f"{paper.evidence} But the export may be another institution's."
    return replace(paper, certain=False, evidence=evidence)


def _proposed(found: "ProposedId", clusters: Mapping[int, str]) -> ProposedAuthorId:
    cluster = next((clusters[at] for at in found.listings if at in clusters), found.id)
    papers = len(found.listings)
    return ProposedAuthorId(found.id, found.printed_name, papers, found.certain, cluster)


def _unmatched_papers(
    unmatched: Sequence[Listing], shares: Sequence[Share]
) -> Iterator[UnmatchedPaper]:
    """Describe the papers, except those that another source's record gave to a member."""
    given = {(one.source, one.doi) for share in shares for one in share.found.listings if one.doi}
    sources = {source for source, _ in given}
    for one in sorted(unmatched, key=lambda one: (-(one.citations or 0), one.title)):
        if not any((source, one.doi) in given for source in sources - {one.source}):
            names = tuple(map(str, one.authors.people[:NAMES_SHOWN])) or one.authors.groups
            yield UnmatchedPaper(
                one.title, one.year, one.citations, names, one.source, one.native_id, one.doi
            )


def hides_authors(listing: Listing) -> bool:
    authors = listing.authors
    return authors.cut or (authors.stated_count or 0) > len(authors.people)


def _is_large(listing: Listing) -> bool:
    return len(listing.authors.people) >= LARGE_COLLABORATION


class _Headers:
    """Works out what each member's list may lack, because the export is cut or is the wrong one."""

    def __init__(self, export: PublicationList, misfit: str | None) -> None:
        self._misfit = misfit
        self._listings = export.listings
        self._cut = {at for at, one in enumerate(export.listings) if hides_authors(one)}
        self._cut_early = {at for at in self._cut if not _is_large(export.listings[at])}
        self._common = ListHeader(
            whole=export.whole,
            unseen_citations_at_most=export.unseen_citations_at_most,
            from_file=True,
            counted_on=export.counted_on,
            from_export=True,
            export_counts_citations=any(one.citations is not None for one in export.listings),
        )

    def of(self, own: Collection[int], proposed: tuple[ProposedAuthorId, ...]) -> ListHeader:
        """Return the header for a member who has the listings at these positions.

        Anyone can be behind an early cut. Only someone who is seen in a large collaboration is
        taken to be behind a cut that comes after a hundred names.
        """
        header = replace(self._common, proposed_ids=proposed)
        if self._misfit:
            return replace(
                header, whole=False, unseen_citations_at_most=None, notes=(self._misfit,)
            )
        collaborates = any(_is_large(self._listings[at]) for at in own)
        hiding = (self._cut if collaborates else self._cut_early).difference(own)
        if not hiding:
            return header
        counts = [self._listings[at].citations for at in hiding]
        if not header.whole:
            counts.append(header.unseen_citations_at_most)
        return replace(
            header,
            whole=False,
            unseen_citations_at_most=None if None in counts else max(n or 0 for n in counts),
            unseen_papers_at_most=len(hiding) if header.whole else None,
            notes=("This person may also be in author lists that the export cuts short.",),
        )

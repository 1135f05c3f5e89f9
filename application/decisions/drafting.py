"""Check a requested decision against one member's papers, and prepare it for recording."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from application.decisions import papers, wording
from application.decisions.papers import NamedPaper
from application.decisions.wording import describe_member
from byline.errors import BylineError
from byline.records import Listing, PublicationList
from byline.results.assess import assess
from byline.results.clusters import is_cluster_key, open_clusters
from byline.results.keys import find_member_row, number_of
from byline.results.work import ADDED
from models.db.serialization import hashed
from models.papers import lists
from models.papers.answers import SourceAnswer
from models.papers.queries import Query, QueryKind
from models.results import selections
from models.rosters import decisions, researchers, runs
from models.rosters.appeals import DecisionRequest
from models.rosters.decisions import DecisionDetail, DecisionKind
from models.rosters.runs import Run
from workers.pipeline.match import match_lists
from workers.pipeline.member_data import MemberData, lost_files
from workers.pipeline.member_works import inputs_of


@dataclass(frozen=True, slots=True)
class Draft:
    """A decision that is ready to be recorded. See `Decision` for the fields."""

    subject: str
    sides: Sequence[Collection[int]] = ()
    detail: DecisionDetail = DecisionDetail()
    brings_profile: bool = False
    """Whether the person gets a profile whose papers must now be gathered."""


def replace_list(connection: Connection, query: Query, found: PublicationList, at: float) -> None:
    lists.store_answers(connection, [SourceAnswer(query, found)], at, review=False)
    match_lists(connection, [query.id])


@dataclass(frozen=True, slots=True)
class Drafter:
    """Drafts decisions on one member, and stores any list that a decision brings."""

    connection: Connection
    run: Run
    researcher_id: int
    now: float

    def draft(self, request: DecisionRequest) -> Draft:
        if request.kind is DecisionKind.SAME:
            return self._same_person(request.former_id or self._find_former(request.former))
        if lost_files(self.connection, self.run, [self.researcher_id]):
            raise BylineError(
                f"This person's files are no longer stored, so run {self.run.id} cannot "
                "change. Evaluate a roster that names them, and decide there."
            )
        match request.kind:
            case DecisionKind.MERGE:
                return self._merge([request.paper, *filter(None, [request.other, *request.more])])
            case DecisionKind.CHOOSE:
                return self._choose(request.profile)
            case DecisionKind.ADD:
                return self._add(wording.checked_paper(request.added))
            case DecisionKind.ACCEPT:
                return self._accept(request.held)
            case DecisionKind.REFUSE:
                return self._refuse(request.held)
            case DecisionKind.CONFIRM | DecisionKind.REJECT if is_cluster_key(request.paper):
                return self._on_cluster(request.paper, owns=request.kind is DecisionKind.CONFIRM)
        return self._on_paper(self._find(request.paper), request)

    def _on_cluster(self, key: str, *, owns: bool) -> Draft:
        """Decide on all of a cluster's open papers. One on an author id covers later papers too."""
        _, items = assess(inputs_of(self.connection, self._matched_data(), with_citing=False))
        if (cluster := open_clusters(items).get(key.strip().lower())) is None:
            raise BylineError(f"{key} is not among this person's open clusters. Review them again.")
        first, others = cluster.papers[0], len(cluster.papers) - 1
        more = f" and {others:,} more paper{'s' * (others > 1)}" if others else ""
        under = f", under {cluster.author_id}," if cluster.author_id else ""
        verb = f"{'are' if others else 'is'}{'' if owns else ' not'}"
        listings = [number_of(listing) for item in cluster.papers for listing in item.listings]
        subject = f"“{first.title}”{more}{under} {verb} this person's"
        return Draft(subject, [listings], DecisionDetail(identifier=cluster.author_id))

    def _on_paper(self, paper: NamedPaper, request: DecisionRequest) -> Draft:
        match request.kind:
            case DecisionKind.CONFIRM:
                return self._confirm(paper)
            case DecisionKind.REJECT:
                return self._reject(paper)
            case DecisionKind.CITATIONS:
                return self._set_citations(paper, request)
            case DecisionKind.SPLIT:
                return self._split(paper, request.listings)
            case DecisionKind.LOCK | DecisionKind.BAR:
                return self._lock_or_bar(paper, locks=request.kind is DecisionKind.LOCK)
        return self._set_fact(paper, request)

    def _lock_or_bar(self, paper: NamedPaper, *, locks: bool) -> Draft:
        if (asked := selections.request_of(self.connection, self.run.id)) is None:
            raise BylineError(f"Select a submission from run {self.run.id} first.")
        verb = "is locked in" if locks else "is barred from"
        subject = f"“{paper.item.title}” {verb} this person's submission to {asked.rules.title}"
        own = papers.own_listings(self.connection, paper)
        return Draft(subject, [own], DecisionDetail(exercise=asked.rules.name))

    def _confirm(self, paper: NamedPaper) -> Draft:
        """The list entry is kept with the decision, so the paper counts if its source drops it."""
        own = papers.own_listings(self.connection, paper)
        entry = next(e for e in self._member_data().entries if number_of(e.listing) == own[0])
        subject = f"{wording.name_paper(paper)} is this person's"
        sides = [[paper.listing_id] if paper.row else own]
        return Draft(subject, sides, DecisionDetail(entry=entry, row=paper.row))

    def _reject(self, paper: NamedPaper) -> Draft:
        """Reject one row of a work that is listed twice, or else the work in all its listings."""
        gone = self._member_data().decided.rejected_rows | {paper.item.key}
        if paper.row and any(each.key not in gone for each in paper.rows):
            subject = f"{wording.name_paper(paper)} is not this person's"
            return Draft(subject, [[paper.listing_id]], DecisionDetail(row=paper.row))
        subject = f"“{paper.item.title}” is not this person's"
        return Draft(subject, [papers.own_listings(self.connection, paper)])

    def _add(self, paper: Listing) -> Draft:
        query = Query(ADDED, QueryKind.WORK, str(hashed(self.researcher_id, paper, self.now)))
        found = PublicationList(ADDED, (replace(paper, source=ADDED),))
        replace_list(self.connection, query, found, self.now)
        (entry,) = lists.gathered(self.connection, [query])[query.id].entries
        detail = DecisionDetail(entry=entry, query=query)
        return Draft(f"“{paper.title}” is added", [[number_of(entry.listing)]], detail)

    def _set_fact(self, paper: NamedPaper, request: DecisionRequest) -> Draft:
        exercise = self.run.method.exercise
        detail = {
            DecisionKind.COUNT: DecisionDetail(authors=request.authors),
            DecisionKind.YEAR: DecisionDetail(year=request.year),
            DecisionKind.TYPE: DecisionDetail(type=request.type),
        }.get(request.kind, DecisionDetail(deadline=exercise.deadline if exercise else None))
        subject = f"“{paper.item.title}” {wording.describe_fact(paper, request, self.run.method)}"
        return Draft(subject, [[papers.titled_listing(self.connection, paper)]], detail)

    def _set_citations(self, paper: NamedPaper, request: DecisionRequest) -> Draft:
        item = paper.item
        fact = wording.describe_fact(paper, request, self.run.method)
        data = self._member_data()
        entry = next(each for each in data.entries if number_of(each.listing) == paper.listing_id)
        counted = entry.source != ADDED and entry.row.citations is not None
        detail = DecisionDetail(
            row=paper.row,
            citations=request.citations,
            source=entry.source if counted else None,
            merged=item.work_key in data.decided.merged and len(item.counts) > 1,
        )
        own = [paper.listing_id] if paper.row else [number_of(key) for key in item.listings]
        return Draft(f"{wording.name_paper(paper)} {fact}", [own], detail)

    def _merge(self, named: Sequence[str]) -> Draft:
        """Merge several papers or, given only one, the rows that its source has for it."""
        items = [self._find(paper).item for paper in named]
        if len({key for item in items for key in item.listings}) < 2 and len(items[0].counts) < 2:
            raise BylineError("That paper is listed only once. Name the other paper too.")
        titles = " and ".join(dict.fromkeys(f"“{item.title}”" for item in items))
        keys = {key for item in items for key in papers.listings_of(self.connection, item)}
        return Draft(f"{titles}: one work", [list(map(number_of, keys))])

    def _split(self, paper: NamedPaper, listing_keys: Sequence[str]) -> Draft:
        item = paper.item
        if paper.has_identical_rows and not listing_keys:
            subject = f"The identical rows of “{item.title}” are different papers"
            return Draft(subject, [[paper.listing_id]])
        listings = papers.listings_of(self.connection, item)
        leaving = listings.keys() & {key.strip().lower() for key in listing_keys}
        if not leaving or len(leaving) < len(set(listing_keys)) or leaving == listings.keys():
            known = (
                f"{k} ({one.source}: “{one.title}”, {one.year})" for k, one in listings.items()
            )
            raise BylineError(
                f"Name some, and not all, of the work's listings: {'; '.join(known)}."
            )
        sides = [list(map(number_of, keys)) for keys in (leaving, listings.keys() - leaving)]
        subject = f"“{listings[min(leaving)].title}” is another work than “{item.title}”"
        return Draft(subject, sides)

    def _choose(self, profile: str) -> Draft:
        identifier = wording.usable_profile(self.connection, self.run, self.researcher_id, profile)
        holders = researchers.with_identifiers(self.connection, [identifier]) - {self.researcher_id}
        for other in runs.enrolments(self.connection, self.run.id, holders).values():
            raise BylineError(
                f"{identifier} is {other.member.name}'s, on another row. "
                "If they are one person, take one row off the roster."
            )
        detail = DecisionDetail(identifier=identifier)
        return Draft(f"{identifier} is this person", (), detail, brings_profile=True)

    def _accept(self, name: str) -> Draft:
        """Replace a stored list with the newer one, or count the files that were left out."""
        connection = self.connection
        named = papers.named_lists(papers.lists_on_hold(connection, self._matched_data()), name)
        if not ((query := named[0].query) and (held := lists.held_list(connection, query))):
            return _on_files(named, "this person's own list")
        fetched_at = lists.states(connection, [query.id])[query.id].fetched_at
        replaced = lists.stored_list(connection, query)
        replace_list(connection, query, held.found, held.fetched_at)
        subject = f"{query.source}'s newer list is accepted, where {held.change.rstrip('.')}"
        detail = DecisionDetail(query=query, replaced=replaced, replaced_at=fetched_at)
        return Draft(subject, (), detail)

    def _refuse(self, name: str) -> Draft:
        data = self._matched_data()
        held, refused = papers.lists_on_hold(self.connection, data), data.decided.refused
        waiting = [e for e in held if not (e.gathered and e.gathered.held_key in refused)]
        named = papers.named_lists(waiting, name)
        if not (gathered := named[0].gathered):
            return _on_files(named, "not this person's list")
        change = str(gathered.held).rstrip(".")
        subject = f"{gathered.source}'s newer list is refused, where {change}"
        return Draft(subject, (), DecisionDetail(held_key=gathered.held_key))

    def _same_person(self, former_id: int) -> Draft:
        """Make a former researcher's links, appeals and decisions the member's too.

        No row is moved. The two count as one wherever those are read, so undoing the decision
        separates them exactly as they were.
        """
        connection, own_id = self.connection, self.researcher_id
        former = researchers.absent_from(connection, self.run.roster_id).get(former_id)
        same = decisions.same_people(connection, [own_id, former_id])
        enrolled = runs.enrolments(connection, self.run.id, {own_id, *same[former_id]})
        if own_id not in enrolled:
            raise BylineError(f"That person is not in run {self.run.id}.")
        if former_id in same[own_id]:
            raise BylineError("These two are one person already.")
        if former is None or len(enrolled) > 1:
            raise BylineError(
                "The other person must be someone who is no longer on the roster. "
                "If two rows are one person, take one row off the roster."
            )
        member = describe_member(enrolled[own_id].member)
        subject = f"{member} is the same person as {describe_member(former)}"
        kinds = {each.kind for each in decisions.of_researchers(connection, [former_id])}
        return Draft(subject, (), DecisionDetail(same_as=former_id), DecisionKind.CHOOSE in kinds)

    def _find_former(self, text: str) -> int:
        """Find who the member was before. With no text, Byline must have named one candidate."""
        if text := text.strip():
            absent = researchers.absent_from(self.connection, self.run.roster_id)
            try:
                return find_member_row(absent, text)
            except BylineError as error:
                raise BylineError(f"Among those who have left the roster: {error}") from None
        doubts = researchers.open_doubts(self.connection, self.run.roster_id)
        candidates = [each.other_id for each in doubts if each.researcher_id == self.researcher_id]
        if len(candidates) != 1:
            raise BylineError(
                "Say who they were before: give the former name, staff id or identifier."
            )
        return candidates[0]

    def _member_data(self) -> MemberData:
        return papers.scored_data(self.connection, self.run, self.researcher_id)

    def _matched_data(self) -> MemberData:
        match_lists(self.connection, [query.id for query in self._member_data().queries])
        return self._member_data()

    def _find(self, paper: str) -> NamedPaper:
        return papers.find_named(self.connection, self._matched_data(), paper)


def _on_files(files: Sequence[papers.ListOnHold], verdict: str) -> Draft:
    """The decision is attached to the files' papers, so it does not cover another of that name."""
    names = " and ".join(dict.fromkeys(each.name for each in files))
    return Draft(f"{names}: {verdict}", [[number_of(k) for each in files for k in each.listings]])

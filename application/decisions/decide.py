"""Make a decision on a person's papers, or undo one.

Commands, pages, accepted appeals and the API all call `decide`. A decision takes effect at once,
and its `Effect` says whose figures moved.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from application.decisions.effects import (
    Effect,
    gather_again,
    rescore_affected,
)
from application.decisions.wording import (
    NEEDS_TITLE,
    describe_fact,
    describe_member,
    listings_of,
)
from application.methods import parse_kind
from byline.errors import BylineError
from byline.records import Listing, PublicationList
from byline.results.assess import assess
from byline.results.assessment import CountedPaper
from byline.results.keys import find_member_row, find_paper, is_key, key_of, number_of
from byline.sources.identifiers import guess_person_id
from models.db.serialization import hashed
from models.papers import lists, works
from models.papers.lists import Query, QueryKind, SourceAnswer
from models.papers.works import WORKS_LOCK
from models.rosters import decisions, researchers, runs
from models.rosters.appeals import DecisionRequest
from models.rosters.decisions import Decision, DecisionDetail, DecisionKind, Signature
from models.rosters.runs import Run
from workers.context import Context
from workers.pipeline.match import match_lists, recluster
from workers.pipeline.member_data import ADDED, MemberData, inputs_of, load_member_data, lost_files
from workers.pipeline.run_lifecycle import ROSTERS_LOCK

_FOR_EVERYONE = {
    DecisionKind.COUNT,
    DecisionKind.YEAR,
    DecisionKind.TYPE,
    DecisionKind.MERGE,
    DecisionKind.SPLIT,
}
"""Decisions on the work itself, which hold for all of its authors."""


class NewerResultExists(BylineError):
    """A decision was asked for on a run whose result a newer run has replaced."""


def decide(
    context: Context, run: Run, researcher_id: int, request: DecisionRequest, signature: Signature
) -> Effect:
    """Record a decision on one member of a run, and score again everyone whom it affects.

    The run must hold the person's latest result in its roster. Older results never change, so a
    decision made on one would change a result that the user was not looking at.
    """
    signature = _checked(signature)
    latest = latest_result(context, run.roster_id, researcher_id)
    if latest and latest[0].id > run.id:
        raise NewerResultExists(
            f"Run {latest[0].id} has a newer result for this person. Decide there."
        )
    lock = ROSTERS_LOCK if request.kind is DecisionKind.SAME else WORKS_LOCK
    with context.database.writing(lock) as connection:
        drafter = _Drafter(connection, run, researcher_id, context.database.now())
        draft = drafter.draft(request)
        decision = decisions.record(
            connection,
            request.kind,
            draft.subject,
            signature,
            drafter.now,
            researcher_id=None if request.kind in _FOR_EVERYONE else researcher_id,
            detail=draft.detail,
            sides=draft.sides,
        )
        _update_works(connection, decision)
        if draft.detail.identifier:
            drafter.check_is_gathered(draft.detail.identifier)
    effect = rescore_affected(context, decision)
    if draft.brings_profile:
        gather_again(context, run.roster_id, researcher_id)
    return effect


def undo(context: Context, number: int, signature: Signature) -> Effect:
    """Undo a decision. It stays in the log, with who undid it and why."""
    signature, now = _checked(signature), context.database.now()
    with context.database.writing(WORKS_LOCK) as connection:
        decision = decisions.by_id(connection, number)
        if decision is None or decision.undone:
            fault = "is undone already" if decision else "does not exist"
            raise BylineError(f"Decision {number} {fault}. `byline decide log` lists them.")
        decisions.mark_undone(connection, number, signature, now)
        detail = decision.detail
        if detail.query and detail.replaced:
            _check_is_last_acceptance(connection, decision)
            accepted = lists.stored_list(connection, detail.query)
            state = lists.states(connection, [detail.query.id]).get(detail.query.id)
            _replace_list(connection, detail.query, detail.replaced, detail.replaced_at or now)
            if accepted and state:
                # Storing the newer list again puts it back on hold for review.
                answer = SourceAnswer(detail.query, accepted)
                lists.store_answers(connection, [answer], state.fetched_at or now)
        elif detail.query:
            lists.drop(connection, [detail.query.id])
            match_lists(connection, [])
        _update_works(connection, decision)
    return rescore_affected(context, replace(decision, undone=signature))


def latest_result(context: Context, roster_id: int, researcher_id: int) -> tuple[Run, int] | None:
    """Return the roster's latest run that scored this person, and the person's id in that run.

    The id can differ from the given one if two researchers were decided to be one person.
    """
    with context.database.reading() as connection:
        found = [
            (run, each)
            for each in decisions.all_ids_of(connection, researcher_id)
            for run in runs.runs_that_scored(connection, roster_id, each)
        ]
    return max(found, key=lambda pair: (pair[0].id, pair[1] == researcher_id), default=None)


def _checked(signature: Signature) -> Signature:
    if not signature.who.strip() or not signature.why.strip():
        raise BylineError("A decision needs who made it and why.")
    if "\0" in signature.who + signature.why:
        raise BylineError("Who and why must be plain text.")
    return replace(signature, why=signature.why.strip())


def _check_is_last_acceptance(connection: Connection, acceptance: Decision) -> None:
    """Each acceptance stores the list that it replaced, so they are undone in reverse order."""
    for other in reversed(decisions.of_researchers(connection, [acceptance.researcher_id or 0])):
        if other.id > acceptance.id and other.detail.query == acceptance.detail.query:
            raise BylineError(f"A newer list was accepted since. Undo decision {other.id} first.")


def _replace_list(connection: Connection, query: Query, found: PublicationList, at: float) -> None:
    lists.store_answers(connection, [SourceAnswer(query, found)], at, review=False)
    match_lists(connection, [query.id])


def _update_works(connection: Connection, decision: Decision) -> None:
    if decision.researcher_id is None:
        recluster(connection, {*decision.sides[0], *decision.sides[1]})


@dataclass(frozen=True, slots=True)
class _Draft:
    """A decision that is ready to be recorded. See `Decision` for the fields."""

    subject: str
    sides: Sequence[Collection[int]] = ()
    detail: DecisionDetail = DecisionDetail()
    brings_profile: bool = False
    """Whether the person gets a profile whose papers must now be gathered."""


@dataclass(frozen=True, slots=True)
class _Drafter:
    """Checks a request against one member's papers, and stores any list that it brings."""

    connection: Connection
    run: Run
    researcher_id: int
    now: float

    def draft(self, request: DecisionRequest) -> _Draft:
        if request.kind is DecisionKind.SAME:
            return self._same_person(request.former_id or self._find_former(request.former))
        if lost_files(self.connection, self.run, [self.researcher_id]):
            raise BylineError(
                f"This person's files are no longer stored, so run {self.run.id} cannot "
                "change. Evaluate a roster that names them, and decide there."
            )
        match request.kind:
            case DecisionKind.CONFIRM:
                return self._confirm(request.paper)
            case DecisionKind.REJECT:
                item = self._find(request.paper)
                return _Draft(f"“{item.title}” is not this person's", _own_listings(item))
            case DecisionKind.COUNT | DecisionKind.YEAR | DecisionKind.TYPE:
                return self._set_fact(request)
            case DecisionKind.MERGE:
                return self._merge([request.paper, *filter(None, [request.other, *request.more])])
            case DecisionKind.SPLIT:
                return self._split(request.paper, request.listings)
            case DecisionKind.CHOOSE:
                return self._choose(request.profile)
            case DecisionKind.ADD:
                return self._add(request.added)
            case DecisionKind.ACCEPT:
                return self._accept_held_list() or self._accept_files()

    def _confirm(self, paper: str) -> _Draft:
        """The list entry is kept with the decision, so the paper counts if its source drops it."""
        first = (item := self._find(paper)).listings[0]
        entry = next(each for each in self._member_data().entries if each.listing == first)
        subject = f"“{item.title}” is this person's"
        return _Draft(subject, _own_listings(item), DecisionDetail(entry=entry))

    def _add(self, paper: Listing | None) -> _Draft:
        if not paper or not paper.title.strip():
            raise BylineError(NEEDS_TITLE)
        query = Query(ADDED, QueryKind.WORK, str(hashed(self.researcher_id, paper, self.now)))
        answer = SourceAnswer(query, PublicationList(ADDED, (replace(paper, source=ADDED),)))
        lists.store_answers(self.connection, [answer], self.now)
        match_lists(self.connection, [query.id])
        (entry,) = lists.gathered(self.connection, [query])[query.id].entries
        detail = DecisionDetail(entry=entry, query=query)
        return _Draft(f"“{paper.title}” is added", [[number_of(entry.listing)]], detail)

    def _set_fact(self, request: DecisionRequest) -> _Draft:
        item = self._find(request.paper)
        detail = {
            DecisionKind.COUNT: DecisionDetail(authors=request.authors),
            DecisionKind.YEAR: DecisionDetail(year=request.year),
            DecisionKind.TYPE: DecisionDetail(type=request.type),
        }[request.kind]
        subject = f"“{item.title}” {describe_fact(item, request)}"
        return _Draft(subject, self._all_listings([item]), detail)

    def _merge(self, papers: Sequence[str]) -> _Draft:
        """Merge several papers or, given only one, the rows that its source has for it."""
        items = [self._find(paper) for paper in papers]
        if len({key for item in items for key in item.listings}) < 2 and len(items[0].counts) < 2:
            raise BylineError("That paper is listed only once. Name the other paper too.")
        titles = " and ".join(dict.fromkeys(f"“{item.title}”" for item in items))
        return _Draft(f"{titles}: one work", self._all_listings(items))

    def _split(self, paper: str, listing_keys: Sequence[str]) -> _Draft:
        item = self._find(paper)
        listings = listings_of(self.connection, item.work_key)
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
        return _Draft(subject, sides)

    def _choose(self, profile: str) -> _Draft:
        if (identifier := guess_person_id(profile)) is None:
            raise BylineError(f"{profile!r} is not an id. Write it like openalex:A5023888391.")
        holders = researchers.with_identifiers(self.connection, [identifier]) - {self.researcher_id}
        for other in runs.enrolments(self.connection, self.run.id, holders).values():
            raise BylineError(
                f"{identifier} is {other.member.name}'s, on another row. "
                "If they are one person, take one row off the roster."
            )
        detail = DecisionDetail(identifier=identifier)
        return _Draft(f"{identifier} is this person", (), detail, brings_profile=True)

    def check_is_gathered(self, identifier: str) -> None:
        """Refuse a profile, once its choice is recorded, that the run's sources would not use."""
        queries = self._member_data().queries
        if identifier.partition(":")[2] not in {query.value for query in queries}:
            sources = ", ".join(sorted({query.source for query in queries})) or "none"
            raise BylineError(
                f"Run {self.run.id} would not gather {identifier}, so nothing would change. "
                f"Give a profile at a source that it has for this person ({sources})."
            )

    def _accept_held_list(self) -> _Draft | None:
        """Replace a stored list with the newer one that is held for review, if there is one."""
        for query in self._member_data().queries:
            if held := lists.held_list(self.connection, query):
                fetched_at = lists.states(self.connection, [query.id])[query.id].fetched_at
                replaced = lists.stored_list(self.connection, query)
                _replace_list(self.connection, query, held.found, held.fetched_at)
                change = held.change.rstrip(".")
                detail = DecisionDetail(query=query, replaced=replaced, replaced_at=fetched_at)
                return _Draft(
                    f"{query.source}'s newer list is accepted, where {change}", (), detail
                )
        return None

    def _accept_files(self) -> _Draft:
        """Count the files that were left out because they seemed to be someone else's.

        The decision is attached to their papers, so it does not cover a later file of that name.
        """
        inputs = inputs_of(self.connection, self._matched_member_data(), with_citing=False)
        _, refusals = inputs.own_lists()
        if not refusals:
            raise BylineError("No list of this person's is held for review.")
        names = " and ".join(dict.fromkeys(each.name for each in refusals))
        sides = [[number_of(key) for each in refusals for key in each.listings]]
        return _Draft(f"{names}: this person's own list", sides)

    def _same_person(self, former_id: int) -> _Draft:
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
        return _Draft(subject, (), DecisionDetail(same_as=former_id), DecisionKind.CHOOSE in kinds)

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
        found = load_member_data(self.connection, self.run, [self.researcher_id], as_scored=True)
        if (member_data := next(found, None)) is None:
            raise BylineError(f"That person is not in run {self.run.id}.")
        return member_data

    def _matched_member_data(self) -> MemberData:
        match_lists(self.connection, [query.id for query in self._member_data().queries])
        return self._member_data()

    def _find(self, paper: str) -> CountedPaper:
        """Find a paper by key, DOI or title, even if it was rejected or its file was left out."""
        data = self._matched_member_data()
        everything = frozenset(entry.work for entry in data.entries)
        data = replace(
            data, decided=replace(data.decided, rejected=frozenset(), accepted=everything)
        )
        _, items = assess(inputs_of(self.connection, data, with_citing=False))
        # A work's former key is the key of one of its listings.
        former = [number_of(paper)] if is_key(paper) else []
        present = map(key_of, works.of_listings(self.connection, former).values())
        if (item := find_paper(items, next(present, paper))) is None:
            raise BylineError(f"None of this person's papers is known as {paper!r}.")
        return item

    def _all_listings(self, items: Sequence[CountedPaper]) -> list[Collection[int]]:
        """Return the ids of these works' listings on anyone's list, as one side of a decision."""
        return [works.listing_ids(self.connection, {number_of(item.work_key) for item in items})]


def _own_listings(item: CountedPaper) -> list[list[int]]:
    return [[number_of(key) for key in item.listings]]


def parse_paper(
    title: str,
    authors: str,
    year: int | None,
    citations: int | None,
    link: str | None,
    venue: str | None,
    kind: str,
) -> Listing:
    """Build a paper from the fields that someone typed."""
    from byline.sources.author_lists import authors_in_cell
    from byline.sources.fields import plain_text
    from byline.sources.identifiers import doi

    if link and not doi(link):
        raise BylineError(f"{link!r} is not a DOI. One looks like 10.1000/xyz.")
    return Listing(
        "",
        plain_text(title),
        authors_in_cell(authors),
        year=year,
        venue=venue and plain_text(venue),
        kind=parse_kind(kind),
        doi=doi(link),
        citations=citations,
    )

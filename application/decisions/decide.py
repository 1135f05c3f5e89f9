"""Make decisions. Each takes effect at once, and says whose figures it moved."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from application.decisions.effects import (
    Effect,
    check_signed,
    regather,
    replace_list,
    take_effect,
    update_works,
)
from application.decisions.wording import (
    _NOT_A_CORRECTION,
    describe_member,
    has_authors,
    has_type,
    has_year,
    in_place_of,
    listings_of,
)
from byline.errors import BylineError
from byline.records import Kind, Listing, PublicationList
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
from workers.pipeline.match import match_lists
from workers.pipeline.member_data import ADDED, MemberData, inputs_of, load_member_data, lost_files
from workers.pipeline.run_lifecycle import ROSTERS_LOCK

_FOR_EVERYONE = {
    DecisionKind.COUNT,
    DecisionKind.YEAR,
    DecisionKind.TYPE,
    DecisionKind.MERGE,
    DecisionKind.SPLIT,
}


@dataclass(frozen=True, slots=True)
class MemberDecider:
    """One member's record before someone who rules on it. A paper is a key, DOI or title."""

    context: Context
    run: Run
    researcher_id: int
    signed: Signature

    def confirm(self, paper: str) -> Effect:
        """It is theirs, and goes on counting if its source drops it."""
        with self._sitting() as connection:
            case, item = self._find(connection, paper)
            entry = next(each for each in case.entries if each.listing == item.listings[0])
            subject = f"“{item.title}” is this person's"
            decision = self._record(
                connection,
                DecisionKind.CONFIRM,
                subject,
                _listing_ids(item),
                DecisionDetail(entry=entry),
            )
        return take_effect(self.context, decision)

    def reject(self, paper: str) -> Effect:
        with self._sitting() as connection:
            _, item = self._find(connection, paper)
            subject = f"“{item.title}” is not this person's"
            decision = self._record(connection, DecisionKind.REJECT, subject, _listing_ids(item))
        return take_effect(self.context, decision)

    def add(self, paper: Listing) -> Effect:
        if not paper.title.strip():
            raise BylineError("A paper that is added needs its title.")
        query = Query(
            ADDED,
            QueryKind.WORK,
            str(hashed(self.researcher_id, paper, self.context.database.now())),
        )
        answer = SourceAnswer(query, PublicationList(ADDED, (replace(paper, source=ADDED),)))
        with self._sitting() as connection:
            lists.store_answers(connection, [answer], self.context.database.now())
            match_lists(connection, [query.id])
            (entry,) = lists.gathered(connection, [query])[query.id].entries
            detail, subject = DecisionDetail(entry=entry, query=query), f"“{paper.title}” is added"
            decision = self._record(
                connection, DecisionKind.ADD, subject, [[number_of(entry.listing)]], detail
            )
        return take_effect(self.context, decision)

    def set_authors(self, paper: str, authors: int) -> Effect:
        return self._set(
            paper, DecisionKind.COUNT, has_authors(authors), DecisionDetail(authors=authors)
        )

    def set_year(self, paper: str, year: int) -> Effect:
        return self._set(paper, DecisionKind.YEAR, has_year(year), DecisionDetail(year=year))

    def set_type(self, paper: str, kind: Kind) -> Effect:
        return self._set(paper, DecisionKind.TYPE, has_type(kind), DecisionDetail(type=kind))

    def _set(self, paper: str, ruling: DecisionKind, said: str, detail: DecisionDetail) -> Effect:
        """A fact of the work, which holds for everyone who has it."""
        with self._sitting() as connection:
            _, item = self._find(connection, paper)
            sides = [works.listing_ids(connection, [number_of(item.work_key)])]
            subject = f"“{item.title}” {said}{in_place_of(item, ruling)}"
            decision = self._record(connection, ruling, subject, sides, detail)
        return take_effect(self.context, decision)

    def merge(self, papers: Sequence[str]) -> Effect:
        """Count these papers as one; or, given one, the rows that its source has for it."""
        with self._sitting() as connection:
            items = [self._find(connection, paper)[1] for paper in papers]
            if (
                len({listing for item in items for listing in item.listings}) < 2
                and len(items[0].counts) < 2
            ):
                raise BylineError("That paper is listed only once. Name the other paper too.")
            titles = " and ".join(dict.fromkeys(f"“{item.title}”" for item in items))
            sides = [works.listing_ids(connection, {number_of(item.work_key) for item in items})]
            decision = self._record(connection, DecisionKind.MERGE, f"{titles}: one work", sides)
        return take_effect(self.context, decision)

    def split(self, paper: str, listing_keys: Sequence[str]) -> Effect:
        """These listings of a work are another work than the rest of them."""
        with self._sitting() as connection:
            _, item = self._find(connection, paper)
            held = listings_of(connection, item.work_key)
            leaving = held.keys() & {key.strip().lower() for key in listing_keys}
            if not leaving or len(leaving) < len(set(listing_keys)) or leaving == held.keys():
                known = (
                    f"{key} ({one.source}: “{one.title}”, {one.year})" for key, one in held.items()
                )
                raise BylineError(
                    f"Name some, and not all, of the work's listings: {'; '.join(known)}."
                )
            sides = [list(map(number_of, keys)) for keys in (leaving, held.keys() - leaving)]
            subject = f"“{held[min(leaving)].title}” is another work than “{item.title}”"
            decision = self._record(connection, DecisionKind.SPLIT, subject, sides)
        return take_effect(self.context, decision)

    def choose(self, profile: str) -> Effect:
        """This profile is the person. `carry_out` also has its papers gathered."""
        if (identifier := guess_person_id(profile)) is None:
            raise BylineError(f"{profile!r} is not an id. Write it like openalex:A5023888391.")
        with self._sitting() as connection:
            holders = researchers.with_identifiers(connection, [identifier]) - {self.researcher_id}
            for other in runs.enrolments(connection, self.run.id, holders).values():
                raise BylineError(
                    f"{identifier} is {other.member.name}'s, on another row. "
                    "If they are one person, take one row off the roster."
                )
            subject, detail = f"{identifier} is this person", DecisionDetail(identifier=identifier)
            decision = self._record(connection, DecisionKind.CHOOSE, subject, (), detail)
            asked = self._case(connection).queries
            if identifier.partition(":")[2] not in {query.value for query in asked}:
                sources = ", ".join(sorted({query.source for query in asked})) or "none"
                raise BylineError(
                    f"Run {self.run.id} would not gather {identifier}, so nothing would change. "
                    f"Give a profile at a source that it has for this person ({sources})."
                )
        return take_effect(self.context, decision)

    def accept(self) -> Effect:
        """Let the newer list that is held for review replace the stored one.

        If none is held, count the files that were left out as someone else's.
        """
        with self._sitting() as connection:
            pairs = (
                (query, lists.held_list(connection, query))
                for query in self._case(connection).queries
            )
            query, held = next(((q, held) for q, held in pairs if held), (None, None))
            if query is None or held is None:
                decision = self._accept_files(connection)
            else:
                decision = self._accept_newer(connection, query, held)
        return take_effect(self.context, decision)

    def _accept_newer(self, connection: Connection, query: Query, held: lists.HeldList) -> Decision:
        fetched_at = lists.states(connection, [query.id])[query.id].fetched_at
        replaced = lists.stored_list(connection, query)
        replace_list(connection, query, held.found, held.fetched_at)
        subject = f"{query.source}'s newer list is accepted, where {held.change.rstrip('.')}"
        detail = DecisionDetail(query=query, replaced=replaced, replaced_at=fetched_at)
        return self._record(connection, DecisionKind.ACCEPT, subject, (), detail)

    def _accept_files(self, connection: Connection) -> Decision:
        """The decision attaches to the papers, so it does not cover another file of that name."""
        case = self._matched_case(connection)
        _, refusals = inputs_of(connection, case, with_citing=False).own_lists()
        if not refusals:
            raise BylineError("No list of this person's is held for review.")
        names = " and ".join(dict.fromkeys(each.name for each in refusals))
        sides = [[number_of(key) for each in refusals for key in each.listings]]
        return self._record(
            connection, DecisionKind.ACCEPT, f"{names}: this person's own list", sides
        )

    @contextmanager
    def _sitting(self) -> Iterator[Connection]:
        check_signed(self.signed)
        with self.context.database.writing(WORKS_LOCK) as connection:
            if lost_files(connection, self.run, [self.researcher_id]):
                raise BylineError(
                    f"This person's files are no longer stored, so run {self.run.id} cannot "
                    "change. Evaluate a roster that names them, and decide there."
                )
            yield connection

    def _case(self, connection: Connection) -> MemberData:
        case = next(
            load_member_data(connection, self.run, [self.researcher_id], as_scored=True), None
        )
        if case is None:
            raise BylineError(f"That person is not in run {self.run.id}.")
        return case

    def _matched_case(self, connection: Connection) -> MemberData:
        match_lists(connection, [query.id for query in self._case(connection).queries])
        return self._case(connection)

    def _find(self, connection: Connection, paper: str) -> tuple[MemberData, CountedPaper]:
        """Among all papers on their lists, with the rejected ones and those of files left out."""
        case = self._matched_case(connection)
        everything = frozenset(entry.work for entry in case.entries)
        rulings = replace(case.rulings, rejected=frozenset(), accepted=everything)
        unfiltered = replace(case, rulings=rulings)
        _, items = assess(inputs_of(connection, unfiltered, with_citing=False))
        # A work's former key is the key of one of its listings.
        former = [number_of(paper)] if is_key(paper) else []
        present = [key_of(number) for number in works.of_listings(connection, former).values()]
        if (item := find_paper(items, [*present, paper][0])) is None:
            raise BylineError(f"None of this person's papers is known as {paper!r}.")
        return case, item

    def _record(
        self,
        connection: Connection,
        kind: DecisionKind,
        subject: str,
        sides: Sequence[Sequence[int]],
        detail: DecisionDetail = DecisionDetail(),
    ) -> Decision:
        decision = decisions.record(
            connection,
            kind,
            subject,
            self.signed,
            self.context.database.now(),
            researcher_id=None if kind in _FOR_EVERYONE else self.researcher_id,
            detail=detail,
            sides=sides,
        )
        update_works(connection, decision)
        return decision


def _listing_ids(item: CountedPaper) -> list[list[int]]:
    return [[number_of(key) for key in item.listings]]


def standing_run(context: Context, roster_id: int, researcher_id: int) -> Run | None:
    """The run whose result for this person a decision changes."""
    with context.database.reading() as connection:
        return next(iter(runs.runs_that_scored(connection, roster_id, researcher_id)), None)


def current_record(context: Context, roster_id: int, researcher_id: int) -> tuple[Run, int] | None:
    """The run with this person's newest result, and their id there, which a decision can change."""
    with context.database.reading() as connection:
        ids = decisions.all_ids_of(connection, researcher_id)
    found = [(run, each) for each in ids if (run := standing_run(context, roster_id, each))]
    return max(found, key=lambda pair: (pair[0].id, pair[1] == researcher_id), default=None)


def check_is_standing(context: Context, run: Run, researcher_id: int) -> None:
    standing, _ = current_record(context, run.roster_id, researcher_id) or (None, None)
    if standing and standing.id > run.id:
        raise BylineError(f"Run {standing.id} has a newer result for this person. Decide there.")


def carry_out(
    context: Context, run: Run, researcher_id: int, asked: DecisionRequest, signed: Signature
) -> Effect:
    check_is_standing(context, run, researcher_id)
    effect = _decide(MemberDecider(context, run, researcher_id, signed), asked)
    if asked.kind is DecisionKind.CHOOSE:
        regather(context, run.roster_id, researcher_id)
    return effect


def _decide(hearing: MemberDecider, asked: DecisionRequest) -> Effect:
    match asked.kind:
        case DecisionKind.CONFIRM:
            return hearing.confirm(asked.paper)
        case DecisionKind.REJECT:
            return hearing.reject(asked.paper)
        case DecisionKind.COUNT:
            return hearing.set_authors(asked.paper, asked.authors)
        case DecisionKind.YEAR:
            return hearing.set_year(asked.paper, asked.year)
        case DecisionKind.TYPE:
            return hearing.set_type(asked.paper, asked.type)
        case DecisionKind.MERGE:
            return hearing.merge([asked.paper, asked.other] if asked.other else [asked.paper])
        case DecisionKind.SPLIT:
            return hearing.split(asked.paper, asked.listings)
        case DecisionKind.CHOOSE:
            return hearing.choose(asked.profile)
        case DecisionKind.ADD if asked.added:
            return hearing.add(asked.added)
        case DecisionKind.ACCEPT:
            return hearing.accept()
        case DecisionKind.SAME:
            raise BylineError(_NOT_A_CORRECTION)
    raise BylineError("A paper that is added needs its title.")


# Nothing is moved. The two researchers count as one wherever links, appeals and decisions are read,
# so undoing the decision parts them exactly as they were.


def find_former(context: Context, run: Run, researcher_id: int, text: str | None) -> int:
    """Someone who has left the roster, or whom the member may be. With no text, the only such."""
    with context.database.reading() as connection:
        absent = researchers.absent_from(connection, run.roster_id)
        doubts = researchers.open_doubts(connection, run.roster_id)
    likely = [each.other_id for each in doubts if each.researcher_id == researcher_id]
    if text:
        try:
            return find_member_row(absent, text)
        except BylineError as error:
            raise BylineError(f"Among those who have left the roster: {error}") from None
    if len(likely) != 1:
        raise BylineError("Say who they were before: give the former name, staff id or identifier.")
    return likely[0]


def declare_same(
    context: Context, run: Run, researcher_id: int, former_id: int, signed: Signature
) -> Effect:
    """The former researcher's links, appeals and decisions become the member's too."""
    check_signed(signed)
    check_is_standing(context, run, researcher_id)
    with context.database.writing(ROSTERS_LOCK) as connection:
        former = researchers.absent_from(connection, run.roster_id).get(former_id)
        same = decisions.same_people(connection, [researcher_id, former_id])
        enrolled = runs.enrolments(connection, run.id, {researcher_id, *same[former_id]})
        if researcher_id not in enrolled:
            raise BylineError(f"That person is not in run {run.id}.")
        if former_id in same[researcher_id]:
            raise BylineError("These two are one person already.")
        if former is None or len(enrolled) > 1:
            raise BylineError(
                "The other person must be someone who is no longer on the roster. "
                "If two rows are one person, take one row off the roster."
            )
        member = enrolled[researcher_id].member
        subject = f"{describe_member(member)} is the same person as {describe_member(former)}"
        theirs = decisions.of_researchers(connection, [former_id])
        decision = decisions.record(
            connection,
            DecisionKind.SAME,
            subject,
            signed,
            context.database.now(),
            researcher_id=researcher_id,
            detail=DecisionDetail(same_as=former_id),
        )
    effect = take_effect(context, decision)
    if any(each.kind is DecisionKind.CHOOSE for each in theirs):
        regather(context, run.roster_id, researcher_id)
    return effect

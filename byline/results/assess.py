"""Assess one person: turn their lists, works and decisions into counted papers with evidence."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from byline.identity.works.clustering import cluster
from byline.identity.works.match_record import match_record
from byline.indices.values import Record
from byline.records import (
    HOMEPAGE_SOURCE,
    AuthorList,
    Listing,
    Member,
    ProposedAuthorId,
    PublicationList,
)
from byline.results.assessment import Assessment, CountedPaper, Flag, Mark, Status
from byline.results.authorship import (
    AuthorIdentity,
    find_roles,
    own_citations_by_references,
    with_self_citations,
)
from byline.results.counting import (
    CountedEntry,
    ListRole,
    build_paper,
    chosen_lists,
    counted_papers,
    distinct_entries,
    source_label,
    unseen_papers,
    with_doubt,
)
from byline.results.keys import key_of, listing_id
from byline.results.lists import GatheredList, ListEntry, ListRow, MemberDecisions, counted_at
from byline.results.method import Method
from byline.results.ownership import MIN_BYLINES_WITHOUT_PERSON, ExcludedFile, exclude_others_files
from byline.results.report import PersonResult, Report
from byline.results.work import ADDED, Work, build_work
from byline.units.traits import NO_TRAITS


@dataclass(frozen=True, slots=True)
class AssessmentInputs:
    """Everything that is known about one person before they are assessed."""

    member: Member
    lists: Sequence[GatheredList]
    works: Mapping[str, Work]
    byline: Callable[[str], AuthorList]
    """Returns a work's byline by its key. Long bylines are too large to hold all at once."""
    decisions: MemberDecisions = MemberDecisions()
    citing: Callable[[str], Iterable[AuthorList] | None] = lambda _listing: None
    """Returns the bylines of the works that cite a listing, or None if they were not gathered."""
    references: Mapping[str, Collection[str]] = field(default_factory=dict)
    """The works that each OpenAlex listing cites. It is empty unless self-citations are wanted."""

    def own_lists(self) -> tuple[list[GatheredList], list[ExcludedFile]]:
        """Return the lists without other people's files, and the files that were left out."""
        return exclude_others_files(
            self.member, self.lists, self.works, self.byline, self.decisions
        )


def assess(
    inputs: AssessmentInputs, citations_from: str | None = None, *, as_listed: bool = False
) -> tuple[Assessment, tuple[CountedPaper, ...]]:
    """Return the assessment, and the evidence for each paper in it, the most cited first.

    `as_listed` asks for the figures of the lists themselves, whoever wrote their papers.
    """
    own, excluded = inputs.own_lists()
    lists, decisions = chosen_lists(own, citations_from), inputs.decisions
    refused = tuple(dict.fromkeys(each.reason for each in excluded))
    member = _named(inputs.member, lists)
    notes = [*refused, *(note for gathered in lists for note in _notes_on(gathered, decisions))]
    options = tuple(option for each in lists if each.failure for option in each.failure.options)
    held = (*_held_lists(lists, decisions), *_held_files(excluded, inputs))
    wording = tuple(
        (each.failure.message, each.failure.own_message)
        for each in lists
        if each.failure and each.failure.own_message
    )
    typed_in = bool(lists) and any(entry.source == ADDED for entry in decisions.kept)
    if not typed_in and not any(gathered.heading for gathered in lists):
        status = Status.AMBIGUOUS if options else Status.FAILED
        absent = f"{member.name} has no list from {citations_from}, whose counts were asked for."
        said = tuple(notes or [absent])
        failed = Assessment(member, status, notes=said, options=options, held=held)
        return replace(failed, own_wording=wording), ()

    counted = counted_papers(lists, decisions)
    person = AuthorIdentity.of(inputs.member, lists)
    works, byline = inputs.works, inputs.byline
    found = find_roles(person, counted, works, byline)
    if not as_listed:
        counted = [with_doubt(each, found[each.entry.work], decisions) for each in counted]
    referenced = own_citations_by_references(counted, lists, inputs.references)
    found = with_self_citations(found, person, counted, works, byline, inputs.citing, referenced)
    papers, items = [], []
    for each in counted:
        work, role = works[each.entry.work], found[each.entry.work]
        papers.append(build_paper(each, work, role))
        items.append(_item(each, work, role, inputs, lists))
    notes += [
        *_notes_on_missing_name(items, decisions),
        *_notes_on_repeats(lists),
        *_notes_on_counts(counted, lists),
    ]
    own_lists = [each for each in lists if each.heading and not each.from_export]
    if not papers and own_lists:
        notes.append(f"{member.name} has no papers. Check the identifiers and files on this row.")
    elif not papers:
        notes.append("No paper of the export was found to be this person's.")
    notes += _notes_on_doubts(counted, items, found, as_listed=as_listed)
    added = any(mark.flag is Flag.ADDED for item in items for mark in item.marks)
    altered = added or any(
        (decisions.rejected, decisions.rejected_rows, decisions.merged, decisions.citations)
    )
    record = Record(tuple(papers), unseen_papers(lists, altered=altered))
    status = Status.OK if record.unseen is None else Status.PARTIAL
    if any(each.heading and each.failure for each in lists):
        status = Status.STALE
    assessment = Assessment(
        member,
        Status.AMBIGUOUS if options else status,
        record,
        source_label(lists),
        _sources(counted, lists),
        (*notes, *dict(person.notes)),
        options,
        decisions.log,
        held,
        _rejected(inputs.lists, decisions),
        any(map(_is_undated_file, lists)),
        lapsed=decisions.lapsed,
        own_wording=(*wording, *person.notes),
        only_export=any(each.from_export for each in lists) and not any(o.whole for o in own_lists),
        proposed_ids=tuple(_proposed_ids(lists, counted)),
    )
    return assessment, tuple(items)


def _is_undated_file(gathered: GatheredList) -> bool:
    """Whether a file's counts may be older than they seem. A homepage's list has no counts."""
    heading = gathered.heading if gathered.source != HOMEPAGE_SOURCE else None
    return heading is not None and heading.from_file and not heading.counted_on


def held_sentence(gathered: GatheredList) -> str:
    return f"At {gathered.source}, {gathered.held}"


def _held_lists(lists: Sequence[GatheredList], decisions: MemberDecisions) -> list[str]:
    return [held_sentence(e) for e in lists if e.held and e.held_key not in decisions.refused]


def _held_files(excluded: Sequence[ExcludedFile], inputs: AssessmentInputs) -> Iterable[str]:
    """Return why files were left out. A refusal holds for any file with mostly the same papers."""
    entries = (entry for each in inputs.lists for entry in each.entries) if excluded else ()
    refused = {entry.listing for entry in entries if entry.work in inputs.decisions.refused}
    return dict.fromkeys(
        file.reason
        for file in excluded
        if 2 * sum(key in refused for key in file.listings) <= len(file.listings)
    )


def _sources(counted: Sequence[CountedEntry], lists: Sequence[GatheredList]) -> tuple[str, ...]:
    giving = {each.source for each in counted}
    return tuple(sorted(giving | {each.source for each in lists if each.counts_citations}))


def _rejected(lists: Sequence[GatheredList], decisions: MemberDecisions) -> tuple[str, ...]:
    listings = (e.listing for each in lists for e in each.entries if e.work in decisions.rejected)
    return tuple(sorted({*decisions.rejected, *listings, *decisions.rejected_rows}))


def _notes_on_missing_name(
    items: Sequence[CountedPaper], decisions: MemberDecisions
) -> Iterator[str]:
    """Warn if most bylines do not name the person, which suggests that the list is not theirs."""
    whole = [
        item for item in items if item.work.complete and item.work_key not in decisions.accepted
    ]
    lacking = sum(any(mark.flag is Flag.NOT_IN_BYLINE for mark in item.marks) for item in whole)
    if lacking >= MIN_BYLINES_WITHOUT_PERSON and 2 * lacking > len(whole):
        yield (
            f"{lacking:,} of the {len(whole):,} complete author lists do not name this person. "
            "Check that the file or profile is theirs, or add their other names to the roster."
        )


def _notes_on_doubts(
    counted: Sequence[CountedEntry],
    items: Sequence[CountedPaper],
    roles: Mapping[str, ListRole],
    *,
    as_listed: bool,
) -> Iterator[str]:
    if any(each.unconfirmed for each in counted):
        yield "Some papers are only possibly this person's, until they are reviewed."
    if as_listed and any(role.may_be_anothers for role in roles.values()):
        yield (
            "These are the figures of the whole list, in which some papers may be someone "
            "else's. Give --person NAME for the person's own."
        )
    elif any(_is_unlike_the_rest(item) and not item.is_possible for item in items):
        yield "Some papers are unlike this person's others, and count as theirs."
    if any(each.repeated and not each.possible for each in counted):
        yield "The source lists some papers twice, and both rows count, as they do there."
    if any(item.work.retracted for item in items):
        yield "The list has a retracted paper, which counts as it does at the source."


def _is_unlike_the_rest(item: CountedPaper) -> bool:
    return any(mark.flag is Flag.NAMESAKE for mark in item.marks)


def _notes_on_repeats(lists: Sequence[GatheredList]) -> Iterator[str]:
    for each in lists:
        if repeats := len(each.entries) - len(distinct_entries(each)):
            yield f"Rows from {each.source} that repeat another and are not counted: {repeats:,}."


def _notes_on_counts(
    counted: Sequence[CountedEntry], lists: Sequence[GatheredList]
) -> Iterator[str]:
    counting = sorted(each.source for each in lists if each.counts_citations)
    if counting and len(lists) > 1 and (outside := sum(e.citations is None for e in counted)):
        yield (
            f"Papers that are in no list with citation counts: {outside:,}. They keep the ranges "
            f"open; --citations {counting[0]} counts that list alone."
        )
    failed = (each for each in lists if each.failure and not each.heading)
    silent = [each.source for each in failed if each.may_count_citations]
    if silent and counting:
        yield (
            f"{' and '.join(silent)} may give higher counts, so the figures have no upper bound. "
            f"Evaluate again, or give --citations {counting[0]} to count that list alone."
        )


def _named(member: Member, lists: Sequence[GatheredList]) -> Member:
    """Give the name that the source prints to a member who has only an identifier or a file."""
    owners = [each.heading.owner for each in lists if each.heading and each.heading.owner]
    return member if member.name else replace(member, name=[*owners, *member.ids, *member.files][0])


def _item(
    counted: CountedEntry,
    work: Work,
    role: ListRole,
    inputs: AssessmentInputs,
    lists: Sequence[GatheredList],
) -> CountedPaper:
    entry = counted.entry
    traits = tuple(e.row.traits.with_values(e.row.fwci, e.row.percentile) for e in counted.entries)
    item = CountedPaper(
        counted.key,
        entry.work,
        entry.row.title if counted.duplicate else work.title,
        work,
        counted.source,
        tuple((each.source, each.row.citations) for each in counted.entries),
        tuple(dict.fromkeys(each.listing for each in counted.entries)),
        ids=_record_ids(counted),
        attribution=counted.attribution,
        traits=traits if any(each != NO_TRAITS for each in traits) else (),
    )
    decided = [*(each.note for each in work.amendments), counted.citations_note]
    decided += (note for _, note in counted.rulings.values())
    marks = [Mark(Flag.AMENDED, note) for note in decided if note]
    if counted.unconfirmed:
        reason = "It is only possibly this person's, so it raises only the upper ends."
        evidence = f" {item.attribution.evidence}" if item.attribution else ""
        marks.append(Mark(Flag.POSSIBLE, reason + evidence))
    if counted.resembles:
        reason = (
            f"Only their homepage lists it, and it may be “{counted.resembles}” under another "
            "title. It raises only the upper ends, until it is confirmed or rejected."
        )
        marks.append(Mark(Flag.LIKE_ANOTHER, reason))
    if counted.possible:
        reason = (
            "This row may repeat another, so it counts towards the upper ends only. "
            "Merge them to count the work once, or correct the file."
        )
        marks.append(Mark(Flag.DUPLICATE, reason))
    elif counted.duplicate:
        reason = (
            f"{entry.source} counts this work in more than one row. Merge them to count it once."
        )
        marks.append(Mark(Flag.DUPLICATE, reason))
    if work.retracted:
        marks.append(Mark(Flag.RETRACTED, "The paper is marked as retracted."))
    if _only_by_decision(entry, inputs.decisions, lists):
        marks.append(Mark(Flag.ADDED, "No source lists it now; it counts by a decision."))
    elif entry.work in inputs.decisions.confirmed:
        marks.append(Mark(Flag.CONFIRMED, "Confirmed by a decision."))
    else:
        marks += role.doubts
    return replace(item, marks=tuple(marks)) if marks else item


def _proposed_ids(
    lists: Sequence[GatheredList], counted: Sequence[CountedEntry]
) -> Iterator[ProposedAuthorId]:
    """Yield the ids that an export suggests, as decisions on their papers have left them."""
    for one in (one for each in lists if each.heading for one in each.heading.proposed_ids):
        if papers := [each for each in counted if one.cluster in each.clusters]:
            yield replace(one, certain=one.certain or not any(p.unconfirmed for p in papers))


def _record_ids(counted: CountedEntry) -> tuple[str, ...]:
    """Return the ids of the rows that the paper stands for. A row counted for itself has one."""
    entries = (counted.entry,) if counted.duplicate else counted.entries
    return tuple(dict.fromkeys(each.row.native_id for each in entries if each.row.native_id))


def _only_by_decision(
    entry: ListEntry, decisions: MemberDecisions, lists: Sequence[GatheredList]
) -> bool:
    return entry in decisions.kept and not any(entry in gathered.entries for gathered in lists)


def _notes_on(gathered: GatheredList, decisions: MemberDecisions) -> Iterator[str]:
    if gathered.failure:
        earlier = " The earlier list is used." if gathered.heading else ""
        yield gathered.failure.message + earlier
    if gathered.held_key in decisions.refused:
        yield f"A newer list from {gathered.source} was refused, so the earlier one is used."
    elif gathered.held:
        yield f"A newer list from {gathered.source} is held for review: {gathered.held}"
    if heading := gathered.heading:
        yield from heading.notes
        if not heading.whole and heading.from_file and gathered.source == HOMEPAGE_SOURCE:
            yield "Their homepage may list only some of their papers, and counts no citations."
        elif not heading.whole and (heading.stated.papers or not heading.notes):
            of = f" of {heading.stated.papers}" if heading.stated.papers else ""
            yield f"The list from {gathered.source} is partial: {len(gathered.entries)}{of} papers."


def report_on_files(
    files: Sequence[tuple[str, bytes]], method: Method, name: str | None = None
) -> Report:
    """Assess one person from their own files, with no database and no network.

    If nobody is named, the figures are those of the list, as on its source's page.
    """
    # The readers are slow to import, and the workers, which assess people, need none.
    from byline.sources.files import read_files

    member = Member(name or "", files=tuple(sorted(filename for filename, _ in files)))
    inputs = inputs_from_lists(member, read_files(files))
    assessment, items = assess(inputs, method.citations_from, as_listed=not name)
    title, now = assessment.member.name, datetime.now(UTC)
    as_of = min(now, counted_at(inputs.lists) or now)
    person = PersonResult(0, assessment.dated(as_of.date(), now.date()), items, as_of, method)
    return Report(title, method, now, 1, lambda _: iter([person]), lambda _: inputs.byline)


def inputs_from_lists(member: Member, lists: Sequence[PublicationList]) -> AssessmentInputs:
    """Match the listings of these lists into works, in memory."""
    keyed = [[(key_of(listing_id(each)), each) for each in found.listings] for found in lists]
    listings: dict[str, Listing] = {key: listing for rows in keyed for key, listing in rows}
    works, bylines = {}, {}
    work_of: dict[str, str] = {}
    for keys in cluster({key: match_record(listing) for key, listing in listings.items()}):
        works[keys[0]], bylines[keys[0]] = build_work([listings[key] for key in keys])
        work_of |= dict.fromkeys(keys, keys[0])
    gathered = []
    for found, rows in zip(lists, keyed, strict=True):
        entries = (ListEntry(key, work_of[key], found.source, ListRow.of(row)) for key, row in rows)
        gathered.append(GatheredList(found.source, found.header, tuple(entries)))
    return AssessmentInputs(member, gathered, works, bylines.__getitem__)

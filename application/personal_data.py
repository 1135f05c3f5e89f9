"""Export, or erase, all that is held on one researcher."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import partial

import msgspec
from sqlalchemy import Connection

from application.discovery import discovered_people
from byline.errors import BylineError
from byline.names.comparing import compatible
from byline.names.folding import fold, words
from byline.names.parsing import parse_name
from byline.records import Member, PublicationList
from byline.results.assessment import Assessment, CountedPaper
from byline.results.method import HOMEPAGES, SERVICES
from byline.results.privacy import ROW_REFUSED, without_colleagues
from byline.sources.identifiers import web_url
from byline.sources.roster import read_roster
from byline.spooling import delete_abandoned_folders
from models.analysis.people import profiles_everywhere
from models.analysis.values import SubjectProfile
from models.discovery.proposals import Reviewed
from models.papers import exports, lists, snapshots
from models.papers.queries import Query, QueryKind, id_scheme
from models.papers.works import WORKS_LOCK
from models.results import person_results
from models.results.person_results import StoredScore
from models.rosters import decisions, erasure, researchers, rosters, uploads
from models.rosters.decisions import Decision
from models.rosters.runs import UNFINISHED, Enrolment, Run
from workers.analysis import expert_index
from workers.context import Context
from workers.pipeline.match import match_lists
from workers.pipeline.source_queries import further_queries, person_query, with_chosen_ids
from workers.runtime import logs

_EMAIL = re.compile(r"[^\s@;,]+@[^\s@;,]+")
_NAME_WORD = re.compile(r"\w{4,}")
_SHORTEST_TELLING_ID = 5
"""A shorter staff number could be a year or a count."""


@dataclass(frozen=True, slots=True)
class Participation:
    run: int
    roster: str
    enrolment: Enrolment
    assessment: Assessment | None
    papers: tuple[CountedPaper, ...]


@dataclass(frozen=True, slots=True)
class PersonalData:
    runs: list[Participation]
    lists: list[PublicationList]
    scores: list[StoredScore]
    decisions: list[Decision]
    other: dict[str, list[dict[str, object]]]
    """The person's rows in the tables of other features, such as appeals."""
    analyses: list[SubjectProfile]
    discoveries: list[Reviewed]

    def as_json(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self)) + b"\n"


def export(context: Context, researcher_id: int) -> PersonalData:
    with context.database.snapshot() as connection:
        ids = sorted(decisions.all_ids_of(connection, researcher_id))
        enrolled, participations = [], []
        other: dict[str, list[dict[str, object]]] = defaultdict(list)
        for number in ids:
            for run, enrolment in erasure.enrolments_of(connection, number):
                enrolled.append((run, enrolment))
                participations.append(_participation(connection, run, number, enrolment))
            for table, rows in erasure.other_rows(connection, number).items():
                other[table] += rows
        decided = decisions.of_researchers(connection, [researcher_id], undone_too=True)
        asked = _own_queries(connection, researcher_id, _all_queries(enrolled, decided))
        stored_lists = [found for query in asked if (found := lists.stored_list(connection, query))]
        versions = [each for n in ids for each in snapshots.file_versions_of(connection, n)]
        return PersonalData(
            participations,
            stored_lists + [each for each in versions if each not in stored_lists],
            [score for number in ids for score in person_results.history(connection, number)],
            decided,
            other,
            [each for number in ids for each in profiles_everywhere(connection, number)],
            discovered_people.proposals_about(connection, _known_as(enrolled, decided)),
        )


def name_of(context: Context, researcher_id: int) -> str:
    with context.database.reading() as connection:
        return researchers.names(connection, [researcher_id])[researcher_id]


def _participation(
    connection: Connection, run: Run, researcher_id: int, enrolment: Enrolment
) -> Participation:
    """Return a person's part in a run. The export goes to them, so it names no colleague."""
    (stored,) = person_results.of_run(
        connection, run.id, with_items=True, researcher_ids=[researcher_id]
    )
    if assessment := stored.assessment:
        assessment = without_colleagues(assessment)
    row = replace(enrolment, problem=enrolment.problem and ROW_REFUSED)
    return Participation(run.id, run.roster, row, assessment, stored.items)


def erase(context: Context, researcher_id: int) -> tuple[str, ...]:
    """Erase a person from every run, and return sentences that say what remains of them.

    Published author lists stay where others count the paper, since their figures rest on them.
    """
    with context.database.writing(WORKS_LOCK) as connection:
        ids = decisions.all_ids_of(connection, researcher_id)
        enrolled = [each for number in ids for each in erasure.enrolments_of(connection, number)]
        if busy := [run.id for run, _ in enrolled if run.state in UNFINISHED]:
            raise BylineError(f"Run {busy[0]} is not over. Let it finish, or cancel it, first.")
        decided = decisions.of_researchers(connection, [researcher_id], undone_too=True)
        known_as = _known_as(enrolled, decided)
        discovered_people.erase_from_crawls(connection, known_as, context.database.now())
        _drop_uploads(connection, known_as)
        erasure.forget_sites(connection, filter(None, (web_url(m.homepage) for m in known_as)))
        asked = _own_queries(connection, researcher_id, _all_queries(enrolled, decided))
        own = {run.roster for run, enrolment in enrolled if run.roster in enrolment.member.ids}
        erasure.forget_rosters(connection, own, researcher_id)
        shared: set[int] = set()
        for number in ids:
            shared |= erasure.erase(connection, number, {query.id for query in asked})
            match_lists(connection, [])
        for run, enrolment in enrolled:
            erasure.unname_in_refusals(connection, run.id, enrolment.member.name)
        unnamed = partial(_mentions(connection, known_as).sub, f"[{erasure.ERASED}]")
        erasure.edit_reasons(connection, unnamed)
        files = _export_files(connection, enrolled)
        rows = list(_other_rows(connection, enrolled))
    is_flushed = context.database.flush()
    expert_index.delete_unused_indexes(context)
    delete_abandoned_folders()
    logs.edit_files(context.settings, unnamed)
    return tuple(_what_remains(context, len(shared), files, rows, is_flushed=is_flushed))


def _mentions(connection: Connection, known_as: Collection[Member]) -> re.Pattern[str]:
    """Return a pattern for the person's names, identifiers and e-mail addresses in free text.

    A name that someone else also has is not taken for theirs. One word of a name needs its
    capital, since many are ordinary words, and must not begin another name ("Brown University").
    """
    others = "\n".join(f" {fold(name)} " for name in erasure.remaining_names(connection))
    names, keys = set(), set()
    for member in known_as:
        names |= {member.name, *member.other_names, *map(str, member.names)}
        keys |= {member.staff_id or "", *(each.partition(":")[2] for each in member.ids)}
        keys |= {address for _, cell in member.extra for address in _EMAIL.findall(cell)}
    parts = {word for name in names for word in _NAME_WORD.findall(name)}
    names, parts = ({n for n in some if f" {fold(n)} " not in others} for some in (names, parts))
    whole = {*filter(None, names), *(key for key in keys if len(key) >= _SHORTEST_TELLING_ID)}
    capitalised = {form for word in parts for form in (word.title(), word.upper())}
    word = f"(?:{_any_of(capitalised)})"
    alone = rf"{word}(?! (?!{word}\b)[A-Z][a-z])"
    return re.compile(rf"(?<!\w)(?:(?i:{_any_of(whole)})|{alone})(?!\w)")


def _any_of(texts: set[str]) -> str:
    """The log is JSON, so each text is also sought with its accents escaped."""
    forms = texts | {json.dumps(text)[1:-1] for text in texts}
    return "|".join(map(re.escape, sorted(forms, key=len, reverse=True))) or "(?!)"


def _export_files(connection: Connection, enrolled: Collection[tuple[Run, Enrolment]]) -> list[str]:
    ids = {each.export.export_id for _, each in enrolled if each.export}
    stored = filter(None, (exports.by_id(connection, number) for number in ids))
    return sorted({name for each in stored for name in each.contents.files})


def _other_rows(
    connection: Connection, enrolled: Collection[tuple[Run, Enrolment]]
) -> Iterator[str]:
    """Describe the rows that stay with the person's name, or with their identifier or file.

    A row on another roster is known to be theirs only on proof, so it may be left unnoticed.
    """
    own = [each.member for _, each in enrolled]
    names = {tuple(sorted(words(name))) for one in own for name in (one.name, *one.other_names)}
    ids = {each for one in own for each in one.ids}
    files = {(run.roster_id, name) for run, each in enrolled for name in each.member.files}
    for roster_id, member in list(erasure.remaining_rows(connection)):
        if member.name and tuple(sorted(words(member.name))) in names:
            said = "A row of the same name stays on {}. If that is them, erase it too."
        elif ids.intersection(member.ids) or any((roster_id, f) in files for f in member.files):
            said = (
                "A colleague's row on {} has their identifier or file, which stays with its runs."
            )
        else:
            continue
        yield said.format(rosters.by_id(connection, roster_id).title)


def _what_remains(
    context: Context, shared: int, export_files: list[str], rows: list[str], *, is_flushed: bool
) -> Iterator[str]:
    yield (
        "Their roster rows, lists, results, decisions, appeals and links are gone, with any "
        "analysis of their rosters and the lists of referees that named them."
    )
    if shared:
        yield (
            f"Papers of theirs that stay because colleagues have them too: {shared:,}. The "
            "published author lists still have their name and author ids, and decisions on those "
            "papers' facts still hold."
        )
    yield from dict.fromkeys(rows)
    if export_files:
        yield (
            f"The institution's export stays whole ({', '.join(export_files)}), with all that it "
            "says of them, since the institution's figures count its papers. It goes when the "
            "runs that use it are deleted."
        )
    if not context.database.embedded:
        yield "Postgres keeps deleted rows in its files until it reuses the space, or VACUUM FULL."
        yield "The services' logs, which Byline does not keep, may still name them."
    elif not is_flushed:
        yield "Another process is reading the database. The file keeps the old rows until it ends."
    yield "Remove them from the roster's file, and from backups, reports and frozen results."


def _drop_uploads(connection: Connection, known_as: Collection[Member]) -> None:
    """Drop each unstarted upload whose roster may have a row for this person."""
    for draft, filename in uploads.rosters(connection):
        try:
            roster = read_roster(uploads.content(connection, draft, 0) or b"", filename)
        except BylineError:
            # Nobody can tell whom it names, and no run could be started with it.
            uploads.drop(connection, draft)
            continue
        rows = [*roster.members, *(member for member, _ in roster.refused)]
        if any(_may_be(row, person) for row in rows for person in known_as):
            uploads.drop(connection, draft)


def _may_be(row: Member, person: Member) -> bool:
    if set(row.ids) & set(person.ids):
        return True
    # Each name is read both as its roster's layout shows, and as it would be without that.
    ours, theirs = (
        [name for name in (*each.names, parse_name(each.name)) if name.family]
        for each in (row, person)
    )
    return any(compatible(one, other) for one in ours for other in theirs)


def _known_as(enrolled: Collection[tuple[Run, Enrolment]], decided: list[Decision]) -> list[Member]:
    """Return the person as each roster gave them, and as each later choice of profile left them."""
    stages = range(len(decided) + 1)
    chosen = (with_chosen_ids(each.member, decided[:end]) for _, each in enrolled for end in stages)
    return list(dict.fromkeys(chosen))


def _own_queries(connection: Connection, researcher_id: int, queries: list[Query]) -> list[Query]:
    """Leave out the queries for a colleague's profile that this person was given by mistake."""

    def holders(query: Query) -> set[int]:
        scheme = "orcid" if query.ask is QueryKind.ORCID else id_scheme(query.source)
        return researchers.with_identifiers(connection, [f"{scheme}:{query.value}"])

    ids = decisions.all_ids_of(connection, researcher_id)
    return [query for query in queries if holders(query) <= ids]


def _all_queries(
    enrolled: Collection[tuple[Run, Enrolment]], decided: list[Decision]
) -> list[Query]:
    """Return every query that a source may have been sent about the person."""
    found = [decision.detail.query for decision in decided]
    found += (query for _, enrolment in enrolled for query in enrolment.files)
    found += (query for _, enrolment in enrolled for query in enrolment.export_lists)
    for member in _known_as(enrolled, decided):
        found += (person_query(source, member) for source in (*SERVICES, HOMEPAGES))
        found += (person_query("openalex", member, each.known_papers) for _, each in enrolled)
        found += (query for source in SERVICES for query in further_queries(source, member))
    return list({query.id: query for query in found if query}.values())

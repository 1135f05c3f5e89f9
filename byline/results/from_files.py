"""Assess one person from their own files, with no database and no network."""

from collections.abc import Sequence
from datetime import UTC, datetime

from byline.identity.works.clustering import cluster
from byline.identity.works.match_record import match_record
from byline.records import Listing, Member, PublicationList
from byline.results.assess import Inputs, assess
from byline.results.keys import key_of, listing_id
from byline.results.lists import GatheredList, ListEntry, ListHeader, ListRow, counted_at
from byline.results.method import Method
from byline.results.report import PersonResult, Report
from byline.results.work import describe
from byline.sources.files import read_files


def report_on_files(
    files: Sequence[tuple[str, bytes]], method: Method, name: str | None = None
) -> Report:
    member = Member(name or "", files=tuple(sorted(filename for filename, _ in files)))
    inputs = inputs_of(member, read_files(files))
    assessment, items = assess(inputs, method.citations_from)
    title, now = assessment.member.name, datetime.now(UTC)
    person = PersonResult(0, assessment, items, min(now, counted_at(inputs.lists) or now), method)
    return Report(title, method, now, 1, lambda _: iter([person]), lambda _: inputs.byline)


def inputs_of(member: Member, lists: Sequence[PublicationList]) -> Inputs:
    keyed = [[(key_of(listing_id(each)), each) for each in found.listings] for found in lists]
    listings: dict[str, Listing] = {key: listing for rows in keyed for key, listing in rows}
    works, bylines = {}, {}
    work_of: dict[str, str] = {}
    for keys in cluster({key: match_record(listing) for key, listing in listings.items()}):
        works[keys[0]], bylines[keys[0]] = describe([listings[key] for key in keys])
        work_of |= dict.fromkeys(keys, keys[0])
    gathered = [
        GatheredList(
            found.source,
            ListHeader.of(found),
            tuple(
                ListEntry(key, work_of[key], found.source, ListRow.of(listing))
                for key, listing in rows
            ),
        )
        for found, rows in zip(lists, keyed, strict=True)
    ]
    return Inputs(member, gathered, works, bylines.__getitem__)

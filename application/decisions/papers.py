"""Look up what a decision can be about: a member's papers, rejected rows and held lists."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from byline.errors import BylineError
from byline.identity.works.clustering import cluster
from byline.identity.works.successors import row_likeness
from byline.records import Listing
from byline.results.assess import assess, held_sentence
from byline.results.assessment import CountedPaper
from byline.results.counting import distinct_entries, keyed_rows
from byline.results.keys import find_paper, is_key, key_of, number_of
from byline.results.lists import GatheredList, ListRow
from models.papers import lists, matching, works
from models.papers.queries import Query
from models.rosters import decisions
from models.rosters.decisions import DecisionKind
from models.rosters.runs import Run
from workers.pipeline.member_data import MemberData, load_member_data
from workers.pipeline.member_works import inputs_of


def scored_data(connection: Connection, run: Run, researcher_id: int) -> MemberData:
    """Return the lists on which a run scored a member, with the decisions that are now in force."""
    found = load_member_data(connection, run, [researcher_id], as_scored=True)
    if (data := next(found, None)) is None:
        raise BylineError(f"That person is not in run {run.id}.")
    return data


@dataclass(frozen=True, slots=True)
class NamedPaper:
    item: CountedPaper
    rows: Sequence[CountedPaper]
    """The person's papers for the same work. There are several if a source lists it twice."""
    by_key: bool
    """Whether this row was named by its own key, and not by what all the rows share."""

    @property
    def listing_id(self) -> int:
        return number_of(self.item.key.partition(".")[0])

    @property
    def row(self) -> tuple[int, int] | None:
        """The value for `DecisionDetail.row`, if one of several rows was named."""
        if not (self.by_key and self.rows[1:]):
            return None
        listing, _, place = self.item.key.partition(".")
        return int(place or 1), sum(each.key.startswith(listing) for each in self.rows)

    @property
    def has_identical_rows(self) -> bool:
        return len(self.rows) > len({each.key.partition(".")[0] for each in self.rows})


def among_papers(items: Sequence[CountedPaper], text: str) -> NamedPaper | None:
    """Find one paper by its key, its work's key, its DOI or words of its title."""
    exact = next((item for item in items if item.key == text.strip().lower()), None)
    if (item := exact or find_paper(items, text)) is None:
        return None
    return NamedPaper(item, [e for e in items if e.work_key == item.work_key], exact is not None)


def find_named(connection: Connection, data: MemberData, text: str) -> NamedPaper:
    """Find a member's paper, even if it was rejected or its file was left out."""
    everything = frozenset(entry.work for entry in data.entries)
    decided = replace(
        data.decided, rejected=frozenset(), rejected_rows=frozenset(), accepted=everything
    )
    _, items = assess(inputs_of(connection, replace(data, decided=decided), with_citing=False))
    found = among_papers(items, text)
    if not (found and found.by_key):
        found = find_by_old_key(connection, items, text) or found
    if found:
        return found
    raise BylineError(f"None of this person's papers is known as {text!r}.")


def find_by_old_key(
    connection: Connection, items: Sequence[CountedPaper], key: str
) -> NamedPaper | None:
    """Find a paper by a key that it had before, since lists can change while an appeal waits.

    A former key is that of a listing, which is still stored with its work.
    """
    listing, dot, place = key.partition(".")
    old = matching.records(connection, [number_of(listing)] if is_key(listing) else [])
    for record, work_id in old.values():
        same = set(map(key_of, works.listing_ids(connection, filter(None, [work_id]))))
        rows = [each for each in items if not same.isdisjoint(each.listings)]
        keys = [number_of(each.key) for each in rows if is_key(each.key)]
        ranks = {
            f"{key_of(number)}{dot}{place}": rank
            for number, (new, _) in matching.records(connection, keys).items()
            if new.source == record.source and (rank := row_likeness(record, new, gone=True))
        }
        if ranks and (rows[1:] or place):
            return among_papers(rows, max(ranks, key=ranks.__getitem__))
        if rows and not place:
            return NamedPaper(rows[0], rows, by_key=False)
    return None


def listings_of(connection: Connection, item: CountedPaper) -> dict[str, Listing]:
    """Return the listings of a paper's work on anyone's list, by their keys."""
    work_ids = works.of_listings(connection, map(number_of, item.listings)).values()
    found = works.listings_by_id(connection, works.listing_ids(connection, work_ids))
    return {key_of(number): found[number] for number in sorted(found)}


def titled_listing(connection: Connection, paper: NamedPaper) -> int:
    """Return the listing whose title a decision quotes.

    A fact is attached to it alone, so that it stays with that paper if the work is later parted.
    """
    item, found = paper.item, listings_of(connection, paper.item)
    keys = [key_of(paper.listing_id), *item.listings, *found]
    return number_of(
        next((k for k in keys if k in found and found[k].title == item.title), keys[0])
    )


def own_listings(connection: Connection, paper: NamedPaper) -> list[int]:
    """Return the person's listings of a paper, without those that only a merge has joined to it."""
    own = [number_of(key) for key in paper.item.listings]
    if not any(d.kind is DecisionKind.MERGE for d in decisions.on_works(connection, own)):
        return own
    titled = titled_listing(connection, paper)
    records = {
        key_of(n): each[0] for n, each in matching.records(connection, {*own, titled}).items()
    }
    group = next((keys for keys in cluster(records) if key_of(titled) in keys), ())
    return [number for number in own if key_of(number) in group] or own


def rejected_papers(data: MemberData) -> dict[str, ListRow]:
    """Return the rows that rejections took off a member's lists, by their keys."""
    rows = keyed_rows(entry for each in data.lists for entry in distinct_entries(each))
    whole, single = data.decided.rejected, data.decided.rejected_rows
    first = {entry.work: key for key, entry in reversed(rows.items())}
    return {
        key: entry.row
        for key, entry in rows.items()
        if (key == first[entry.work] if entry.work in whole else key in single)
    }


@dataclass(frozen=True, slots=True)
class ListOnHold:
    """A source's newer list, or a file that seems to be someone else's."""

    name: str
    """The source, or the file's name."""
    reason: str
    missing: Sequence[str] = ()
    """The titles of all the papers that the newer list lacks."""
    query: Query | None = None
    gathered: GatheredList | None = None
    listings: Sequence[str] = ()
    """The papers of a file."""


def lists_on_hold(connection: Connection, data: MemberData) -> list[ListOnHold]:
    """Return a member's lists that do not count until they are accepted, refused ones too."""
    found = []
    for query in data.queries:
        gathered = data.copies[query.id].gathered
        if gathered.held and (held := lists.held_list(connection, query)):
            remaining = {each.title for each in held.found.listings} or {
                # A file from another source replaces this one.
                entry.row.title
                for entry in data.entries
                if entry.source != query.source
            }
            missing = [e.row.title for e in gathered.entries if e.row.title not in remaining]
            found.append(
                ListOnHold(query.source, held_sentence(gathered), missing, query, gathered)
            )
    _, files = inputs_of(connection, data, with_citing=False).own_lists()
    return found + [ListOnHold(each.name, each.reason, listings=each.listings) for each in files]


def named_lists(held: Sequence[ListOnHold], name: str) -> Sequence[ListOnHold]:
    """Return the lists that a decision is on. With no name, the first newer list or the files."""
    found = [each for each in held if name in {"", each.name}]
    if not found:
        others = f" Held: {', '.join(each.name for each in held)}." if held else ""
        raise BylineError(f"No list {name or 'of this person'} is held for review.{others}")
    return found[:1] if found[0].query else found

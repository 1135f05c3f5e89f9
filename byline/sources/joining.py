"""Join the lists that several files of one source give, so that a row in two of them counts once.

Two rows are one if they have the same id or say the same. Whether any other two are one work is
for the matcher to decide, as it does everywhere else.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from msgspec import structs

from byline.names.comparing import family_key
from byline.names.folding import words
from byline.records import AuthorList, Details, Listing, PublicationList, Totals

_MAX_CANDIDATES = 50


def join_lists(lists: Sequence[PublicationList]) -> PublicationList:
    """Join several lists from one source. Rows within the same list are never merged."""
    if len(lists) == 1:
        return lists[0]
    listings, recounted, positions = join_listings([each.listings for each in lists])
    files = (
        replace(file, positions=tuple(moved[at] for at in file.positions))
        for each, moved in zip(lists, positions, strict=True)
        for file in each.files
    )
    notes = [note for each in lists for note in each.notes]
    if recounted:
        notes.append(
            f"The files give different citation counts for {recounted:,} of their papers. "
            "The highest is used; to use one date's counts, leave the other files out."
        )
    bounds = [each.unseen_citations_at_most for each in lists if not each.whole]
    stated = {each.stated for each in lists} - {Totals()}
    days = [each.counted_on for each in lists if each.counted_on]
    # A page's totals and bounds hold only for its own rows, on the day that it was saved.
    unchanged = not recounted and any(len(each.listings) == len(listings) for each in lists)
    return PublicationList(
        source=lists[0].source,
        listings=listings,
        whole=not bounds,
        unseen_citations_at_most=bounds[0] if len(bounds) == 1 and not recounted else None,
        stated=stated.pop() if len(stated) == 1 and unchanged else Totals(),
        owner=next((each.owner for each in lists if each.owner), None),
        notes=tuple(dict.fromkeys(notes)),
        counted_on=max(days) if len(days) == len(lists) else None,
        files=tuple(files),
    )


def join_listings(
    files: Sequence[Sequence[Listing]],
) -> tuple[tuple[Listing, ...], int, list[list[int]]]:
    """Return the distinct rows, how many have conflicting counts, and each file's new positions."""
    positions: list[list[int]] = []
    kept: list[Listing] = []
    places: dict[object, list[int]] = defaultdict(list)
    recounted: set[int] = set()
    for listings in files:
        keys = [tuple(_keys(listing)) for listing in listings]
        pairs = _match_rows(listings, keys, kept, places)
        positions.append([])
        for at, listing in enumerate(listings):
            place = pairs.get(at, len(kept))
            positions[-1].append(place)
            if at not in pairs:
                kept.append(listing)
            else:
                if len({kept[place].citations, listing.citations} - {None}) > 1:
                    recounted.add(place)
                kept[place] = _merge_rows(kept[place], listing)
            for key in filter(None, keys[at]):
                if at not in pairs or place not in places[key][-_MAX_CANDIDATES:]:
                    places[key].append(place)
    return tuple(kept), len(recounted), positions


def _keys(listing: Listing) -> Iterator[object]:
    """Yield the keys by which a repeated row can be found, from the most to the least reliable."""
    description = _description(listing)
    yield listing.native_id and ("id", listing.native_id)
    yield description, listing.citations
    yield description
    yield listing.doi and ("doi", listing.doi)
    yield description[:2]


def _description(listing: Listing) -> tuple[object, ...]:
    title = "".join(words(listing.title)) or listing.title
    venue = "".join(words(listing.venue or ""))
    first_author = [family_key(person.name) for person in listing.authors.people[:1]]
    return title, listing.year, venue, listing.volume, listing.pages, listing.doi, *first_author


def _match_rows(
    listings: Sequence[Listing],
    keys: Sequence[tuple[object, ...]],
    kept: Sequence[Listing],
    places: dict[object, list[int]],
) -> dict[int, int]:
    """Map each row that repeats a kept row to that row's position. No kept row is used twice."""
    pairs: dict[int, int] = {}
    taken: set[int] = set()
    for level in zip(*keys, strict=True) if kept else ():
        free: dict[object, list[int]] = {}
        for at, key in enumerate(level):
            if at in pairs or key not in places:
                continue
            if key not in free:
                free[key] = [place for place in reversed(places[key]) if place not in taken]
            for place in free[key][: -_MAX_CANDIDATES - 1 : -1]:
                if place not in taken and _are_one_row(kept[place], listings[at]):
                    pairs[at] = place
                    taken.add(place)
                    del free[key][-1 - free[key][: -_MAX_CANDIDATES - 1 : -1].index(place)]
                    break
    return pairs


def _are_one_row(a: Listing, b: Listing) -> bool:
    if a.native_id and b.native_id and _id_space(a.native_id) == _id_space(b.native_id):
        return a.native_id == b.native_id
    if _description(a) == _description(b):
        return True
    # The matcher is slow to import, and most sets of files never need it.
    from byline.identity.works.clustering import cluster
    from byline.identity.works.match_record import match_record

    return len(cluster({"a": match_record(a), "b": match_record(b)})) == 1


def _id_space(native_id: str) -> str:
    """Scholar gives a paper one id among search results, and "user:row" on each profile."""
    return native_id.rpartition(":")[0]


def _merge_rows(a: Listing, b: Listing) -> Listing:
    """Combine two copies of a row. Counts rise with time, so the higher one is taken as newer."""
    if a == b:
        return a
    a, b = sorted((a, b), key=lambda row: -1 if row.citations is None else row.citations)[::-1]
    return replace(
        a,
        authors=max(a.authors, b.authors, key=_fullness),
        native_id=a.native_id or b.native_id,
        doi=a.doi or b.doi,
        ids=tuple(dict.fromkeys(a.ids + b.ids)),
        urls=tuple(dict.fromkeys(a.urls + b.urls)),
        abstract=a.abstract or b.abstract,
        fwci=b.fwci if a.fwci is None else a.fwci,
        percentile=b.percentile if a.percentile is None else a.percentile,
        details=_merge_details(a.details, b.details),
    )


def _fullness(authors: AuthorList) -> tuple[int, ...]:
    facts = sum(bool(person.ids) + bool(person.affiliations) for person in authors.people)
    return authors.count.low, authors.complete, facts


def _merge_details(a: Details, b: Details) -> Details:
    """Fill the unknown details of `a` from `b`, as when SciVal's export adds to Scopus's."""
    pairs = zip(structs.astuple(a), structs.astuple(b), strict=True)
    merged = Details(*[second if first in (None, ()) else first for first, second in pairs])
    return structs.replace(merged, columns=tuple(sorted(dict(b.columns + a.columns).items())))

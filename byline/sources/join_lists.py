"""Join one source's lists from several files, counting a row that files share once."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from byline.names.folding import words
from byline.records import FileRows, Listing, PublicationList, Totals

_TELLING_TITLE_WORDS = 4
_MOST_TRIED = 50


def join_lists(lists: Sequence[PublicationList]) -> PublicationList:
    """One list from lists of one source. Rows within one of them are never merged."""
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
    # A page's totals and bounds speak of its own rows, on its own day.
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


def from_file(found: PublicationList, filename: str) -> PublicationList:
    """The list, with a record of the file that all its rows came from."""
    rows = FileRows(filename, tuple(range(len(found.listings))), found.owner)
    return replace(found, files=(rows,))


def join_listings(
    files: Sequence[Sequence[Listing]],
) -> tuple[tuple[Listing, ...], int, list[list[int]]]:
    """The distinct rows, how many have differing counts, and where each file's rows now stand."""
    positions: list[list[int]] = []
    kept: list[Listing] = []
    places: dict[object, list[int]] = defaultdict(list)
    recounted: set[int] = set()
    for listings in files:
        keys = [tuple(_keys(listing)) for listing in listings]
        pairs = _pair(listings, keys, kept, places)
        positions.append([])
        for at, listing in enumerate(listings):
            place = pairs.get(at, len(kept))
            positions[-1].append(place)
            if at not in pairs:
                kept.append(listing)
            else:
                if len({kept[place].citations, listing.citations} - {None}) > 1:
                    recounted.add(place)
                kept[place] = _fuller(kept[place], listing)
            for key in filter(None, keys[at]):
                if at not in pairs or place not in places[key][-_MOST_TRIED:]:
                    places[key].append(place)
    return tuple(kept), len(recounted), positions


def _keys(listing: Listing) -> Iterator[object]:
    """What a repeated row shares, the surest first."""
    title = words(listing.title)
    name = ("".join(title) or listing.title, listing.year)
    venue = "".join(words(listing.venue or ""))
    yield listing.native_id and ("id", listing.native_id)
    yield name, venue, listing.pages, listing.doi, listing.citations
    yield listing.doi and ("doi", listing.doi)
    # "Editorial" can be the title of several papers in a year.
    yield name if len(title) >= _TELLING_TITLE_WORDS else (name, venue)


def _pair(
    listings: Sequence[Listing],
    keys: Sequence[tuple[object, ...]],
    kept: Sequence[Listing],
    places: dict[object, list[int]],
) -> dict[int, int]:
    """For each row that repeats a kept one, where that stands. No kept row is taken twice."""
    pairs: dict[int, int] = {}
    taken: set[int] = set()
    for level in zip(*keys, strict=True) if kept else ():
        free: dict[object, list[int]] = {}
        for at, key in enumerate(level):
            if at in pairs or key not in places:
                continue
            if key not in free:
                free[key] = [place for place in reversed(places[key]) if place not in taken]
            for place in free[key][: -_MOST_TRIED - 1 : -1]:
                if place not in taken and _may_be_one(kept[place], listings[at]):
                    pairs[at] = place
                    taken.add(place)
                    del free[key][-1 - free[key][: -_MOST_TRIED - 1 : -1].index(place)]
                    break
    return pairs


def _may_be_one(a: Listing, b: Listing) -> bool:
    if a.native_id and b.native_id and _id_space(a.native_id) == _id_space(b.native_id):
        return a.native_id == b.native_id
    return not (a.doi and b.doi) or a.doi == b.doi


def _id_space(native_id: str) -> str:
    """Scholar gives a paper one id among search results, and "user:row" on each profile."""
    return native_id.rpartition(":")[0]


def _fuller(a: Listing, b: Listing) -> Listing:
    """One row with what either knows. Counts rise with time, so the higher is the newer."""
    if a == b:
        return a
    a, b = sorted((a, b), key=lambda row: -1 if row.citations is None else row.citations)[::-1]
    return replace(
        a,
        authors=max(a.authors, b.authors, key=lambda names: (names.count.low, names.complete)),
        native_id=a.native_id or b.native_id,
        doi=a.doi or b.doi,
        ids=tuple(dict.fromkeys(a.ids + b.ids)),
        urls=tuple(dict.fromkeys(a.urls + b.urls)),
        abstract=a.abstract or b.abstract,
    )

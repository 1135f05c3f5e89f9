"""The keys that identify listings and units, and the search for a person or paper by typed text."""

from collections.abc import Callable, Mapping, Sequence
from hashlib import blake2b
from typing import TYPE_CHECKING, TypeVar

from byline.errors import BylineError
from byline.names.folding import fold, words
from byline.records import Listing, Member
from byline.sources.identifiers import doi, guess_person_id

if TYPE_CHECKING:
    from byline.results.assessment import CountedPaper

_DIGITS = "0123456789abcdefghjkmnpqrstvwxyz"
_TO_PLAIN_DIGITS = str.maketrans(_DIGITS, "0123456789abcdefghijklmnopqrstuv")
_PAIRS = [a + b for a in _DIGITS for b in _DIGITS]
_KEY_LENGTH = 13


def listing_id(listing: Listing, variant: str = "") -> int:
    """Return a number made from the source and its own id, or else from the listing's content.

    Citation counts are left out, because they change. A `variant` keeps a record that was looked up
    from replacing the one that came in a list.
    """
    if listing.native_id:
        parts: list[object] = [listing.native_id]
    else:
        byline = listing.authors
        names = "|".join(map(str, (*byline.people, *byline.groups)))
        parts = [listing.title, listing.year, listing.venue, listing.doi, listing.urls]
        parts += [listing.volume, listing.pages, names, byline.complete, byline.cut]
    text = "\x1f".join(map(str, (listing.source, variant, *parts)))
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest()) >> 1


def key_of(number: int) -> str:
    """Return an id in the form that users see and type. Keys sort as their numbers do."""
    pairs = [_PAIRS[number >> shift & 1023] for shift in (50, 40, 30, 20, 10, 0)]
    return _DIGITS[number >> 60] + "".join(pairs)


def number_of(key: str) -> int:
    return int(key.translate(_TO_PLAIN_DIGITS), 32)


def is_key(text: str) -> bool:
    return len(text) == _KEY_LENGTH and not text.strip(_DIGITS) and text[0] <= "7"


def unit_key(name: str | None) -> str:
    """Return a unit's name without the differences in letter case and spacing that rosters have."""
    return " ".join((name or "").casefold().split())


K = TypeVar("K")

_MOST_NAMED = 8


def find_member_row(members: Mapping[K, Member], text: str) -> K:
    """Find one person by staff id, identifier, "row 12", whole name, or some words of the name."""
    identifier, typed = guess_person_id(text), set(words(text))
    tests: Sequence[Callable[[Member], bool]] = (
        lambda member: member.staff_id == text.strip() or identifier in member.ids,
        lambda member: fold(text) == f"row {member.row}",
        lambda member: set(words(member.name)) == typed,
        lambda member: bool(typed) and set(words(member.name)) >= typed,
    )
    for test in tests:
        found = [key for key, member in members.items() if test(member)]
        if len(found) == 1:
            return found[0]
        if found:
            names = [f"{members[key].name} (row {members[key].row})" for key in found]
            raise BylineError(
                f"{text!r} fits {len(found)} people: {_some(names)}. "
                'Give a staff id, an identifier, or the row as "row 12".'
            )
    raise BylineError(
        f"Nobody on this roster is known as {text!r}. Check it, or give another --run."
    )


def find_paper(items: Sequence["CountedPaper"], text: str) -> "CountedPaper | None":
    """Find one paper by key, DOI, or words of its title. Return None if no paper matches."""
    key, bare, title = text.strip().lower(), doi(text), fold(text)
    tests: Sequence[Callable[[CountedPaper], bool]] = (
        lambda item: key in {item.key, item.work_key, *item.listings},
        lambda item: bare is not None and item.work.doi == bare,
        lambda item: fold(item.title) == title,
        lambda item: bool(title) and title in fold(item.title),
    )
    for test in tests:
        found = {item.work_key: item for item in reversed(items) if test(item)}
        if len(found) == 1:
            return next(iter(found.values()))
        if found:
            titles = [f"{item.work_key} “{item.title}”" for item in found.values()]
            raise BylineError(f"{text!r} fits {len(found)} papers: {_some(titles)}. Give its key.")
    return None


def _some(texts: Sequence[str]) -> str:
    return ", ".join(texts[:_MOST_NAMED]) + (", …" if len(texts) > _MOST_NAMED else "")

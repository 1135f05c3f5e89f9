"""Find the person or the paper that a user means by what they typed."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, TypeVar

from byline.errors import BylineError
from byline.names.folding import fold, words
from byline.records import Member
from byline.sources.identifiers import doi, guess_person_id

if TYPE_CHECKING:
    from byline.results.assessment import CountedPaper

K = TypeVar("K")

_MOST_NAMED = 8


def find_member_row(members: Mapping[K, Member], text: str) -> K:
    """By staff id, identifier, "row 12", whole name, or any words of a name that fit one person."""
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
    """By key, DOI, or words of the title that fit one work. None if nothing fits."""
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

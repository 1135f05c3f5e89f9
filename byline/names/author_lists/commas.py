"""Decide which commas separate people, and which stand inside a name such as "Bruni, Ada".

Where both readings are possible, the one with fewer people is taken and marked as doubtful.
"""

from collections.abc import Iterator, Sequence
from enum import Enum, auto

from byline.names.author_lists.people import Item, ItemKind
from byline.names.name_parts import is_family, is_given
from byline.names.parsing import PARTICLES, generation, is_degree

NAME_KINDS = frozenset({ItemKind.NAME, ItemKind.WORD, ItemKind.INITIALS, ItemKind.SUFFIX})


class _Comma(Enum):
    BETWEEN_PEOPLE = auto()
    INSIDE_NAME = auto()
    EITHER = auto()


def join_halves(run: Sequence[Item], *, inverted: bool) -> Iterator[Item]:
    """Join the halves of inverted names in a run of items that only commas divide.

    `inverted` says that the list, or its column, writes other names as "Family, Given".
    """
    halves = _without_suffixes(run)
    place, all_inverted = 0, True
    while place < len(halves):
        item, following = halves[place], halves[place + 1 : place + 3]
        comma = _Comma.BETWEEN_PEOPLE
        if following and len(halves) == 2 and inverted and _fits_inverted_list(item, following[0]):
            unusual = min(len(item.words), len(following[0].words), _signs_of_two(item, *following))
            comma = _Comma.EITHER if unusual > 1 else _Comma.INSIDE_NAME
        elif following:
            comma = _comma_after(item, following, all_inverted, len(halves) == 2 or bool(place))
        if comma is _Comma.BETWEEN_PEOPLE:
            all_inverted = False
            yield item
        else:
            given = following[0]
            doubtful = comma is _Comma.EITHER or (item.doubtful and len(item.shape) > 1)
            text, words = f"{item.text}, {given.text}", item.words + given.words
            yield Item(ItemKind.NAME, text, doubtful, words, f"{item.shape},{given.shape}")
            place += 1
        place += 1


def _without_suffixes(run: Sequence[Item]) -> list[Item]:
    """Attach "Jr." to the item before it, and drop degrees."""
    halves: list[Item] = []
    for item in run:
        last = halves[-1] if halves else None
        whole = last is not None and (last.kind is ItemKind.INITIALS or _is_surely_whole(last))
        if last and item.kind in (ItemKind.SUFFIX, ItemKind.INITIALS):
            if generation(item.text) and (whole or item.kind is ItemKind.SUFFIX):
                halves[-1] = last._replace(text=f"{last.text}, {item.text}")
                continue
            if all(is_degree(word, after_whole_name=whole) for word in item.text.split()):
                continue
        halves.append(item)
    return halves


def _is_surely_whole(item: Item) -> bool:
    return item.kind is ItemKind.NAME and ("i" in item.shape or any(map(is_given, item.words[:1])))


def _fits_inverted_list(family: Item, given: Item) -> bool:
    if family.kind is ItemKind.NAME and given.kind is ItemKind.NAME:
        both_abbreviated = "i" in family.shape and "i" in given.shape
        return bool(family.words) and not both_abbreviated and _signs_of_two(family, given) < 3
    return True


def _comma_after(item: Item, following: list[Item], all_inverted: bool, settled: bool) -> _Comma:
    """Judge the comma after an item. `all_inverted` says that all names before it are inverted."""
    given = following[0]
    if item.kind is ItemKind.INITIALS:
        short_family = item.text.isalpha() and len(item.text) > 1  # "LI, WEI"
        return _Comma.EITHER if short_family and len(given.shape) == 1 else _Comma.BETWEEN_PEOPLE
    if "i" in item.shape or not item.shape or not given.shape:
        return _Comma.BETWEEN_PEOPLE
    if given.kind is ItemKind.INITIALS:
        # In "Ada Bruni, C.D." the initials may be another person's.
        return _Comma.EITHER if _is_surely_whole(item) else _Comma.INSIDE_NAME
    if following[-1].kind is ItemKind.INITIALS and "i" not in given.shape:
        return _Comma.BETWEEN_PEOPLE
    only_given = bool(given.words) and all(map(is_given, given.words))
    if item.kind is ItemKind.WORD:
        if not all_inverted and not only_given:
            return _Comma.BETWEEN_PEOPLE
        sure = only_given and not any(map(is_given, item.words))
        return _Comma.INSIDE_NAME if sure else _Comma.EITHER
    if given.kind is ItemKind.WORD:
        if _is_surely_whole(item) or not all_inverted:
            return _Comma.BETWEEN_PEOPLE
        return _Comma.INSIDE_NAME if only_given else _Comma.EITHER
    if _signs_of_two(item, given) or item.text >= "\u0370":
        return _Comma.BETWEEN_PEOPLE
    opens_as_family = is_family(item.words[0]) or item.words[0].lower() in PARTICLES
    if opens_as_family and only_given:
        return _Comma.INSIDE_NAME if all_inverted else _Comma.EITHER
    possible = all_inverted and (settled or opens_as_family or only_given)
    return _Comma.EITHER if possible else _Comma.BETWEEN_PEOPLE


def _signs_of_two(family: Item, given: Item) -> int:
    """Count the words that would be on the wrong side of the comma in an inverted name."""
    wrong_side = sum(map(is_given, family.words)) + sum(map(is_family, given.words))
    return wrong_side + ("i" in family.shape)

"""Decide which commas separate people, and which stand inside a name such as "Bruni, Ada".

Where both readings are possible, the one with fewer people is taken and marked as doubtful.
"""

from collections.abc import Iterator, Sequence
from enum import Enum, auto

from byline.names.affixes import generation, is_degree
from byline.names.author_lists.people import Item, ItemKind
from byline.names.name_parts import PartOfName, is_family, is_given, may_be_given, usual_part
from byline.names.parsing import PARTICLES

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
        if not following:
            comma = _Comma.BETWEEN_PEOPLE
        elif inverted and len(halves) == 2:
            comma = _comma_in_inverted_list(item, following[0])
        else:
            comma = _comma_after(item, following, place // 2 if all_inverted else None, len(halves))
        if comma is _Comma.BETWEEN_PEOPLE:
            all_inverted = False
            yield item
        else:
            given = following[0]
            doubtful = comma is _Comma.EITHER or (
                item.doubtful and item.shape[1:] != "" and not inverted
            )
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


def _comma_in_inverted_list(family: Item, given: Item) -> _Comma:
    """Judge the only comma between two semicolons, where the other names are inverted."""
    if family.kind is not ItemKind.NAME or given.kind is not ItemKind.NAME:
        return _Comma.INSIDE_NAME
    if not family.words or family.shape == given.shape in ("iw", "wi"):
        return _Comma.EITHER if family.shape == "wi" else _Comma.BETWEEN_PEOPLE
    given_first = is_given(family.words[0]) or family.shape[0] == "i"
    return _Comma.EITHER if given_first and _signs_of_two(family, given) > 1 else _Comma.INSIDE_NAME


def _comma_after(item: Item, following: list[Item], pairs: int | None, length: int) -> _Comma:
    """Judge the comma after an item in a run of `length` items.

    `pairs` is the number of names before the item if they are all inverted, and else None.
    """
    given = following[0]
    if item.kind is ItemKind.INITIALS:
        short_family = item.text.isalpha() and len(item.text) > 1  # "LI, WEI"
        return _Comma.EITHER if short_family and len(given.shape) == 1 else _Comma.BETWEEN_PEOPLE
    if not item.shape or not given.shape:
        return _Comma.BETWEEN_PEOPLE
    if "i" in item.shape:
        # Some family names end in an initial: "Quintero M., Christian".
        odd_family = pairs and item.shape == "wi" and any(map(is_given, given.words[:1]))
        return _Comma.EITHER if odd_family else _Comma.BETWEEN_PEOPLE
    if given.kind is ItemKind.INITIALS:
        if pairs is None and len(item.words) > 1 and not _is_surely_whole(item):
            return _Comma.EITHER  # The names before it have the given name first.
        # In "Ada Bruni, C.D." the initials may be another person's, or an institution's.
        return _Comma.BETWEEN_PEOPLE if _is_surely_whole(item) and not pairs else _Comma.INSIDE_NAME
    if following[-1].kind is ItemKind.INITIALS and "i" not in given.shape:
        return _Comma.BETWEEN_PEOPLE
    only_given = bool(given.words) and all(map(may_be_given, given.words))
    only_given = only_given or (
        given.shape == "wi" and length == 2 and not is_family(given.words[0])
    )
    if item.kind is ItemKind.WORD:
        if pairs is None:
            return _Comma.EITHER if only_given else _Comma.BETWEEN_PEOPLE
        sure = only_given and not any(map(is_given, item.words))
        return _Comma.INSIDE_NAME if sure else _Comma.EITHER
    if pairs is None:
        return _Comma.BETWEEN_PEOPLE
    if given.kind is ItemKind.WORD:
        if _is_surely_whole(item) and not pairs:
            return _Comma.BETWEEN_PEOPLE
        return _Comma.INSIDE_NAME if only_given else _Comma.EITHER
    return _comma_between_phrases(item, given, pairs, length)


def _comma_between_phrases(item: Item, given: Item, pairs: int, length: int) -> _Comma:
    """Tell "García Ruiz, Ana María" from "Ana García, María Ruiz"."""
    opens_as_family = is_family(item.words[0]) or item.words[0].lower() in PARTICLES
    if given.shape[-1] == "i" and may_be_given(given.words[0]):
        return _Comma.INSIDE_NAME if opens_as_family else _Comma.EITHER
    if _signs_of_two(item, given) or item.text >= "\u0370":
        # Chicago style inverts the first name alone: "Bruni, Ada, Carlo Dalla, and Eva Fermo".
        goes_on = pairs > 1 or (pairs and length % 2 == 0 and not may_be_given(item.words[0]))
        return _Comma.EITHER if goes_on else _Comma.BETWEEN_PEOPLE
    if opens_as_family and all(map(is_given, given.words)):
        return _Comma.INSIDE_NAME
    ends_as_given = given.shape[-1] == "i" or is_given(given.words[-1])
    if pairs or (opens_as_family and (ends_as_given or length == 2)):
        return _Comma.EITHER
    # Two names of two words are far more common than one with two given and two family names.
    unknown = not may_be_given(item.words[0]) and usual_part(given.words[-1]) is PartOfName.UNKNOWN
    possible = length == 2 and (ends_as_given or (unknown and given.shape[0] != "i"))
    return _Comma.EITHER if possible else _Comma.BETWEEN_PEOPLE


def _signs_of_two(family: Item, given: Item) -> int:
    """Count the words that would be on the wrong side of the comma in an inverted name."""
    after_particle = family.words[0].lower() in PARTICLES  # "De Luca"
    given_names = 0 if after_particle else sum(map(is_given, family.words))
    return given_names + sum(map(is_family, given.words)) + ("i" in family.shape)

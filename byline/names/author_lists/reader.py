"""Read a printed list of authors, and call it exact only if all of its text is accounted for.

Text is accounted for as a name, a group, a separator, a footnote mark, a sign of omission or a
known aside. Anything else, in any language, is reported as unexplained and never counts as a name.
"""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from byline.names.author_lists.asides import take_asides
from byline.names.author_lists.commas import NAME_KINDS, join_halves
from byline.names.author_lists.items import items_in
from byline.names.author_lists.languages import OMISSION
from byline.names.author_lists.people import Item, ItemKind, has_known_word, is_plausible
from byline.names.east_asian import EAST_ASIAN_FAMILY_NAMES
from byline.names.folding import words
from byline.names.groups import is_group
from byline.names.likeness import name_likeness
from byline.names.name_parts import is_family, is_given, may_be_given


@dataclass(frozen=True, slots=True)
class PrintedList:
    """What a printed list says. There are at least as many people as `names`."""

    names: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    cut: bool = False
    """Whether the text says that someone is left out."""
    unexplained: tuple[str, ...] = ()
    """The pieces of text that are not accounted for."""
    doubtful: tuple[str, ...] = ()
    """Those of the names that may stand for more than one person."""
    from_start: bool = True
    stated_count: int | None = None
    """The number of people, where the text gives it: "(25 authors)", "and 3 others"."""
    on_behalf: bool = False
    """Whether the people write for a group, and so are not all of its members."""
    affiliations: tuple[str, ...] = ()

    @property
    def is_clear(self) -> bool:
        """Whether all the text is accounted for, and can be split in only one way."""
        return not self.unexplained and not self.doubtful


_PUNCTUATION = str.maketrans(
    {
        **dict.fromkeys("；؛｜•∙⋅●▪", ";"),
        **dict.fromkeys("，、،､", ","),
        **dict(zip("（）［］【】：．。＆／＋\xa0\u3000", "()[][]:..&/+  ", strict=True)),
    }
)
_MIDDLE_DOT = re.compile(r"(?<=\s)·|·(?=\s)|(?<=[a-z.])·(?=[A-Z])")
_QUOTED_NAME = re.compile(r"""(?<![^\s,;])(['"])([^"]{1,100}?)\1(?=[,;]|$)""")
_FIRM_BREAK = re.compile(r"[;|]")
_LINE_BREAK = re.compile(r"\s*[\n\r\t]\s*")
_BIBTEX_BREAK = re.compile(r",? (?:and|&|/) ")
_WORD = r"[A-ZÀ-Þ][a-zß-ÿ]{1,20}(?:-[A-ZÀ-Þ][a-zß-ÿ]{1,20})?"
_EXPORTED_NAME = re.compile(rf"{_WORD},? (?:[A-Z]\.-?){{1,4}}|({_WORD}), ({_WORD})(?: [A-Z]\.)*")
_ACRONYM_AND_WORD = re.compile(r"[A-Z]{3} [A-Z][a-z]+")
_MARKS = (ItemKind.MARK, ItemKind.LOOSE_MARK)
_LONGEST_CACHED = 100


def read_byline(text: str, *, firm_breaks: bool = False) -> PrintedList:
    """Read plain text that should hold a list of authors and nothing else.

    `firm_breaks` says that people are known to be separated by something other than commas, as
    when the other cells of a column have semicolons. A comma is then taken to be inside a name.
    """
    text = with_plain_separators(text)
    asides, ends_open = take_asides(text), text.rstrip().endswith(",")
    text = asides.rest
    segments = [segment for part in _FIRM_BREAK.split(text) if (segment := part.strip(" ,"))]
    separated = firm_breaks or len(segments) > 1
    inverted = "," in text and _is_inverted(segments, firm_breaks)
    items: list[Item] = []
    for segment in segments:
        read = _read_short_segment if len(segment) <= _LONGEST_CACHED else _read_segment
        items += read(segment, separated, inverted)
    found = [item for item in items if item.kind is ItemKind.NAME]
    other: list[Item] = []
    if len(found) < len(items):
        found, other = _sort_items(items, separated, firm_breaks)
    people = _without_second_copy(found if firm_breaks else _without_acronyms(found))
    doubtful = [name.text for name in people if name.doubtful]
    if people and not firm_breaks and _may_hide_more(people):
        doubtful.append(people[-1].text)

    def texts(*kinds: ItemKind) -> list[str]:
        return [item.text for item in other if item.kind in kinds]

    unexplained = texts(ItemKind.UNEXPLAINED) + asides.unexplained(len(people))
    if len(people) < len(found):
        kept = set(people)
        unexplained += [name.text for name in found if name not in kept] or [found[-1].text]
    if ends_open:
        unexplained.append(",")
    shown = (item.kind for item in items if item.kind in (ItemKind.GAP, ItemKind.NAME))
    opens_with_gap = bool(people) and next(shown, None) is ItemKind.GAP
    gaps, stated = len(texts(ItemKind.GAP)), asides.total
    cut = bool(gaps or asides.companion) or (stated or 0) > len(people)
    if stated is not None and stated < len(people) + bool(gaps):
        unexplained, stated = [*unexplained, str(stated)], None
    elif stated is None and people and cut and not (unexplained or doubtful):
        stated = len(people) + asides.more + asides.companion if asides.more or not gaps else None
    return PrintedList(
        names=tuple([name.text for name in people]),
        groups=tuple(texts(ItemKind.GROUP, ItemKind.ON_BEHALF)),
        cut=cut,
        unexplained=tuple(unexplained),
        doubtful=tuple(doubtful),
        from_start=not (opens_with_gap or asides.companion),
        stated_count=stated,
        on_behalf=bool(texts(ItemKind.ON_BEHALF)),
        affiliations=(*asides.affiliations, *texts(ItemKind.AFFILIATION)),
    )


def with_plain_separators(text: str) -> str:
    """Replace the punctuation of other scripts, bullets and line breaks by ASCII separators."""
    if not text.isascii():
        text = _MIDDLE_DOT.sub(";", text.translate(_PUNCTUATION))
    if text.startswith(("['", '["', '"')):
        text = _QUOTED_NAME.sub(r"\2", text.removeprefix("[").removesuffix("]"))
    if not text.isprintable():
        # Beside semicolons a line break only wraps the text.
        text = _LINE_BREAK.sub(" " if _FIRM_BREAK.search(text) else " / ", text.strip())
        text = text.replace(", / ", ", ").replace(" and / ", " and ").replace(" / and ", " and ")
    return text


def _is_inverted(segments: list[str], firm_breaks: bool) -> bool:
    """Whether the list is known to write its names as "Family, Given"."""
    if len(segments) > 1 and any(map(_is_surely_inverted, segments)):
        return True
    if len(segments) == 1:
        segments = [part for part in _BIBTEX_BREAK.split(segments[0]) if part != "others"]
    if len(segments) == 1:
        return firm_breaks and _is_surely_inverted(segments[0])
    return all(map(_halves, segments))


def _halves(text: str) -> tuple[Item, ...]:
    """Return the two sides of a text that has one comma, if each could be half of a name."""
    family, _, given = text.partition(",")
    if not given or "," in given:
        return ()
    sides = items_in(family.strip()) + items_in(given.strip())
    sides = tuple(item for item in sides if item.kind not in _MARKS)
    return sides if len(sides) == 2 and all(side.shape for side in sides) else ()


def _is_surely_inverted(text: str) -> bool:
    if not (halves := _halves(text)):
        return False
    family, given = halves
    one_given_name = given.shape == "w" and may_be_given(given.words[0] if given.words else "")
    return family.shape == "w" or one_given_name or (given.shape == "i" and "." in given.text)


def _read_segment(segment: str, separated: bool, inverted: bool) -> tuple[Item, ...]:
    """Read the text between two semicolons."""
    # Exports have millions of names in two forms, for which the rest would give the same answer.
    found = _EXPORTED_NAME.fullmatch(segment) if separated else None
    if found and (inverted or not found[1]) and not is_group(segment):
        return (Item(ItemKind.NAME, segment, False, found.groups(""), "w,w" if found[1] else "wi"),)
    items = [item for piece in segment.split(",") for item in items_in(piece.strip())]
    read = [item for item in items if item.kind in _MARKS]
    unmarked = (item for item in items if item.kind not in _MARKS)
    for are_names, run in groupby(unmarked, key=lambda item: item.kind in NAME_KINDS):
        members = list(run)
        read += join_halves(members, inverted=inverted) if are_names else members
    alone = sum(item.kind not in _MARKS for item in read) == 1
    for place, item in enumerate(read):
        if item.kind is ItemKind.NAME:
            trusted = inverted and "," in item.shape
            if not trusted and not is_plausible(item, separated=separated and alone):
                read[place] = Item(ItemKind.UNEXPLAINED, item.text)
        elif item.kind is ItemKind.AFFILIATION:
            # Unless it fills the segment, there is no telling where an affiliation ends.
            read[place] = item._replace(doubtful=not (separated and alone))
        elif item.kind is ItemKind.WORD:
            read[place] = item._replace(doubtful=not alone)
    return tuple(read)


_read_short_segment = lru_cache(maxsize=1 << 15)(_read_segment)


def _sort_items(
    items: list[Item], separated: bool, firm_breaks: bool
) -> tuple[list[Item], list[Item]]:
    """Return the people, and the other items. What has no place in a list becomes unexplained."""
    people: list[Item] = []
    other: list[Item] = []
    marks = sum(item.kind in _MARKS for item in items)
    unmarked = [item for item in items if item.kind not in _MARKS]
    only_words = not any(item.kind is ItemKind.NAME for item in items)
    for item in items:
        if item.kind is ItemKind.NAME:
            people.append(item)
        elif item.kind is ItemKind.WORD and _is_one_word_name(item, separated, only_words):
            # A family name or a name of one word. Only a column of such lists shows that it is.
            may_be_sign = item is unmarked[-1] and not has_known_word(item.words)
            sure = firm_breaks and len(unmarked) > 1 and not may_be_sign
            people.append(item._replace(doubtful=not sure))
        elif item.kind is ItemKind.AFFILIATION and item.doubtful:
            other += [item, Item(ItemKind.UNEXPLAINED, item.text)]
        elif (
            item.kind in NAME_KINDS
            or (item.kind is ItemKind.LOOSE_MARK and marks == 1)
            or (item.kind is ItemKind.CONJUNCTION and (item is unmarked[0] or item is unmarked[-1]))
        ):
            other.append(Item(ItemKind.UNEXPLAINED, item.text))
        else:
            other.append(item)
    return people, other


def _is_one_word_name(word: Item, separated: bool, only_words: bool) -> bool:
    stands_alone = separated and not word.doubtful
    if not stands_alone and (not only_words or any(map(is_given, word.words))):
        return False
    return is_plausible(word, separated=separated)


def _without_second_copy(people: list[Item]) -> list[Item]:
    """Keep one copy of a list that is printed twice, perhaps in two scripts."""
    half, odd = divmod(len(people), 2)
    if odd or not half:
        return people
    first, middle = people[0].text, people[half].text
    if half > 1 and first == middle != people[1].text and people[:half] == people[half:]:
        return people[:half]
    if not (first.isascii() and people[-1].text.isascii()):
        alike = [name for name in people if (name.text < "\u0370") == (first < "\u0370")]
        if len(alike) == half:
            return alike
    return people


def _without_acronyms(people: list[Item]) -> list[Item]:
    """Drop "ETH Zurich" from a list in which nobody else has initials."""
    spelled_out = [name for name in people if not _ACRONYM_AND_WORD.fullmatch(name.text)]
    return spelled_out if spelled_out and not any("i" in n.shape for n in spelled_out) else people


def _may_hide_more(people: list[Item]) -> bool:
    """Whether the last name, where signs of omission stand, may hold words of an unknown language.

    A sign in capitals has the shape of a name: "Ada Bruni Ym.", "BRUNI A. U.A.", "Muut Tekijät".
    """
    last = people[-1]
    tokens = last.text.split()
    if len(tokens) > 2 and "," not in last.shape and OMISSION.fullmatch(tokens[-1].lower()):
        return True
    if "i" in last.shape or not last.words:
        return False
    if last.text.lower() == last.text.upper():
        return len(last.words) > max([2, *(len(name.words) for name in people[:-1])])
    if "," in last.shape:
        return False
    if len(people) == 1 and all(map(is_family, last.words)):
        return EAST_ASIAN_FAMILY_NAMES.isdisjoint(words(last.text))  # "Smith Jones Brown"
    if len(last.words) > 2 and is_given(last.words[0]) and is_family(last.words[-2]):
        return len(last.words[-1]) < 5 and not has_known_word(last.words[-1:])
    like_others = any("i" not in name.shape for name in people[:-1])
    return not has_known_word(last.words) and not (like_others and name_likeness(last.text) > 2)

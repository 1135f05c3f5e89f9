"""Read one printed run of a header as people's names, up to the first text that is not one."""

import re
from dataclasses import dataclass
from functools import lru_cache

from byline.documents.pdf.cues import is_author_detail
from byline.documents.pdf.lines import GAP, SUPERSCRIPT
from byline.names.affixes import is_degree
from byline.names.author_lists.asides import take_asides
from byline.names.author_lists.items import items_in
from byline.names.author_lists.people import Item, ItemKind
from byline.names.author_lists.reader import read_byline, with_plain_separators
from byline.names.east_asian import in_east_asian_script
from byline.names.groups import is_group
from byline.names.likeness import name_likeness
from byline.names.parsing import parse_name

SURE, POSSIBLE = 1.5, -3.0
"""Name likeness at which words pass for a name by themselves, and beside other names."""

_LABEL = re.compile(r"^(?:by|authors?|von(?= \S+ \S)|di(?= \S+ \S))(?::\s*|\s+|$)", re.I)
# ORCID's icon is drawn with letters, and a symbol without a character comes out as "?".
_ICON = re.compile(r"\b[iI]D\b|\?")
_BREAK = re.compile(r"[,;|]")
_BETWEEN_NAMES = (ItemKind.CONJUNCTION, ItemKind.MARK, ItemKind.LOOSE_MARK)
_INSTITUTION_FOLLOWS = re.compile(r".+?(?= (?:Universi|Depart|Institut|School of))")
_FUNCTION_WORDS = frozenset(
    ["the", "of", "for", "in", "on", "with", "to", "from", "at", "is", "via", "its"]
)


@dataclass(frozen=True, slots=True)
class NameRun:
    names: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    rest: tuple[str, ...] = ()
    """The items from the first one on that is neither a name nor a group."""
    cut: bool = False
    doubtful: tuple[str, ...] = ()
    """Those of the names that may be two people."""

    @property
    def set_in_capitals(self) -> bool:
        """Whether capitals tell every name from the affiliation that shares its line."""
        hidden = any(item.isupper() and may_be_name(item) for item in self.rest)
        capitals = all(name.isupper() for name in self.names) and not hidden
        return bool(self.names and self.rest) and capitals and not self.rest[0].isupper()

    @property
    def likeness(self) -> float:
        return max(map(name_likeness, self.names), default=-20.0)


def items_of(marked: str) -> list[str]:
    """Return the texts between separators. One is empty where a separator opens or ends the run."""
    return ["" if item.kind in _BETWEEN_NAMES else item.text for item in _items(marked)]


@lru_cache(maxsize=1024)
def _items(marked: str) -> tuple[Item, ...]:
    text = _ICON.sub(",", SUPERSCRIPT.sub(",", _LABEL.sub("", marked)))
    text = GAP.join(map(with_plain_separators, text.split(GAP)))
    items: list[Item] = []
    for stretch in _BREAK.split(text if text.islower() else take_asides(text).rest):
        spaced = [part.strip() for part in stretch.split(GAP) if part.strip()]
        # Justified and scanned lines have wide spaces inside names too.
        parts = spaced if all(" " in part for part in spaced) else [" ".join(spaced)]
        items += [item for part in parts for item in items_in(part)] or [Item(ItemKind.MARK, "")]
    return tuple(items)


def _inverted(marked: str) -> tuple[str, ...]:
    """Return the names of "Bruni, Ada and De Luca, Carlo", with the given names first."""
    printed = read_byline(SUPERSCRIPT.sub(";", marked), firm_breaks=True)
    several = len(printed.names) > 1 or SUPERSCRIPT.search(marked)
    if not (several and printed.is_clear and all("," in name for name in printed.names)):
        return ()
    names = tuple(str(parse_name(name)) for name in printed.names)
    return names if not printed.cut and all(map(may_be_name, names)) else ()


@lru_cache(maxsize=1024)
def read_run(marked: str) -> NameRun:
    if "," in marked and (inverted := _inverted(marked)):
        return NameRun(inverted)
    cut = any(item.kind is ItemKind.GAP for item in _items(marked))
    skipped = (*_BETWEEN_NAMES, ItemKind.GAP)
    items = [i for i in _items(marked) if i.kind not in skipped and any(map(str.isalpha, i.text))]
    names: list[str] = []
    groups: list[str] = []
    rest: tuple[str, ...] = ()
    for at, item in enumerate(items):
        text = item.text
        if names and all(is_degree(word, after_whole_name=True) for word in text.split()):
            continue
        follows_capitals = names and names[-1].isupper() and _is_affiliation(text)
        if names and item.kind is ItemKind.SUFFIX:
            names[-1] += f" {text}"
        elif not follows_capitals and _is_group(item, after_names=bool(names)):
            groups.append(re.sub("(?i)^the ", "", text))
        elif not follows_capitals and item.kind is ItemKind.NAME and may_be_name(text):
            names.append(text)
        else:
            if not names and _LABEL.match(marked) and (glued := _INSTITUTION_FOLLOWS.match(text)):
                names += filter(may_be_name, [glued[0]])
            rest = tuple(each.text for each in items[at:])
            break
    doubtful = tuple(item.text for item in items if item.doubtful and item.text in names)
    return NameRun(tuple(names), tuple(groups), rest, cut, doubtful)


def _is_group(item: Item, *, after_names: bool) -> bool:
    """A line that begins with "Network" or "Study" is more often a title's than a group's."""
    if item.kind not in (ItemKind.GROUP, ItemKind.ON_BEHALF) or not is_group(item.text):
        return False
    return after_names or re.search("collaboration|consortium", item.text, re.I) is not None


def _is_affiliation(item: str) -> bool:
    """After a name in capitals, ordinary case marks an affiliation, unless it is a "McCOY"."""
    return sum(map(str.islower, item)) > len(item) / 2 and "ollaboration" not in item


def may_be_name(text: str) -> bool:
    """Whether the text has the shape of a name, and is not one of a header's other details."""
    items = items_in(text)
    if len(items) != 1 or items[0].kind is not ItemKind.NAME or len(text.split()) > 6:
        return False
    if not _FUNCTION_WORDS.isdisjoint(text.lower().split()[1:-1]) or is_author_detail(text):
        return False
    if in_east_asian_script(text):
        return name_likeness(text) > 0 and not items[0].doubtful
    has_initial = "." in text[:-1] and "i" in items[0].shape
    return has_initial or name_likeness(text) > POSSIBLE

"""Read one printed run of a header as people's names."""

import re
from dataclasses import dataclass
from functools import lru_cache

from byline.documents.pdf.cues import is_author_detail
from byline.documents.pdf.lines import GAP, SUPERSCRIPT
from byline.names.groups import is_group
from byline.names.likeness import name_likeness
from byline.names.parsing import (
    PARTICLES,
    generation,
    in_east_asian_script,
    is_degree,
    looks_like_initials,
)

SURE, POSSIBLE = 1.5, -3.0
"""Name likeness at which words pass for a name by themselves, and beside other names."""

_LABEL = re.compile(r"^(?:by|authors?|von(?= \S+ \S)|par|di(?= \S+ \S))(?::\s*|\s+|$)", re.I)
_ASIDE = re.compile(
    r"(?:(?:student|senior|life|graduate|associate) )*(?:member|fellow),? (?:of )?(?:the )?"
    r"(?:ieee|acm|osa|asce|asme)|\([^()]*\)|<[^<>]*>|\S+@\S+|\biD\b|(?-i:\bID\b)",
    re.I,
)
_MARKS = re.compile(r"[*∗⋆†‡§¶‖#?✉♯♭♮♠♣♥♦◊⋄\ue003-\uf8ff¹²³⁴-⁹]+|(?<=[^\W\d])\d\d?\b|\b\d\b")
_SEPARATOR = re.compile(r"[,;·•|&，、⋅∙]|(?<!\S)(?:and|AND|And|und|et(?! al))(?!\S)")
_OMISSION = re.compile(r"\bet\.? al\b\.?|\b(?:and )?(?:\w+ )?others\b|…|\.\.\.", re.I)
_ON_BEHALF = re.compile(r"^(?:(?:for|on behalf of|with|the) )+", re.I)
_WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|[-‐.'’`´\u0300-\u036f])*")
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
    """The stretches between commas, "and", footnote marks and wide spaces. Some are empty."""
    text = _MARKS.sub(",", _ASIDE.sub(",", SUPERSCRIPT.sub(",", _LABEL.sub("", marked))))
    items: list[str] = []
    for stretch in _SEPARATOR.split(text):
        spaced = [" ".join(part.split()) for part in stretch.split(GAP) if part.strip()]
        # Justified and scanned lines have wide spaces inside names too.
        items += spaced if spaced and all(" " in p for p in spaced) else [" ".join(spaced)]
    return items


def _inverted(marked: str) -> list[str]:
    """The names of "Bruni, Ada and De Luca, Carlo", with the given names first."""
    stretches = re.split(r";|&| and ", SUPERSCRIPT.sub(";", marked))
    pairs = [items for each in stretches if (items := list(filter(None, items_of(each))))]
    if all(
        len(pair) == 2 and " " not in min(pair, key=lambda half: half.count(" ")) for pair in pairs
    ):
        names = [f"{given} {family}" for family, given in pairs]
        if (len(names) > 1 or SUPERSCRIPT.search(marked)) and all(map(may_be_name, names)):
            return names
    return []


@lru_cache(maxsize=1024)
def read_run(marked: str) -> NameRun:
    text, omissions = _OMISSION.subn(",", marked)
    items = _inverted(text) or [item for item in items_of(text) if any(map(str.isalpha, item))]
    names: list[str] = []
    groups: list[str] = []
    for at, item in enumerate(items):
        if names and generation(item):
            names[-1] += f" {item}"
        elif names and all(is_degree(word, after_whole_name=True) for word in item.split()):
            continue
        elif names and names[-1].isupper() and not item.isupper() and _is_affiliation(item):
            return NameRun(tuple(names), tuple(groups), tuple(items[at:]), bool(omissions))
        elif is_group(item) and (names or re.search("collaboration|consortium", item, re.I)):
            groups.append(_ON_BEHALF.sub("", item))
        elif may_be_name(item):
            names.append(item if looks_like_initials(item.split()[-1]) else item.rstrip("."))
        else:
            if not names and _LABEL.match(marked) and (glued := _INSTITUTION_FOLLOWS.match(item)):
                names += filter(may_be_name, [glued[0]])
            return NameRun(tuple(names), tuple(groups), tuple(items[at:]), bool(omissions))
    return NameRun(tuple(names), tuple(groups), cut=bool(omissions))


def _is_affiliation(item: str) -> bool:
    """After a name in capitals, ordinary case marks an affiliation, unless it is a "McCOY"."""
    return sum(map(str.islower, item)) > len(item) / 2 and "ollaboration" not in item


def may_be_name(item: str) -> bool:
    if in_east_asian_script(item):
        return name_likeness(item) > 0
    words = re.sub(r"\.(?=\w\w)", ". ", item).split()
    if not 2 <= len(words) <= 6 or not all(_WORD.fullmatch(word) for word in words):
        return False
    if any(word.islower() and word not in PARTICLES and len(word) > 1 for word in words):
        return False
    if not _FUNCTION_WORDS.isdisjoint(item.lower().split()[1:-1]) or is_author_detail(item):
        return False
    has_initial = any(word.endswith(".") and looks_like_initials(word) for word in words[:-1])
    return not is_group(item) and (has_initial or name_likeness(item) > POSSIBLE)


def may_be_two(name: str) -> bool:
    """Two names whose separator was lost look like one long name."""
    words = [w for w in name.split() if w not in PARTICLES and not generation(w)]
    spelled = [at for at, word in enumerate(words) if not looks_like_initials(word)]
    initial_after_family = len(spelled) > 1 and spelled[0] > 0 and spelled[1] > spelled[0] + 1
    return len(spelled) > 3 or initial_after_family

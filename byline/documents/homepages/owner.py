"""Find the people named on a page, and decide which of them it belongs to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from math import log1p
from typing import NamedTuple

from byline.documents.homepages.page import WebPage
from byline.documents.homepages.url_features import split_address
from byline.documents.homepages.vocabulary import CUES, Cue, name_weight
from byline.names.comparing import compatible
from byline.names.folding import fold, words
from byline.names.parsing import PARTICLES, parse_name

OPENING_LENGTH = 6000
"""How many characters at the start of a page are searched for its owner."""

_CAPITAL = r"[A-ZÀ-ÖØ-ÞĀ-ſƠƯȘȚΆ-ΩЀ-Я]"
_WORD = rf"{_CAPITAL}(?:\.(?:-?{_CAPITAL}\.)*|[^\W\d_]*(?:(?:-|['’](?!s\b))[^\W\d_]+)*(?![\w@]))"
_PARTICLE = "|".join(sorted(PARTICLES))
_RUN = re.compile(
    rf"(?<![\w@/-]){_WORD}(?: (?:(?:{_PARTICLE}) ){{0,2}}(?:[(\"“]\w+[)\"”] )?{_WORD}){{1,40}}"
)
_TOKEN = re.compile(r"\S+")
_INVERTED = re.compile(rf"({_WORD}(?: {_WORD})?), ({_WORD}(?: {_WORD}){{0,2}})(?= *(?:$|[|(–—-]))")
_NOT_NAMES = """
    dr mr ms mrs ing dott habil the and of for in at on building street avenue road drive
    assistant associate university chancellor president menu alumni named wins awarded receives
    elected congratulations
    """
_NEVER_IN_NAMES = frozenset(_NOT_NAMES.split())
_ALSO_NAMES = frozenset({"page", "post", "hall", "dean", "story"})
"""These may be half of a name, and are trimmed from the ends of a longer one."""
_INTRODUCED = re.compile(r"(?:\bI am|\bI['’]m|name is|page of|site of|\bDr\.?|\bProf\.?|Name:) $")
_DESCRIBED = re.compile(r"['’]s (?i:home|web|personal)| (?:is an?|is the|received|joined)\b")

# The weights of the evidence that a name is the owner's.
_IN_TITLE = 3.0
_IN_HEADING = 2.0
_IN_ADDRESS = 4.0
_INTRODUCTION = 2.0
_PER_LOG_MENTION = 1.0
_PER_LOG_OFFSET = -0.8
_MAX_LIKENESS = 4.0
_MIN_SCORE = 1.0


class NameMention(NamedTuple):
    text: str
    start: int
    end: int
    likeness: float


@dataclass(frozen=True, slots=True)
class Owner:
    name: str
    source: str
    """The title, heading or line in which the name stands."""
    score: float


def names_in(text: str) -> Iterator[NameMention]:
    """Yield the runs of capitalised words that look like a person's name."""
    for run in _RUN.finditer(text):
        held: list[re.Match[str]] = []
        for token in _TOKEN.finditer(text, run.start(), run.end()):
            ends_name = _token_weight(token[0]) < -2.5
            repeats = bool(held) and token[0].lower() == held[0][0].lower()
            if ends_name or repeats or len(held) == 5:
                yield from _as_name(text, held)
                held = []
            if not ends_name:
                held.append(token)
        yield from _as_name(text, held)


def _as_name(text: str, tokens: list[re.Match[str]]) -> Iterator[NameMention]:
    while len(tokens) > 2 and _token_weight(tokens[-1][0]) < -1:
        tokens = tokens[:-1]
    while len(tokens) > 2 and _token_weight(tokens[0][0]) < -1:
        tokens = tokens[1:]
    while tokens and not tokens[-1][0][0].isupper():
        tokens = tokens[:-1]
    if len(tokens) > 1 and (likeness := sum(_token_weight(token[0]) for token in tokens)) > 0:
        start, end = tokens[0].start(), tokens[-1].end()
        yield NameMention(text[start:end], start, end, likeness)


@lru_cache(maxsize=1 << 16)
def _token_weight(token: str) -> float:
    if token.endswith(".") or len(token) == 1 or not token[0].isupper():
        return 0.0
    parts = words(token)
    if len(parts) == 1 and parts[0] in _ALSO_NAMES:
        return -1.2
    if not parts or parts[0] in _NEVER_IN_NAMES:
        return -6.0
    weight = max(map(name_weight, parts))
    return min(weight, 0.0) - 1.5 if token.isupper() and len(token) < 4 else weight


def find_owner(page: WebPage, url: str, mentions: list[NameMention] | None = None) -> Owner | None:
    """Choose the name that comes early, is repeated, and appears in the title or the URL."""
    text = page.text[:OPENING_LENGTH]
    folded = f" {fold(text)} "
    title, headings = set(words(page.title)), set(words(" ".join(page.headings[:2])))
    places = split_address(url).places
    candidates = [
        (m, line) for line in (page.title, *page.headings[:2]) for m in _names_in_title(line)
    ]
    candidates += [(m, text) for m in (list(names_in(text)) if mentions is None else mentions)[:12]]
    best = None
    for mention, source in candidates:
        parts = [part for part in words(mention.text) if len(part) > 1]
        if not parts:
            continue
        score = min(mention.likeness, _MAX_LIKENESS) + _PER_LOG_OFFSET * log1p(mention.start / 40)
        score += _IN_TITLE * title.issuperset(parts) + _IN_HEADING * headings.issuperset(parts)
        score += _IN_ADDRESS * any(spells_name(place, mention.text) for place in places)
        score += _PER_LOG_MENTION * log1p(min(folded.count(f" {parts[-1]} "), 5))
        score += _INTRODUCTION * is_introduced(source, mention)
        if score > (best.score if best else _MIN_SCORE):
            best = Owner(mention.text, line_around(source, mention.start, mention.end), score)
    return best and _with_full_name(best, candidates)


def _with_full_name(owner: Owner, candidates: list[tuple[NameMention, str]]) -> Owner:
    """Replace a title's "A. Bruni" with "Ada Bruni" if the text gives the full name."""
    if owner.name[1] == ".":
        for mention, source in candidates:
            if mention.text[1] != "." and compatible(*map(parse_name, (mention.text, owner.name))):
                line = line_around(source, mention.start, mention.end)
                return Owner(mention.text, line, owner.score)
    return owner


def _names_in_title(line: str) -> list[NameMention]:
    """Return the names in a title or heading, including one written as "Bruni, Ada"."""
    found = list(names_in(line))
    if (inverted := _INVERTED.match(line)) and not (found and " " in inverted[1]):
        turned = f"{inverted[2]} {inverted[1]}"
        if whole := [m for m in names_in(turned) if m.text == turned]:
            return [NameMention(turned, 0, inverted.end(), whole[0].likeness)]
    return found


def is_introduced(text: str, mention: NameMention) -> bool:
    """Whether "I am" or a title comes before the name, or a rank or "is a" after it."""
    if _INTRODUCED.search(text, max(0, mention.start - 10), mention.start):
        return True
    following = words(text[mention.end : mention.end + 50])[:4]
    return Cue.RANK in map(CUES.get, following) or bool(_DESCRIBED.match(text, mention.end))


def spells_name(step: str, name: str) -> bool:
    """Whether part of an address is made from a name, as "abruni", "bruni-a" and "amb" are."""
    parts, letters = words(name), "".join(filter(str.isalpha, fold(step.rpartition("=")[2])))
    if len(letters) < 2 or not parts:
        return False
    if letters in parts or letters == "".join(part[0] for part in parts):
        return True
    if any(len(part) > 3 and part[:5] in letters for part in parts):
        return len(letters) <= sum(map(len, parts)) + 8
    first, last = parts[0], parts[-1]
    made = (first + last, last + first, first[0] + last, last + first[0], first + last[0])
    return len(letters) > 2 and any(form.startswith(letters) for form in made)


def line_around(text: str, start: int, end: int) -> str:
    """The line that holds a stretch of text, cut to about 80 characters on each side."""
    before = text[max(0, start - 80) : start].rpartition("\n")[2]
    after = text[end : end + 80].partition("\n")[0]
    return " ".join(f"{before}{text[start:end]}{after}".split())

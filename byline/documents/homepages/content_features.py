"""Features of a page's content: its words, and signs for or against its being a homepage."""

import re
from collections import Counter
from enum import StrEnum
from functools import lru_cache
from itertools import pairwise

from byline.documents.homepages.owner import (
    OPENING_LENGTH,
    NameMention,
    Owner,
    is_introduced,
    names_in,
    spells_name,
)
from byline.documents.homepages.page import WebPage
from byline.documents.homepages.url_features import split_address
from byline.documents.homepages.vocabulary import CUES, Cue, is_common_word
from byline.names.folding import words

_OPENING_WORDS = 60
_BODY_WORDS = 400


def content_features(page: WebPage, mentions: list[NameMention]) -> list[str]:
    """Return word features. Names and rare words are masked, since they only identify the site."""
    text = page.text[:OPENING_LENGTH]
    parts, at = [], 0
    for mention in mentions:
        parts += [*map(_masked, words(text[at : mention.start])), "PERSON"]
        at = mention.end
    parts += map(_masked, words(text[at:]))
    opening = ["START", *parts[:_OPENING_WORDS]]
    classes = [CUES.get(word, word) for word in parts[:_BODY_WORDS]]
    counts = Counter(word for word in classes if word[0].isupper())
    features = parts[:_BODY_WORDS] + [f"open {word}" for word in opening + classes[:_OPENING_WORDS]]
    features += [f"{a} {b}" for a, b in pairwise(["START", *classes[: 3 * _OPENING_WORDS]])]
    features += [f"{word} {count.bit_length()}" for word, count in counts.items()]
    features.append(f"length {len(parts).bit_length()}")
    return features


@lru_cache(maxsize=1 << 16)
def _masked(word: str) -> str:
    if word in CUES or is_common_word(word):
        return word
    return "RARE" if word.isalpha() else "NUMBER"


class HomepageSign(StrEnum):
    """Signs for a homepage and, from NAMELESS_TITLE on, signs against. Keep them in that order."""

    CLEAR_OWNER = "one person's name stands out"
    NAME_IS_TITLE = "its title is a person's name"
    NAME_IS_HEADING = "a top heading is the owner's name"
    HOME_TITLE = "its title calls it the owner's home page"
    NAME_ENDS_ADDRESS = "its address ends with the owner's name"
    INTRODUCED = "it introduces its owner"
    ONE_CONTACT = "it gives one person's contact details"

    NAMELESS_TITLE = "its title names nobody"
    SECTION_TITLE = "its title or heading names a section, a course or an event"
    HEADLINE_TITLE = "its title is a headline"
    UNIT_TITLE = "its title opens with a group or a project"
    PEOPLE_TITLE = "its title announces a list of people"
    BELOW_OWNER = "it lies inside a person's site, below the front page"
    MANY_NAMES = "it names many people"
    MANY_RANKS = "it gives the ranks of many people"
    NEARLY_EMPTY = "it has almost no text"


_EMAIL = re.compile(r"\w ?(?:@|[(\[]at[)\]]) ?\w", re.I)
_SECTIONS = frozenset({Cue.PAPERS, Cue.TEACHING, Cue.NEWS, Cue.SERVICE})
_PERSONAL = frozenset({Cue.HOME, Cue.RANK, Cue.CAREER})
_TITLE_BREAKS = str.maketrans(dict.fromkeys("|–—·•»:@,", "\n"))


def signs_of(
    page: WebPage, url: str, owner: Owner | None, mentions: list[NameMention]
) -> list[HomepageSign]:
    text = page.text[:OPENING_LENGTH]
    facts = _text_signs(text, mentions) | _title_signs(page, owner)
    if owner:
        facts |= _owner_signs(text, url, owner, mentions)
    return [sign for sign, holds in facts.items() if holds]


def _text_signs(text: str, mentions: list[NameMention]) -> dict[HomepageSign, bool]:
    cues = [CUES.get(word) for word in words(text[:2500])]
    ranked = {words(m.text)[-1] for m in mentions if is_introduced(text, m)}
    return {
        HomepageSign.MANY_NAMES: len({m.text for m in mentions if m.start < 1500}) > 12,
        HomepageSign.MANY_RANKS: len(ranked) > 5,
        HomepageSign.ONE_CONTACT: len(_EMAIL.findall(text)) <= 4
        and 2 <= cues.count(Cue.CONTACT) <= 12,
        HomepageSign.NEARLY_EMPTY: len(text) < 100,
    }


def _title_signs(page: WebPage, owner: Owner | None) -> dict[HomepageSign, bool]:
    own = set(words(owner.name)) if owner else set()
    pieces = [
        words(p) for p in page.title.replace(" - ", "\n").translate(_TITLE_BREAKS).split("\n")
    ]
    # What follows the page's own name in a title is the site's, unless the site is the owner's.
    first = {CUES.get(word) for word in pieces[0]}
    near = first | {CUES.get(word) for piece in pieces[1:2] if len(piece) < 3 for word in piece}
    headings = [words(heading) for heading in page.headings[:2]]
    named = len(own.intersection(words(page.title))) > 1
    lone = {CUES.get(word) for heading in headings[:1] if len(heading) < 3 for word in heading}
    return {
        HomepageSign.NAME_IS_TITLE: _is_name(pieces[0], own),
        HomepageSign.HEADLINE_TITLE: len(set(pieces[0]) - own) > 4 and first.isdisjoint(_PERSONAL),
        HomepageSign.NAMELESS_TITLE: bool(page.title)
        and not named
        and not any(names_in(page.title)),
        HomepageSign.NAME_IS_HEADING: any(_is_name(heading, own) for heading in headings),
        HomepageSign.SECTION_TITLE: not _SECTIONS.isdisjoint(near | lone),
        HomepageSign.UNIT_TITLE: Cue.UNIT in first and not (named and len(pieces) > 1),
        HomepageSign.PEOPLE_TITLE: Cue.PEOPLE in first and not named,
        HomepageSign.HOME_TITLE: Cue.HOME in near and named,
    }


def _is_name(label: list[str], own: set[str]) -> bool:
    others = [word for word in label if word not in own and len(word) > 2]
    return len(own.intersection(label)) > 1 and all(CUES.get(w) in _PERSONAL for w in others)


def _owner_signs(
    text: str, url: str, owner: Owner, mentions: list[NameMention]
) -> dict[HomepageSign, bool]:
    spelled = [spells_name(place, owner.name) for place in split_address(url).places]
    family = words(owner.name)[-1]
    own = [mention for mention in mentions if family in words(mention.text)]
    return {
        HomepageSign.CLEAR_OWNER: owner.score > 8,
        HomepageSign.NAME_ENDS_ADDRESS: spelled[-1],
        HomepageSign.BELOW_OWNER: any(spelled) and not spelled[-1],
        HomepageSign.INTRODUCED: any(is_introduced(text, mention) for mention in own[:4]),
    }

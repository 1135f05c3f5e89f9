"""Judge whether one item of a byline is a person, a group, or some other text among them."""

import re
from functools import lru_cache

from byline.authors.wording.omissions import sign_at
from byline.names.affixes import is_degree
from byline.names.author_lists.button_labels import offer
from byline.names.author_lists.languages import AUTHOR_WORDS
from byline.names.east_asian import in_east_asian_script
from byline.names.groups import is_group, names_institution
from byline.names.likeness import name_likeness

STRONG = 1.5
"""Words with a likeness above this are taken as a name without any other evidence."""
CEILING = 6.0
"""The highest likeness. It is limited because a name on a page is not always an author."""
NEVER = -20.0
_SHORTEST_TITLE = 25

_LABELS = ("By ", "BY ", *(f"{word.title()} " for word in sorted(AUTHOR_WORDS)))
# Han names are judged by length alone, and these labels of a record's fields are as long as names.
_FIELD_LABELS = re.compile("刊名|期刊|作者|著者|单位|机构|摘要|来源|出处|基金|导师|关键词")
_NOT_A_PERSON = re.compile(
    r"\A(?:ETH|EPFL|KTH|INRIA|Inria|CNRS) | (?:Tech|Corp|SpA|plc)\.?\Z|\AE-?mail\b"
)
_LABEL = re.compile(rf"^(?:{'|'.join(_LABELS)})(?=\S+ \S)")
_ON_BEHALF = re.compile(
    r"^(?:(?:and|&|for|on behalf of|with|by|the|members of) +)+|[\s*,;.:\d]+$(?<![A-Z]\d)", re.I
)
_ACRONYM = re.compile(r"(?:[Tt]he )?[a-z]{0,2}[A-Z][A-Za-z]{0,6}[A-Z\d][\w/+-]*")
_FULL_WORD = re.compile(r"[^\W\d_]{4,}|\b(?:and|for|of|the)\b")
_SENTENCE = re.compile(
    r" (?:is|are|was|has|have|this|that|we)\b|^(?:[Ss]how|[Vv]iew)"
    r"|(?: (?!(?:and|for|the|of|on|in|behalf)\b)[a-z]+){5}"
)
_WORD = re.compile(r"[^\W\d_][^\W\d_A-Z]|[^\W\d_]{3}")
_VENUE = re.compile(r"\b(?:Journal|Proceedings|Transactions) o[fn]\b(?!.*Group)|^[A-Z]+ ['’]")
_MIXED_CASE = re.compile(r"[A-Z]{3}[a-z]{2}|\([A-Z]{3}")
_CARD = re.compile(r"@|orcid|mail|correspond|profile|author|scholar|http", re.IGNORECASE)
_DEGREE_SHAPE = re.compile(r"[A-Z]|(?:[A-Z][a-z]{0,4}\.?){2,7}(?: ?\(\w+\))?|Dr\.?|Prof\.?")


def person(text: str) -> str:
    """Return a printed name without a label before it or degrees after it."""
    if text[-1:].islower() and not text.startswith(_LABELS):
        return text
    family, comma, given = _LABEL.sub("", text).rpartition(",")
    tokens, least = given.split(), 1 if comma else 2
    while len(tokens) > least and is_degree(tokens[-1], after_whole_name=True):
        if text.isupper() or tokens[-2].islower() or len(tokens[0]) < 2 or tokens[0].islower():
            break
        tokens.pop()
    return f"{family}{comma} {' '.join(tokens)}".strip()


@lru_cache(maxsize=1 << 13)
def likeness(name: str) -> float:
    """Return the log-odds that this is a person: `NEVER` for a group, and lower for one word."""
    if offer(name):
        return NEVER
    family, comma, given = name.partition(", ")
    name = f"{given} {family}" if comma else name
    odds = name_likeness(name)
    if not name.isascii() and _FIELD_LABELS.fullmatch("".join(name.split())):
        return NEVER
    if names_institution(name) or _NOT_A_PERSON.search(name) or (odds < 6 and is_group(name)):
        return NEVER
    if " " not in name and "." not in name and "," not in name and not in_east_asian_script(name):
        return min(odds, 2.0) - 3.5
    return min(odds, CEILING)


def could_be_person(text: str) -> bool:
    """Whether an unusual item between two names could be a name too, such as "Nick orr"."""
    fits = 1 < len(text) < 60 and len(text.split()) < 6 and not re.search(r"[\d:@/(={}]", text)
    if not fits or not _WORD.search(text) or likeness(text) == NEVER:
        return False
    return (text.isalpha() and text.istitle()) or likeness(text) > (
        STRONG if text.islower() else -7
    )


def is_about_author(text: str) -> bool:
    """Whether the text has a word that authors' cards have: an address, a profile, a link."""
    return _CARD.search(text) is not None


def may_be_title(text: str) -> bool:
    """Whether the text may be a paper's title, and is no venue, affiliation, button or name."""
    is_other = _VENUE.search(text) or names_institution(text[:30]) or sign_at(text, 0)
    is_long = len(text) >= _SHORTEST_TITLE and len(_FULL_WORD.findall(text)) > 2
    return is_long and not is_other and likeness(text[:200]) <= 0


def group(text: str) -> str | None:
    """The group that an item names, without "on behalf of the"."""
    if len(text) > 250 or text.islower() or not is_group(text) or _SENTENCE.search(text):
        return None
    if _VENUE.search(text):
        return None
    return _ON_BEHALF.sub("", text.strip(" ()") if text.startswith("(") else text) or None


def is_acronym(text: str) -> bool:
    """Whether the text is an acronym, as the names of consortia often are: "MAGIC", "kConFab"."""
    return len(text) > 2 and _ACRONYM.fullmatch(text) is not None and not text.startswith("Mc")


def is_body(text: str, *, among_capitals: bool = False) -> bool:
    """Whether something listed as an author, with no word such as "group", is not a person."""
    if is_acronym(text):
        return not among_capitals
    odds = likeness(text)
    if odds < 0 and _MIXED_CASE.search(text):
        return True
    return odds == NEVER or (odds < -2 and len(_FULL_WORD.findall(text)) > 3)


def are_degrees(text: str, *, others_have_some: bool) -> bool:
    """Whether the text is degrees. If one is known, any other abbreviation is taken as one too."""
    tokens = re.sub(r"\(.*", "", text).split() or [text]
    known = [is_degree(token, after_whole_name=True) for token in tokens]
    if others_have_some or any(known):
        return all(ok or _DEGREE_SHAPE.fullmatch(t) for ok, t in zip(known, tokens, strict=True))
    return False

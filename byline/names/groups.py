"""Recognise the names of groups, such as consortia, and of institutions."""

import re
from collections.abc import Sequence

from byline.names.folding import words

# Words that name a body of people and are nobody's name. Transliterated, as `words` gives them.
_GROUP_VOCABULARY = """
    alliance arbeitsgruppe association biobank cohort coalition collab collaboration collaborations
    collaborative collaborators collaborazione collective colaboracion comite commission committee
    community consorcio consorcium consortia consortium consorzio contributors cooperative council
    developers editors equipe equipo experiment federation foundation group groupe groups grupo
    gruppa gruppe gruppo initiative investigadores investigators kollaboration konsortium members
    network networks organisation organization participants partnership program programme project
    registry researchers society staff studiengruppe studies study subcommittee subgroup taskforce
    team teams trial trialists workgroup workshop
    """
_GROUP_WORDS = frozenset(_GROUP_VOCABULARY.split())
# These are also family names, so they mark a group only in a name of three or more words.
_LONG_GROUP_WORDS = frozenset({"bank", "board", "force", "panel", "party", "survey"})
_GROUP_ENDINGS = re.compile(
    r"(?:协作组|課題組|课题组|研究组|委员会|委員会|研究班|グループ|연구회)$"
)
_INSTITUTION = re.compile(
    r"\b(?:univ(?:ers|\b)|institu|istitut|depart[ae]?ment|dept\b|dipartiment|faculd?[at]|fakult|laborat|hospit"
    r"|h[oô]pital\b|ospedal|academ|akadem|polite[ck]n|polytech|observator|affiliat|corporation"
    r"|ministr|(?:college|school|cent(?:er|re)|centro(?= \w\w)|labs?|division|museum"
    r"|clinic|inc|ltd|gmbh|llc|research|sciences?|technology|engineering|agency)\b)"
)
# Collaborations sign with all their members; a speaker and a few colleagues are far fewer.
_FEWEST_MEMBERS = 25


def is_group(text: str) -> bool:
    """Whether one item of a byline names a group of people."""
    parts = words(text)
    if not _GROUP_WORDS.isdisjoint(parts):
        return True
    if len(parts) > 2 and not _LONG_GROUP_WORDS.isdisjoint(parts[1:]):
        capitalised = any(word.title() in text for word in _LONG_GROUP_WORDS.intersection(parts))
        return capitalised and min(map(len, parts)) > 1 and "," not in text
    return not text.isascii() and _GROUP_ENDINGS.search(text) is not None


def are_members(people: int, groups: Sequence[str]) -> bool:
    """Whether the listed people are the groups' members, as in a collaboration's long list."""
    return (
        people >= _FEWEST_MEMBERS
        and bool(groups)
        and all("collaboration" in group.lower() for group in groups)
    )


def names_institution(text: str) -> bool:
    """Whether the text has a word that affiliations have, in one of several languages."""
    return _INSTITUTION.search(" ".join(words(text))) is not None

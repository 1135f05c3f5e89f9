"""Decide whether a submission's author may be a referee under another form of their name.

This is looser than the comparison that attributes papers, because passing over a referee costs
little, and asking an author to review their own work costs much.
"""

from functools import cache

from nicknames import NickNamer

from byline.names.comparable import ComparableName, comparable_name
from byline.names.comparing import compatible, consonants, differ_in_gender, resembles
from byline.names.name_parts import is_given
from byline.names.parsing import Name

_FOOTNOTE_LETTERS = "abcdefgh"


def loose_keys(name: Name) -> set[str]:
    """Return keys for an index of names. Two names that may be one person's share a key."""
    return {
        f"~{consonants(word)}"
        for form in map(comparable_name, _readings(name))
        for word in (*form.family, *(part.text for part in form.given if not part.initial))
    }


def may_be_one_person(known: Name, printed: Name) -> bool:
    """Allow for a nickname, a middle name, a slip of typing, or a footnote letter on the name."""
    return any(
        compatible(known, reading) or _is_variant(known, reading) for reading in _readings(printed)
    )


def share_family_name(known: Name, printed: Name) -> bool:
    """Whether two people have one family name, and it is not one that millions have."""
    x, y = comparable_name(known), comparable_name(printed)
    return not x.east_asian and x.family_letters == y.family_letters


def _readings(name: Name) -> list[Name]:
    """A superscript that was pasted as plain text makes "Ada Brunia" of "Ada Bruni"."""
    marked = len(name.given) > 2 and len(name.family) > 3 and name.family[-1] in _FOOTNOTE_LETTERS
    shorter = Name(name.given, name.family[:-1])
    return [name, shorter] if marked and not comparable_name(name).east_asian else [name]


def _is_variant(known: Name, printed: Name) -> bool:
    x, y = comparable_name(known), comparable_name(printed)
    if not x.given or not y.given:
        return False
    same_family = not set(x.family).isdisjoint(y.family)
    if x.east_asian or y.east_asian:
        # Given names that differ by a letter are different people's here: Yong and Yang.
        return same_family and _is_nickname(x.given[0].text, y.given[0].text)
    same_given = x.given[0].text == y.given[0].text and not x.given[0].initial
    if (same_family or same_given) and (resembles(known, printed) or resembles(printed, known)):
        return True
    return same_family and _may_be_called(x, y)


def _may_be_called(x: ComparableName, y: ComparableName) -> bool:
    a, b = x.given[0].text, y.given[0].text
    if _is_nickname(a, b):
        return True
    shorter, longer = sorted((a, b), key=len)
    if len(shorter) > 1 and shorter in longer:
        return len(longer) - len(shorter) > 1 or not differ_in_gender(a, b)
    # Ada is not Andrea, but a name that is in no list may be anyone's nickname.
    return a[:3] == b[:3] or (a[0] == b[0] and not (is_given(a) and is_given(b)))


def _is_nickname(a: str, b: str) -> bool:
    known = _nicknames()
    return b in known.nicknames_of(a) or a in known.nicknames_of(b)


@cache
def _nicknames() -> NickNamer:
    return NickNamer()

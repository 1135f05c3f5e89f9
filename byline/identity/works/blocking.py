"""Blocking keys. Only listings that share one are compared, which keeps the pairs few.

A listing's keys depend on that listing alone, and each survives a different error. The title's
start survives garbled authors. The first author with the title's start, end or main part survives
a cut title, a typo or a dropped subtitle. A small team with the title's longest word survives
rewording, and the first author with the volume and page survives translation.
"""

from collections.abc import Sequence

from byline.identity.works.agreement import has_page
from byline.identity.works.match_record import MatchRecord, in_each_language
from byline.identity.works.titles import is_generic
from byline.names.folding import word_set

# Hundreds of a collaboration's titles share these words, under the same first author.
_COMMON_PHYSICS_WORDS = word_set(
    "search searches measurement measurements observation study evidence new proton pp pb "
    "collisions s nn tev gev fb 1 detector experiment lhc final states events"
)
_OPENING_LETTERS = 40
_HEAD_LETTERS = 16
# Long titles end in common phrases, so the longest tail that does not overlap the head is used.
_TAIL_LETTERS = (72, 48, 24, 12)
_FEWEST_LETTERS_ALONE = 20
_MAX_AUTHORS_IN_KEY = 6


def blocking_keys(record: MatchRecord) -> frozenset[str]:
    """Return the identifiers and about five other keys, so that one error seldom changes all."""
    identifiers = [*record.ids, record.native_id] if record.native_id else record.ids
    return frozenset((*identifiers, *description_keys(record)))


def description_keys(record: MatchRecord) -> Sequence[str]:
    """Return the keys that come from the title and the authors."""
    if record.parallel:
        return list({key for each in (record, *in_each_language(record)) for key in _keys(each)})
    return _keys(record)


def _keys(record: MatchRecord) -> list[str]:
    first_author = _with_initial(record.authors[0]) if record.authors else "".join(record.groups)
    words = record.title.split()
    letters = "".join(words)
    # Some sources list the authors in no order.
    first_authors = (
        {first_author, _with_initial(min(record.authors))} if record.authors else {first_author}
    )
    if is_generic(record.title):
        known = first_author and record.year and (words or record.role)
        return [f"g {letters} {name} {record.year}" for name in first_authors] if known else []
    keys = []
    if len(letters) >= _FEWEST_LETTERS_ALONE:
        keys.append(f"t {letters[:_OPENING_LETTERS]}")
    else:
        keys.append(
            f"t {letters} {record.year if len(words) > 1 else record.venue[:4] + str(record.year)}"
        )
    if first_author:
        head, others = _parts(words, record.breaks)
        keys += [f"a {name} {head}" for name in first_authors]
        keys += [f"a {first_author} {part}" for part in others - {head}]
        if record.volume and has_page(record):
            keys.append(f"p {first_author} {record.volume} {record.page}")
    if (
        2 <= record.author_count <= _MAX_AUTHORS_IN_KEY
        and not record.authors_cut
        and not record.groups
    ):
        authors = " ".join(sorted(map(_with_initial, record.authors)))
        keys.append(f"b {authors} {max(words, key=len)[:4]}")
    return keys


def _parts(words: list[str], breaks: tuple[int, ...]) -> tuple[str, set[str]]:
    """Return the title's head, and other parts that survive an early typo or a dropped subtitle."""
    letters = "".join([word for word in words if word not in _COMMON_PHYSICS_WORDS]) or "".join(
        words
    )
    parts = set()
    room = len(letters) - _HEAD_LETTERS
    if tail := next((size for size in _TAIL_LETTERS if size <= room), None):
        parts.add(f"-{letters[-tail:]}")
    else:
        parts |= {letters[:7], f"-{letters[-7:]}"}
    main = (
        [word for word in words[: breaks[0]] if word not in _COMMON_PHYSICS_WORDS] if breaks else []
    )
    if main and not is_generic(" ".join(main)):
        parts.add("".join(main)[:_HEAD_LETTERS])
    return letters[:_HEAD_LETTERS], parts


def _with_initial(person: str) -> str:
    return person[: person.index(" ") + 2]

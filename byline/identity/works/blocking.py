"""Keys that bring likely duplicates together, so that few pairs are ever compared."""

from byline.identity.works.match_record import MatchRecord, in_each_language
from byline.identity.works.titles import is_generic, word_set
from byline.identity.works.volume_and_page import is_paged

# Hundreds of a collaboration's titles share these words, under the same first author.
_STOCK = word_set(
    "search searches measurement measurements observation study evidence new proton pp pb "
    "collisions s nn tev gev fb 1 detector experiment lhc final states events"
)
_OPENING_LETTERS = 40
_HEAD_LETTERS = 16
# The longest of these that leaves the head alone is used, since long titles end in stock phrases.
_TAIL_LETTERS = (72, 48, 24, 12)
_FEWEST_LETTERS_ALONE = 20
_LARGEST_TEAM = 6


def blocking_keys(s: MatchRecord) -> frozenset[str]:
    """The listing's identifiers, and about five keys, of which one fault seldom spoils all."""
    identifiers = [*s.ids, s.native_id] if s.native_id else s.ids
    return frozenset((*identifiers, *description_keys(s)))


def description_keys(s: MatchRecord) -> list[str]:
    """The keys that come from the title and the byline."""
    if s.parallel:
        return list({key for each in (s, *in_each_language(s)) for key in _keys(each)})
    return _keys(s)


def _keys(s: MatchRecord) -> list[str]:
    lead = _initialled(s.authors[0]) if s.authors else "".join(s.groups)
    words = s.title.split()
    letters = "".join(words)
    # Some sources list the authors in no order.
    leads = {lead, _initialled(min(s.authors))} if s.authors else {lead}
    if is_generic(s.title):
        known = lead and s.year and (words or s.role)
        return [f"g {letters} {name} {s.year}" for name in leads] if known else []
    keys = []
    if len(letters) >= _FEWEST_LETTERS_ALONE:
        keys.append(f"t {letters[:_OPENING_LETTERS]}")
    else:
        keys.append(f"t {letters} {s.year if len(words) > 1 else s.venue[:4] + str(s.year)}")
    if lead:
        head, others = _parts(words, s.breaks)
        keys += [f"a {name} {head}" for name in leads]
        keys += [f"a {lead} {part}" for part in others - {head}]
        if s.volume and is_paged(s):
            keys.append(f"p {lead} {s.volume} {s.page}")
    if 2 <= s.author_count <= _LARGEST_TEAM and not s.authors_cut and not s.groups:
        team = " ".join(sorted(map(_initialled, s.authors)))
        keys.append(f"b {team} {max(words, key=len)[:4]}")
    return keys


def _parts(words: list[str], breaks: tuple[int, ...]) -> tuple[str, set[str]]:
    """The head survives truncation, the tail an early typo, the main title a dropped subtitle."""
    letters = "".join(word for word in words if word not in _STOCK) or "".join(words)
    parts = set()
    room = len(letters) - _HEAD_LETTERS
    if tail := next((size for size in _TAIL_LETTERS if size <= room), None):
        parts.add(f"-{letters[-tail:]}")
    else:
        parts |= {letters[:7], f"-{letters[-7:]}"}
    main = [word for word in words[: breaks[0]] if word not in _STOCK] if breaks else []
    if not is_generic(" ".join(main)):
        parts.add("".join(main)[:_HEAD_LETTERS])
    return letters[:_HEAD_LETTERS], parts


def _initialled(person: str) -> str:
    return person[: person.index(" ") + 2]

"""Find the words in which two titles differ, and judge whether they change the meaning."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA, Indel, Prefix

from byline.identity.works.match_record import MatchRecord
from byline.names.folding import word_set

_OPPOSED_PREFIXES = [
    pair.split("/")
    for pair in word_set(
        "hyper/hypo inter/intra micro/macro endo/exo in/de im/ex in/ex pro/pre pre/post ab/ad "
        "a/ an/ ab/ anti/ de/ dis/ im/ in/ ir/ non/ un/"
    )
]
_LOOKALIKES = [
    word_set(group)
    for group in [
        "iran iraq",
        "austria australia",
        "niger nigeria",
        "slovakia slovenia",
        "gambia zambia",
        "iceland ireland",
        "india indiana",
        "mice rice",
        "rats cats bats oats",
        "male female",
        "males females",
        "men women",
        "eastern western",
        "northern southern",
        "nitrate nitrite",
        "sulfate sulfite sulfide",
        "alkane alkene",
        "alkanes alkenes",
        "ethanol methanol",
        "ethane methane",
        "ethyl methyl",
        "proton photon phonon",
        "protons photons phonons",
        "neutron neutrino",
        "maternal paternal",
        "dna rna",
    ]
]
_GLUED_FILLERS = word_set("an and for from of the to with")


def _same_but_for_spelling(left: list[str], right: list[str]) -> bool:
    if len(left) == len(right) > 1 and all(map(_respelled, left, right)):
        return True
    return _respelled("".join(left), "".join(right)) or _run_together(left, right)


def _respelled(a: str, b: str) -> bool:
    """Whether two words differ by no more than a typo, a plural or a national spelling."""
    if a == b:
        return True
    shorter = min(len(a), len(b))
    if not (a.isalpha() and b.isalpha()):
        return False
    allowed = 0 if max(len(a), len(b)) < 4 else 1 if shorter < 8 else 2 if shorter < 20 else 3
    return OSA.distance(a, b) <= allowed and not _contrasting(a, b)


def _contrasting(a: str, b: str) -> bool:
    """Whether two words that are spelled much alike are known to mean different things."""
    if a != b and any(a in group and b in group for group in _LOOKALIKES):
        return True
    return a[-2:] == b[-2:] and any(
        x.startswith(one) and y.startswith(other) and x[len(one) :] == y[len(other) :]
        for x, y in ((a, b), (b, a))
        for one, other in _OPPOSED_PREFIXES
    )


def _run_together(left: list[str], right: list[str]) -> bool:
    """Whether a filler word is stuck to its neighbour, as happens in text copied from a PDF."""
    shorter, longer = sorted(("".join(left), "".join(right)), key=len)
    return bool(shorter) and shorter in longer and longer.replace(shorter, "", 1) in _GLUED_FILLERS


def _cut_in_word(left: list[str], right: list[str]) -> bool:
    shorter, longer = sorted(("".join(left), "".join(right)), key=len)
    return len(shorter) > 0 and shorter[-1].isalpha() and longer.startswith(shorter)


Words = tuple[str, ...]

_SERIES_WORDS = word_set(
    "part paper volume vol chapter book edition ed phase version round teil parte partie deel"
)
_LATER = word_set("seconda segunda seconde deuxieme zweiter terza tercera troisieme dritter")


class _Place(Enum):
    START = auto()
    INSIDE = auto()
    END = auto()


class _Addition(NamedTuple):
    """Words of one title where the other has none."""

    words: Words
    place: _Place
    set_off: bool
    sequel: bool = False


@dataclass(frozen=True, slots=True)
class TitleChanges:
    """The words that are in one title only."""

    replaced: tuple[tuple[Words, Words], ...] = ()
    inserted: tuple[str, ...] = ()
    leading: tuple[str, ...] = ()
    trailing: tuple[str, ...] = ()
    at_breaks: bool = True
    """Whether the leading and trailing words are set off by punctuation, or by a visible cut."""
    shared: int = 0
    renumbered: bool = False
    """Whether numbers or letters mark the two as different members of a series."""
    reordered: bool = False
    """Whether one phrase has the same words in another order: "the effect of A on B"."""

    @property
    def none(self) -> bool:
        return not (
            self.replaced or self.inserted or self.leading or self.trailing or self.reordered
        )


@lru_cache(maxsize=256)
def title_changes(a: MatchRecord, b: MatchRecord) -> TitleChanges:
    first, second = a.title.split(), b.title.split()
    if a.title == b.title:
        return TitleChanges(shared=len(first))
    replaced: list[tuple[Words, Words]] = []
    additions: list[_Addition] = []
    only_a: list[str] = []
    only_b: list[str] = []
    for (i, j), (k, m) in _gaps(first, second):
        left, right = first[i:j], second[k:m]
        last = j == len(first) and m == len(second)
        if _same_but_for_spelling(left, right) or (last and _cut_in_word(left, right)):
            continue
        if last:
            j, m = j - _is_cut_word(left, a), m - _is_cut_word(right, b)
            left, right = first[i:j], second[k:m]
        only_a += left
        only_b += right
        if left and right:
            replaced.append((tuple(left), tuple(right)))
        elif left or right:
            additions.append(_addition(a, b, i, j) if left else _addition(b, a, k, m))

    def added(place: _Place) -> Words:
        return tuple(word for each in additions if each.place is place for word in each.words)

    ends = [each for each in additions if each.words and each.place is not _Place.INSIDE]
    return TitleChanges(
        replaced=tuple(replaced),
        inserted=added(_Place.INSIDE),
        leading=added(_Place.START),
        trailing=added(_Place.END),
        at_breaks=all(each.set_off for each in ends),
        shared=min(len(first) - len(only_a), len(second) - len(only_b)),
        renumbered=(_labels(only_a, second, a) and _labels(only_b, first, b))
        or any(each.sequel for each in ends),
        reordered=sorted(first) == sorted(second) and not (a.breaks or b.breaks),
    )


def _is_cut_word(ending: list[str], record: MatchRecord) -> bool:
    """Whether this is a short last word before an ellipsis, which may be the start of any word."""
    return record.title_cut and len(ending) == 1 and len(ending[0]) < 5 and ending[0].isalpha()


def _addition(longer: MatchRecord, shorter: MatchRecord, start: int, end: int) -> _Addition:
    """Describe the words that only the longer title has. Words that were moved are left out."""
    words, elsewhere = longer.title.split(), set(shorter.title.split())
    extra = tuple(word for word in words[start:end] if word not in elsewhere)
    if end < len(words):
        return _Addition(extra, _Place.INSIDE if start else _Place.START, end in longer.breaks)
    if shorter.title_cut:
        return _Addition(extra, _Place.END, set_off=True)
    sequel = _is_sequel(words[start:], closed=start + 1 in (*longer.breaks, end))
    return _Addition(extra, _Place.END, start in longer.breaks, sequel)


def _gaps(first: list[str], second: list[str]) -> list[tuple[tuple[int, int], tuple[int, int]]]:
    """Return the spans of each title that lie between the runs of words that they share."""
    # RapidFuzz would compare words by hash, and hashes change from one process to the next.
    codes = {word: code for code, word in enumerate(first + second)}
    runs = Indel.editops([codes[w] for w in first], [codes[w] for w in second]).as_matching_blocks()
    gaps = []
    i = k = 0
    for run in runs:
        if run.a > i or run.b > k:
            gaps.append(((i, run.a), (k, run.b)))
        i, k = run.a + run.size, run.b + run.size
    return gaps


def _labels(words: list[str], other: list[str], record: MatchRecord) -> bool:
    """Whether `words` hold a number or a lone letter that the other title lacks.

    Among many stray words of an undated listing, these are the initials and pages of a citation.
    """
    return (bool(record.year) or len(words) <= 2) and any(
        (len(word) == 1 or word.isdigit()) and word not in other for word in words
    )


def _is_sequel(words: list[str], *, closed: bool) -> bool:
    """Whether the words are "Part 2", "2nd edition" or a final "II". A "1" is often omitted."""
    numbers = [word for word in words[:2] if word.isdigit() and word != "1" and len(word) < 3]
    if not _SERIES_WORDS.isdisjoint(words[:2]):
        return bool(numbers) or not _LATER.isdisjoint(words[:2])
    if words == ["continued"]:
        return True
    # A row of numbers is a citation's volume and pages.
    return closed and words[0] in numbers and sum(map(str.isdigit, words[:3])) < 3


_MISREAD_LIKENESS = 55
# Words that editors and copyists add, drop or swap without changing what the paper is about.
_NEUTRAL_WORDS = word_set(
    "algorithm algorithms analysis application applications applying approach approaches based "
    "between data database databases "
    "efficient framework information method methods model models new novel part "
    "processing project scheme study system systems technique techniques tool toward towards use"
)
# Words by which one team's papers commonly differ: who or what was studied, and in which way.
_QUALIFIERS = word_set(
    "no non not without anti revisited pilot baseline replication "
    "mice mouse murine rat rats rabbit rabbits dogs cats pigs sheep cattle zebrafish human humans "
    "men women male males female females boys girls mothers fathers children child adults adult "
    "adolescents infants elderly older pediatric paediatric vitro vivo silico acute chronic "
    "left right upper lower positive negative north south east west northern southern eastern "
    "western urban rural spring summer autumn winter "
    "january february march april june july august september october november december"
)
_FOLLOW_UPS = word_set("protocol follow followup update rationale")


def followed_up(found: TitleChanges) -> bool:
    """Whether added words announce a study, or return to it: ": 5-year follow-up"."""
    return not _FOLLOW_UPS.isdisjoint(found.leading + found.inserted + found.trailing)


def negated_or_narrowed(found: TitleChanges) -> bool:
    """Whether a qualifier is added or replaced, as in "in mice" and "in rats"."""
    brief_ending = found.trailing if len(found.trailing) <= 2 and not found.at_breaks else ()
    return not _QUALIFIERS.isdisjoint(found.inserted + brief_ending) or any(
        not (_QUALIFIERS.isdisjoint(left) or _QUALIFIERS.isdisjoint(right))
        for left, right in found.replaced
    )


def opposed(found: TitleChanges) -> bool:
    """Whether a word is replaced by its opposite or a lookalike, as in "linear" and "nonlinear"."""
    return any(_contrasting("".join(left), "".join(right)) for left, right in found.replaced)


def exchanged(found: TitleChanges) -> bool:
    """Whether a significant word is replaced by an unrelated one: "in wheat" and "in barley"."""
    return found.reordered or any(_unrelated(left, right) for left, right in found.replaced)


def plainly_exchanged(found: TitleChanges) -> bool:
    """Like `exchanged`, but only if no misreading, added remark or wider rewording explains it."""
    if found.inserted or found.leading or (found.trailing and not found.at_breaks):
        return False
    return found.reordered or any(
        abs(len(left) - len(right)) <= 1 and _unrelated(left, right) and not _misread(left, right)
        for left, right in found.replaced
    )


def _misread(left: tuple[str, ...], right: tuple[str, ...]) -> bool:
    """Scanning turns "tunable" into "tumble". In an acronym, only the order of letters may slip."""
    ours, theirs = "".join(left), "".join(right)
    if max(len(ours), len(theirs)) <= 3:
        return sorted(ours) == sorted(theirs)
    return ours[0] == theirs[0] and fuzz.ratio(ours, theirs) >= _MISREAD_LIKENESS


def reworded(found: TitleChanges) -> bool:
    """Whether any significant word differs, apart from a subtitle or the end of a cut title."""
    loose_ends = () if found.at_breaks else found.leading + found.trailing
    runs = [found.inserted, loose_ends, *(left + right for left, right in found.replaced)]
    return found.reordered or any(map(significant, runs))


def _unrelated(left: tuple[str, ...], right: tuple[str, ...]) -> bool:
    ours = [word for word in significant(left) if not _has_related_word(word, right)]
    theirs = [word for word in significant(right) if not _has_related_word(word, left)]
    return bool(ours and theirs)


def _has_related_word(word: str, others: tuple[str, ...]) -> bool:
    """Whether `others` hold another form of the word, its expansion, or the word joined on."""
    joined = "".join(others)
    if any(_contrasting(word, other) for other in others):
        return False
    initials = "".join(other[0] for other in others)
    return word in joined or word == initials or any(_one_stem(word, other) for other in others)


def _one_stem(a: str, b: str) -> bool:
    shorter = min(len(a), len(b))
    return (len(b) > 3 and b in a) or Prefix.similarity(a, b) >= 0.7 * shorter > 2


def significant(words: tuple[str, ...]) -> list[str]:
    return [
        word for word in words if word not in _NEUTRAL_WORDS and len(word) > 2 and word.isalpha()
    ]

"""Which changes of wording make a title about something else."""

from rapidfuzz import fuzz
from rapidfuzz.distance import Prefix

from byline.identity.works.title_differences import Changes, contrasting
from byline.identity.works.titles import word_set

_MISREAD_LIKENESS = 55
# Words that editors and copyists add, drop or swap without changing what the paper is about.
_BLAND = word_set(
    "algorithm algorithms analysis application applications applying approach approaches based "
    "between data database databases "
    "efficient framework information method methods model models new novel part "
    "processing project scheme study system systems technique techniques tool toward towards use"
)
# Words by which one team's papers commonly differ: who or what was studied, and in which way.
_MARKED = word_set(
    "no non not without anti revisited pilot baseline replication "
    "mice mouse murine rat rats rabbit rabbits dogs cats pigs sheep cattle zebrafish human humans "
    "men women male males female females boys girls mothers fathers children child adults adult "
    "adolescents infants elderly older pediatric paediatric vitro vivo silico acute chronic "
    "left right upper lower positive negative north south east west northern southern eastern "
    "western urban rural spring summer autumn winter "
    "january february march april june july august september october november december"
)
_FOLLOW_UPS = word_set("protocol follow followup update rationale")


def followed_up(found: Changes) -> bool:
    """Whether added words announce a study, or return to it: ": 5-year follow-up"."""
    return not _FOLLOW_UPS.isdisjoint(found.leading + found.inserted + found.trailing)


def negated_or_narrowed(found: Changes) -> bool:
    """Whether a marked word is put in or exchanged: "in mice" and "in rats"."""
    brief_ending = found.trailing if len(found.trailing) <= 2 and not found.at_breaks else ()
    return not _MARKED.isdisjoint(found.inserted + brief_ending) or any(
        not (_MARKED.isdisjoint(left) or _MARKED.isdisjoint(right))
        for left, right in found.replaced
    )


def opposed(found: Changes) -> bool:
    """Whether a word gives way to its opposite or its lookalike: "linear" and "nonlinear"."""
    return any(contrasting("".join(left), "".join(right)) for left, right in found.replaced)


def exchanged(found: Changes) -> bool:
    """Whether a word of substance gives way to an unrelated one: "in wheat" and "in barley"."""
    return found.reordered or any(_unrelated(left, right) for left, right in found.replaced)


def plainly_exchanged(found: Changes) -> bool:
    """As `exchanged`, where no misreading, pasted remark or wider rewording explains it."""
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


def reworded(found: Changes) -> bool:
    """Whether any word of substance differs, besides a subtitle or the end of a cut title."""
    loose_ends = () if found.at_breaks else found.leading + found.trailing
    runs = [found.inserted, loose_ends, *(left + right for left, right in found.replaced)]
    return found.reordered or any(map(_telling, runs))


def _unrelated(left: tuple[str, ...], right: tuple[str, ...]) -> bool:
    ours = [word for word in _telling(left) if not _has_kin(word, right)]
    theirs = [word for word in _telling(right) if not _has_kin(word, left)]
    return bool(ours and theirs)


def _has_kin(word: str, others: tuple[str, ...]) -> bool:
    """Another form of the word, its expansion, or the word run together with a neighbour."""
    joined = "".join(others)
    if any(contrasting(word, other) for other in others):
        return False
    initials = "".join(other[0] for other in others)
    return word in joined or word == initials or any(_one_stem(word, other) for other in others)


def _one_stem(a: str, b: str) -> bool:
    shorter = min(len(a), len(b))
    return (len(b) > 3 and b in a) or Prefix.similarity(a, b) >= 0.7 * shorter > 2


def _telling(words: tuple[str, ...]) -> list[str]:
    return [word for word in words if word not in _BLAND and len(word) > 2 and word.isalpha()]

"""Whether two printed names can be one person, and how well they agree."""

from byline.names.comparable import ComparableName, NamePart, comparable_name
from byline.names.folding import words
from byline.names.given_names import Fit, Parts, all_spelled_out, fit_given
from byline.names.name import Name

__all__ = ["Fit", "blocking_keys", "compatible", "family_key", "fit"]


def family_key(name: Name) -> str:
    """A blocking key that most printings of a name share: the family name's last word."""
    return (words(name.family) or [""])[-1]


def blocking_keys(name: Name) -> frozenset[str]:
    """Keys for an index that misses nothing: compatible names always share one."""
    return comparable_name(name).keys


def compatible(a: Name, b: Name) -> bool:
    """Whether nothing in the two spellings says that they are different people."""
    return fit(a, b) is not None


def fit(a: Name, b: Name) -> Fit | None:
    """How well two names agree, or None where they are different people's."""
    x, y = comparable_name(a), comparable_name(b)
    if x.keys.isdisjoint(y.keys) or not x.family or not y.family or _marked_apart(x, y):
        return None
    if x.family_letters == y.family_letters:
        found = fit_given(x.given, y.given, x.east_asian)
    elif _particles_differ(x.particles, y.particles):
        return None
    else:
        found = _fit_compound(x, y) or _fit_compound(y, x)
    return found or _fit_letters(x, y)


def _marked_apart(x: ComparableName, y: ComparableName) -> bool:
    """Father and son, or two names in Han characters that only sound alike."""
    if x.generation and y.generation and x.generation != y.generation:
        return True
    return bool(x.characters and y.characters) and x.characters != y.characters


def _particles_differ(a: str, b: str) -> bool:
    """De Luca is not Di Luca, but "van" may be short for "van der", and Al- is El-."""
    return a not in b and b not in a and {a, b} != {"al", "el"}


def _fit_letters(x: ComparableName, y: ComparableName) -> Fit | None:
    """The same letters, split at another place or with the family name first."""
    letters = x.given_letters + x.family_letters
    if min(len(x.given_letters) or 2, len(y.given_letters) or 2) < 2:
        return None
    if letters == y.given_letters + y.family_letters and _split_between_words(x, y):
        return Fit(True, True, 1, 0, True)
    if x.given_letters == y.family_letters and x.family_letters == y.given_letters:
        return Fit(True, False, 1, 0, True)
    if _first_name(x) == y.family_letters and _first_name(y) == x.family_letters:
        return Fit(True, False, 1, 0, False) if 1 in (len(x.given), len(y.given)) else None
    if letters == y.family_letters + y.given_letters and len(x.given) + len(y.given) > 2:
        return Fit(True, False, 1, 0, True) if all_spelled_out(x.given + y.given) else None
    return None


def _first_name(form: ComparableName) -> str:
    """The first given name, where only initials follow it."""
    first, *rest = form.given or [NamePart("", True)]
    return first.text if not first.initial and all(part.initial for part in rest) else ""


def _split_between_words(x: ComparableName, y: ComparableName) -> bool:
    """Jan Sen is not Jansen: both need a given name, and one a word to spare."""
    shorter, longer = sorted((x, y), key=lambda form: len(form.given_letters))
    return bool(shorter.given) and len(longer.given) > 1 and not longer.given[-1].initial


def _fit_compound(short: ComparableName, long: ComparableName) -> Fit | None:
    """Fit a family name that is one part of another, wherever that other's was taken to start."""
    whole = long.given + _as_parts(long.family)
    earliest = len(long.given) if long.east_asian or short.east_asian else 1
    for place in reversed(range(min(earliest, len(long.given)), len(whole))):
        if whole[place].initial or whole[place].text != short.family[-1]:
            continue
        ours, theirs = short.given + _as_parts(short.family[:-1]), whole[:place]
        if not short.given or not long.given:
            return Fit(False, False, 0, 0, False)
        found = fit_given(ours, theirs, east_asian=False)
        if found is None and len(short.family) == 1 and place > len(long.given):
            found = _fit_middle_initials(short.given, long.given)
        if found:
            intact = place == len(whole) - 1 and found.balanced and _same_particles(short, long)
            return found._replace(plain=found.plain and intact)
    return None


def _fit_middle_initials(a: Parts, b: Parts) -> Fit | None:
    """DW Mackey may be Daniel Foreman-Mackey; Ana Pérez López is not Ana García López."""
    return fit_given(a, b, east_asian=False) if all(p.initial for p in a[1:]) else None


def _same_particles(x: ComparableName, y: ComparableName) -> bool:
    return x.particles == y.particles or len(x.family) != len(y.family)


def _as_parts(family: tuple[str, ...]) -> Parts:
    return tuple([NamePart(word, len(word) == 1) for word in family])

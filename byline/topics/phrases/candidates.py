"""The phrases that could be a paper's keyphrases, and where each occurs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from byline.topics.phrases.passages import Passage

LONGEST = 4
_JOINERS = frozenset({"of", *"123456789"})


@dataclass(slots=True)
class CandidatePhrase:
    """A phrase of the paper's own text. Places are counted in tokens."""

    key: str
    size: int
    first: int
    count: int = 0
    opens: int = 0
    """The occurrences with no word of a longer phrase on their left."""
    closes: int = 0
    whole: int = 0
    """The occurrences that both open and close."""
    last: int = 0
    in_contexts: list[int] = field(default_factory=lambda: [0, 0])
    """How many cited contexts hold it, and how many citing ones."""
    whole_in_contexts: int = 0


def _spans(text: Passage) -> Iterator[tuple[str, int, int]]:
    """The key, start and end of each run of words, "theory of mind" and "type 2 diabetes"."""
    keys, total = text.keys, len(text.keys)
    for start, key in enumerate(keys):
        if not key:
            continue
        yield key, start, start + 1
        for at in range(start + 1, min(total, start + LONGEST)):
            if keys[at]:
                key = f"{key} {keys[at]}"
                yield key, start, at + 1
            elif at == start + 1 and (joiner := text.printed[at].lower()) in _JOINERS:
                key = f"{key} {joiner}"
            else:
                break


def candidates(text: Passage) -> dict[str, CandidatePhrase]:
    found: dict[str, CandidatePhrase] = {}
    keys = [*text.keys, ""]
    for key, start, end in _spans(text):
        one = found.get(key) or found.setdefault(key, CandidatePhrase(key, end - start, start))
        opens, closes = not keys[start - 1], not keys[end]
        one.count += 1
        one.opens += opens
        one.closes += closes
        one.whole += opens and closes
        one.last = start
    return found


def count_in_contexts(
    found: dict[str, CandidatePhrase], contexts: Iterable[Passage], kind: int
) -> None:
    """Count whole phrases, once a context."""
    for context in contexts:
        keys = [*context.keys, ""]
        held: dict[str, bool] = {}
        for key, start, end in _spans(context):
            if key in found:
                held[key] = held.get(key) or not (keys[start - 1] or keys[end])
        for key, whole in held.items():
            found[key].in_contexts[kind] += 1
            found[key].whole_in_contexts += whole

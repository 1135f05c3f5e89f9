"""Score a profile tagger by exact spans."""

from collections import Counter
from collections.abc import Callable, Sequence

from byline.documents.profiles.tagger import TaggedSpan
from byline.documents.profiles.tokens import Tokens
from training import profiles_data as data


def tally(
    tag: Callable[[Tokens], list[TaggedSpan]], tested: Sequence[data.Tagged]
) -> Counter[object]:
    """A span outside the stretches that `read_profile` tags counts as missed."""
    counts: Counter[object] = Counter()
    for page in tested:
        read = data.as_read(page)
        said = set(tag(read.tokens))
        right = said.intersection(read.spans)
        for kind, spans in (("right", right), ("given", said), ("given", page.spans)):
            counts.update((kind, key) for span in spans for key in (span.tag, "all"))
    return counts


def f1(counts: Counter[object], key: str = "all") -> float:
    return 2 * counts["right", key] / counts["given", key]

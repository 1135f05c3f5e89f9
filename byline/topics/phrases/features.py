"""What is known of each candidate phrase: its words, and its measures in the text and contexts."""

from collections import Counter
from collections.abc import Callable, Iterable
from math import log1p

from byline.topics.phrases.candidates import CandidatePhrase, candidates, count_in_contexts
from byline.topics.phrases.citetextrank import CitationContext, cossims, strengths
from byline.topics.phrases.passages import Passage, passage

MAX_CONTEXTS = 500
"""Of each kind. More add time and nothing else."""
_CONTEXT_CHARACTERS = 2_000


def read_contexts(texts: Iterable[str] | str | None) -> list[Passage]:
    """Sources repeat contexts, and their order means nothing."""
    distinct = {texts} if isinstance(texts, str) else set(filter(None, texts or ()))
    return [passage(text[:_CONTEXT_CHARACTERS]) for text in sorted(distinct)[:MAX_CONTEXTS]]


def _is_shouted(words: list[str]) -> bool:
    return sum(map(str.isupper, words)) > 0.6 * sum(map(str.isalpha, words))


class PhraseEvidence:
    """One paper's candidates. `idf` gives the rarity of a word's or a phrase's key."""

    def __init__(
        self,
        title: str | None,
        abstract: str | None,
        cited: Iterable[str] | None,
        citing: Iterable[str] | None,
        idf: Callable[[str], float],
    ) -> None:
        head, body = passage(title), passage(abstract)
        self.title_end = len(head.keys)
        self.text = Passage(
            [*head.printed, "\n", *body.printed, "\n"], [*head.keys, "", *body.keys, ""]
        )
        self.lowered = [token.lower() for token in self.text.printed]
        self.shouted = _is_shouted(head.printed), _is_shouted(body.printed)
        self.candidates = candidates(self.text)
        self._idf = idf
        kinds = read_contexts(cited), read_contexts(citing)
        for kind, contexts in enumerate(kinds):
            count_in_contexts(self.candidates, contexts, kind)
        self._contexts = len(kinds[0]), len(kinds[1])
        everything = [CitationContext(one.keys) for one in (self.text, *kinds[0], *kinds[1])]
        weights = strengths(everything, cossims(everything[0], everything, idf))
        heaviest = max(weights.values(), default=0.0) or 1.0
        self._strength = {word: weight / heaviest for word, weight in weights.items()}
        self._counts = Counter(self.text.keys)
        self._in_title = set(head.keys)
        self._in_longer = self._longer_counts()

    def _longer_counts(self) -> dict[str, tuple[int, int]]:
        """For each phrase, the most uses of one a word longer: in the text, and in contexts."""
        most: dict[str, tuple[int, int]] = {}
        for one in self.candidates.values():
            if one.size > 1:
                for part in (one.key.partition(" ")[2], one.key.rpartition(" ")[0]):
                    count, contexts = most.get(part, (0, 0))
                    most[part] = max(count, one.count), max(contexts, sum(one.in_contexts))
        return most

    def cues(self, one: CandidatePhrase) -> list[str]:
        """Words and endings, which stand in for a part-of-speech tagger and a thesaurus."""
        start, end, words = one.first, one.first + one.size, self.lowered
        first, last, long = words[start], words[end - 1], one.size > 1
        return [
            f"k {one.key}",
            f"f{long:d} {first}",
            f"s{long:d} {first[-3:]}",
            f"l{long:d} {last}",
            f"L {last}",
            f"e{long:d} {last[-3:]}",
            f"E {last[-2:]}",
            f"p {words[start - 1]}",
            f"P {words[start - 1][-2:]}",
            f"n {words[end]}",
            f"N {words[end][-2:]}",
            *(f"w {word}" for word in one.key.split()),
        ]

    def glance(self, one: CandidatePhrase) -> list[float]:
        """The few measures that are worked out for every candidate."""
        in_contexts = sum(one.in_contexts)
        long = one.size > 1
        return [
            one.size == 1,
            one.size == 2,
            one.size == 3,
            log1p(one.count),
            log1p(one.count) * long,
            log1p(one.whole),
            one.opens / one.count,
            one.closes / one.count,
            log1p(one.first),
            one.first < self.title_end,
            log1p(in_contexts),
            log1p(in_contexts) * long,
            log1p(one.whole_in_contexts),
            log1p(sum(self._contexts)),
        ]

    def measures(self, one: CandidatePhrase) -> list[float]:
        """All the measures, for the candidates that pass the first look."""
        start, end = one.first, one.first + one.size
        words = [key for key in self.text.keys[start:end] if key]
        printed = self.text.printed[one.last : one.last + one.size]
        rarity = [self._idf(word) for word in words]
        strength = [self._strength[word] for word in words]
        counts = [self._counts[word] for word in words]
        in_contexts = sum(one.in_contexts)
        longer, longer_in_contexts = self._in_longer.get(one.key, (0, 0))
        cased = not self.shouted[one.last > self.title_end]
        return [
            *self.glance(one),
            one.key.count(" "),
            len(one.key) / one.size,
            len(self.text.keys),
            one.last / len(self.text.keys),
            one.count * self._idf(one.key),
            self._idf(one.key),
            self._idf(one.key) - max(rarity),
            min(rarity),
            max(rarity),
            rarity[-1],
            min(strength),
            sum(strength) / len(words),
            sum(s * r for s, r in zip(strength, rarity, strict=True)),
            one.count / min(counts),
            one.count / max(counts),
            sum(word in self._in_title for word in words) / len(words),
            longer / one.count,
            (longer_in_contexts + 0.5) / (in_contexts + 1),
            one.in_contexts[0] / (self._contexts[0] + 1),
            one.in_contexts[1] / (self._contexts[1] + 1),
            in_contexts / (sum(self._contexts) + 2) * self._idf(one.key),
            (one.whole + one.whole_in_contexts) / (one.count + in_contexts),
            cased and any(token[1:] != token[1:].lower() for token in printed),
            cased and one.last > self.title_end and all(token[0].isupper() for token in printed),
            self.lowered[end] == "(",
            self.lowered[start - 1] == "(",
        ]

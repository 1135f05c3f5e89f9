"""CiteTextRank (Gollapalli and Caragea, 2014): PageRank over the words of a paper's contexts."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import sqrt

WINDOW = 10
ALPHA = 0.85
_TOLERANCE = 1e-6

Graph = dict[str, dict[str, float]]


@dataclass(frozen=True, slots=True)
class CitationContext:
    """The paper's own text (the global context), or the text around a citation of it or by it."""

    tokens: Sequence[str]
    """The empty string stands for a token that is no candidate word."""
    weight: float = 1.0
    """Lambda, the importance of this type of context."""


def cossims(
    document: CitationContext, contexts: Iterable[CitationContext], idf: Callable[[str], float]
) -> list[float]:
    """The cosine between the tf-idf vectors of each context and the document."""
    own, own_length = _tf_idf(document, idf)
    found = []
    for context in contexts:
        vector, length = _tf_idf(context, idf)
        product = sum(value * own[word] for word, value in vector.items() if word in own)
        found.append(product / (length * own_length) if product else 0.0)
    return found


def _tf_idf(
    context: CitationContext, idf: Callable[[str], float]
) -> tuple[dict[str, float], float]:
    vector = {word: n * idf(word) for word, n in Counter(filter(None, context.tokens)).items()}
    return vector, sqrt(sum(value * value for value in vector.values()))


def edge_weights(
    document: CitationContext,
    citations: Sequence[CitationContext],
    idf: Callable[[str], float],
    window: int = WINDOW,
) -> Graph:
    """Equation 1: w(i, j) is the sum over contexts of lambda * cossim * co-occurrences."""
    contexts = [document, *citations]
    graph: Graph = {word: defaultdict(float) for one in contexts for word in one.tokens if word}
    for context, cossim in zip(contexts, cossims(document, contexts, idf), strict=True):
        weight = context.weight * cossim
        for at, word in enumerate(context.tokens if weight else ()):
            for other in context.tokens[at + 1 : at + window] if word else ():
                if other and other != word:
                    graph[word][other] += weight
                    graph[other][word] += weight
    return graph


def page_rank(graph: Mapping[str, Mapping[str, float]], alpha: float = ALPHA) -> dict[str, float]:
    """Equation 2: s(i) = (1 - alpha) + alpha * sum over neighbours j of w(j, i) / w(j) * s(j)."""
    strength = {word: sum(edges.values()) for word, edges in graph.items()}
    scores = dict.fromkeys(graph, 1.0)
    change = 1.0
    while change > _TOLERANCE:
        change = 0.0
        for word, edges in graph.items():
            inflow = sum(w / strength[other] * scores[other] for other, w in edges.items())
            score = 1 - alpha + alpha * inflow
            change, scores[word] = max(change, abs(score - scores[word])), score
    return scores


def strengths(
    contexts: Sequence[CitationContext], similarities: Sequence[float]
) -> dict[str, float]:
    """Return each word's number of occurrences, weighted as in equation 1.

    On an undirected graph this is close to the word's PageRank, and it needs only one pass.
    """
    found: dict[str, float] = defaultdict(float)
    for context, cossim in zip(contexts, similarities, strict=True):
        weight = context.weight * cossim
        for word in filter(None, context.tokens):
            found[word] += weight
    return found

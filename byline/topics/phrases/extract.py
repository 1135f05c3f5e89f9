"""The keyphrases of one paper."""

import re
from collections.abc import Iterable
from math import ceil

from byline.plain_numbers import is_missing, list_length
from byline.topics.phrases.candidates import CandidatePhrase
from byline.topics.phrases.citetextrank import CitationContext, edge_weights, page_rank
from byline.topics.phrases.model import (
    SHORTLIST,
    PhraseEvidence,
    PhraseModel,
    read_contexts,
    shipped_model,
)

_NO_SUBJECT = re.compile(
    r"\w|.*\d{5}.*|ClinicalTrials|[kMGT]eV|[kMGT]Hz|mmHg|CI|SD|IQR|[npμmck](?:g|m|s|[lL]|mol)"
    r"|(?:[npμmk]?(?:g|mol|[lL])|I?U|k?m)/\w{1,3}(?:/\w{1,3})?"
)
"""A single letter, registry number or unit. The model likes these, because they are rare."""


def keyphrases(
    title: str | None,
    abstract: str | None,
    *,
    cited: Iterable[str] = (),
    citing: Iterable[str] = (),
    top: int = 10,
    model: PhraseModel | None = None,
) -> list[str]:
    """Up to `top` phrases of the title and abstract, the best first.

    `cited` holds the text around other papers' citations of this one, and `citing` the text
    around the citations that it makes. Both help, and neither is needed.
    """
    model, top = model or shipped_model(), list_length(top)
    title, abstract = (None if is_missing(text) else text for text in (title, abstract))
    evidence = PhraseEvidence(title, abstract, cited, citing, model.idf)
    ranked = model.ranked(evidence, SHORTLIST * ceil(top / 10))
    whole = _without_overlaps(_with_its_head(one, evidence) for one in ranked)
    spelled = (_spelling(one, evidence) for one in whole)
    return [phrase for phrase in spelled if not _NO_SUBJECT.fullmatch(phrase)][:top]


def cite_text_rank(
    title: str | None,
    abstract: str | None,
    *,
    cited: Iterable[str] = (),
    citing: Iterable[str] = (),
    top: int = 10,
    lambdas: tuple[float, float, float] = (1.0, 1.0, 1.0),
) -> list[str]:
    """CiteTextRank as published: a run of up to three words scores the sum of their PageRanks.

    `lambdas` weigh the global, cited and citing contexts. `keyphrases` is better and faster.
    """
    idf = shipped_model().idf
    evidence = PhraseEvidence(title, abstract, (), (), idf)
    citations = [
        CitationContext(one.keys, weight)
        for texts, weight in zip((cited, citing), lambdas[1:], strict=True)
        for one in read_contexts(texts)
    ]
    keys = evidence.text.keys
    scores = page_rank(edge_weights(CitationContext(keys, lambdas[0]), citations, idf))
    runs = [one for one in evidence.candidates.values() if one.whole and one.size <= 3]
    runs.sort(key=lambda one: -sum(scores.get(key, 0) for key in keys[one.first :][: one.size]))
    return [_spelling(one, evidence) for one in runs[: list_length(top)]]


def _with_its_head(one: CandidatePhrase, evidence: PhraseEvidence) -> CandidatePhrase:
    """Extend a word to the whole phrase if it occurs only in one like "freedom of expression"."""
    if one.size == one.count == one.whole == 1 and evidence.lowered[one.first - 1] == "of":
        return evidence.candidates.get(f"{evidence.text.keys[one.first - 2]} of {one.key}", one)
    return one


def _without_overlaps(ranked: Iterable[CandidatePhrase]) -> list[CandidatePhrase]:
    kept: list[CandidatePhrase] = []
    for one in ranked:
        if not any(_is_inside(one, b) or _overlaps(one, b) for b in kept[:SHORTLIST]):
            kept.append(one)
    return kept


def _is_inside(one: CandidatePhrase, better: CandidatePhrase) -> bool:
    """Whether a phrase occurs only inside a better one, and so adds nothing."""
    return f" {one.key} " in f" {better.key} " and one.count <= better.count


def _overlaps(one: CandidatePhrase, better: CandidatePhrase) -> bool:
    """Whether a phrase is a better one's words cut wrongly: "D deficiency" beside "vitamin D"."""
    ours, theirs = one.key.split(), better.key.split()
    overlap = (ours[0] == theirs[-1] and not one.opens) or (
        ours[-1] == theirs[0] and not one.closes
    )
    return overlap and one.count == 1 and min(one.size, better.size) > 1


def _spelling(one: CandidatePhrase, evidence: PhraseEvidence) -> str:
    """Return the phrase as last printed, without the capitals of a title or a sentence's start."""
    printed, start = evidence.text.printed, one.last
    in_title = start < evidence.title_end
    tokens = printed[start : start + one.size]
    if evidence.upper_case[not in_title]:
        return " ".join(tokens).lower()
    if in_title and _is_title_case(evidence):
        return " ".join(map(_without_capital, tokens))
    if printed[start - 1] in ".?!:\n" and all(token.islower() for token in tokens[1:]):
        tokens[0] = _without_capital(tokens[0])
    return " ".join(tokens)


def _is_title_case(evidence: PhraseEvidence) -> bool:
    """Whether most of the title's words have capitals. If not, a capital marks a name."""
    words = zip(evidence.text.printed, evidence.text.keys[: evidence.title_end], strict=False)
    capitals = [token[0].isupper() for token, key in words if key]
    return sum(capitals) > 0.7 * len(capitals)


def _without_capital(token: str) -> str:
    """Lower-case a word. Acronyms and names such as "PageRank" keep their capitals."""
    return "-".join(part.lower() if part[1:].islower() else part for part in token.split("-"))

"""Compute each token's features, and tag the tokens with a conditional random field (CRF)."""

import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from byline.documents.homepages.vocabulary import is_common_word, name_weight
from byline.documents.profiles.phrases import PhraseKind, ProfilePhrase, institutions, phrases_in
from byline.documents.profiles.tokens import CLASS_OF, Tokens
from byline.learning.linear import SLOTS, STEPS_PER_UNIT, slot_of
from byline.learning.model_file import ModelFile

_CONTEXT_WORDS = {
    "label": {
        "phone": """phone tel telephone voice ph mobile cell telefon telefono telefone office
            tlphone call t p""",
        "fax": "fax facsimile telefax faxno f telecopie",
        "mail": "email mail mailto courriel correo",
        "other": "isbn issn doi pp vol box grant patent orcid pages",
    },
    "tense": {
        "past": """was were received obtained earned completed graduated got did previously formerly
            former prior before worked spent served joined holds held until bs ba bsc ms ma msc
            degree diploma btech alumnus""",
        "present": "am is m currently now presently since direct position title",
        "others": """advisor adviser advised supervisor supervision supervised secretary
            administrative admin webmaster congratulations students looking seeking openings""",
    },
    "section": {
        "past": "education experience employment degrees history",
        "papers": "publications papers proceedings journal conference talks news awards honors",
        "teaching": "courses students teaching alumni",
        "contact": "contact address office",
        "about": "biography bio about",
    },
}
_CUES = {
    kind: {word: value for value, listed in values.items() for word in listed.split()}
    for kind, values in _CONTEXT_WORDS.items()
}
_REACH = {"label": 8, "tense": 30, "section": 150}
"""For how many tokens each kind of cue word stays in effect."""
_EMPHASIS = 3
"""A phrase's edges count this many times, so that training trusts them before single words."""


def token_features(tokens: Tokens) -> list[list[str]]:
    padded = ["^", "^", *map(_masked, tokens.folded), "$", "$"]
    classes = f"^^{tokens.classes}$$"
    contexts = _context_cues(tokens)
    has_lines = any(tokens.opens_line)
    opens = [*tokens.opens_line, True]
    rows = []
    for at, printed in enumerate(tokens.printed):
        own = classes[at + 2]
        row = ["bias", f"word {padded[at + 2]}", f"class {own}", f"shape {_shape(printed)}"]
        row += [f"before {padded[at + 1]}", f"after {padded[at + 3]}", f"place {at.bit_length()}"]
        row += [f"two before {padded[at]}", f"pair {classes[at + 1 : at + 3]}", *contexts[at]]
        row += [f"next {classes[at + 2 : at + 4]}", f"three {classes[at + 1 : at + 4]}"]
        if has_lines:
            row += [f"opens {opens[at]}", f"line {opens[at]} {opens[at + 1]} {own}"]
        if at and tokens.end(at - 1) == tokens.starts[at]:
            row.append(f"glued {classes[at + 1 : at + 3]}")
        rows.append(row)
    phrases = phrases_in(tokens)
    _add_phrases(rows, tokens, phrases, contexts)
    _add_institutions(rows, tokens, phrases, contexts)
    return rows


def _add_phrases(
    rows: list[list[str]], tokens: Tokens, phrases: list[ProfilePhrase], contexts: list[list[str]]
) -> None:
    seen: Counter[object] = Counter()
    spellings = Counter(tuple(tokens.folded[start:end]) for start, end, _ in phrases)
    outside = set(range(len(tokens)))
    for place, phrase in enumerate(phrases):
        start, end, form = phrase
        spelled = tuple(tokens.folded[start:end])
        facts = [*contexts[start], *_phrase_features(tokens, phrase), f"place {start.bit_length()}"]
        facts += [f"earlier {min(seen[form], 4)}", f"repeat {spelled in seen}"]
        facts.append(f"near the end {len(tokens) > 300 and len(tokens) - end < 60}")
        facts.append(f"recurs {spellings[spelled] > 1}")
        if place and (gap := start - phrases[place - 1].end) < 5:
            facts.append(f"follows {phrases[place - 1].form} {gap > 1}")
        if place + 1 < len(phrases) and (gap := phrases[place + 1].start - end) < 5:
            facts.append(f"precedes {phrases[place + 1].form} {gap > 1}")
        seen.update((form, spelled))
        described = [f"{form} {fact}" for fact in facts]
        for at in range(start, end):
            part = "first" if at == start else "inner"
            rows[at] += [f"{part} {form}", part] * _EMPHASIS
            rows[at].append(f"{part} {form} {tokens.classes[at]}")
            # Only the ends carry the context, so that length makes a phrase no likelier.
            if at in (start, end - 1):
                rows[at] += described
        if end < len(rows):
            rows[end] += [f"past {form}", f"past {form} {tokens.classes[end : end + 2]}"]
        outside.difference_update(range(start, end))
    for at in outside:
        rows[at] += ["in no phrase"] * _EMPHASIS


def _add_institutions(
    rows: list[list[str]], tokens: Tokens, phrases: list[ProfilePhrase], contexts: list[list[str]]
) -> None:
    for place, run in enumerate(institutions(tokens, phrases)):
        start, end = run[0].start, run[-1].end
        facts = [*contexts[start], f"earlier {min(place, 4)}", f"{run[0].form} {run[-1].form}"]
        facts.append(f"before an address {'9' in tokens.classes[end : end + 4]}")
        rows[start] += ["opens institution"] * _EMPHASIS + [f"institution {f}" for f in facts]
        for at in range(start + 1, end):
            rows[at] += ["in institution"] * _EMPHASIS
        if end < len(rows):
            rows[end] += ["past institution"] * _EMPHASIS


def _phrase_features(tokens: Tokens, phrase: ProfilePhrase) -> list[str]:
    start, end, form = phrase
    before = [word for word in tokens.folded[max(0, start - 4) : start] if word.isalnum()]
    after = tokens.folded[end : end + 8]
    facts = [f"led by {_masked(before[-1]) if before else '^'}", f"size {min(end - start, 6)}"]
    facts.append(f"closed by {tokens.classes[end : end + 1]}")
    if form is PhraseKind.NUMBER:
        facts.append(f"digits {min(sum(map(str.isdigit, ''.join(tokens.printed[start:end]))), 13)}")
        if len(after) > 2 and after[0] == "(" and after[2] == ")":
            facts.append(f"then {_CUES['label'].get(after[1])}")
        return facts
    facts.append(f"year near {any(map(_is_year, before + after))}")
    if form is PhraseKind.RANK:
        facts.append(f"head {tokens.folded[end - 1]} {end - start > 1}")
        is_title = tokens.classes[end : end + 2].lstrip(".")[:1] in ("N", "i")
        facts.append(f"before a name {is_title and end - start == 1}")
    elif form is not PhraseKind.EMAIL:
        facts.append(f"classes {tokens.classes[start : start + 2]} {tokens.classes[end - 1]}")
    if form is not PhraseKind.EMAIL and before:
        facts.append(f"after a name {name_weight(before[-1]) > 1.5}")
    return facts


def _context_cues(tokens: Tokens) -> list[list[str]]:
    """Return, for each token, the latest cue of each kind that is still in effect."""
    last: dict[str, tuple[str, int]] = {}
    contexts = []
    for at, word in enumerate(tokens.folded):
        contexts.append([name for name, until in last.values() if at <= until])
        if _ends_sentence(tokens, at):
            last.pop("tense", None)
        for kind, cues in _CUES.items():
            if word in cues and (kind != "section" or tokens.printed[at][0].isupper()):
                last[kind] = f"{kind} {cues[word]}", at + _REACH[kind]
        if _is_degree(tokens, at):
            last["tense"] = "tense degree", at + 14
    return contexts


def _ends_sentence(tokens: Tokens, at: int) -> bool:
    return tokens.folded[at] == "." and at > 0 and len(tokens.folded[at - 1]) > 4


def _is_degree(tokens: Tokens, at: int) -> bool:
    """Whether a degree such as "Ph.D." ends here. "Ph.D. student" is a position instead."""
    spelled = "".join(tokens.folded[max(0, at - 2) : at + 1])
    if tokens.folded[at] != "phd" and spelled not in ("ph.d", "b.s", "m.s", "b.a", "m.a", "m.sc"):
        return False
    return "P" not in tokens.classes[at + 1 : at + 3]


def _is_year(word: str) -> bool:
    return len(word) == 4 and word.isdigit() and word[:2] in ("19", "20")


@lru_cache(maxsize=1 << 16)
def _masked(word: str) -> str:
    if word.isdigit():
        return "YEAR" if _is_year(word) else "NUMBER"
    return word if len(word) < 5 or is_common_word(word) or word in CLASS_OF else "RARE"


@lru_cache(maxsize=1 << 16)
def _shape(token: str) -> str:
    if token.isdigit():
        return f"digits {min(len(token), 8)}"
    return "upper" if token.isupper() else "title" if token[0].isupper() else "lower"


class Tag(StrEnum):
    POS = "POS"
    AFFL = "AFFL"
    UNIV = "UNIV"
    EMAIL = "EMAIL"
    PHN = "PHN"
    FAX = "FAX"


MODEL_FILE = ModelFile(__file__, "tagger.bin")
TAGS = list(Tag)
STATES = 1 + 2 * len(TAGS)
"""State 0 is outside every span; 2k+1 begins the kth tag, and 2k+2 continues it."""

MIN_PROBABILITY = 0.42

Matrix = NDArray[np.float64]


class TaggedSpan(NamedTuple):
    start: int
    end: int
    tag: Tag


def allowed_moves() -> NDArray[np.bool_]:
    """A span is continued only after it has begun."""
    allowed = np.ones((STATES, STATES), dtype=bool)
    for state in range(2, STATES, 2):
        allowed[:, state] = False
        allowed[state - 1 : state + 1, state] = True
    return allowed


@dataclass(frozen=True, slots=True, eq=False)
class ProfileTagger:
    slots: NDArray[np.int32]
    """The slots that have weights, in order."""
    weights: Matrix
    moves: Matrix

    def tag(self, tokens: Tokens) -> list[TaggedSpan]:
        """Return the token spans that are likely to be exactly right, in order."""
        taken: list[TaggedSpan] = []
        likely = self._likely_spans(self._scores(tokens)) if len(tokens) else ()
        for _, span in sorted(likely, reverse=True):
            if all(span.end <= other.start or other.end <= span.start for other in taken):
                taken.append(span)
        return sorted(taken)

    def _scores(self, tokens: Tokens) -> Matrix:
        rows = token_features(tokens)
        slots = np.array([slot_of(feature) for row in rows for feature in row])
        places = np.searchsorted(self.slots, slots).clip(max=len(self.slots) - 1)
        known = self.weights[places] * (self.slots[places] == slots)[:, None]
        return np.add.reduceat(known, [0, *accumulate(map(len, rows[:-1]))])

    def _likely_spans(self, scores: Matrix) -> Iterator[tuple[float, TaggedSpan]]:
        """Yield spans with their probability, which is lower if either end is in doubt."""
        moves = np.exp(self.moves) * allowed_moves()
        emitted = np.exp(scores - scores.max(axis=1, keepdims=True))
        # The backward probability of each state, up to a factor for each token.
        ahead = np.ones_like(emitted)
        for at in range(len(scores) - 1, 0, -1):
            row = moves @ (emitted[at] * ahead[at])
            ahead[at - 1] = row / row.max()
        # Given the text, the states are a Markov chain, and steps[at] leads into token `at`.
        steps = moves * (emitted * ahead)[:, None, :]
        steps /= steps.sum(axis=2, keepdims=True) + 1e-300
        chances = np.eye(STATES)[0]
        for start, step in enumerate(steps):
            chances = chances @ step
            if chances[0] < 1 - MIN_PROBABILITY:
                for place in np.flatnonzero(chances[1::2] >= MIN_PROBABILITY).tolist():
                    yield from _endings(steps, start, place, chances[2 * place + 1])

    def to_bytes(self) -> bytes:
        steps = (np.vstack([self.moves, self.weights]) * STEPS_PER_UNIT).round()
        table = np.column_stack([np.r_[[SLOTS] * STATES, self.slots], steps])
        return zlib.compress(table.astype("<i4").tobytes(), 9)

    @classmethod
    def from_bytes(cls, data: bytes) -> "ProfileTagger":
        table = np.frombuffer(zlib.decompress(data), "<i4").reshape(-1, 1 + STATES)
        weights = table[:, 1:] / STEPS_PER_UNIT
        return cls(table[STATES:, 0].astype(np.int32), weights[STATES:], weights[:STATES])


@cache
def shipped_tagger() -> ProfileTagger:
    return ProfileTagger.from_bytes(MODEL_FILE.read_bytes())


def _endings(
    steps: Matrix, start: int, place: int, chance: float
) -> Iterator[tuple[float, TaggedSpan]]:
    state, inner = 2 * place + 1, 2 * place + 2
    for end in range(start + 1, len(steps) + 1):
        goes_on = chance * steps[end, state, inner] if end < len(steps) else 0.0
        if chance - goes_on >= MIN_PROBABILITY:
            yield chance - goes_on, TaggedSpan(start, end, TAGS[place])
        if goes_on < MIN_PROBABILITY:
            return
        state, chance = inner, goes_on

"""Find a homepage's research description: the passage that scores highest for one subject."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from byline.documents.homepages.page import WebPage
from byline.learning.model_file import ModelFile
from byline.topics.arrays import Array, pack_arrays, unpack_arrays
from byline.topics.lda.model import TopicModel
from byline.topics.term_counts import count_terms

MODEL_FILE = ModelFile(__file__, "subjects.bin")
SEGMENT_WORDS = 50
MAX_CHARACTERS = 50_000
"""How much of a page is read. A description comes before a long list of papers."""

CUE = re.compile(
    r"research (?:interests?|areas?|focus|topics?|summary|statement|overview|expertise)"
    r"|(?:areas?|fields?) of (?:research|interest|expertise|speciali[sz]ation)"
    r"|\b(?:my|his|her|their|our|\w+['’]s) (?:\w+ ){0,2}(?:research|interests)"
    r" (?:is|are|lies?|focus|cent|aims?|includ|span|concern|involv|explor|examin|investigat|deals)"
    r"|(?:\bam|\bis|['’]m) (?:\w+ )?interested in|\bI (?:work on|study)\b"
    r"|^(?:interests|expertise)\b"
    r"|interessi di ricerca|forschungs(?:interessen|schwerpunkte|gebiete)"
    r"|(?:thèmes|domaines) de recherche|líneas de investigación",
    re.IGNORECASE,
)
"""Words that announce a description, in any field."""

_OTHER_SECTION = re.compile(
    r"(?:(?:selected|recent|current|short|latest|professional|journal|conference) ){0,2}"
    r"(?:teaching|publications?|papers|education|contact|bio(?:graphy)?|awards|honou?rs|news"
    r"|books|languages|vitae?|talks"
    r"|students|courses|experience|service|links|cv|curriculum vitae|office|e-?mail|phone|address)"
    r"(?: (?:and|&) \w+| information| hours| me| taught)?\s*(?::|$)",
    re.IGNORECASE,
)
_BREAK = re.compile(
    r"(?<=[a-z)]{3}[.!?])(?<!Prof\.)\s+(?=[A-Z])|(?<=[^A-Z\s])\s+(?=Research Interests)"
)


def sentences_of(page: str | bytes | Sequence[str]) -> list[str]:
    """Split a page into sentences, headings and list items, and cut up the very long ones."""
    text = WebPage(page).text if isinstance(page, str | bytes) else "\n".join(page)
    found: list[str] = []
    for block in text[:MAX_CHARACTERS].split("\n"):
        for words in map(str.split, _BREAK.split(block)):
            size = len(words) if len(words) <= 1.5 * SEGMENT_WORDS else SEGMENT_WORDS // 4
            found += (" ".join(words[at : at + size]) for at in range(0, len(words), size or 1))
    return found


def segments_of(sentences: Sequence[str]) -> list[range]:
    """Start a segment at each sentence, and end it when it is full or the section ends."""
    sizes = [sentence.count(" ") + 1 for sentence in sentences]
    stops = [bool(_OTHER_SECTION.match(sentence)) for sentence in sentences]
    segments = []
    for start, words in enumerate(sizes):
        end = start + 1
        while end < len(sizes) and not stops[end] and words + sizes[end] / 2 <= SEGMENT_WORDS:
            words, end = words + sizes[end], end + 1
        segments.append(range(start, end))
    return segments


def as_passage(sentences: Sequence[str]) -> str:
    """Join sentences into one line, with punctuation after each heading or list item."""
    marked = [
        sentence + (":" if CUE.search(sentence[-30:]) else ";") * _stands_alone(sentence)
        for sentence in sentences[:-1]
    ]
    return " ".join([*marked, *sentences[-1:]])


def _stands_alone(sentence: str) -> bool:
    """Whether it needs punctuation: it has none, and is not a piece of a long sentence."""
    return sentence[-1] not in ".,;:!?" and sentence.count(" ") + 1 != SEGMENT_WORDS // 4


_KIND = "Byline subject topics 1"
_TOPIC_WORD = 0.001
"""A word belongs to a topic if its probability there, phi, is at least this."""
_LEAST_TOPIC_WORDS = 3
_HALF_AT = 600
"""A score is halved after this many words, since descriptions come before lists of papers."""
_CUE_FACTOR = 4.0
_CUE_FLOOR = 0.1


@dataclass(frozen=True, slots=True)
class Subjects:
    """The topics that are subject areas: `phi` has a row for each of the ascending `codes`."""

    codes: Array
    phi: Array

    def to_bytes(self) -> bytes:
        arrays = {"codes": self.codes, "phi": self.phi.astype(np.float16)}
        return zlib.compress(b"".join(pack_arrays(_KIND, arrays)), 9)


@cache
def shipped_subjects() -> Subjects:
    arrays = unpack_arrays(_KIND, zlib.decompress(MODEL_FILE.read_bytes()))
    return Subjects(arrays["codes"], arrays["phi"].astype(np.float32))


def research_description(
    page: str | bytes | Sequence[str], model: TopicModel | Subjects | None = None
) -> str | None:
    """The passage of up to about 50 words in which a homepage says what its owner works on.

    `page` is HTML, plain text, or the page's blocks of text in order. `model` is best trained on
    papers of the same field; without one, a shipped model serves. None where no passage fits.
    """
    model = model or shipped_subjects()
    sentences = sentences_of(page)
    segments = segments_of(sentences)
    texts = [" ".join(sentences[at] for at in segment) for segment in segments]
    # Each word counts once, by the square root of phi, because a description names several things
    # while a list of papers repeats one.
    counts = count_terms(texts, model.codes)[0]
    present = replace(counts, values=np.sign(counts.values))
    belongs = (model.phi >= _TOPIC_WORD).astype(np.float32)
    by_topic = (present @ np.sqrt(model.phi)) * (present @ belongs >= _LEAST_TOPIC_WORDS)
    scores = by_topic.max(axis=1, initial=0)
    cued = np.array(list(map(_is_announced, sentences, texts)), bool)
    scores[cued] = (scores[cued] + _CUE_FLOOR) * _CUE_FACTOR
    scores /= 1 + np.cumsum([sentence.count(" ") + 1 for sentence in sentences]) / _HALF_AT
    if not scores.any():
        return None
    best = int(scores.argmax())
    chosen = [sentences[at] for at in segments[best]]
    if not cued[best]:
        on_subject = np.flatnonzero(count_terms(chosen, model.codes)[0] @ belongs.max(axis=1))
        chosen = chosen[on_subject[0] : on_subject[-1] + 1]
    return as_passage(chosen)


def _is_announced(opening: str, segment: str) -> bool:
    """Whether a cue opens the segment and text follows it. In a menu, nothing follows."""
    cue = CUE.search(opening)
    return cue is not None and len(segment) - cue.end() > 8

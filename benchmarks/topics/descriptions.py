"""Is a homepage's research description found?

No labels exist, so the 15 words after a hidden "Research interests" heading stand in. The figure is
the percent of test pages whose passage holds most of them.
"""

import re

from benchmarks.rig import Figure, data
from benchmarks.topics.intervals import interval
from byline.topics import research_description
from byline.topics.lda.description import (
    segments_of,
    sentences_of,
    shipped_subjects,
)
from byline.topics.term_counts import count_terms
from byline.topics.words import terms
from training.data import rows

HEADING = re.compile(r"research interests?:?", re.IGNORECASE)


def all_segments(text):
    sentences = sentences_of([text])
    return [" ".join(sentences[at] for at in segment) for segment in segments_of(sentences)]


def segment_scores(segments, model):
    """score(s, t), the sum of phi(w, t) over the words of s. Rows are segments, columns topics."""
    return count_terms(segments, model.codes)[0] @ model.phi


def by_segment_score(text):
    segments = all_segments(text)
    return segments[segment_scores(segments, shipped_subjects()).max(axis=1).argmax()]


def measure(split="test"):
    data("homepage-classification")
    cases = [
        (HEADING.sub("\n", row["text"]), set(terms(" ".join(after.split()[:15]))))
        for row in rows("homepage-classification/faculty-text")
        if row["split"] == split and len(parts := HEADING.split(row["text"])) == 2
        if len(terms(after := parts[1])) > 10
    ]

    def found(method):
        hits = [len(own & set(terms(method(text) or ""))) > len(own) / 2 for text, own in cases]
        return interval([100 * hit for hit in hits])

    yield Figure(
        f"{len(cases)} pages",
        found(lambda text: research_description([text])),
        f"published score {found(by_segment_score)}; "
        f"page's opening {found(lambda text: all_segments(text)[0])}",
    )

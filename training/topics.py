"""Rebuild the subject topics behind `research_description`.

python -m training.topics

LDA is trained on passages of homepages. The topics that are commoner after words such as
"research interests" than elsewhere are subject areas; the rest are contacts, teaching and the like.
"""

import numpy as np

from byline.topics import train_topics
from byline.topics.lda.description import CUE, MODEL_FILE, SEGMENT_WORDS, Subjects
from training.data import rows

TOPICS = 70
WORDS_A_TOPIC = 150
LEAST_LIFT = 1.3


def passages():
    """Those that follow a cue, and the pages cut up evenly."""
    cued, even = [], []
    for row in rows("homepage-classification/faculty-text"):
        if row["split"] != "test":
            text, words = row["text"], row["text"].split()[: 8 * SEGMENT_WORDS]
            cued += (" ".join(text[cue.end() :].split()[:25]) for cue in CUE.finditer(text))
            starts = range(0, len(words), SEGMENT_WORDS)
            even += (" ".join(words[at : at + SEGMENT_WORDS]) for at in starts)
    return cued, even


def train():
    cued, even = passages()
    model = train_topics(cued + even, TOPICS, sweeps=300)
    is_subject = model.mixtures(cued).mean(axis=0) >= LEAST_LIFT * model.mixtures(even).mean(axis=0)
    for topic in model.topics:
        print("subject" if is_subject[topic.number] else "other  ", *topic.words)
    phi = model.phi[:, is_subject]
    phi *= (phi >= np.sort(phi, axis=0)[-WORDS_A_TOPIC]) & (model.counts[:, is_subject] > 1)
    used = phi.any(axis=1)
    return Subjects(model.codes[used], phi[used])


if __name__ == "__main__":
    path = MODEL_FILE.path
    print(path, path.write_bytes(train().to_bytes()), "bytes")

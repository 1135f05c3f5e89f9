"""Rebuild the namesake model's word vectors: `python -m training.namesakes.word_vectors`.

They are a latent semantic analysis of the dev splits' titles, venues and abstracts, without labels.
"""

import json

import numpy as np
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.identity.labelled import SETS, blocks
from byline.identity.namesakes.evidence import TOPICS_FILE, ZERO, hashed, topic_words

AXES, LEAST_PAPERS, LARGEST = 24, 4, 31


def vectors() -> dict[int, str]:
    mentions = [m for name in SETS for block in blocks(name, "dev") for m in block.mentions]
    texts = [f"{m.title} {m.venue or ''} {m.abstract or ''}" for m in mentions]
    counter = TfidfVectorizer(analyzer=topic_words, min_df=LEAST_PAPERS)
    matrix = counter.fit_transform(texts)
    # The first axis only measures how common a word is.
    table = TruncatedSVD(AXES + 1, random_state=0).fit(matrix).components_.T[:, 1:]
    table *= counter.idf_[:, None] / np.linalg.norm(table, axis=1, keepdims=True) ** 0.5
    table = np.rint(table * LARGEST / np.abs(table).max()).astype(int) + ZERO
    stems = counter.get_feature_names_out()
    return {hashed(s): "".join(map(chr, row)) for s, row in zip(stems, table, strict=True)}


if __name__ == "__main__":
    TOPICS_FILE.path.write_text(json.dumps(vectors(), separators=(",", ":"), sort_keys=True) + "\n")

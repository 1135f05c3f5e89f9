"""Rebuild byline/names/likeness.bin: python -m training.name_likeness

Names are the authors in the evaluation data's bibliographies. Non-names are what stands beside
names on a page: pieces of titles, venues, institutions, places, keywords and web-page prose.
The author pages and the collaborations' lists are tests, and are not read here.
"""

import random
import re
import sys
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from byline.learning.hashing import hash32
from byline.names import likeness
from byline.names.folding import words
from byline.names.groups import is_group
from byline.names.parsing import PARTICLES
from training import data

KNOWN_FROM = 4
LEAST_WEIGHT = 3
FIELDS = {"title", "booktitle", "journal", "institution", "location", "publisher", "tech"}
BREAKS = re.compile(r"[,;:()\[\]/|&\d\n]|(?<=\w{6})\. | (?:and|of|for|in|on|the|at|with|to) ")

Phrase = tuple[str, ...]


def rows(*patterns: str) -> Iterator[dict[str, Any]]:
    for path in sorted(path for pattern in patterns for path in data.DATA.glob(pattern)):
        yield from data.rows(str(path))


def papers() -> Iterator[dict[str, Any]]:
    for row in rows("author-disambiguation/*.gz", "corpus/ieee-vis.jsonl.gz", "corpus/astro*.gz"):
        yield from (row["left"], row["right"]) if "left" in row else (row,)


def real_names() -> Iterator[str]:
    yield from (f"{row['given']} {row['family']}" for row in rows("names/acl-names.jsonl.gz"))
    for paper in papers():
        for author in paper.get("coauthors") or paper.get("authors") or ():
            name = author if isinstance(author, str) else author["person"]
            if not re.search(r"[\\\d]|Collaboration|Group|Team|Consortium", name):
                yield " ".join(reversed(name.split(", ")))
    for row in rows("reference-parsing/grobid.jsonl.gz", "reference-parsing/umass.jsonl.gz"):
        for byline in (row["text"][a:b] for a, b, field, _ in row["spans"] if field == "author"):
            if re.search(r"\b[A-Z] ?\.", byline) and not is_group(byline):
                yield from (f"A {word}" for word in re.findall(r"\b[A-Z][^\W\dA-Z]{2,}\b", byline))


def labelled_phrases() -> Iterator[str]:
    for row in rows("reference-parsing/*.gz"):
        yield from (row["text"][a:b] for a, b, field, _ in row["spans"] if field in FIELDS)
    for paper in papers():
        for key in ("title", "venue", "affiliation", "mesh", "keywords", "affiliations"):
            value = paper.get(key) or []
            yield from (v for v in ([value] if isinstance(value, str) else value) if v)
        for author in paper.get("authors") or ():
            if isinstance(author, dict):
                yield author["affiliation"] or ""


def prose() -> Iterator[str]:
    """Runs of lower-case words, which are seldom names, in the pages' many languages."""
    pages = (row["html"] for row in rows("homepage-classification/modern.jsonl.xz"))
    texts = [re.sub(r"(?s)<(script|style).*?</\1>|<[^>]*>", "\n", page) for page in pages]
    texts += [row["text"] for row in rows("homepage-classification/[fu]*.xz")]
    texts += [row["abstract"] or "" for row in rows("experts/reviewer-match.papers.jsonl.gz")]
    for text in texts:
        for run in re.findall(r"(?<= )(?:[a-zß-ÿ]{3,} ){1,2}[a-zß-ÿ]{3,}(?=[ ,.]\s?)", text):
            if PARTICLES.isdisjoint(run.split()):
                yield run
        # A line with a capital only on its first word is a label or a link: "Read more".
        yield from re.findall(r"(?m)^\s*([A-Z][a-zß-ÿ]+(?: [a-zß-ÿ]{2,}){1,2})\s*$", text)


def examples(rng: random.Random) -> tuple[Counter[Phrase], Counter[Phrase]]:
    names = Counter(tuple(likeness.name_words(name)) for name in real_names())
    names = Counter({name: count for name, count in names.items() if 1 < len(name) < 8})
    others: Counter[Phrase] = Counter()
    for phrase in sorted(set(labelled_phrases())):
        for piece in BREAKS.split(phrase):
            parts = tuple(words(piece))
            # "J. Chem" is a fair example, but "A Survey" would teach that initials mean nothing.
            if parts and (len(parts[0]) > 1 or "." in piece):
                others[parts if len(parts) < 5 else parts[: rng.randint(2, 4)]] += 1
    runs = Counter(tuple(words(run)) for run in prose())
    others.update({run: runs[run] for run in rng.sample(sorted(runs), min(len(runs), 120_000))})
    others = Counter({other: count for other, count in others.items() if other not in names})
    for name in sorted(names):
        if (luck := rng.random()) < 0.25:
            names[name[0][0], name[-1]] += 1
        elif luck < 0.35 and len(name[-1]) > 1:
            names[name[-1:]] += 1
    return names, others


def features(phrase: Phrase, known: set[str]) -> Counter[int]:
    initials = sum(len(word) == 1 for word in phrase)
    found = [likeness.shape_feature(initials, len(phrase) - initials)]
    for place, word in enumerate(phrase):
        if len(word) > 1:
            first = place == 0 and len(phrase) > 1
            found += likeness.word_features(word, known=word in known, first=first)
    return Counter(map(hash32, found))


def main() -> None:
    if not data.DATA.is_dir():
        sys.exit("The training data in ../shared is absent.")
    names, others = examples(random.Random(1))
    phrases = [*names, *others]
    labels = np.arange(len(phrases)) < len(names)
    importance = np.minimum(np.sqrt([*names.values(), *others.values()]), 12)
    seen = Counter(word for phrase in phrases for word in phrase if len(word) > 1)
    known = {word for word, count in seen.items() if count >= KNOWN_FROM}
    vectorizer = DictVectorizer(dtype=np.float32)
    matrix = vectorizer.fit_transform(features(phrase, known) for phrase in phrases)
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    held_out = np.arange(len(labels)) % 20 == 0
    model = LogisticRegression(C=1.0, fit_intercept=False, solver="liblinear", random_state=1)
    model.fit(matrix[~held_out], labels[~held_out], importance[~held_out])

    keys = np.array(vectorizer.feature_names_, dtype="<u4")
    weights = np.clip(np.rint(model.coef_[0] * likeness.STEPS_PER_UNIT), -127, 127).astype(np.int8)
    # A known word is kept whatever its weight: its key is what marks it as known.
    kept = (abs(weights) >= LEAST_WEIGHT) | np.isin(keys, [hash32(f"word {w}") for w in known])
    likeness.MODEL_FILE.path.write_bytes(keys[kept].tobytes() + weights[kept].tobytes())
    right = np.mean((matrix[held_out] @ (weights * kept).astype(float) > 0) == labels[held_out])
    print(f"{len(names)} names, {len(others)} others; {right:.2%} right on the held-out twentieth")


if __name__ == "__main__":
    main()

"""Rebuild the hashed set of common words: python -m training.homepages.dictionary

A word is common if it is written in lower case on several sites. No class label is read, nor any
page of a test split or of WebKB's four whole sites.
"""

import re
from collections import defaultdict

from byline.documents.homepages import vocabulary
from training.data import rows
from training.homepages.data import host_of, pages

LOWER_CASE_WORD = re.compile(r"(?<= )[a-z]{1,20}(?=[,.]? )")
FEWEST_SOURCES = 4


def main() -> None:
    texts = [(host_of(r["url"]), r["html"]) for r in pages("webkb") if r["university"] == "misc"]
    texts += [(host_of(row["url"]), row["text"]) for row in pages("faculty-text", "dev")]
    for place, paper in enumerate(rows("experts/reviewer-match.papers.jsonl.gz")):
        texts.append((str(place // 10), paper.get("abstract") or ""))
    sources = defaultdict(set)
    for source, text in texts:
        for word in LOWER_CASE_WORD.findall(text):
            sources[word].add(source)
    common = [word for word, seen in sources.items() if len(seen) >= FEWEST_SOURCES]
    bits = bytearray(vocabulary.DICTIONARY_BITS // 8)
    for place in map(vocabulary.dictionary_bit, common):
        bits[place >> 3] |= 1 << (place & 7)
    vocabulary.DICTIONARY_FILE.path.write_bytes(bits)
    print(f"{len(common)} words")


if __name__ == "__main__":
    main()

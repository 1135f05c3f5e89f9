"""Rebuild byline/names/name_parts.bin: python -m training.name_parts

It counts how many different names have a word first, and how many have it last.
"""

from collections import Counter

from byline.learning.hashing import hash32
from byline.names.folding import words
from byline.names.name_parts import ENTRY, MODEL_FILE, PartOfName
from byline.names.parsing import PARTICLES
from training.name_likeness import real_names

LEAST_SHARE = 0.8


def main() -> None:
    first, last = Counter(), Counter()
    for name in {tuple(words(name)) for name in real_names()}:
        if len(name) > 1:
            first[name[0]] += 1
            last[name[-1]] += 1
    parts = {}
    for word, count in (first + last).items():
        if len(word) > 1 and word not in PARTICLES:
            given, family = (side[word] >= LEAST_SHARE * count for side in (first, last))
            parts[word] = (
                PartOfName.GIVEN if given else PartOfName.FAMILY if family else PartOfName.EITHER
            )
    entries = sorted((hash32(word), part.value) for word, part in parts.items())
    MODEL_FILE.path.write_bytes(b"".join(ENTRY.pack(*entry) for entry in entries))
    print(dict(Counter(part.name for part in parts.values())))


if __name__ == "__main__":
    main()

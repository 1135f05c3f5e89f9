"""Rebuild the hashed counts of names and words that the namesake model weighs its evidence by.

Run `python -m training.namesakes.counts`. Names are counted in the ACL Anthology's list and among
the co-authors of the dev splits; words in the dev splits alone.
"""

import json
from collections import Counter, defaultdict

from benchmarks.identity.labelled import SETS, blocks, rows
from byline.identity.namesakes.evidence import (
    COUNTS_FILE,
    hashed,
    name_keys,
    place_words,
    topic_words,
)
from byline.names.parsing import Name

LEAST_COUNT = 3


def count() -> dict[str, Counter[str]]:
    mentions = [m for name in SETS for block in blocks(name, "dev") for m in block.mentions]
    names = {Name(row["given"] or "", row["family"]) for row in rows("names/acl-names.jsonl.gz")}
    names.update(name for mention in mentions for name in mention.coauthors)
    people = {keys for keys in map(name_keys, names) if all(keys)}
    places = {affiliation for mention in mentions for affiliation in mention.affiliations}
    return {
        "given": Counter(given for given, _ in people),
        "family": Counter(family for _, family in people),
        "word": Counter(word for m in mentions for word in topic_words(m.title)),
        "venue": Counter(word for m in mentions for word in topic_words(m.venue or "")),
        "place": Counter(word for place in places for word in place_words(place)),
    }


def by_count(counts: Counter[str]) -> dict[int, list[int]]:
    table = defaultdict(list)
    for text, times in counts.items():
        if times >= LEAST_COUNT:
            table[times].append(hashed(text))
    return {times: sorted(table[times]) for times in sorted(table)}


if __name__ == "__main__":
    tables = {kind: by_count(counts) for kind, counts in count().items()}
    COUNTS_FILE.path.write_text(json.dumps(tables, separators=(",", ":")) + "\n")

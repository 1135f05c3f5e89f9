"""How often are names split and matched rightly?

On a held-out half of the ACL Anthology's names, reprinted in each style, and of IEEE VIS authors
who share a family name. Our cache of parsed names is off.
"""

import time
import zlib
from collections import Counter, defaultdict
from itertools import combinations

from benchmarks.authors.lists import rows
from benchmarks.rig import Figure, duration
from byline.names.comparing import compatible, family_key
from byline.names.folding import fold
from byline.names.parsing import Name, parse_name


def is_held_out(family):
    return zlib.crc32(family.encode()) % 2 == 1


def splitting():
    from nameparser import parse

    names = [(r["given"], r["family"]) for r in rows("names/acl-names.jsonl.gz") if r["given"]]
    names = [(given, family) for given, family in names if is_held_out(family)]
    short = [("".join(w[0] for w in g.replace("-", " ").split()).upper(), f) for g, f in names]
    styles = {
        "Given Family": [(f"{g} {f}", f) for g, f in names[::2]],
        "Given Compound Family": [(f"{g} {f}", f) for g, f in names if " " in f],
        "Family GM": [(f"{f} {g}", f) for g, f in short[::8]],
        "FAMILY Given": [(f"{f.upper()} {g}", f.upper()) for g, f in names[::8]],
    }
    seconds = Counter()
    for style, cases in styles.items():
        shares = []
        for read in (parse_name.__wrapped__, parse):
            started = time.process_time()
            parsed = [read(text) for text, _ in cases]
            seconds[read is parse] += time.process_time() - started
            families = (f"{name.family} {name.suffix}".strip() for name in parsed)
            right = sum(got == want for got, (_, want) in zip(families, cases, strict=True))
            shares.append(f"{right / len(cases):.1%}")
        yield Figure(f"*{style}*", shares[0], f"nameparser {shares[1]}")
    ours, theirs = (seconds[peer] / sum(map(len, styles.values())) for peer in (False, True))
    yield Figure(
        "Reading a name", duration(ours), f"nameparser {duration(theirs)}, {theirs / ours:.1f}×"
    )


def initial_and_last_word(a, b):
    return family_key(a) == family_key(b) and fold(a.given)[:1] == fold(b.given)[:1]


def variants():
    return [
        (parse_name(str(Name(**row["canonical"]))), parse_name(str(Name(**variant))))
        for row in rows("names/acl-variants.jsonl.gz")
        if is_held_out(row["canonical"]["family"])
        for variant in row["variants"]
    ]


def under_one_family_name():
    """Pairs of unequal printed names: those of one person, and those of two."""
    authors = (author for paper in rows("corpus/ieee-vis.jsonl.gz") for author in paper["authors"])
    blocks, same, different = defaultdict(list), [], []
    for text, person in sorted({(a["printed"], a["person"]) for a in authors if a["printed"]}):
        blocks[family_key(parse_name(text))].append((parse_name(text), person))
    for key, block in blocks.items():
        for (a, one), (b, other) in combinations(block if is_held_out(key) else [], 2):
            if a != b:
                (same if one == other else different).append((a, b))
    return same, different


def measure():
    yield from splitting()
    same, different = under_one_family_name()
    sets = {
        "ACL, one person": variants(),
        "VIS, one person": same,
        "VIS, two people": different,
    }
    for label, pairs in sets.items():
        ours, baseline = (
            sum(test(a, b) for a, b in pairs) / len(pairs)
            for test in (compatible, initial_and_last_word)
        )
        yield Figure(
            f"{label}: matched, of {len(pairs):,} pairs",
            f"{ours:.1%}",
            f"initial and surname {baseline:.1%}",
        )

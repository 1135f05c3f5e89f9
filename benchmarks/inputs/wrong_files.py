"""Is a person's own file counted, and someone else's left out?

Real exports, two held out and three tuned on, are split into each person's true papers. Each person
is checked by name against their own file, a random colleague's, their closest co-author's and the
whole export. Every row counts errors. The rule for co-authors was changed after the errors in one
held-out export had been read.
"""

import json
import lzma
import random
from collections import Counter
from dataclasses import replace

from benchmarks.rig import Figure, data
from byline.records import Member
from byline.results.lists import GatheredList, ListEntry, ListRow, MemberDecisions
from byline.results.ownership import exclude_others_files
from byline.results.work import build_work
from byline.sources.files import read_files

HELD_OUT, TUNED_ON = ("isparta", "tusur"), ("utb", "izsler", "free-state")
OWN = "Own files left out"


def trials(truth, everything):
    """Each kind of trial, with the person and the papers of the file that they are given."""
    chance = random.Random(0)
    files = {name: everything.intersection(each["papers"]) for name, each in truth.items()}
    for at, (name, own) in enumerate(files.items()):
        maybe = own.union(truth[name]["unsure"])
        others = [papers for papers in files.values() if papers - maybe]
        if own:
            yield OWN, name, own
        yield "Colleagues' files counted", name, chance.choice(others)
        if close := [papers for papers in others if 2 * len(papers & own) >= len(papers)]:
            yield "Close co-authors' files counted", name, max(close, key=lambda p: len(p & own))
        if at < 20:
            yield "Whole exports counted", name, everything


def outcomes(folder):
    """Each trial's kind, and whether it went wrong."""
    (export,) = read_files(
        [("export", lzma.decompress(next(folder.glob("export.*")).read_bytes()))]
    )
    entries, works, bylines = {}, {}, {}
    for listing in export.listings:
        if key := listing.native_id:
            entries[key] = ListEntry(key, key, export.source, ListRow.of(listing))
            works[key], bylines[key] = build_work([listing])
    heading = replace(export.header, files=())
    truth = json.loads((folder / "truth.json").read_text(encoding="utf-8"))
    for kind, name, papers in trials(truth, set(entries)):
        file = GatheredList(export.source, heading, tuple(entries[key] for key in papers))
        _, refusals = exclude_others_files(
            Member(name), [file], works, bylines.__getitem__, MemberDecisions()
        )
        yield kind, bool(refusals) == (kind == OWN)


def measure():
    splits = [
        Counter(each for name in names for each in outcomes(data(f"attribution/{name}")))
        for names in (HELD_OUT, TUNED_ON)
    ]
    for kind in sorted({kind for kind, _ in splits[0]}):
        blind, fit = (f"{n[kind, True]} of {n[kind, True] + n[kind, False]}" for n in splits)
        yield Figure(kind, blind, f"a fit: {fit}")

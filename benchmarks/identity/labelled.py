"""The labelled namesake sets, shuffled and stripped of their ids, and the score used on them."""

import gzip
import json
import random
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from benchmarks.rig import data
from byline.identity.namesakes.evidence import Mention
from byline.names.parsing import parse_name

SETS = ("arnetminer", "qian", "han-dblp")


@dataclass(frozen=True)
class Block:
    """The papers under one name, and who really wrote each."""

    name: str
    mentions: list[Mention]
    people: list[str]


def rows(path: str) -> list[Any]:
    with gzip.open(data(path), "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def blocks(name: str, split: str) -> list[Block]:
    chosen = [r for r in rows(f"author-disambiguation/{name}.jsonl.gz") if r["split"] == split]
    random.Random(0).shuffle(chosen)
    grouped = defaultdict(list)
    for row in chosen:
        grouped[row["block"]].append(row)
    return [
        Block(block, list(map(_mention, group)), [row["person"] for row in group])
        for block, group in sorted(grouped.items())
    ]


def _mention(row: dict[str, Any]) -> Mention:
    return Mention(
        name=parse_name(row["name"]),
        title=row["title"] or "",
        coauthors=tuple(map(parse_name, row["coauthors"])),
        venue=row["venue"],
        year=row["year"],
        affiliations=(row["affiliation"],) if row["affiliation"] else (),
        abstract=" ".join([row.get("abstract") or "", *(row.get("keywords") or ())]).strip()
        or None,
    )


def b_cubed(found: Sequence[tuple[Block, Sequence[Hashable]]]) -> tuple[float, float, float]:
    """Precision, recall and F1, averaged over the mentions of all the blocks."""
    precision = recall = 0.0
    for block, labels in found:
        cluster_sizes, person_sizes = Counter(labels), Counter(block.people)
        for (label, person), both in Counter(zip(labels, block.people, strict=True)).items():
            precision += both * both / cluster_sizes[label]
            recall += both * both / person_sizes[person]
    total = sum(len(block.people) for block, _ in found)
    return precision / total, recall / total, 2 * precision * recall / (precision + recall) / total

"""Read the evaluation data, which lies beside the repository and is never copied into it."""

import gzip
import json
import lzma
import sys
from functools import cache
from pathlib import Path
from typing import Any

from byline.topics import Paper

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

Row = dict[str, Any]


@cache
def rows(name: str, split: str | None = None) -> list[Row]:
    """Return the records of a JSON Lines file. Its ending may be left out: "corpus/ieee-vis"."""
    if split:
        return [row for row in rows(name) if row["split"] == split]
    for ending in ("", ".jsonl.gz", ".jsonl.xz"):
        if (path := DATA / f"{name}{ending}").is_file():
            opener = {".xz": lzma.open, ".gz": gzip.open}.get(path.suffix, open)
            with opener(path, "rt", encoding="utf-8") as lines:
                return [json.loads(line) for line in lines]
    sys.exit(f"This needs the evaluation data, and {DATA} has no {name}.")


@cache
def vis_papers():
    return [
        Paper(
            row["id"],
            row["title"],
            row["abstract"],
            row["year"],
            people=tuple(author["person"] for author in row["authors"]),
            cites=tuple(row["references"]),
        )
        for row in rows("corpus/ieee-vis")
    ]

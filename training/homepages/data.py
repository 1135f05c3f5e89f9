"""The labelled pages that the homepage and profile models learn from, read in place."""

from dataclasses import dataclass

from byline.documents.homepages import canonical, page_key
from training.data import Row, rows

UNIVERSITIES = {
    "cornell": "cornell.edu",
    "texas": "utexas.edu",
    "washington": "washington.edu",
    "wisconsin": "wisc.edu",
}
"""WebKB's whole sites, with their domains."""


def pages(name: str, split: str | None = None) -> list[Row]:
    return rows(f"homepage-classification/{name}.jsonl.xz", split)


def host_of(url: str) -> str:
    return url.partition("://")[2].partition("/")[0].partition(":")[0].lower()


def belongs_to(url: str, university: str | None) -> bool:
    return university is not None and f".{host_of(url)}".endswith(f".{UNIVERSITIES[university]}")


@dataclass(frozen=True)
class Site:
    university: str
    root: str
    pages: dict[str, Row]
    """By `page_key`."""


def site_of(university: str) -> Site:
    own = [row for row in pages("webkb") if row["university"] == university]
    root = next(row["url"] for row in own if row["category"] == "department")
    # Of two copies of one page, the one labelled as a homepage is kept.
    own.sort(key=lambda row: row["homepage"])
    keyed = {page_key(canonical(row["url"]) or row["url"]): row for row in own}
    return Site(university, canonical(root) or root, keyed)

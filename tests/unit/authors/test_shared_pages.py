"""Real pages and real lists, read in place."""

import gzip
import json
import re

import pytest

from byline.authors import extract_authors
from byline.authors.replay import replay
from tests.unit.authors.rendering import LAYOUTS, Paper, Person, render

TITLE = "A search for rare decays"
ANNOTATIONS = re.compile(rb"<script\b.*?</script\s*>|<meta\b(?![^>]*charset)[^>]*>", re.DOTALL)


def test_the_stored_evidence_gives_the_same_names_again(shared):
    folder = shared / "data" / "author-pages"
    cases = [json.loads(line) for line in (folder / "cases.jsonl").read_text("utf-8").splitlines()]
    cases, differing, read = [case for case in cases[::3] if case["in_text"]], [], 0
    for number, case in enumerate(cases):
        html = gzip.decompress((folder / "pages" / f"{case['page']}.html.gz").read_bytes())
        html = ANNOTATIONS.sub(b"", html) if number % 2 else html
        found = extract_authors(html, case["seeds"], title=case["title"])
        read += found.complete
        if found.complete and replay(html, found) != found.authors:
            differing.append(case["id"])
    assert differing == []
    assert read > 0.98 * len(cases)


@pytest.mark.parametrize(
    "layout",
    [
        "links",
        "abstract-service",
        "medline",
        "bare-digits",
        "spaced-letters",
        "marks-only",
        "upper-case",
    ],
)
def test_each_collaboration_has_its_count(shared, layout):
    with gzip.open(shared / "data/names/collaborations.jsonl.gz", "rt", encoding="utf-8") as file:
        rows = [json.loads(line) for line in file]
    for row in rows:
        people = [Person(author["given"] or "", author["family"]) for author in row["authors"]]
        html = render(LAYOUTS[layout], Paper(TITLE, people), [], people[:2])
        found = extract_authors(html, [person.seed for person in people[:2]], title=TITLE)
        assert (len(found.authors), found.complete) == (len(people), True), found.evidence.note

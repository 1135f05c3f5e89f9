"""Are a homepage's papers and university read rightly?

The 50 real pages are model-labelled, and titles match at a similarity of 0.85. This is a fit: a
third of the pages, scored while still unread, gave precision 0.948, recall 0.982 and one wrong
university in ten.
"""

import gzip
import json
from collections import Counter

from rapidfuzz import fuzz

from benchmarks.rig import Figure, data
from byline.documents.homepages import visit
from byline.documents.profiles import read_profile
from byline.documents.publication_lists import read_publication_list
from byline.names.folding import words


def plain(text):
    return "".join(words(text)).removeprefix("the")


def unmatched(found, wanted):
    """Return the found titles that are left when each wanted title has taken its best match."""
    left = list(map(plain, found))
    for title in map(plain, wanted):
        best = max(left, key=lambda each: fuzz.ratio(each, title), default="")
        if fuzz.ratio(best, title) >= 85:
            left.remove(best)
    return left


def tally(case, html):
    seen = visit(case["url"], html)
    listings = read_publication_list(html, case["url"], owner=seen.owner).listings
    extra = unmatched([each.title for each in listings], case["papers"])
    counts = Counter(papers=len(case["papers"]), found=len(listings) - len(extra))
    counts["false"] = len(unmatched(extra, case["either"]))
    if case["university"]:
        given = seen.is_homepage and read_profile(html, case["url"]).university
        names = map(plain, [case["university"], *case["university_also"]])
        counts["none" if not given else "right" if plain(given.value) in names else "wrong"] += 1
    return counts


def measure():
    folder = data("homepage-papers")
    n = Counter()
    for case in map(json.loads, (folder / "cases.jsonl").read_bytes().splitlines()):
        n += tally(case, gzip.decompress((folder / "pages" / f"{case['id']}.html.gz").read_bytes()))
    precision, recall = n["found"] / (n["found"] + n["false"]), n["found"] / n["papers"]
    found = f"{precision:.3f} and {recall:.3f}"
    yield Figure(f"Precision and recall, of {n['papers']} papers", found, "targets 0.98 and 0.93")
    yield Figure(
        "University right, wrong and not given", f"{n['right']}, {n['wrong']}, {n['none']}"
    )

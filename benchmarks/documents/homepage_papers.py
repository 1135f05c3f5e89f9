"""Are a homepage's papers and university read rightly?

The 50 real pages are model-labelled. The rules were written on two thirds of them and on unlabelled
pages; the other third, chosen by a hash, was only scored. Titles match at a similarity of 0.85, and
talks, theses and drafts count neither way. A university must have a name that the page prints.
"""

import gzip
import json
from collections import Counter
from hashlib import sha256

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
    parts = {"Held-out": Counter(), "Other": Counter()}
    for case in map(json.loads, (folder / "cases.jsonl").read_bytes().splitlines()):
        html = gzip.decompress((folder / "pages" / f"{case['id']}.html.gz").read_bytes())
        is_held = int(sha256(case["id"].encode()).hexdigest(), 16) % 3 == 0
        parts["Held-out" if is_held else "Other"] += tally(case, html)
    for part, n in parts.items():
        precision, recall = n["found"] / (n["found"] + n["false"]), n["found"] / n["papers"]
        yield Figure(
            f"{part} pages: precision and recall, of {n['papers']} papers",
            f"{precision:.3f} and {recall:.3f}",
            "targets 0.98 and 0.93",
        )
        yield Figure(
            f"{part} pages: university right, wrong and not given",
            f"{n['right']}, {n['wrong']} and {n['none']}",
        )

"""How fast are the services' replies read?

Time for each paper of a recorded reply, with empty caches. Bare decoding builds no record.
"""

import json
import sys
import time
from functools import partial

from lxml import etree

from benchmarks.rig import Figure, data, duration
from byline.sources import scholar
from byline.sources.apis import crossref, dblp, openalex, orcid, semanticscholar

CASES = {
    "OpenAlex": ("openalex/denner-works-all-2025.json", openalex.read_works),
    "Crossref": ("crossref/denner-works-by-doi-2025.json", crossref.read_works),
    "ORCID": ("orcid/works-2020.json", orcid.read_works),
    "Semantic Scholar": (
        "semantic-scholar/author-papers-first-page-2023.json",
        semanticscholar.read_works,
    ),
    "DBLP": ("dblp/person-with-homonyms-2025.xml", dblp.read_works),
    "Google Scholar": (
        "google-scholar/profile-pagesize100-OkEoChMAAAAJ-2024-03.html",
        scholar.read_profile,
    ),
}
DECODERS = {".json": json.loads, ".xml": etree.fromstring, ".html": etree.HTML}


def forget_names():
    for name, module in list(sys.modules.items()):
        if name.startswith("byline.") and name != "byline.sources.replies":
            for value in vars(module).values():
                if hasattr(value, "cache_clear"):
                    value.cache_clear()


def seconds(job):
    times = []
    for _ in range(7):
        forget_names()
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return min(times)


def measure():
    for service, (name, read) in CASES.items():
        path = data(f"sources/{name}")
        body = path.read_bytes()
        papers = len(read(body).listings)
        ours, floor = (seconds(partial(job, body)) for job in (read, DECODERS[path.suffix]))
        yield Figure(service, duration(ours / papers), f"decoding {duration(floor / papers)}")

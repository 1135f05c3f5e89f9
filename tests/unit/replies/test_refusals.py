import contextlib
import json
import random

import pytest

from byline.errors import BylineError
from byline.sources.apis import (
    arxiv,
    crossref,
    dblp,
    europepmc,
    inspire,
    openalex,
    openalex_profiles,
    orcid,
    scopus,
    semanticscholar,
    wos,
)
from byline.sources.formats import pubmed
from byline.sources.replies import BadReply, BotCheck, NotFound

SERVICES = (arxiv, crossref, dblp, europepmc, inspire, openalex, orcid, pubmed, semanticscholar)
SERVICES += (scopus, wos, openalex_profiles)
READERS = [
    getattr(service, name)
    for service in SERVICES
    for name in ("read_works", "read_authors")
    if hasattr(service, name)
]
every_reader = pytest.mark.parametrize(
    "read", READERS, ids=lambda f: f"{f.__module__}.{f.__name__}"
)


@every_reader
def test_nothing_but_a_list_reads_as_a_list(read):
    for body in (
        b"",
        b"null",
        b"{}",
        b"[]",
        b"[null, 1]",
        b"\xff\xfe\x00",
        b"[" * 100_000,
        b'{"results": [{"id": "https://openalex.org/W1"',
        b'{"error": "Rate limit exceeded", "message": "Insufficient budget"}',
        b'{"errCode": 404, "errMsg": "Invalid page size", "hitCount": 0}',
        b'{"error": "Timed out", "meta": {"count": 0}, "results": [], "data": []}',
        b'<?xml version="1.0"?><error>too large</error>',
        b'<dblpperson n="2"><r><article>',
        b"<html><title>503 Service Unavailable</title></html>",
    ):
        with pytest.raises((BadReply, NotFound)):
            read(body)


@every_reader
def test_a_bot_check_is_named(read):
    with pytest.raises(BotCheck):
        read(b'<!doctype html><html><script src="/.within.website/x/main.mjs"></script></html>')


def test_the_message_of_the_service_is_shown_without_a_key():
    with pytest.raises(BadReply, match="too large"):
        openalex.read_works(b'<?xml version="1.0"?><error>too large</error>')
    with pytest.raises(BadReply, match="Insufficient budget") as caught:
        openalex.read_works(b'{"error": "Insufficient budget: /works?api_key=s3cret&x=1"}')
    assert "s3cret" not in str(caught.value)


def places(value):
    keys = value if isinstance(value, dict) else range(min(2, len(value)))
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list) and key != "abstract_inverted_index":
            yield from places(value[key])


@pytest.mark.parametrize(
    ("service", "name"),
    [
        (openalex, "openalex/work-single-sparse-2026.json"),
        (crossref, "crossref/work-by-doi-sparse-2026.json"),
        (orcid, "orcid/work-detail-2021.json"),
        (inspire, "inspire/literature-search-abridged.json"),
        (europepmc, "europepmc/search-core-2026.json"),
        (semanticscholar, "semantic-scholar/citations-page-2026.json"),
    ],
)
def test_no_odd_field_raises_anything_but_our_errors(recordings, service, name):
    value, choose = json.loads(recordings.body(name)), random.Random(1).choice
    odd = (None, -1, 10**30, 1.5, "", "\ud800\0", [], [None], [[]], {}, {"a": None}, True)
    outcomes = []
    for holder, key in list(places(value)):
        kept, holder[key] = holder[key], choose(odd)
        outcomes.append(0)
        with contextlib.suppress(BylineError):
            listings = service.read_works(json.dumps(value).encode()).listings
            assert "\\ud800" not in repr(listings)
            outcomes[-1] = bool(listings)
        holder[key] = kept
    assert sum(outcomes) > 0.9 * len(outcomes)

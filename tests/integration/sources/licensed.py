"""Simulated Scopus and Web of Science, written from their documentation and recorded replies."""

import re
from dataclasses import dataclass, field
from zlib import crc32

from interfaces.demo.server import HttpReply
from tests.integration.sources import made_up

KEY, TOKEN = "simulated-key-5d1e09c7", "simulated-token-a83f62b4"


def scopus_id(name):
    return str(57_000_000_000 + crc32(name.encode()) % 10**9)


def researcher_id(name):
    return f"SIM-{crc32(name.encode()) % 10_000:04d}-2020"


def _inverted(name):
    return ", ".join(reversed(name.split(" ", 1)))


@dataclass
class Index:
    papers: list
    orcids: dict = field(default_factory=dict)
    """The name of the person who has each ORCID."""
    quota: float = float("inf")
    """How many more requests are answered."""

    def of(self, has_id):
        return [paper for paper in self.papers if any(map(has_id, paper.authors))]


@dataclass
class Scopus(Index):
    reset: float = 0

    def __call__(self, request):
        token, query = request.headers.get("x-els-insttoken"), request.query
        if request.headers.get("x-els-apikey") != KEY:
            return self.error(401, "AUTHENTICATION_ERROR", "Invalid API Key")
        if token is None:
            said = "The requestor is not authorized to access the requested view or fields"
            return self.error(401, "AUTHORIZATION_ERROR", said)
        if token != TOKEN:
            said = "Institution Token is not associated with API Key"
            return self.error(401, "AUTHENTICATION_ERROR", said)
        self.quota -= 1
        if self.quota < 0:
            spent = {"X-ELS-Status": "QUOTA_EXCEEDED", "X-RateLimit-Reset": int(self.reset)}
            return self.error(429, "TOO_MANY_REQUESTS", "Quota Exceeded").with_headers(spent)
        if request.path == "/content/search/author":
            return self.profiles(query["query"][6:-1])
        if request.path.startswith("/content/abstract/eid/"):
            return self.record(int(request.path.rpartition("-")[2]))
        if int(query["count"]) > 25 or "AU-ID(57000000666)" in query["query"]:
            return self.error(400, "INVALID_INPUT", f"Bad request from {KEY} with {token}")
        return self.search(query)

    def error(self, status, code, text):
        said = {"status": {"statusCode": code, "statusText": text}}
        return HttpReply.json({"service-error": said}, status)

    def results(self, entries, total, **paging):
        entries = entries or [{"error": "Result set was empty"}]
        page = {"opensearch:totalResults": str(total), "entry": entries, **paging}
        return HttpReply.json({"search-results": page})

    def profiles(self, orcid):
        names = [self.orcids[orcid]] if orcid in self.orcids else []
        found = [{"dc:identifier": f"AUTHOR_ID:{scopus_id(n)}", "orcid": orcid} for n in names]
        return self.results(found, len(found))

    def search(self, query):
        ids = re.findall(r"AU-ID\((\d+)\)", query["query"])
        listed = self.of(lambda name: scopus_id(name) in ids or query["query"] == "AF-ID(60000001)")
        start = int(query.get("start") or query["cursor"].removeprefix("AoJ+/").replace("*", "0"))
        entries = list(map(self.entry, listed[start : start + int(query["count"])]))
        paging = {"opensearch:startIndex": str(start)}
        if "cursor" in query:
            paging = {"cursor": {"@next": f"AoJ+/{start + len(entries)}"}}
        return self.results(entries, len(listed), **paging)

    def core(self, paper):
        return {
            "eid": f"2-s2.0-{paper.number}",
            "dc:title": paper.title,
            "prism:doi": paper.doi,
            "prism:coverDate": "2020-01-01",
            "prism:publicationName": "Simulated Letters",
            "subtypeDescription": "Article",
            "citedby-count": str(paper.citations),
        }

    def entry(self, paper):
        authors = [
            {"authid": scopus_id(name), "afid": [{"$": "60000001"}]}
            | dict(zip(("given-name", "surname"), name.split(" ", 1), strict=True))
            for name in paper.authors[:100]
        ]
        place = {"afid": "60000001", "affilname": made_up.HOME, "affiliation-country": "Italy"}
        count = {"@limit": "100", "$": str(len(paper.authors))}
        return self.core(paper) | {"author": authors, "author-count": count, "affiliation": [place]}

    def record(self, number):
        (paper,) = (each for each in self.papers if each.number == number)
        authors = [
            {"@auid": scopus_id(name), "affiliation": {"@id": "60000001"}}
            | dict(zip(("ce:given-name", "ce:surname"), name.split(" ", 1), strict=True))
            for name in paper.authors
        ]
        place = {"@id": "60000001", "affilname": made_up.HOME, "affiliation-country": "Italy"}
        found = {"coredata": self.core(paper), "authors": {"author": authors}, "affiliation": place}
        return HttpReply.json({"abstracts-retrieval-response": found})


@dataclass
class WebOfScience(Index):
    api: str = "expanded"
    """The API that the key is for."""

    def __call__(self, request):
        api, query = "starter" if "starter" in request.path else "expanded", request.query
        if request.headers.get("x-apikey") != KEY:
            return HttpReply.json({"message": "Unauthorized"}, 401)
        if api != self.api:
            return HttpReply.json({"message": "You cannot consume this service"}, 403)
        self.quota -= 1
        if self.quota < 0:
            left = "X-RateLimit-Remaining-Day" if api == "starter" else "X-REC-AmtPerYear-Remaining"
            return HttpReply.json({"message": "Limit exceeded"}, 429).with_headers({left: 0})
        return self.starter(query) if api == "starter" else self.expanded(query)

    def matching(self, query):
        asked, year = re.fullmatch(r'\w\w=\("([^"]*)"\)(?: AND PY=(\d+))?', query).groups()
        if asked == made_up.HOME:
            return self.papers if year in (None, "2020") else []
        return self.of(lambda name: asked == researcher_id(name) or self.orcids.get(asked) == name)

    def expanded(self, query):
        listed, start = self.matching(query["usrQuery"]), int(query["firstRecord"]) - 1
        if int(query["count"]) > 100 or start >= max(1, len(listed)):
            return HttpReply.json({"code": "Server.invalidInput", "message": "Out of range"}, 400)
        records = list(map(self.record, listed[start : start + int(query["count"])]))
        data = {"Records": {"records": {"REC": _one_or_list(records)} if records else ""}}
        return HttpReply.json({"Data": data, "QueryResult": {"RecordsFound": len(listed)}})

    def record(self, paper):
        names = [
            {"seq_no": at, "role": "author", "full_name": _inverted(n), "r_id": researcher_id(n)}
            for at, n in enumerate(paper.authors, 1)
        ]
        people = {"count": len(names), "name": _one_or_list(names)}
        summary = {
            "pub_info": {"pubyear": 2020},
            "names": people,
            "doctypes": {"doctype": "Article"},
            "titles": {"title": [{"type": "item", "content": paper.title}]},
        }
        place = {"names": people, "address_spec": {"full_address": "Univ Pavia, Pavia, Italy"}}
        counts = [
            {"coll_id": "WOK", "local_count": paper.citations + 7},
            {"coll_id": "WOS", "local_count": paper.citations},
        ]
        return {
            "UID": f"WOS:{paper.number:015d}",
            "static_data": {
                "summary": summary,
                "fullrecord_metadata": {"addresses": {"address_name": place}},
            },
            "dynamic_data": {"citation_related": {"tc_list": {"silo_tc": counts}}},
        }

    def starter(self, query):
        listed, size, page = self.matching(query["q"]), int(query["limit"]), int(query["page"])
        if size > 50:
            return HttpReply.json({"error": {"status": 400, "details": "Bad limit"}}, 400)
        hits = [
            {"uid": f"WOS:{paper.number:015d}", "title": paper.title, "sourceTypes": ["Article"]}
            | {"source": {"publishYear": 2020}, "identifiers": {"doi": paper.doi}}
            | {"citations": [{"db": "WOS", "count": paper.citations}]}
            | {"names": {"authors": [self.author(name) for name in paper.authors]}}
            for paper in listed[(page - 1) * size : page * size]
        ]
        paging = {"total": len(listed), "page": page, "limit": size}
        return HttpReply.json({"metadata": paging, "hits": hits})

    def author(self, name):
        return {"displayName": _inverted(name), "researcherId": researcher_id(name)}


def _one_or_list(items):
    return items[0] if len(items) == 1 else items

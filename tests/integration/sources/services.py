"""Stand-ins for the other services. Each takes its lists by the id that the service is asked by."""

import re
from dataclasses import dataclass, field

from interfaces.demo.server import NOT_FOUND, HttpReply
from tests.integration.sources import made_up


@dataclass
class StandIn:
    lists: dict
    people: dict = field(default_factory=dict)
    """What a search finds, by its words."""
    instead: dict = field(default_factory=dict)
    """Replies, given once each, for requests whose address holds the key. None lets one pass."""

    def __call__(self, request):
        for text, replies in self.instead.items():
            if text in request.target and replies and (reply := replies.pop(0)):
                return reply
        try:
            return self.answer(request.path, request.query)
        except KeyError:
            return NOT_FOUND


@dataclass
class Crossref(StandIn):
    """Its cursor never changes: the server remembers the place."""

    places: dict = field(default_factory=dict)

    def answer(self, _, query):
        orcid, rows = query["filter"].removeprefix("orcid:"), int(query["rows"])
        start = {"*": 0, "Same+Cursor/==": self.places.get(orcid)}[query["cursor"]]
        listed, self.places[orcid] = self.lists[orcid], start + rows
        items = [made_up.crossref_work(p, ORCID=orcid) for p in listed[start : start + rows]]
        return made_up.crossref_page(items, len(listed), rows)


class EuropePmc(StandIn):
    def answer(self, _, query):
        listed = self.lists[re.fullmatch(r'AUTHORID:"(.*)"', query["query"])[1]]
        mark = query["cursorMark"]
        start = int(mark.removeprefix("AoI+/").replace("*", "0"))
        shown = listed[start : start + int(query["pageSize"])]
        results = [
            {"id": str(p.number), "source": "MED", "doi": p.doi, "title": p.title}
            | {"pubYear": "2020", "citedByCount": p.citations}
            | {"authorList": {"author": [{"fullName": name} for name in p.authors]}}
            for p in shown
        ]
        following = f"AoI+/{start + len(shown)}" if shown else mark
        page = {"hitCount": len(listed), "nextCursorMark": following}
        return HttpReply.json(page | {"request": query, "resultList": {"result": results}})


class Orcid(StandIn):
    def answer(self, path, query):
        if "search" not in path:
            return made_up.orcid_works(path.split("/")[2], self.lists[path.split("/")[2]])
        words = " ".join(re.findall(r'given-and-family-names:"([^"]*)"', query["q"]))
        found = [
            {"orcid-id": made_up.orcid(n), "credit-name": name, "institution-name": [place]}
            for n, name, place in self.people.get(words, ())
        ]
        return HttpReply.json({"num-found": len(found), "expanded-result": found or None})


class SemanticScholar(StandIn):
    def answer(self, path, query):
        author, _, rest = path.removeprefix("/graph/v1/author/").partition("/")
        if author == "search":
            found = [self.profile(*each) for each in self.people.get(query["query"], ())]
            return HttpReply.json(
                {"offset": 0, "total": len(found)} | ({"data": found} if found else {})
            )
        listed = self.lists[author]
        if not rest:
            count = {"paperCount": len(listed)}
            return HttpReply.json(self.profile(author, listed[0].authors[0], "") | count)
        start, end = int(query["offset"]), int(query["offset"]) + int(query["limit"])
        page = {
            "offset": start,
            "data": list(map(made_up.semanticscholar_paper, listed[start:end])),
        }
        return HttpReply.json(page | ({"next": end} if end < len(listed) else {}))

    def profile(self, number, name, place):
        return {"authorId": str(number), "name": name, "affiliations": [place]}


class Inspire(StandIn):
    def answer(self, path, query):
        if path == "/api/authors":
            hits = [self.profile(*each) for each in self.people.get(query["q"], ())]
            return HttpReply.json({"hits": {"hits": hits, "total": len(hits)}})
        if path != "/api/literature":
            key = path.rpartition("/")[2]
            return HttpReply.json(self.profile(key, self.lists[key][0].authors[0], ""))
        key = re.fullmatch(r"(?:a Made\.Up\.|authors\.recid:)(\d+)", query["q"])[1]
        listed = next((v for k, v in self.lists.items() if self.number(k) == int(key)), [])
        size, page = int(query["size"]), int(query["page"])
        hits = [
            {"control_number": p.number, "titles": [{"title": p.title}], "earliest_date": "2020"}
            | {"citation_count": p.citations, "authors": [{"full_name": n} for n in p.authors]}
            for p in listed[(page - 1) * size : page * size]
        ]
        links = {"next": f"http://next.invalid/api/literature?page={page + 1}"}
        return HttpReply.json(
            {"hits": {"hits": [{"metadata": hit} for hit in hits], "total": len(listed)}}
            | {"links": links if page * size < len(listed) else {}}
        )

    def number(self, key):
        """An ORCID stands for the number that it was made from."""
        return int(key[-4:-1]) if "-" in str(key) else int(key)

    def profile(self, key, name, place):
        """Odd numbers have a name such as Made.Up.1 too."""
        number = self.number(key)
        ids = [{"schema": "INSPIRE BAI", "value": f"Made.Up.{number}"}] if number % 2 else []
        record = {"control_number": number, "name": {"value": name}, "ids": ids}
        return {"metadata": record | {"positions": [{"institution": place}]}}


class Dblp(StandIn):
    def answer(self, path, query):
        everyone = [each for found in self.people.values() for each in found]
        if path == "/search/author/api":
            hits = "".join(
                f"<hit><info><author>{name}</author><url>https://dblp.org/pid/00/{n}</url>"
                f"<notes>{self.note(place)}</notes></info></hit>"
                for n, name, place in self.people.get(query["q"], ())
            )
            return made_up.xml(f"<result><hits>{hits}</hits></result>")
        number = re.fullmatch(r"/pid/00/(\d+)\.xml", path)[1]
        listed = self.lists.get(number, [])
        name, place = next((each[1:] for each in everyone if str(each[0]) == number), (None, ""))
        namesakes = "".join(
            f'<h><person key="homepages/00/{n}"><author>{name}</author>{self.note(at)}</person></h>'
            for n, other, at in everyone
            if other == name and at and str(n) != number
        )
        return made_up.dblp_person(
            f"00/{number}",
            name or self.lists[number][0].authors[0],
            listed,
            details=self.note(place),
            namesakes=namesakes,
            pool=place is None,
        )

    def note(self, place):
        return f'<note type="affiliation">{place}</note>' if place else ""


class Arxiv(StandIn):
    def answer(self, path, query):
        if path != "/api/query":
            return self.feed(self.lists[path.removeprefix("/a/").removesuffix(".atom")], 2024)
        known = {self.number(p): p for listed in self.lists.values() for p in listed}
        asked = query["id_list"].split(",")[: int(query.get("max_results", 10))]
        return self.feed([known[number] for number in asked], 2020, total=len(asked))

    @staticmethod
    def number(paper):
        return f"2001.{paper.number % 100_000:05d}"

    @classmethod
    def feed(cls, listed, year, total=None):
        entries = "".join(
            f"<entry><id>http://arxiv.org/abs/{cls.number(p)}v1</id><title>{p.title}</title>"
            f"<published>{year}-01-15T00:00:00Z</published>"
            + "".join(f"<author><name>{name}</name></author>" for name in p.authors)
            + "</entry>"
            for p in listed
        )
        count = "" if total is None else f"<totalResults>{total}</totalResults>"
        return made_up.xml(f'<feed xmlns="http://www.w3.org/2005/Atom">{count}{entries}</feed>')

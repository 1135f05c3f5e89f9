"""Made-up papers and people, in the shapes in which the services send them."""

from dataclasses import dataclass
from random import Random
from zlib import crc32

from interfaces.demo.server import HttpReply

HOME = "University of Pavia"
AWAY = "University of Oslo"


@dataclass(frozen=True)
class Paper:
    number: int
    citations: int
    authors: tuple[str, ...]

    @property
    def title(self):
        random = Random(self.number)
        syllables = [c + v for c in "bdfgklmnprstvz" for v in "aeiou"]
        return " ".join("".join(random.sample(syllables, 4)) for _ in range(6)).capitalize()

    @property
    def doi(self):
        return f"10.5555/made.{self.number}"


def papers(owner, count):
    """Cited once, twice and so on, so that h is half of `count`, rounded up."""
    first = crc32(owner.encode()) % 90_000 * 1000
    return [Paper(first + n, n, (owner, "Eva Fermo")) for n in range(1, count + 1)]


def orcid(number):
    digits, total = f"{9 * 10**11 + number:015d}", 0
    for digit in digits:
        total = (total + int(digit)) * 2
    digits += "0123456789X"[(12 - total % 11) % 11]
    return "-".join(digits[start : start + 4] for start in range(0, 16, 4))


def xml(text, status=200):
    return HttpReply(f'<?xml version="1.0" encoding="UTF-8"?>{text}'.encode(), status, "text/xml")


def openalex_work(paper, most_authors=100, **more):
    return {
        "id": f"https://openalex.org/W{paper.number}",
        "doi": f"https://doi.org/{paper.doi}",
        "title": paper.title,
        "publication_year": 2020,
        "type": "article",
        "cited_by_count": paper.citations,
        "authorships": [{"raw_author_name": name} for name in paper.authors[:most_authors]],
        **more,
    }


def openalex_author(number, name, place=HOME, works=None, **more):
    return {
        "id": f"https://openalex.org/A{number}",
        "display_name": name,
        "works_count": works,
        "last_known_institutions": [{"display_name": place}],
        **more,
    }


def openalex_page(records, query, count=None):
    start, size = int(query.get("cursor", "0").replace("*", "0")), int(query.get("per_page", 25))
    shown = records[start : start + size]
    following = str(start + size) if len(shown) == size else None
    meta = {"count": len(records) if count is None else count, "next_cursor": following}
    return HttpReply.json({"meta": meta, "results": shown})


def crossref_work(paper, **first_author):
    people = [dict(zip(("given", "family"), n.split(" ", 1), strict=True)) for n in paper.authors]
    return {
        "DOI": paper.doi,
        "type": "journal-article",
        "title": [paper.title],
        "author": [people[0] | first_author, *people[1:]],
        "issued": {"date-parts": [[2020]]},
        "is-referenced-by-count": paper.citations,
    }


def crossref_page(items, total=None, rows=1000):
    total = len(items) if total is None else total
    message = {"items": items, "total-results": total, "items-per-page": rows}
    return HttpReply.json({"status": "ok", "message": message | {"next-cursor": "Same+Cursor/=="}})


def orcid_works(identifier, listed):
    groups = [
        {"work-summary": [{"path": f"/{identifier}/work/{p.number}", "title": {"title": p.title}}]}
        for p in listed
    ]
    return HttpReply.json({"group": groups, "path": f"/{identifier}/works"})


def semanticscholar_paper(paper):
    return {
        "paperId": f"{paper.number:040x}",
        "title": paper.title,
        "year": 2020,
        "citationCount": paper.citations,
        "authors": [{"name": name} for name in paper.authors],
    }


def dblp_person(pid, name, listed, *, details="", namesakes="", pool=False):
    records = "".join(
        f'<r><article key="journals/x/{p.number}"><title>{p.title}.</title><year>2020</year>'
        + "".join(f"<author>{author}</author>" for author in p.authors)
        + "</article></r>"
        for p in listed
    )
    kind = ' publtype="disambiguation"' if pool else ""
    return xml(
        f'<dblpperson name="{name}" pid="{pid}" n="{len(listed)}">'
        f'<person key="homepages/{pid}"{kind}><author>{name}</author>{details}</person>'
        f"<homonyms>{namesakes}</homonyms>{records}</dblpperson>"
    )


def scholar_profile(name, listed):
    rows = "".join(
        f'<tr class="gsc_a_tr"><td><a class="gsc_a_at" href="?citation_for_view=u:{p.number}">'
        f'{p.title}</a><div class="gs_gray">{", ".join(p.authors)}</div>'
        f'<div class="gs_gray">Journal</div></td><td><a class="gsc_a_ac">{p.citations}</a></td>'
        '<td class="gsc_a_y">2020</td></tr>'
        for p in listed
    )
    return HttpReply.html(
        f'<!doctype html><html><body><div id="gsc_prf_in">{name}</div><table>{rows}</table>'
        '<button id="gsc_bpf_more" disabled></button></body></html>'
    )

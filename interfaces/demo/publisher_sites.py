"""Simulated publishers' sites and their article pages, and a DOI resolver that leads to them."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from email.utils import formatdate
from functools import cache
from random import Random
from zlib import crc32

from interfaces.demo.generate import numbered
from interfaces.demo.records import (
    UNIVERSITY,
    PageAccess,
    PageLayout,
    Publisher,
    SimulatedPaper,
    SimulatedResearcher,
    outsider,
    person,
)
from interfaces.demo.server import NOT_FOUND, HttpReply, HttpRequest
from interfaces.demo.shared_state import SharedState
from interfaces.demo.vocabulary import ACTIONS, DISCIPLINES, MOST_PAPERS, title

_BLOCKS = 1024


def abstract(paper: SimulatedPaper) -> str:
    earlier = title(paper.seed, MOST_PAPERS + paper.number, paper.discipline)
    return (
        f"This simulated paper reports on {paper.title.lower()}. "
        f"It improves on earlier work on {earlier.lower()}."
    )


def references(paper: SimulatedPaper) -> str:
    """Return a reference list. Its first entry has the same authors, to mislead extractors."""
    authors = paper.authors
    items = []
    for turn in range(6):
        number = MOST_PAPERS + paper.number * 7 + turn
        others = [person(paper.seed, outsider(number * 13 + place)) for place in range(3)]
        team = others if turn else [*authors[:2], others[0]]
        names = ", ".join(f"{one.given[0]}. {one.family}" for one in team)
        cited = title(paper.seed, number, paper.discipline)
        items.append(f"<li>{names}. {cited}. <i>{paper.venue}</i>, {paper.year - 1 - turn}.</li>")
    return f'<section><h2>References</h2><ol class="references">{"".join(items)}</ol></section>'


def padding(size: int, seed: int) -> str:
    """Return about `size` bytes of filler that compresses as well as real HTML does."""
    random = Random(seed)
    blocks = []
    while size > 0:
        blocks.append(_block(random.randrange(_BLOCKS)))
        size -= len(blocks[-1])
    return "".join(blocks)


@cache
def _block(number: int) -> str:
    random = Random(number)
    discipline = random.choice(DISCIPLINES)
    text = ". ".join(title(0, random.randrange(MOST_PAPERS), discipline) for _ in range(7))
    links = "".join(
        f'<li class="menu-item"><a class="menu-link" href="/topics/{topic}" '
        f'data-track="{random.getrandbits(32):x}"><span class="label">{topic}</span></a></li>'
        for topic in random.sample(ACTIONS, 7)
    )
    return (
        f'<section class="body-section"><h3>{random.choice(ACTIONS).title()}</h3><p>{text}.</p>'
        f'<nav aria-label="Topics"><ul class="menu">{links}</ul></nav></section>\n'
        f'<script>track.push({{"section":{number},"id":"{random.getrandbits(128):x}"}})</script>\n'
    )


_BEFORE_ET_AL = 6


def article_page(paper: SimulatedPaper, mean_bytes: int) -> str:
    places = dict.fromkeys(author.affiliation for author in paper.authors)
    affiliations = "".join(f"<li>{place}</li>" for place in places)
    main = f"""<article><p class="venue">{paper.venue}, volume {paper.volume} ({paper.year})</p>
<h1>{paper.title}</h1>{_byline(paper, list(places))}<ol class="affiliations">{affiliations}</ol>
<p>DOI: {paper.doi}</p><section><h2>Abstract</h2><p>{abstract(paper)}</p></section>"""
    end = f"{references(paper)}</article>"
    head = f"<title>{paper.title} | {paper.publisher.name}</title>{_metadata(paper)}"
    room = mean_bytes * (50 + paper.number * 61 % 101) // 100 - len(head + main + end) - 1500
    return _framed(paper.publisher.name, head, main + padding(room, paper.number) + end)


def lab_page(researcher: SimulatedResearcher, mean_bytes: int) -> str:
    """Return one page that lists all the papers that the researcher led."""
    items = "".join(
        f"<li><b>{paper.title}</b><br>{_in_words(map(str, paper.authors))}<br>"
        f"<i>{paper.venue}</i>, {paper.year}</li>\n"
        for paper in sorted(researcher.papers, key=lambda paper: -paper.year)
        if paper.members[0] == researcher.number and not paper.groups
    )
    heading = f"Publications of the {researcher.person.family} group"
    main = f"<h1>{heading}</h1><ul>{items}</ul>"
    main += padding(mean_bytes - len(main), researcher.number)
    return _framed(UNIVERSITY, f"<title>{heading}</title>", main)


def _framed(site: str, head: str, main: str) -> str:
    return f"""<!doctype html><html lang="en"><head><meta charset="utf-8">{head}</head><body>
<header><a href="/">{site}</a><nav><a href="/journals">Journals</a> <a href="/authors">For
authors</a> <a href="/login">Sign in</a></nav></header><main>{main}</main>
<footer><p>This page and everyone named on it are simulated.</p></footer></body></html>"""


def _metadata(paper: SimulatedPaper) -> str:
    layout, authors = paper.publisher.layout, paper.authors
    if layout is PageLayout.JSON_LD:
        people = [{"@type": "Person", "name": str(author)} for author in authors]
        record = {"@context": "https://schema.org", "@type": "ScholarlyArticle"}
        script = json.dumps({**record, "headline": paper.title, "author": people})
        return f'<script type="application/ld+json">{script}</script>'
    tags = []
    if layout is PageLayout.HIGHWIRE:
        tags = [("citation_title", paper.title), ("citation_doi", str(paper.doi))]
        for author in authors:
            tags.append(("citation_author", f"{author.family}, {author.given}"))
            tags.append(("citation_author_institution", author.affiliation))
    elif layout is PageLayout.DUBLIN_CORE:
        tags = [("DC.title", paper.title), *(("DC.creator", str(author)) for author in authors)]
    return "".join(f'<meta name="{name}" content="{content}">\n' for name, content in tags)


def _byline(paper: SimulatedPaper, places: Sequence[str]) -> str:
    layout, authors = paper.publisher.layout, paper.authors
    names = [str(author) for author in authors]
    if layout is PageLayout.LINKED:
        text = ", ".join(
            f'<span class="contributor"><a href="/people/{author.number}">{author}</a>'
            f"<sup>{places.index(author.affiliation) + 1}</sup></span>"
            for author in authors
        )
    elif layout is PageLayout.FAMILY_FIRST:
        text = "; ".join(f"{author.family}, {'.'.join(author.initials)}." for author in authors)
    elif layout is PageLayout.ET_AL and len(names) > _BEFORE_ET_AL:
        text = ", ".join(names[:_BEFORE_ET_AL]) + " et al."
    elif layout in (PageLayout.PLAIN, PageLayout.ET_AL):
        text = _in_words(names)
    else:
        text = ", ".join(f"<span>{name}</span>" for name in names)
    return f'<p class="authors">{text}{"".join(f" ({group})" for group in paper.groups)}</p>'


def _in_words(names: Iterable[str]) -> str:
    *most, last = names
    return f"{', '.join(most)} and {last}" if most else last


_COOKIE = "visitor=simulated"
_EARLIEST_CHANGE = 1_700_000_000


@dataclass
class DoiResolver:
    state: SharedState

    def __call__(self, request: HttpRequest) -> HttpReply:
        paper = self.state.world.paper_with_doi(request.path[1:])
        if paper is None:
            return NOT_FOUND
        path = (
            f"/linking/{paper.number}"
            if paper.publisher.access is PageAccess.REFRESH
            else paper.path
        )
        return HttpReply.redirect(self.state.origins[paper.publisher.host] + path)


@dataclass
class PublisherSite:
    state: SharedState
    publisher: Publisher

    @property
    def robots(self) -> str:
        closed = "/article/" if self.publisher.access is PageAccess.FORBIDDEN else "/login"
        return f"User-agent: *\nDisallow: {closed}\n"

    def __call__(self, request: HttpRequest) -> HttpReply:
        world = self.state.world
        section, _, number = request.path[1:].partition("/")
        if section == "lab" and self.publisher.layout is PageLayout.LAB:
            lead = numbered(world.researchers, number)
            return (
                _validated(lab_page(lead, world.options.page_bytes), request) if lead else NOT_FOUND
            )
        paper = numbered(world.papers, number)
        if paper is None or paper.publisher != self.publisher:
            return NOT_FOUND
        if section == "linking":
            refresh = f'<meta http-equiv="refresh" content="0; url={paper.path}">'
            return HttpReply.html(f"<html><head>{refresh}</head><body>Simulated link</body></html>")
        if request.path != paper.path:
            return NOT_FOUND
        if self.publisher.access is PageAccess.COOKIE and (detour := _cookie_check(request)):
            return detour
        return _validated(article_page(paper, world.options.page_bytes), request)


def _cookie_check(request: HttpRequest) -> HttpReply | None:
    """Set a cookie, see that it came back, and return to the very address first asked for."""
    has_cookie = _COOKIE in request.headers.get("cookie", "")
    if "cookieSet" in request.query:
        return (
            HttpReply.redirect(request.path)
            if has_cookie
            else HttpReply.html("Allow cookies.", 403)
        )
    if has_cookie:
        return None
    detour = HttpReply.redirect(f"{request.path}?cookieSet=1")
    return detour.with_headers({"Set-Cookie": f"{_COOKIE}; Path=/"})


def _validated(page: str, request: HttpRequest) -> HttpReply:
    body = page.encode()
    # A page only ever grows, so its length gives a date that moves forward when it changes.
    tag, date = f'"{crc32(body):08x}"', formatdate(_EARLIEST_CHANGE + len(body), usegmt=True)
    asked = request.headers.get("if-none-match", request.headers.get("if-modified-since"))
    reply = HttpReply(status=304) if asked in (tag, date) else HttpReply(body)
    return reply.with_headers({"ETag": tag, "Last-Modified": date})

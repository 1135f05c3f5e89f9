"""How soon does the focused crawl reach 90% of a site's homepages?

WebKB's Wisconsin site (Craven and others, 1997) is crawled on loopback, with a model trained
without it. The rules were chosen on WebKB's four sites, so this is partly a fit; Wisconsin is the
worst of them.
"""

import re
import sys
from collections import deque
from collections.abc import Iterator
from functools import partial
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from application.discovery import discoveries
from benchmarks.rig import Figure, data
from byline.documents.homepages import HomepageModel, LinkTarget, Traps, canonical, page_key, visit
from byline.documents.homepages.links import followable_links
from byline.documents.homepages.page import WebPage
from interfaces.demo.server import NOT_FOUND, Host, HttpReply, HttpRequest, Server
from models.discovery.crawls import within
from models.settings import Settings
from training.data import Row
from training.homepages.data import UNIVERSITIES, belongs_to, site_of
from training.homepages.train import train
from workers.context import Context
from workers.runtime.loop import drive_run

SHARE = 0.9
_GONE = "gone"
"""The host that stands for all of the university's that the collection has no page of."""


class Replay:
    """A university's pages, with their links to its own hosts turned to loopback."""

    def __init__(self, university: str) -> None:
        self.site = site_of(university)
        own = (key for key, row in self.site.pages.items() if belongs_to(row["url"], university))
        names = {_GONE, *(key.partition("/")[0] for key in own)}
        self.hosts = {name: Host(name, partial(self._answer, name), gzip=False) for name in names}
        domain = re.escape(UNIVERSITIES[university])
        self._own_link = re.compile(rf"https?://((?:[\w-]+\.)*{domain})\.?(:\d+)?", re.I)
        self.served: list[Row | None] = []
        """Each fetch in its order, None for a dead link."""

    def local(self, text: str) -> str:
        return self._own_link.sub(self._origin, text)

    def _origin(self, link: re.Match[str]) -> str:
        name = page_key(canonical(link[0]) or "")
        return (
            self.hosts[name].origin if name in self.hosts else f"{self.hosts[_GONE].origin}/{name}"
        )

    def row_at(self, url: str) -> Row | None:
        origin, target = re.fullmatch(r"(http://[^/]+)(.*)", url).groups()
        name = next(name for name, host in self.hosts.items() if host.origin == origin)
        return self.site.pages.get(page_key(f"http://{name}{target}"))

    def address_of(self, row: Row) -> str:
        return canonical(self.local(row["url"]))

    def _answer(self, name: str, request: HttpRequest) -> HttpReply:
        row = self.row_at(self.hosts[name].origin + request.target)
        # As a server adds the final slash, without which relative links would break.
        if row and request.path != HttpRequest(urlsplit(self.address_of(row)).path, {}).path:
            return HttpReply.redirect(self.address_of(row))
        self.served.append(row)
        return HttpReply.html(self.local(row["html"])) if row else NOT_FOUND

    @property
    def origins(self) -> list[str]:
        return [host.origin for host in self.hosts.values()]


def breadth_first(replay: Replay) -> list[Row | None]:
    """Links in the order of the page. It reads the replay's pages without the socket."""
    root, traps = replay.local(replay.site.root), Traps()
    sites = discoveries.crawl_options(root, replay.origins).sites
    frontier, seen, fetches = deque([root]), {page_key(root)}, []
    while frontier:
        if traps.judge(url := frontier.popleft()):
            continue
        fetches.append(row := replay.row_at(url))
        if row:
            url, html = replay.address_of(row), replay.local(row["html"])
            pages = {
                link.url for link in visit(url, html).links if link.leads is not LinkTarget.PDF
            }
            for link in followable_links(url, WebPage(html)):
                if link.url in pages and within(link.url, sites) and page_key(link.url) not in seen:
                    seen.add(page_key(link.url))
                    frontier.append(link.url)
    return fetches


def focused(replay: Replay, model: HomepageModel, budget: int) -> list[Row | None]:
    """Gives the pages that were proposed as homepages. The servers keep the fetches."""
    with TemporaryDirectory() as home:
        loopback = {"only_hosts": ("127.0.0.1",), "host_delays": {"127.0.0.1": 0}}
        context = Context.open(Settings.load(**loopback).apart(Path(home)))
        crawl_options = discoveries.crawl_options(
            replay.local(replay.site.root), replay.origins, budget
        )
        run = discoveries.start_discovery(context, crawl_options, model.to_bytes())
        run = drive_run(context, run, 1, lambda *_: None, print)
        people = discoveries.list_proposals(context, run)
        context.database.close()
    return [replay.row_at(page.url) for each in people for page in each.proposal.homepages]


def first_finds(fetches: list[Row | None]) -> list[int]:
    """The number of the fetch that first reached each homepage."""
    places: dict[str, int] = {}
    for place, row in enumerate(fetches, 1):
        if row and row["homepage"]:
            places.setdefault(row["url"], place)
    return list(places.values())


def compare(university: str) -> Iterator[Figure]:
    replay, model = Replay(university), train(without=university)
    with Server(*replay.hosts.values()):
        plain = first_finds(breadth_first(replay))
        wanted = ceil(SHARE * len(plain))
        baseline = plain[wanted - 1]
        proposed = focused(replay, model, baseline)
    ours = first_finds(replay.served)
    needed = ours[wanted - 1]
    yield Figure(
        f"Fetches to reach {wanted} of {len(plain)} homepages",
        f"{needed:,}",
        f"breadth-first {baseline:,}; ratio {needed / baseline:.2f}, target 0.50",
    )
    others = sum(not (row and row["homepage"]) for row in proposed)
    yield Figure(
        f"Proposed, of {len(ours)} reached",
        f"{len(first_finds(proposed))}, and {others} other pages",
    )


def measure():
    data("homepage-classification")
    yield from compare("wisconsin")


if __name__ == "__main__":
    for name in sys.argv[1:] or UNIVERSITIES:
        print(name, *compare(name), sep="\n  ")

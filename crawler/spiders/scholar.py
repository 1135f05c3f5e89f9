"""Google Scholar profiles.

robots.txt allows one page, of at most 100 rows, and only with `user` as the first parameter. A
longer list is partial; the rest must come from pages that the user saves. No rate is published.
A refusal can have status 200. A wrong id redirects to the sign-in page, and an outdated one to
the current id, without the page size.
"""

from dataclasses import replace
from urllib.parse import parse_qs, urlsplit

from scrapy.http import Response
from w3lib.encoding import http_content_type_encoding

from byline.errors import BylineError
from byline.records import Candidate, PublicationList
from byline.sources import scholar
from byline.sources.replies import BotCheck, NotFound, Reply
from byline.sources.scholar.profile import read_page
from crawler.spiders.source import SourceSpider

_ROWS = 100


class _Moved(BylineError):
    def __init__(self, user: str) -> None:
        super().__init__("Google Scholar keeps redirecting this profile. Check the id.")
        self.user = user


class ScholarSpider(SourceSpider):
    name = "scholar"
    label = "Google Scholar"
    accepts = "text/html"
    obeys_robots = True
    bans = frozenset({403, 429, 503})
    may_be_empty = True
    advice_when_blocked = (
        "Or save the profile page in a browser, and name the file in the roster's "
        "`publications` column."
    )

    def read(self, body: bytes) -> Reply:
        return Reply(scholar.read_profile(body).listings)

    def is_bot_check(self, response: Response) -> bool:
        return scholar.page_kind(response.body) is scholar.PageKind.BLOCKED

    def redirect_error(self, url: str) -> Exception | None:
        target = urlsplit(url)
        parameters = parse_qs(target.query)
        if target.path.startswith("/sorry"):
            return BotCheck("Google Scholar asked for proof of a human.")
        if target.path == "/citations" and "user" in parameters:
            return None if "pagesize" in parameters else _Moved(parameters["user"][0])
        if target.path == "/robots.txt":
            return None
        return NotFound(
            "Google Scholar asks to sign in or to consent, as it does for a wrong id. Check the "
            f"id, and that the profile is public. {self.advice_when_blocked}"
        )

    async def papers_of(self, profile: Candidate) -> PublicationList:
        try:
            return await self._page_of(profile.id)
        except _Moved as moved:
            return await self._page_of(moved.user)

    async def _page_of(self, user: str) -> PublicationList:
        page = await self.fetch("/citations", {"user": user, "hl": "en", "pagesize": _ROWS})
        kind = (page.headers.get("Content-Type") or b"").decode("latin-1")
        charset = http_content_type_encoding(kind)
        shown = read_page(page.body, charset)
        broke_off = None in shown.rows or (not shown.ends and len(shown.rows) < _ROWS)
        return replace(scholar.read_profile(page.body, charset), ask_again=broke_off)

"""Normalise URLs so that a crawl fetches each page once, and recognise crawler traps."""

import re
from collections import Counter
from enum import StrEnum
from itertools import pairwise
from urllib.parse import quote, unquote, urljoin, urlsplit

_DEFAULT_PORTS = {"http": 80, "https": 443}
_TRACKING = re.compile(
    r"utm_\w+|fbclid|gclid|msclkid|mc_[ce]id|_ga|_gl|(?:php|asp|j)?sess(?:ion)?_?id\w*|cfid|cftoken"
    r"|(?:sid|session|s)=[0-9a-f]{20,}",
    re.I,
)
_SESSION_IN_PATH = re.compile(r";(?:j|php)?sess(?:ion)?id=[^/]*|/\((?:[a-z]\(\w{20,}\))+\)", re.I)
_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")
_UNRESERVED = re.compile(r"[\w.~-]", re.A)
_SAFE = "%/:@!$&'()*+,;=?[]"
_WRAPPED = re.compile(r"https?://www\.google\.com/url\?q=(http[^&]+)")
_INDEX_PAGE = re.compile(r"/(?:index|default)\.(?:s?html?|php|aspx?)$", re.I)


def canonical(url: str, base: str = "") -> str | None:
    """Return the URL without fragment, session id or tracking, or None if it is not a web URL.

    It makes only changes that lead to the same page, so a final slash and "index.html" stay.
    """
    try:
        parts = urlsplit(urljoin(base, url.strip()))
        host, port = parts.hostname, parts.port
        path = _normalise_escapes(_SESSION_IN_PATH.sub("", parts.path))
        query = _normalise_escapes(parts.query)
    except ValueError:
        return None
    if parts.scheme not in _DEFAULT_PORTS or not host or " " in host or not host.isprintable():
        return None
    host = f"[{host}]" if ":" in host else host.rstrip(".")
    if port not in (None, _DEFAULT_PORTS[parts.scheme]):
        host = f"{host}:{port}"
    if "/." in path:
        path = urljoin("http://host/", f"./{path.lstrip('/')}").removeprefix("http://host")
    if query:
        kept = [pair for pair in query.split("&") if pair and not _is_tracking(pair)]
        query = "&".join(sorted(kept, key=lambda pair: pair.partition("=")[0]))
    return f"{parts.scheme}://{host}{path or '/'}{'?' if query else ''}{query}"


def unwrap_redirect(href: str) -> str:
    """Return the real target of a link that Google Sites sends through its own redirect."""
    found = _WRAPPED.match(href := href.strip())
    return unquote(found[1]) if found else href


def page_key(url: str) -> str:
    """Return a key that nearly all URLs of one page share. It is for comparing, not fetching."""
    path, mark, query = url.partition("://")[2].removeprefix("www.").partition("?")
    return _INDEX_PAGE.sub("", path).rstrip("/") + mark + query


def _is_tracking(pair: str) -> bool:
    return bool(_TRACKING.fullmatch(pair.partition("=")[0]) or _TRACKING.fullmatch(pair))


def _normalise_escapes(text: str) -> str:
    text = quote(text, safe=_SAFE)
    return _ESCAPE.sub(_normalise_escape, text) if "%" in text else text


def _normalise_escape(found: re.Match[str]) -> str:
    plain = chr(int(found[0][1:], 16))
    return plain if _UNRESERVED.fullmatch(plain) else found[0].upper()


MAX_URL_LENGTH = 600
MAX_PATH_STEPS = 14
MAX_PARAMETERS = 6
MAX_VARIANTS = 60
"""How many URLs that differ only in numbers or parameters are tried without finding anything."""


class Trap(StrEnum):
    CALENDAR = "a calendar or dated archive"
    REPEATING_PATH = "a path that repeats itself"
    TOO_LONG = "an address too long or deep for a real page"
    HISTORY = "a wiki's or repository's history"
    SORT_ORDER = "another order or format of the same page"
    ACTION = "a login, form or other action"
    VARIANTS = "one of endless variants of an address"


_DATE = r"(?:19|20)\d\d[-/]?(?:0[1-9]|1[0-2])(?:[-/]?[0-3]\d)?"
_RULES = {
    Trap.CALENDAR: (
        r"/(?:calendars?|kalender|calendario|calendrier|agenda|events?)(?:\.\w+)?[/?]"
        r"(?:.*[/=_-])?(?:(?:19|20)\d\d|day|week|month)(?:[/&=-]|\d{2,4}(?:[/&]|$)|$)"
        r"|/(?:19|20)\d\d[-/](?:0?[1-9]|1[0-2])(?:[-/][0-3]?\d)?/?(?:$|\?|page/)"
        rf"|[?&](?:[\w-]*date|day|week|month|cal\w*|m)={_DATE}|[?&](?:month|week|i?cal|outlook-ical)="
    ),
    Trap.HISTORY: (
        r"[?&;](?:oldid|diff|rev\d?|revision|version|difftype)="
        r"|[?&;](?:action|do)=(?:history|diff|revisions|backlink|recent|info|raw|media|index)\b"
        r"|[/=](?:special|spezial|speciale|especial)(?::|%3a)"
        r"|/(?:-/)?(?:commits?|blame|changeset|compare|tree|blob)/[0-9a-f]{7,40}\b|/-/commits/"
    ),
    Trap.SORT_ORDER: (
        r"[?&;](?:\w+(?:\[|%5b))?(?:sort\w*|order(?:_?by)?|print(?:able)?|share|replytocom)"
        r"(?:\]|%5d)?=|[?&;]dir(?:ection)?=(?:asc|desc)|\?c=[nmsd][;&]o=[ad]|\?[nmsd]=[ad]$"
    ),
    Trap.ACTION: (
        r"[?&;](?:action|do)=(?:edit|login|logout|register|delete|upload|export\w*)\b"
        r"|/(?:wp-login|wp-admin|log-?out|sign-?out|log-?in|sign-?in)(?:\.\w+)?(?:[/?]|$)"
    ),
}
_PATTERNS = {trap: re.compile(rule, re.I) for trap, rule in _RULES.items()}
_VARYING = re.compile(r"[0-9a-f]{16,}|\d+")


def find_trap(url: str) -> Trap | None:
    """Return the kind of trap that a canonical URL shows by itself, if any."""
    rest = "/" + url.split("/", 3)[-1]
    path, _, query = rest.partition("?")
    steps = [step for step in path.split("/") if step]
    if len(url) > MAX_URL_LENGTH or len(steps) > MAX_PATH_STEPS:
        return Trap.TOO_LONG
    if _repeats(steps):
        return Trap.REPEATING_PATH
    if query.count("&") >= MAX_PARAMETERS:
        return Trap.VARIANTS
    return next((trap for trap, pattern in _PATTERNS.items() if pattern.search(rest)), None)


def _repeats(steps: list[str]) -> bool:
    """Detect "/a/b/a/b/", which a wrong relative link gives. "/people/people/" is allowed."""
    if len(set(steps)) == len(steps):
        return False
    pairs = Counter(pairwise(steps))
    return max(Counter(steps).values()) > 2 or max(pairs.values()) > 1


class Traps:
    """Detects traps in one crawl. Call `judge` before each fetch, and `reward` after a find.

    A directory's "profile?id=17" and an endless "list?page=17" look alike, so variants of an
    address are followed for as long as they give homepages.
    """

    def __init__(self) -> None:
        self._admitted: set[str] = set()
        self._misses: Counter[str] = Counter()

    def judge(self, url: str) -> Trap | None:
        """Return why this URL should not be fetched, or None. Only a new URL uses the allowance."""
        address = canonical(url) or url
        if (key := page_key(address)) in self._admitted:
            return None
        if trap := find_trap(address):
            return trap
        family = _variant_family(key)
        if self._misses[family] >= MAX_VARIANTS:
            return Trap.VARIANTS
        self._misses[family] += 1
        self._admitted.add(key)
        return None

    def reward(self, url: str) -> None:
        """Record that a page led to a homepage, so that more of its variants are tried."""
        self._misses.pop(_variant_family(page_key(canonical(url) or url)), None)


def _variant_family(key: str) -> str:
    host, _, rest = key.partition("/")
    path, mark, _ = rest.partition("?")
    return f"{host}/{_VARYING.sub('0', path)}{mark}"

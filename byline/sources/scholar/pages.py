"""Recognise and parse Google Scholar's pages. A captcha or an error page can have status 200."""

import email
import re
from enum import StrEnum

from lxml import etree
from parsel import Selector
from w3lib.encoding import html_to_unicode

from byline.errors import BylineError
from byline.html.parser import parse_to_end
from byline.sources.fields import printed_number
from byline.sources.replies import BadReply, BotCheck, NotFound, text_of
from byline.sources.text import decode


class PageKind(StrEnum):
    PROFILE = "profile"
    DETAIL = "detail"
    RESULTS = "results"
    BLOCKED = "blocked"
    SIGN_IN = "sign_in"
    NOT_FOUND = "not_found"
    UNKNOWN = "unknown"


def _id_or_class(names: str) -> str:
    """Build a pattern for an id or class inside a tag. Scripts and styles use these names too."""
    return rf"""\s(?:id|class)=["']?(?:[\w-]+ ){{0,5}}(?:{names})["'\s>]"""


# Pages with content are tested first, because a paper's title may mention "unusual traffic".
_MARKERS = {
    PageKind.PROFILE: re.compile(_id_or_class("gsc_prf_in|gsc_a_tr")),
    PageKind.DETAIL: re.compile(_id_or_class("gsc_oci_title|gsc_vcd_title")),
    PageKind.RESULTS: re.compile(_id_or_class("gs_ri")),
    PageKind.BLOCKED: re.compile(
        _id_or_class("gs_captcha_f|gs_captcha_ccl|captcha-form|g-recaptcha")
        + r"|unusual\s+traffic\s+from|sending\s+automated\s+queries|google\.com/sorry/"
    ),
    PageKind.SIGN_IN: re.compile(
        r"""<base\s+href=["']https://accounts\.google\.|"""
        + _id_or_class("identifierId|gaia_loginform")
    ),
    PageKind.NOT_FOUND: re.compile(r"<title>\s*Error 404 \(Not Found\)!!1"),
}
_WEB_ARCHIVE = re.compile(rb"(?:From|MIME-Version): ")
_Z_INDEX = re.compile(r"z-index:\s*(\d{1,4})")


def page_kind(body: bytes) -> PageKind:
    return _kind(_text(body, None))


def recognises(data: bytes) -> bool:
    """Whether this is a Scholar page. Its error pages count too, so that they can be explained."""
    opening = data[:512].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")
    is_page = opening.startswith(b"<") or _WEB_ARCHIVE.match(opening) is not None
    return is_page and page_kind(data) is not PageKind.UNKNOWN


def open_page(body: bytes, wanted: PageKind, charset: str | None = None) -> Selector:
    """Parse the page. Raise an error that says what it is if it is not of the wanted kind."""
    text = _text(body, charset)
    if not _MARKERS[wanted].search(text):
        raise _page_error(_kind(text), wanted)
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True)
    root = etree.fromstring(text.replace("\0", "").encode(), parser)
    if root is None or parser.error_log.filter_from_fatals():
        raise _page_error(PageKind.UNKNOWN, wanted)
    return Selector(root=root, type="html")


def unclosed_elements(body: bytes, charset: str | None) -> set[str]:
    """Return the tags, ids and classes of the elements that are open where the page ends."""
    _, left_open = parse_to_end(_text(body, charset))
    marks = (f"{each.tag!s} {each.get('id', '')} {each.get('class', '')}" for each in left_open)
    return set(" ".join(marks).split())


def text_in(element: Selector, css: str | None = None) -> str:
    """Return the plain text of the element, or of the first match of `css` inside it."""
    found = element.css(css) if css else [element]
    return text_of(found[0].root) if found else ""


def yearly_chart(page: Selector, *prefixes: str) -> tuple[tuple[int, int], ...]:
    """Read citations by year. A year with none has no bar, so a bar's z-index gives its year."""
    labels = page.css(", ".join(f"span.{prefix}_t" for prefix in prefixes))
    counts = dict.fromkeys(filter(None, (printed_number(text_in(label)) for label in labels)), 0)
    latest = max(counts, default=0)
    for bar in page.css(", ".join(f"a.{prefix}_a" for prefix in prefixes)):
        place, count = _Z_INDEX.search(bar.attrib.get("style", "")), printed_number(text_in(bar))
        if place is None or count is None or not latest:
            return ()
        counts[latest + 1 - int(place[1])] = count
    return tuple(sorted(counts.items()))


def _text(body: bytes, charset: str | None) -> str:
    if _WEB_ARCHIVE.match(body):
        # What a browser writes for "Webpage, Single File".
        parts = email.message_from_bytes(body).walk()
        pages = (p.get_payload(decode=True) for p in parts if p.get_content_type() == "text/html")
        body = next((page for page in pages if isinstance(page, bytes)), b"")
    return html_to_unicode(f"charset={charset}", body)[1] if charset else decode(body)


def _kind(text: str) -> PageKind:
    return next((kind for kind, sign in _MARKERS.items() if sign.search(text)), PageKind.UNKNOWN)


def _page_error(kind: PageKind, wanted: PageKind) -> BylineError:
    if kind is PageKind.BLOCKED:
        return BotCheck(
            "Google Scholar showed a captcha in place of the page. Open the profile in a browser, "
            "save it with all its rows shown and give Byline the file."
        )
    if kind is PageKind.SIGN_IN:
        return NotFound(
            "Google Scholar showed its sign-in page, as it does for a wrong id. Check the id, and "
            "that the profile is public."
        )
    if kind is PageKind.NOT_FOUND:
        return NotFound("Google Scholar has no such page (404). Check the id, or try again later.")
    found = "" if kind is PageKind.UNKNOWN else f" but a {kind} page"
    return BadReply(f"This is not a Google Scholar {wanted} page{found}. Fetch or save it again.")

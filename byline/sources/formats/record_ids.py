"""Recognise the citation indexes, and their own ids of records, in the text of an export."""

import re

_EID = re.compile(r"(?:2-s2\.0-|[?&]scp=|scopus\.com/pages/publications/)(\d+)", re.IGNORECASE)
_CORE_ACCESSION = re.compile(r"(?:WOS|ISI):(\w+)", re.IGNORECASE)
_OTHER_ACCESSION = re.compile(r"[A-Z]{3,12}:[\w.-]+")
_OPENALEX_WORK = re.compile(r"\bW\d+$")
_SERVICES = re.compile(
    r"(?P<scholar>scholar\.google\.)"
    r"|(?P<scopus>scopus\.com|api\.elsevier\.com/content/abstract|^scopus$)"
    r"|(?P<wos>webof(?:science|knowledge)\.com|^(?:isi|wos)$)|(?P<openalex>openalex\.org|^openalex$)"
    r"|(?P<semanticscholar>semanticscholar\.org)|(?P<crossref>api\.crossref\.org)"
    r"|(?P<dimensions>^dimensions$)|(?P<lens>^lens$)|(?P<pubmed>^pubmed$)",
    re.IGNORECASE,
)


def scopus_id(text: str) -> str | None:
    """Extract a record's EID from the EID itself or from a link to Scopus."""
    match = _EID.search(text)
    return f"2-s2.0-{match[1]}" if match else None


def wos_id(text: str) -> str | None:
    """Extract an accession number, such as "MEDLINE:1". The old prefix "ISI:" becomes "WOS:"."""
    if match := _CORE_ACCESSION.search(text):
        return f"WOS:{match[1].upper()}"
    return text if _OTHER_ACCESSION.fullmatch(text) else None


def record_id(scheme: str, text: str) -> str | None:
    """Return a record's id in the form in which the source's other formats give it."""
    if not text or not scheme:
        return None
    if scheme == "scopus":
        return scopus_id(text)
    if scheme == "wos":
        return wos_id(text)
    if scheme == "openalex":
        return match[0] if (match := _OPENALEX_WORK.search(text)) else None
    return text if scheme == "pubmed" else f"{scheme}:{text}"


def service_of(text: str) -> str | None:
    """Return the service that counted the citations, given its name or a link to it."""
    match = _SERVICES.search(text)
    return match.lastgroup if match else None

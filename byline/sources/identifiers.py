"""Find, check and normalise the identifiers of papers and people, however they were typed."""

import re
from collections.abc import Callable, Iterable
from urllib.parse import quote, unquote

from byline.errors import BylineError

_DOI = re.compile(r"(?<![\d.])10\.\d{4,9}(?:\.\d+)*/[^\s\"\x00-\x1f\ud800-\udfff]+")
# People type the prefix again into forms that already show it.
_DOUBLED_PREFIX = re.compile(r"^(10\.\d+/)\1+")
_LINK = re.compile(r"https?://|doi\.org/", re.I)
_BRACKETS = {")": "(", "]": "[", "}": "{", ">": "<"}
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
_ORCID = re.compile(
    r"(?<![\dA-Z])" + r"[-‐‑–— ]?".join([r"(\d{4})"] * 3 + [r"(\d{3}[\dX])(?!\w)"]), re.A
)
_ARXIV = re.compile(
    r"(?:^|arxiv\W{1,3}|arxiv\.org/(?:abs|pdf|html)/|^corr,? abs/|^abs/)"
    r"(?:(\d\d(?:0[1-9]|1[0-2])\.\d{4,5})|([a-z]+(?:-[a-z]+)?)(?:\.[a-z-]+)?(/\d{7}))(?!\d)"
)
EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@([\w-]{1,63}(?:\.[\w-]{1,63}){1,6})")
"""Finds an e-mail address in a text. Its one group is the host."""

# OpenAlex files unattributed and deleted authorships under these two.
OPENALEX_PLACEHOLDERS = frozenset({"A9999999999", "A5317838346"})
_ROR_LETTERS = "0123456789abcdefghjkmnpqrstvwxyz"
_ROR = re.compile(
    rf"(?:(?:https?://)?(?:www\.)?ror\.org/|ror: ?|openalex:)?(0[{_ROR_LETTERS}]{{6}}[0-9]{{2}})/?"
)


def doi(text: str | None) -> str | None:
    """Extract the bare, lower-case DOI from a link, a "doi:" form or a line of text."""
    if not text:
        return None
    if not text.isascii():
        text = _INVISIBLE.sub("", text)
    linked = _LINK.search(text) is not None
    if "%" in text and (linked or "%2f" in text.lower()):
        text = unquote(text)
    match = _DOI.search(text)
    if match is None:
        return None
    found = _DOUBLED_PREFIX.sub(r"\1", match[0].lower())
    # A query or fragment belongs to the link, except in SICI DOIs, which may end in "#".
    if linked and ("?" in found or "#" in found) and ";2-" not in found:
        found = re.split(r"[?#]", found)[0]
    found = _without_closing_punctuation(found)
    return None if found.endswith("/") and found.count("/") == 1 else found


def _without_closing_punctuation(text: str) -> str:
    text = text.rstrip(".,;'")
    for _ in range(4):
        last = text[-1]
        if last not in _BRACKETS or text.count(last) <= text.count(_BRACKETS[last]):
            break
        text = text[:-1].rstrip(".,;'")
    return text


def orcid(text: str | None) -> str | None:
    """Extract an ORCID iD with its hyphens. Return None if its check digit is wrong."""
    match = _ORCID.search(text.upper()) if text else None
    if match is None:
        return None
    digits = "".join(match.groups())
    # ISO 7064 MOD 11-2 weighs the digits by powers of two, and 13 is 2 modulo 11.
    check = (12 - 2 * int(digits[:15], 13)) % 11
    return "-".join(match.groups()) if "0123456789X"[check] == digits[15] else None


def institution_id(text: str) -> str:
    """Return "source:id" for a ROR id, a Scopus affiliation id or a Web of Science name."""
    source, _, value = (part.strip() for part in text.partition(":"))
    if source.lower() == "scopus" and value.isascii() and value.isdecimal():
        return f"scopus:{value}"
    if source.lower() == "wos" and value:
        return f"wos:{' '.join(value.split())}"
    if match := _ROR.fullmatch(text.strip().lower()):
        number = 0
        for letter in match[1][:7]:
            number = 32 * number + _ROR_LETTERS.index(letter)
        # The last two digits are a check by ISO 7064 MOD 97-10.
        if 98 - number * 100 % 97 == int(match[1][7:]):
            return f"openalex:{match[1]}"
    raise BylineError(
        f"{text.strip()!r} is not an institution's id. Copy its ROR id, such as 00s6t1f81, from "
        "ror.org; or write scopus:AFFILIATION_ID or wos:NAME.",
        field="institutions",
    )


def arxiv_id(text: str | None) -> str | None:
    """Extract an arXiv identifier without its version, such as "2203.01808" or "hep-th/9711200"."""
    match = _ARXIV.search(text.strip().lower()) if text else None
    return None if match is None else match[1] or match[2] + match[3]


def first_arxiv_id(texts: Iterable[str | None]) -> str | None:
    return next(filter(None, map(arxiv_id, texts)), None)


def arxiv_url(bare: str | None) -> str | None:
    return f"https://arxiv.org/abs/{bare}" if bare else None


def tagged(**values: str | None) -> tuple[str, ...]:
    """Format each keyword argument that has a value as "scheme:value"."""
    return tuple([f"{scheme}:{value}" for scheme, value in values.items() if value])


def work_ids(texts: Iterable[str | None]) -> tuple[str, ...]:
    """Return the distinct DOIs and arXiv identifiers in `texts`, each as "scheme:value"."""
    found: dict[str, None] = {}
    for text in filter(None, texts):
        if bare := doi(text):
            found[f"doi:{bare}"] = None
        elif bare := arxiv_id(text):
            found[f"arxiv:{bare}"] = None
    return tuple(found)


def doi_url(bare: str | None) -> str | None:
    """Return the doi.org link for a DOI, with characters such as "#", "?" and "<" escaped."""
    return f"https://doi.org/{quote(bare, safe='/():;')}" if bare else None


def web_urls(*addresses: str | None) -> tuple[str, ...]:
    """Return the distinct http and https addresses among these, in order."""
    return tuple(dict.fromkeys(filter(None, map(web_url, addresses))))


def web_url(text: str | None) -> str | None:
    """Return `text` if it is an http or https address. Other schemes are unsafe as links."""
    text = (text or "").strip()
    is_web = text[:8].lower().startswith(("http://", "https://"))
    return text if is_web and text.isprintable() else None


def _finder(link: str, bare: str, case: Callable[[str], str] = str) -> Callable[[str], str | None]:
    in_link, alone = re.compile(link, re.I | re.A), re.compile(f"({bare})", re.I | re.A)

    def find(text: str) -> str | None:
        match = in_link.search(text) or alone.fullmatch(text)
        return case(match[1]) if match else None

    return find


def _whole(number: str) -> str:
    """Drop the ".0" that a script adds to a column of numbers that has gaps."""
    return number.removesuffix(".0")


_RESEARCHER_ID = r"[A-Z]{1,3}-\d{4}-\d{4}"
_DBLP = r"(?:\d{2,3}/\d+(?:-\d+)?|[a-z]/[\w=-]+)"
_SCHEMES: dict[str, tuple[str, Callable[[str], str | None], str]] = {
    "orcid": ("ORCID iD", orcid, "16 digits such as 0000-0002-1825-0097"),
    "scholar": (
        "Google Scholar id",
        _finder(r"(?:^|[?&;])user=([\w-]{12})(?![\w-])", r"[\w-]{12}(?=&|$)"),
        'the 12 characters after "user=" in the address of the profile',
    ),
    "openalex": (
        "OpenAlex author id",
        _finder(r"openalex\.org/(?:\S*[/:=])?(A\d{4,})\b", r"A\d{4,}", str.upper),
        "an A and digits, such as A5023888391",
    ),
    "scopus": (
        "Scopus author id",
        _finder(r"(?:authorid=|au-id ?\(|author_id[:/])(\d{9,12})\b", r"\d{9,12}(?:\.0)?", _whole),
        "all of its 10 or 11 digits, such as 57200000001, in a cell that is formatted as text",
    ),
    "researcherid": (
        "ResearcherID",
        _finder(rf"(?:/rid/|/record/)({_RESEARCHER_ID})\b", _RESEARCHER_ID, str.upper),
        "letters and two groups of four digits, such as AAB-1234-2019",
    ),
    "dblp": (
        "DBLP id",
        _finder(rf"(?:^|/)(?:pid|homepages)/({_DBLP})", _DBLP),
        'what follows "pid/" in the address of the profile, such as 12/3456',
    ),
    "semanticscholar": (
        "Semantic Scholar author id",
        _finder(r"semanticscholar\.org/\S*?author/(?:[^/\s]+/)?(\d+)(?:[/?#]|$)", r"\d+"),
        "the number that ends the address of the profile",
    ),
    "inspire": (
        "INSPIRE author id",
        _finder(r"inspirehep\.net/(?:api/)?authors/(\d+)", r"\d+|(?:[a-z][\w'-]*\.)+\d+"),
        "a name such as A.Bruni.1, or the number that ends the address of the profile",
    ),
    "arxiv": (
        "arXiv author id",
        _finder(
            r"arxiv\.org/a/([a-z_-]+_\d+|\d{4}-[\dx-]{14})",
            r"[a-z_-]+_\d+|\d{4}-[\dx-]{14}",
            lambda found: found.upper() if found[0].isdigit() else found.lower(),
        ),
        'what follows "arxiv.org/a/", such as bruni_a_1',
    ),
}
_HOSTS = {
    "orcid.org": "orcid",
    "scholar.google": "scholar",
    "openalex.org": "openalex",
    "dblp.": "dblp",
    "semanticscholar.org": "semanticscholar",
    "inspirehep.net": "inspire",
    "arxiv.org/a/": "arxiv",
}


def person_id(scheme: str, text: str) -> str:
    """Turn a person's bare id, or the address of their profile, into "scheme:value"."""
    if scheme not in _SCHEMES:
        raise BylineError(f'"{scheme}" is not a kind of id. Use one of: {", ".join(_SCHEMES)}.')
    label, find, form = _SCHEMES[scheme]
    given = _INVISIBLE.sub("", text).strip().strip("'\"<>")[:2000]
    if given.lower().startswith(f"{scheme}:"):
        given = given[len(scheme) + 1 :].strip()
    if scheme == "scholar" and "user=" not in given:
        given = given.partition("&")[0]
    value = find(unquote(given))
    if value is None and scheme == "orcid" and _ORCID.search(given.upper()):
        raise BylineError(f'The ORCID iD "{given}" fails its check digit. Look for a typing error.')
    if value is None:
        raise BylineError(f'"{given[:100]}" is not a valid {label}. Give {form}.')
    if scheme == "openalex" and value in OPENALEX_PLACEHOLDERS:
        raise BylineError(
            f"{value} is OpenAlex's placeholder for unknown or deleted authors, not a person. "
            "Give the person's own id or ORCID iD."
        )
    return f"{scheme}:{value}"


def guess_person_id(text: str) -> str | None:
    """Like `person_id`, but infer the scheme from the text. A name or a bad id gives None."""
    scheme = _evident_scheme(text.strip())
    try:
        return person_id(scheme, text) if scheme else None
    except BylineError:
        return None


def _evident_scheme(text: str) -> str | None:
    lower = text.lower()
    if (prefix := lower.partition(":")[0]) in _HOSTS.values():
        return prefix
    if hosts := [(lower.find(host), scheme) for host, scheme in _HOSTS.items() if host in lower]:
        return min(hosts)[1]
    if _ORCID.fullmatch(text.upper()):
        return "orcid"
    if re.fullmatch(r"a\d{8,}", lower):
        return "openalex"
    # Scholar's ids end in "AAAAJ" or, the oldest, in "C"; a 12-letter surname does neither.
    if re.fullmatch(r"[\w-]{7}AAAAJ|(?=.*[a-z\d])(?=.+[A-Z\d_].)[\w-]{11}C", text, re.A):
        return "scholar"
    return None

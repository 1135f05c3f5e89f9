"""Read the lists that a page holds as data among its text: in BibTeX, or in an attribute."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from byline.authors.candidates import CandidateList
from byline.authors.extraction import Evidence
from byline.authors.metadata import read_values
from byline.authors.wording import items
from byline.authors.wording.omissions import sign_at
from byline.html.page import HtmlPage, collapse, path_to, without_inline_marks
from byline.html.titles import TextSpan
from byline.sources.formats.bibtex_syntax import entries, from_latex, split_outside_braces
from byline.sources.formats.records import ListBuilder

_LONGEST_ENTRY = 200_000
_ENTRY = re.compile(r"@[\x01-\x05]*[A-Za-z]{3,20}[\s\x01-\x05]*\{")
_AND = re.compile(r"[{}]|\sand\s", re.IGNORECASE)
_QUOTED = re.compile(r"""(?:\A|[\s(=?:,\[])(['"])((?:(?!\1(?!\w)).){4,}+)\1""", re.DOTALL)
_NOT_TEXT = ("class", "href", "id", "src", "style")
_PLAIN_ATTRIBUTE = re.compile(r"[a-z][a-z0-9-]*")


def bibtex_lists(page: HtmlPage, low: int, high: int) -> Iterator[tuple[str, CandidateList]]:
    """Yield the title and the authors of each BibTeX entry that starts in this part of the text."""
    for opening in _ENTRY.finditer(page.text, low, high):
        start = opening.start()
        following = _ENTRY.search(page.text, opening.end(), start + _LONGEST_ENTRY)
        end = following.start() if following else start + _LONGEST_ENTRY
        end = min(end, page.end(page.around(start, page.text.find("}", start) + 2)) + 5000)
        text = collapse(without_inline_marks(page.text[start:end]))
        for entry in islice(entries(text, ListBuilder("", "")), 1):
            written = split_outside_braces(entry.fields.get("author", ""), _AND)
            candidate = read_values(map(from_latex, written), "BibTeX")
            candidate.start, candidate.end = start, page.text.find("}", start) + len(text) // 2
            xpath, quote = path_to(page.element_at(start)), "; ".join(candidate.names[:200])
            candidate.evidence = partial(Evidence, xpath=xpath, text=quote)
            yield from_latex(entry.fields.get("title", "")), candidate


def bibtex_around(page: HtmlPage, title: TextSpan) -> Iterator[tuple[str, CandidateList]]:
    """Read the BibTeX entry, if there is one, that holds this occurrence of the title."""
    start = page.text.rfind("@", max(0, title.start - _LONGEST_ENTRY), title.start)
    return bibtex_lists(page, start, title.start) if start >= 0 else iter(())


def names_in_attribute(value: str) -> list[str]:
    """Return the names in an attribute: its whole value, or the longest list that it quotes."""
    texts = [found[2] for found in _QUOTED.finditer(value)] or [value]
    lists = (read_values([text.replace("\\", "")], "").names for text in texts)
    likely = (names for names in lists if names and max(map(items.likeness, names)) > 0)
    return max(likely, key=len, default=[])


def unfolded(candidate: CandidateList) -> CandidateList | None:
    """Complete a list that ends in "3 more authors" from an attribute of that button."""
    location = candidate.location
    if location is None or candidate.omission is None or candidate.hidden:
        return None
    page = location.page
    if (sign := sign_at(page.shape, candidate.end)) is None:
        return None
    inner = page.element_at(sign.end - 1)
    for element in (inner, *islice(inner.iterancestors(), 1)):
        for key, value in element.items():
            if key in _NOT_TEXT or not _PLAIN_ATTRIBUTE.fullmatch(key):
                continue
            names = joined(candidate.names, names_in_attribute(value))
            if len(names) > len(candidate.names) and candidate.stated_count in (None, len(names)):
                found = candidate.evidence()
                found = replace(found, xpath=f"{found.xpath} | {path_to(element)}/@{key}")
                whole = replace(candidate, names=names, end=sign.end, omission=None, closed=True)
                whole.evidence = partial(replace, found)
                return whole
    return None


def joined(shown: list[str], folded: list[str]) -> list[str]:
    """Return the whole list. An attribute may hold only the rest of it, or all of it."""
    return shown + (folded[len(shown) :] if folded[:1] == shown[:1] else folded)

"""Author lists in a page's scripts: JSON-LD, and the data from which a page draws itself."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from byline.authors.candidates import CandidateList
from byline.authors.extraction import Evidence
from byline.authors.metadata.values import read_values
from byline.authors.page import HtmlDocument

MOST_LISTS = 300
_MOST_DEPTH = 6
_KEY = re.compile(
    r'"(?:[Aa]uthor(?:s|_?[Ll]ist|_?[Nn]ames|ships)?|creators?|contributors|dc\.contributor\.author)"'
    r'\s*:\s*(?=[\[{"])'
)
_TITLE = re.compile(
    r'"(?:(?:\w*_|dc\.)?title|\w+Title|headline|name)"\s*:\s*(?:\[\s*)?(?:\{[^{}]{0,200}?"value"\s*:\s*)?'
    r'("(?:[^"\\]|\\.){4,1000}+")'
)
_COUNT = re.compile(
    r'"(?:(?:[Nn]um(?:ber)?|total)_?(?:[Oo]f_?)?[Aa]uthors|authors?_?(?:[Cc]ount|[Tt]otal))"'
    r'\s*:\s*"?(\d{1,5})\b'
)
_QUOTED = re.compile(r'\\(["\\])|&q(?:uot)?;')
_WHOLE = ("name", "fullname", "displayname", "preferredname", "authorname", "literal")
_GIVEN = ("givenname", "given", "firstname", "givennames", "forename", "first")
_FAMILY = ("familyname", "family", "lastname", "surname", "last")
_HOLDERS = (
    *("author", "authors", "person", "personororg", "creator", "list", "items", "edges", "node"),
    *("name", "value", "text"),
)
_DECODER = json.JSONDecoder(strict=False)


def script_lists(document: HtmlDocument) -> Iterator[tuple[list[str], CandidateList]]:
    """Each list under an author key, with the titles that stand in the same object."""
    for place, script in enumerate(document.scripts, 1):
        for titles, reading in lists_in(script.text or ""):
            reading.holder = script
            quote = "; ".join(reading.names[:200])
            reading.evidence = partial(Evidence, xpath=f"(//script)[{place}]", text=quote)
            yield titles, reading


def lists_in(script: str) -> Iterator[tuple[list[str], CandidateList]]:
    if "uthor" not in script and "creator" not in script and "contributor" not in script:
        return
    if not _KEY.search(script):  # JSON inside a string, or escaped for HTML.
        script = _QUOTED.sub(lambda found: found[1] or '"', script)
    found = list(islice(_values(script), MOST_LISTS))
    for number, (start, end, value) in enumerate(found):
        if names := list(_names(value, _MOST_DEPTH)):
            low = found[number - 1][1] if number else 0
            high = found[number + 1][0] if number + 1 < len(found) else len(script)
            before, after = script[low:start][-20_000:], script[end:high][:20_000]
            reading = read_values(names, "JSON")
            if (count := max(map(int, _siblings(_COUNT, before, after)), default=0)) > len(names):
                reading.stated_count = count
            yield list(_decoded(_siblings(_TITLE, before, after))), reading


def _values(script: str) -> Iterator[tuple[int, int, object]]:
    done = 0
    for key in islice(_KEY.finditer(script), 2 * MOST_LISTS):
        if key.start() >= done:
            try:
                value, done = _DECODER.raw_decode(script, key.end())
            except (ValueError, RecursionError):
                continue
            yield key.start(), done, value


def _siblings(field: re.Pattern[str], before: str, after: str) -> Iterator[str]:
    """A field's values in the same object as the list: a neighbour's lie beyond a brace."""
    for text, backwards in ((before, True), (after, False)):
        for found in islice(field.finditer(text), 60):
            between = text[found.end() :] if backwards else text[: found.start()]
            if _stays_inside(between, backwards) or '"value"' in found[0]:
                yield found[1]


def _decoded(strings: Iterator[str]) -> Iterator[str]:
    for string in strings:
        with suppress(ValueError):
            yield _DECODER.decode(string)


def _stays_inside(between: str, backwards: bool) -> bool:
    braces = re.findall(r"[{}]", between)
    depth = 0
    for brace in reversed(braces) if backwards else braces:
        depth += 1 if (brace == "{") != backwards else -1
        if depth < 0:
            return False
    return depth == 0


def _names(value: object, depth: int) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list) and depth:
        for entry in value:
            yield from _names(entry, depth - 1)
    elif isinstance(value, dict) and depth:
        fields = {key.lower().replace("_", "").replace("-", ""): v for key, v in value.items()}
        given, family = _text(fields, _GIVEN), _text(fields, _FAMILY)
        if whole := _text(fields, _WHOLE):
            yield whole
        elif family:
            yield f"{family}, {given}" if given else family
        else:
            holder = next((fields[key] for key in _HOLDERS if key in fields), None)
            yield from _names(holder, depth - 1)


def _text(fields: dict[str, object], keys: tuple[str, ...]) -> str:
    return next((v for key in keys if isinstance(v := fields.get(key), str) and v.strip()), "")

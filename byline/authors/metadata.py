"""Read the author lists in a page's metadata: meta tags, microdata, COinS and JSON in scripts."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from html import unescape
from itertools import islice, starmap
from urllib.parse import parse_qsl

from byline.authors.candidates import CandidateList, Doubt
from byline.authors.extraction import Evidence, ExtractionMethod
from byline.authors.seeds import Seeds
from byline.authors.wording import items
from byline.authors.wording.omissions import Omission
from byline.html.page import HtmlDocument
from byline.html.parser import Element
from byline.names.author_lists.languages import OMISSION
from byline.names.author_lists.reader import read_byline
from byline.names.comparing import compatible
from byline.names.parsing import parse_name

_DEBRIS = re.compile(
    r"<[^<>]{0,200}>|(?<!\S)[^\s@]++@\S+|https?:\S+|,? \(?\b1[89]\d\d-(?:\d{4})?\)?|[*†‡]"
)
_MARKS = re.compile(r"(?<=[^\W\d])[\d, ]{0,40}\d$| ?[(\[][^()\[\]]*[)\]]$")
_PLAIN = re.compile(r"[A-Z][a-z]+,?(?: [A-Z]\.?)* [A-Z][a-z]+")
_TEMPLATE = re.compile(r"[{}$=<>]|^\W*$|^(?:null|none|undefined|unknown|n/a)$", re.IGNORECASE)


def read_values(values: Iterable[str], source: str) -> CandidateList:
    """Make a list from metadata values, which may be repeated, cut short or joined in one."""
    candidate = CandidateList(ExtractionMethod.METADATA, source=source)
    values = [_DEBRIS.sub("", unescape(unescape(value))).strip() for value in values]
    alone = len(set(values)) == 1
    for item in _without_repeats(
        [part for value in values for part in _parts(value, alone, candidate)]
    ):
        if _PLAIN.fullmatch(item) and items.likeness(item) > items.STRONG:
            candidate.names.append(item)
            continue
        text = " ".join(OMISSION.sub("", item).split()).strip(" ,;")
        if OMISSION.search(item) or item == "others":
            candidate.omission = Omission.WORDS
        if _TEMPLATE.search(text) or item == "others":
            continue
        bare = text if text[-1].isalpha() else _MARKS.sub("", text)
        if items.likeness(bare) > 0:
            candidate.names.append(items.person(bare))
        elif group := items.group(text):
            candidate.groups.append(group)
        elif items.is_body(text, among_capitals=values[0].isupper()):
            candidate.groups.append(text)
        else:
            name = items.person(bare)
            if items.likeness(name) < -6 or len(name) > 70:
                candidate.doubt(Doubt.STRANGER)
            candidate.names.append(name)
    half = len(candidate.names) // 2
    pairs = zip(candidate.names[:half], candidate.names[half:], strict=False)
    if half > 1 and 2 * half == len(candidate.names) and all(starmap(_are_one_person, pairs)):
        del candidate.names[half:]  # The list again, in another style.
    return candidate


def _are_one_person(a: str, b: str) -> bool:
    return compatible(parse_name(a), parse_name(b))


def _parts(value: str, alone: bool, candidate: CandidateList) -> list[str]:
    """Split a value that holds several names. Among other values, a comma is inside a name."""
    if ";" not in value and (value.count(",") < 3 if not alone else _PLAIN.fullmatch(value)):
        return [value]
    printed = read_byline(value)
    if printed.cut:
        candidate.omission, candidate.stated_count = Omission.WORDS, printed.stated_count
    if not printed.names and not printed.groups:
        return [value] * (not printed.cut)
    if printed.unexplained:
        candidate.doubt(Doubt.MISSED_NAME)
    return [*printed.names, *printed.groups]


def _without_repeats(values: list[str]) -> list[str]:
    """Remove the repeats of templates that print the whole list, or each name, several times."""
    for times in (4, 3, 2):
        size = len(values) // times
        if size and values[:size] * times == values:
            return values[:size]
    return values[::2] if values[::2] == values[1::2] else values


# Each standard's author tags. Highwire: Google Scholar's inclusion guidelines; dc and dcterms: the
# DCMI metadata terms; the others are the repository programs' own.
AUTHOR_TAGS = {
    "citation_author": "Highwire",
    "citation_authors": "Highwire",
    "bepress_citation_author": "bepress",
    "eprints.creators_name": "EPrints",
    "wkhealth_authors": "Highwire",
    "dc.creator": "Dublin Core",
    "dc.creator.personalname": "Dublin Core",
    "dcterms.creator": "Dublin Core",
    "dc.contributor.author": "Dublin Core",
    "dc.contributor": "Dublin Core",
    "dcterms.contributor": "Dublin Core",
    "prism.author": "PRISM",
    "author": "HTML",
    "authors": "HTML",
    "article.author": "Open Graph",
    "name": "microdata",
}
_NEED_SEEDS = ("HTML", "Open Graph")
"""These tags often name the site's maker, so they are read only if there are seeds to check."""
_IN_AUTHOR = "parent::*[@itemprop='author' or @itemprop='creator']"
TITLE_TAGS = (
    "citation_title",
    "bepress_citation_title",
    "eprints.title",
    "dc.title",
    "dcterms.title",
    "dc.title.alternative",
    "og.title",
    "twitter.title",
    "title",
)
_COINS = "//span[@class='Z3988']"


class MetaTags:
    """A page's meta tags by name, with "DC:Creator" and "dc.creator" as one."""

    def __init__(self, page: HtmlDocument) -> None:
        self._tags: dict[str, list[Element]] = {}
        for tag in page.root.getroottree().iter("meta"):
            name = tag.get("name") or tag.get("property") or tag.get("itemprop") or ""
            self._tags.setdefault(name.lower().replace(":", "."), []).append(tag)

    @property
    def names_a_paper(self) -> bool:
        return any(name in self._tags for name in TITLE_TAGS[:3])

    def paper_titles(self) -> list[str]:
        """Return the titles in bibliographic tags, which never hold the site's own name."""
        return self.titles(TITLE_TAGS[:6])

    def titles(self, names: tuple[str, ...] = TITLE_TAGS) -> list[str]:
        """The titles that the page declares, the most specific first."""
        tags = (tag for name in names for tag in self._tags.get(name, ()))
        return [title for tag in tags if (title := tag.get("content", "").strip())]

    def readings(self, seeds: Seeds) -> Iterator[CandidateList]:
        for name, standard in AUTHOR_TAGS.items():
            tags = self._tags.get(name, [])
            if standard == "microdata":
                tags = [tag for tag in tags if tag.xpath(_IN_AUTHOR)]
            if tags and (seeds.people or standard not in _NEED_SEEDS):
                candidate = read_values(_tag_values(tags), standard)
                if len(candidate.names) == 2 == len(tags) + 1 and seeds.people:
                    _rejoin_unless(candidate, seeds.people[0].is_given_first_in(candidate.names[0]))
                if standard in _NEED_SEEDS and len(candidate.names) == 1:
                    candidate.doubt(Doubt.WEAK_SOURCE)
                candidate.holder = tags[-1]
                candidate.evidence = partial(_tag_evidence, tags, standard, candidate.names)
                yield candidate


def _rejoin_unless(candidate: CandidateList, first_is_whole: bool) -> None:
    """Join two parts into one name: "García López, Juan Carlos" looks like two people."""
    if not first_is_whole and not any("," in name for name in candidate.names):
        candidate.names = [", ".join(candidate.names)]


def read_selected(nodes: list[Element], people: int) -> CandidateList:
    """Read the list in the nodes that the stored XPath of a metadata extraction selects."""
    if nodes and nodes[0].tag != "meta":
        return _context_object(nodes[0])[1]
    candidate = read_values(_tag_values(nodes), "")
    _rejoin_unless(candidate, people > 1)
    return candidate


def _tag_values(tags: list[Element]) -> list[str]:
    """Return the tags' values.

    A person with two institutions may have two tags, and counts once.
    """
    values: list[str] = []
    for place, tag in enumerate(tags):
        value = tag.get("content", "")
        if not (values and value == values[-1] and _one_person(tags[place - 1], tag)):
            values.append(value)
    return values


def _one_person(first: Element, second: Element) -> bool:
    ours, theirs = _details(first), _details(second)
    return bool(ours) and ours != theirs and ours.get("orcid") == theirs.get("orcid")


def _details(tag: Element) -> dict[str, str]:
    details = {}
    for other in tag.itersiblings():
        name = other.get("name", "")
        if not name.startswith("citation_author_"):
            break
        details[name.removeprefix("citation_author_")] = other.get("content", "")
    return details


def _tag_evidence(tags: list[Element], standard: str, names: list[str]) -> Evidence:
    key = next(key for key in ("name", "property", "itemprop") if tags[0].get(key))
    tests = " or ".join(f"@{key}='{name}'" for name in sorted({t.get(key, "") for t in tags}))
    tests += f"][{_IN_AUTHOR}" * (standard == "microdata")
    return Evidence(xpath=f"//meta[{tests}]", text="; ".join(names[:200]))


def coins_lists(document: HtmlDocument) -> Iterator[tuple[list[str], CandidateList]]:
    """The title and list in each OpenURL context object."""
    for place, span in enumerate(document.root.xpath(_COINS)[:2000], 1):
        title, candidate = _context_object(span)
        quote = "; ".join(candidate.names[:200])
        candidate.evidence = partial(Evidence, xpath=f"({_COINS})[{place}]", text=quote)
        yield [title], candidate


def _context_object(span: Element) -> tuple[str, CandidateList]:
    fields = parse_qsl(span.get("title", ""))
    known = dict(fields)
    names = [name for key, name in fields if key in ("rft.au", "rft.creator")]
    family = known.get("rft.aulast", "")
    if family and not any(family in name for name in names[:1]):
        names.insert(0, f"{family}, {known.get('rft.aufirst', '')}")
    candidate = read_values(names, "COinS")
    if "rft.au" not in known and "rft.creator" not in known:
        candidate.doubt(Doubt.WEAK_SOURCE)
    titles = (known.get(key) for key in ("rft.atitle", "rft.title", "rft.btitle"))
    return next(filter(None, titles), ""), candidate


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
    """Yield each list under an author key in JSON, with the titles in the same object."""
    for place, script in enumerate(document.scripts, 1):
        for titles, candidate in lists_in_script(script.text or ""):
            candidate.holder = script
            quote = "; ".join(candidate.names[:200])
            candidate.evidence = partial(Evidence, xpath=f"(//script)[{place}]", text=quote)
            yield titles, candidate


def lists_in_script(script: str) -> Iterator[tuple[list[str], CandidateList]]:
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
            candidate = read_values(names, "JSON")
            if (count := max(map(int, _siblings(_COUNT, before, after)), default=0)) > len(names):
                candidate.stated_count = count
            yield list(_decoded(_siblings(_TITLE, before, after))), candidate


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
    """Yield a field's values in the same JSON object as the list, and not in a neighbouring one."""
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

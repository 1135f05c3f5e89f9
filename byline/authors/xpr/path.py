"""XPath Resolution: read a byline in which each author is an element.

After Cauteruccio and Ianni (2013), Algorithm 1. Two authors' elements at one depth give an XPath
through their lowest common ancestor. Unlike the paper's, this finds the second element itself, so
one seed is enough, and it keeps only the unbroken run of names around the seed.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

from byline.authors.candidates import BylineLocation, CandidateList
from byline.authors.extraction import Evidence
from byline.authors.page import SPAN, HtmlPage, path_to, step
from byline.authors.xpr.element_text import ElementName, ElementReader
from byline.authors.xpr.gaps import Gaps
from byline.authors.xpr.run import ElementRun
from byline.html.parser import Element

MOST_LEVELS = 7
_SIBLINGS_TRIED = 6
_ATTRIBUTES = ("title", "name", "itemprop", "rel")


@dataclass(frozen=True, slots=True)
class Path:
    """An XPath in two parts: to the lowest common ancestor, and from there to each author."""

    ancestor: Element
    route: str

    def __str__(self) -> str:
        return f"{path_to(self.ancestor)}/{self.route}"

    def select(self) -> list[Element]:
        return list(self.ancestor.xpath(self.route))


def compute_path(first: Element, second: Element, *, strict: bool = True) -> Path | None:
    """The path that selects both elements and those like them; None if their depths differ."""
    steps = []
    ours: Element | None = first
    theirs: Element | None = second
    while ours is not None and theirs is not None and ours is not theirs:
        steps.append(_common_step(ours, theirs, strict))
        ours, theirs = ours.getparent(), theirs.getparent()
    if ours is None or theirs is None or not steps:
        return None
    return Path(ours, "/".join(reversed(steps)))


def _common_step(a: Element, b: Element, strict: bool) -> str:
    """What two elements share. Never `id`, which differs from author to author."""
    name = step(a) if a.tag == b.tag else "*"
    if not strict:
        return name
    shared = [c for c in a.get("class", "").split() if c in b.get("class", "").split()]
    tests = [f"[contains(@class,'{value}')]" for value in shared[:2] if _is_literal(value)]
    for key in _ATTRIBUTES:
        if (value := a.get(key)) and value == b.get(key) and _is_literal(value):
            tests.append(f"[@{key}='{value}']")
    return name + "".join(tests)


def _is_literal(value: str) -> bool:
    return len(value) < 80 and "'" not in value and value.isprintable()


def resolve_elements(site: BylineLocation) -> list[CandidateList]:
    """The lists that the seed's element belongs to, one for each ancestor that repeats."""
    found = _seed_item(site)
    if found is None:
        return []
    item_in, own = found
    readings: list[CandidateList] = []
    route: list[Element] = []
    for unit in islice((own.element, *own.element.iterancestors()), MOST_LEVELS):
        if site.page.start(unit) < site.bounds.start or site.page.end(unit) > site.bounds.end:
            break
        reading = _read_level(site, item_in, _paths(item_in, own, unit, route))
        if reading and (not readings or _adds_to(readings[-1], reading)):
            readings.append(reading)
        route.insert(0, unit)
    return readings


def _adds_to(inner: CandidateList, outer: CandidateList) -> bool:
    return (len(outer.names), outer.omission or 0) > (len(inner.names), inner.omission or 0)


def _seed_item(site: BylineLocation) -> tuple[ElementReader, ElementName] | None:
    """The innermost element that opens with the seed's whole name, and how to read its like."""
    page, mention = site.page, site.mention
    inner = page.around(mention.start, mention.end)
    readers = [ElementReader(page, inverted, True) for inverted in (False, True)]
    for element in islice((inner, *inner.iterancestors()), 4):
        for reader in readers:
            item = reader(element)
            if not (item and item.well_formed and item.start <= mention.start < item.end):
                break
            if site.seed.is_spelled_in(item.text):
                return reader_like(page, item), item
    return None


def reader_like(page: HtmlPage, item: ElementName) -> ElementReader:
    """A reader for elements that print their names as this one does."""
    inverted = "," in item.text.removesuffix(", Jr.") or item.text.split()[-1].isupper()
    return ElementReader(page, inverted, SPAN in page.shape[item.start : item.end])


def _read_level(
    site: BylineLocation, item_in: ElementReader, paths: Iterator[tuple[Path, Element]]
) -> CandidateList | None:
    """Try the strictest path first, and loosen it while it passes names by."""
    best = None
    for path, element in paths:
        own = item_in(element)
        if own is None or not own.start <= site.mention.start < own.end:
            continue
        gaps = Gaps(site.page, path.ancestor, site.bounds, site.own_page)
        run = ElementRun(path.select(), item_in, gaps).read(own)
        span = run.reading.start, run.reading.end
        run.reading.evidence = partial(_evidence, site.page, span, path, run.positions())
        if best is None or len(run.reading.names) >= len(best.names):
            best = run.reading
        if not run.passed_name_by:
            break
    return best


def _paths(
    item_in: ElementReader, own: ElementName, unit: Element, route: list[Element]
) -> Iterator[tuple[Path, Element]]:
    parent = unit.getparent()
    if parent is None or (route and len(parent) == 1 and not (unit.tail or "").strip()):
        return
    if (partner := _partner(item_in, own, unit, route)) is not None:
        paths = (compute_path(own.element, partner, strict=strict) for strict in (True, False))
        yield from ((path, own.element) for path in dict.fromkeys(paths) if path)
    yield Path(parent, step(unit)), unit
    yield Path(parent, "*"), unit


def _partner(
    item_in: ElementReader, own: ElementName, unit: Element, route: list[Element]
) -> Element | None:
    """The second element for `compute_path`: another name, at the same place in a near sibling."""
    below = "/".join(map(step, route))
    for preceding in (False, True):
        for sibling in islice(unit.itersiblings(step(unit), preceding=preceding), _SIBLINGS_TRIED):
            for twin in islice(sibling.iterfind(below), 3) if below else [sibling]:
                if (item := item_in(twin)) and item.text != own.text and item.likeness > -1:
                    return twin
    return None


def _evidence(page: HtmlPage, span: tuple[int, int], path: Path, places: list[int]) -> Evidence:
    xpath = str(path)
    if places[-1] - places[0] + 1 > len(places):
        xpath = f"({xpath})[contains(' {' '.join(map(str, places))} ',concat(' ',position(),' '))]"
    elif len(places) < len(path.select()):
        xpath = f"({xpath})[position()>={places[0]} and position()<={places[-1]}]"
    return Evidence(xpath=xpath, text=page.shown(*span))

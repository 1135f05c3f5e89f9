"""XPath Resolution: read a byline in which each author is an element.

After Cauteruccio and Ianni (2013), Algorithm 1. Two authors' elements at one depth give an XPath
through their lowest common ancestor. Unlike the paper's, this finds the second element itself, so
one seed is enough, and it keeps only the unbroken run of names around the seed.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Self

from byline.authors.candidates import SURE_MARGIN, BylineLocation, CandidateList, Doubt
from byline.authors.extraction import Evidence, ExtractionMethod
from byline.authors.wording import items
from byline.authors.wording.labels import role_differs, role_precedes
from byline.authors.wording.omissions import sign_at
from byline.authors.xpr.elements import ElementName, ElementReader, GapReader
from byline.html.page import LABEL_TAGS, SPAN, HtmlPage, path_to, step
from byline.html.parser import Element
from byline.names.groups import names_institution

MOST_SKIPPED = 24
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
    """Return an XPath step that matches both elements. It omits `id`, which differs by author."""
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


def resolve_elements(location: BylineLocation) -> list[CandidateList]:
    """Return the lists that the seed's element belongs to, one for each ancestor that repeats."""
    found = _seed_item(location)
    if found is None:
        return []
    read_name, own = found
    candidates: list[CandidateList] = []
    route: list[Element] = []
    for unit in islice((own.element, *own.element.iterancestors()), MOST_LEVELS):
        if (
            location.page.start(unit) < location.bounds.start
            or location.page.end(unit) > location.bounds.end
        ):
            break
        candidate = _read_level(location, read_name, _paths(read_name, own, unit, route))
        if candidate and (not candidates or _adds_to(candidates[-1], candidate)):
            candidates.append(candidate)
        route.insert(0, unit)
    return candidates


def _adds_to(inner: CandidateList, outer: CandidateList) -> bool:
    return (len(outer.names), outer.omission or 0) > (len(inner.names), inner.omission or 0)


def _seed_item(location: BylineLocation) -> tuple[ElementReader, ElementName] | None:
    """Find the innermost element that starts with the seed's name, and a reader for it."""
    page, mention = location.page, location.mention
    inner = page.around(mention.start, mention.end)
    readers = [ElementReader(page, inverted, True) for inverted in (False, True)]
    for element in islice((inner, *inner.iterancestors()), 4):
        for reader in readers:
            item = reader(element)
            if not (item and item.well_formed and item.start <= mention.start < item.end):
                break
            if location.seed.is_spelled_in(item.text):
                return reader_like(page, item), item
    return None


def reader_like(page: HtmlPage, item: ElementName) -> ElementReader:
    """A reader for elements that print their names as this one does."""
    inverted = "," in item.text.removesuffix(", Jr.") or item.text.split()[-1].isupper()
    return ElementReader(page, inverted, SPAN in page.shape[item.start : item.end])


def _read_level(
    location: BylineLocation, read_name: ElementReader, paths: Iterator[tuple[Path, Element]]
) -> CandidateList | None:
    """Try the strictest path first, and then looser ones for as long as names are missed."""
    best = None
    for path, element in paths:
        own = read_name(element)
        if own is None or not own.start <= location.mention.start < own.end:
            continue
        gaps = GapReader(location.page, path.ancestor, location.bounds, location.own_page)
        run = ElementRun(path.select(), read_name, gaps).read(own)
        span = run.candidate.start, run.candidate.end
        run.candidate.evidence = partial(_evidence, location.page, span, path, run.positions())
        if best is None or len(run.candidate.names) >= len(best.names):
            best = run.candidate
        if not run.missed_a_name:
            break
    return best


def _paths(
    read_name: ElementReader, own: ElementName, unit: Element, route: list[Element]
) -> Iterator[tuple[Path, Element]]:
    parent = unit.getparent()
    if parent is None or (route and len(parent) == 1 and not (unit.tail or "").strip()):
        return
    if (partner := _partner(read_name, own, unit, route)) is not None:
        paths = (compute_path(own.element, partner, strict=strict) for strict in (True, False))
        yield from ((path, own.element) for path in dict.fromkeys(paths) if path)
    yield Path(parent, step(unit)), unit
    yield Path(parent, "*"), unit


def _partner(
    read_name: ElementReader, own: ElementName, unit: Element, route: list[Element]
) -> Element | None:
    """The second element for `compute_path`: another name, at the same place in a near sibling."""
    below = "/".join(map(step, route))
    for preceding in (False, True):
        for sibling in islice(unit.itersiblings(step(unit), preceding=preceding), _SIBLINGS_TRIED):
            for similar in islice(sibling.iterfind(below), 3) if below else [sibling]:
                if (item := read_name(similar)) and item.text != own.text and item.likeness > -1:
                    return similar
    return None


def _evidence(page: HtmlPage, span: tuple[int, int], path: Path, places: list[int]) -> Evidence:
    xpath = str(path)
    if places[-1] - places[0] + 1 > len(places):
        xpath = f"({xpath})[contains(' {' '.join(map(str, places))} ',concat(' ',position(),' '))]"
    elif len(places) < len(path.select()):
        xpath = f"({xpath})[position()>={places[0]} and position()<={places[-1]}]"
    return Evidence(xpath=xpath, text=page.shown(*span))


class MarkupWeights:
    """What the markup adds to the log-odds that a selected element is the next author."""

    SECOND_NAME = -1.0
    ESTABLISHED = 1.0
    SAME_CLASS = 4.0
    OWN_UNIT = 2.5
    """A list item, or an element at the same place in a like container."""
    SEPARATOR = 3.5
    OTHER_TAG = -2.0
    OUT_OF_STEP = -6.0


@dataclass(eq=False)
class ElementRun:
    """Follows a run of names through the elements that an XPath selects, and finds its end."""

    nodes: list[Element]
    read_name: ElementReader
    gaps: GapReader
    candidate: CandidateList = field(default_factory=lambda: CandidateList(ExtractionMethod.XPR))
    taken: list[ElementName] = field(default_factory=list)
    missed_a_name: bool = False
    """Whether a name that the path does not select stands among or after these."""
    _places: dict[Element, int] = field(default_factory=dict)
    _skips: int = 0

    def read(self, own: ElementName) -> Self:
        """Read backwards and forwards from the seed's element."""
        self._places = {node: place for place, node in enumerate(self.nodes)}
        last = self._first_of_run(own)
        self._take(last)
        while following := self._advance(last):
            last = following
        self._look_past(last)
        self.candidate.start, self.candidate.end = self.taken[0].start, self.taken[-1].end
        self.candidate.starts = [item.start for item in self.taken]
        self.candidate.has_and = len(self.taken) > 1 and self.gaps.is_conjunction(*self.taken[-2:])
        return self

    def positions(self) -> list[int]:
        """The places of the authors among the selected nodes, as XPath counts them."""
        return [self._places[item.element] + 1 for item in self.taken]

    def _items_from(self, item: ElementName, step: int) -> Iterator[ElementName]:
        stop = len(self.nodes) if step > 0 else -1
        for place in islice(range(self._places[item.element] + step, stop, step), 4 * MOST_SKIPPED):
            found = self.read_name(self.nodes[place])
            if found and not self.gaps.bounds.start <= found.start < self.gaps.bounds.end:
                return
            if found and not self._repeats(found, item):
                yield found

    def _first_of_run(self, first: ElementName) -> ElementName:
        while True:
            for found in islice(self._items_from(first, -1), 4):
                if found.likeness + self._prior(found, first) > 3 and self._joins(found, first):
                    first = found
                    break
            else:
                return first

    def _advance(self, last: ElementName) -> ElementName | None:
        """The next name or group, past nodes that hold places, links and labels."""
        unclear: list[ElementName] = []
        for item in islice(self._items_from(last, 1), MOST_SKIPPED):
            if self._starts_again(item):
                break
            if self._is_label(item):
                unclear.append(item._replace(text=""))
                continue
            if (group := items.group(item.text)) and self._is_listed(last, item):
                self.candidate.groups.append(group)
                return item
            odds = item.likeness + self._prior(last, item) + self._stride_prior(unclear)
            if odds > -SURE_MARGIN and not self._has_other_role(item) and not self._is_sign(item):
                if self._accept(last, unclear, item, odds):
                    return item
                if odds > SURE_MARGIN:
                    break
            unclear.append(item)
        return None

    def _accept(
        self, last: ElementName, unclear: list[ElementName], item: ElementName, odds: float
    ) -> bool:
        among = [other for other in unclear if self._is_unusual_author(last, other, item)]
        if not self._joins(among[-1] if among else last, item):
            return False
        sign = self.gaps.sign_between(last, item)
        if (odds < SURE_MARGIN or (sign and odds < 6)) and not self._is_followed_by_name(item):
            if not sign:
                self.candidate.doubt(Doubt.CLOSE_CALL)
            if sign or odds <= 0:
                return False
        for other in among:
            if items.is_body(other.text) or not items.could_be_person(other.text):
                self.candidate.groups.append(other.text)
            else:
                self._take(other)
        if sign:
            self.candidate.note_gap(sign)
        self._skips += len(unclear) > len(among)
        self._take(item)
        return True

    def _is_label(self, item: ElementName) -> bool:
        """Whether the item heads a field of a record, and the first name does not."""
        page = self.gaps.page
        ours, theirs = (
            page.element_at(one.start).tag in LABEL_TAGS or page.shape.startswith(":", one.end)
            for one in (item, self.taken[0])
        )
        return ours and not theirs and item.likeness <= items.STRONG

    def _is_sign(self, item: ElementName) -> bool:
        """Whether the item is a sign such as "Show all authors", which can look like a name."""
        return item.text[1:].islower() and sign_at(self.gaps.page.shape, item.start) is not None

    def _has_other_role(self, item: ElementName) -> bool:
        shape = self.gaps.page.shape
        return role_precedes(shape, item.start) or role_differs(shape, self.taken[0].end, item.end)

    def _joins(self, a: ElementName, b: ElementName) -> bool:
        if not self.gaps.joins(a, b):
            return False
        passes = self.gaps.name_at(a.end, b.start, [a.text, b.text], glued=self.gaps.own_page)
        self.missed_a_name |= passes
        return not passes

    def _prior(self, a: ElementName, b: ElementName) -> float:
        prior = MarkupWeights.ESTABLISHED if len(self.taken) > 1 else MarkupWeights.SECOND_NAME
        unit_a, unit_b = self.gaps.unit(a), self.gaps.unit(b)
        if _share_class(a.element, b.element) or (
            unit_a is not unit_b and _share_class(unit_a, unit_b)
        ):
            prior += MarkupWeights.SAME_CLASS
        elif a.element.tag != b.element.tag:
            prior += MarkupWeights.OTHER_TAG
        elif unit_a is not unit_b and (unit_b.tag in ("li", "dt") or unit_b is not b.element):
            prior += MarkupWeights.OWN_UNIT
        return prior + MarkupWeights.SEPARATOR * self.gaps.is_separator(a, b)

    def _stride_prior(self, unclear: list[ElementName]) -> float:
        """Penalise the next node if an affiliation has followed every name so far."""
        return MarkupWeights.OUT_OF_STEP * (not unclear and 0 < self._skips == len(self.taken) - 1)

    def _is_listed(self, last: ElementName, item: ElementName) -> bool:
        """Whether an item that is no name is marked up and glued as the authors are."""
        if self.gaps.unit(item) is self.gaps.unit(last) or self._stride_prior([]):
            return False
        plain = len(self.taken) > 2 and not self._skips and item.element.tag == last.element.tag
        return (plain or self._prior(last, item) >= MarkupWeights.OWN_UNIT) and self._joins(
            last, item
        )

    def _is_unusual_author(
        self, last: ElementName, item: ElementName, following: ElementName
    ) -> bool:
        if names_institution(item.text) or items.is_about_author(item.text) or len(item.text) < 3:
            return False
        if self.gaps.unit(item) is self.gaps.unit(following) or self._has_other_role(item):
            return False
        return not sign_at(self.gaps.page.shape, item.start) and self._is_listed(last, item)

    def _is_followed_by_name(self, item: ElementName) -> bool:
        reach = 1 + (self._skips > 0 or len(self.taken) == 1)
        later = islice(self._items_from(item, 1), reach)
        return any(i.likeness > items.STRONG and self.gaps.joins(item, i) for i in later)

    def _starts_again(self, item: ElementName) -> bool:
        """Whether the byline starts again here, as when it is printed once for each screen size."""
        names = self.candidate.names
        if item.text != names[0] or len(names) < 2:
            return False
        return any(other.text == names[1] for other in islice(self._items_from(item, 1), 5))

    def _repeats(self, a: ElementName, b: ElementName) -> bool:
        """Whether an author's card repeats their name.

        Two namesakes have separate, similar units.
        """
        if a.text != b.text:
            return False
        unit_a, unit_b = self.gaps.unit(a), self.gaps.unit(b)
        alike = (unit_a.tag, a.element.get("class")) == (unit_b.tag, b.element.get("class"))
        if unit_a is unit_b or not alike:
            return True
        return len(self.taken) < 2 and not self.gaps.is_separator(b, a)

    def _look_past(self, last: ElementName) -> None:
        """Look for "et al.", or a name in other markup, after the last name or its card."""
        for place in self.gaps.places_after(last):
            if sign := self.gaps.sign_at(place):
                self.candidate.note_sign(sign)
                return
            known = [last.text, self.taken[0].text]
            if self.gaps.name_at(place, self.gaps.bounds.end, known, glued=True):
                self.missed_a_name = True
        if self.missed_a_name:
            self.candidate.doubt(Doubt.MISSED_NAME)

    def _take(self, item: ElementName) -> None:
        self.taken.append(item)
        self.candidate.names.append(item.text)
        self.candidate.settle()


def _share_class(a: Element, b: Element) -> bool:
    return not set(a.get("class", "").split()).isdisjoint(b.get("class", "").split())

"""Find the printed author lists that belong to a paper.

`BylineLocator` chooses the mentions of seeds that go with the title. `CandidateFinder` runs TNR and
XPR at each mention, and keeps the lists that hold the seeds.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import islice

from byline.authors.candidates import BylineLocation, CandidateList
from byline.authors.completeness import check_ending, next_section
from byline.authors.extraction import ExtractionMethod
from byline.authors.page import BLOCK, HEADINGS, HtmlPage, collapse, step
from byline.authors.seeds import Seed, SeedMention, Seeds
from byline.authors.text.normalise import tidy
from byline.authors.text.patterns import NameStyle, Window
from byline.authors.titles import TextSpan
from byline.authors.tnr.pattern import resolve_text
from byline.authors.wording import items
from byline.authors.wording.labels import (
    author_label_precedes,
    has_other_role,
    is_in_rail,
    is_labelled_author,
    names_a_contact,
    names_a_volume,
    names_some_authors,
    with_follows,
)
from byline.authors.wording.omissions import Omission, sign_at
from byline.authors.xpr.path import resolve_elements
from byline.html.parser import Element

_LAST_ITEM = re.compile(r"[A-Za-z][^,;:.\x02()]{3,120}+(?=[\W\d]*+(?:and\W*+)?\Z)")
_OPENING = re.compile(r"(?:\A|[\n\t:])[\s*]*+(?:by +)?(?=[A-Z])")
_LONGEST_LEAD = 6000
_CONSORTIUM = re.compile("collaboration|consortium", re.IGNORECASE)


@dataclass(eq=False)
class CandidateFinder:
    """Reads each printed list once, however many seeds are mentioned in it."""

    page: HtmlPage
    seeds: Seeds
    titles: list[TextSpan]
    own_page: bool
    """Whether the page says that it is about this paper."""
    methods: frozenset[ExtractionMethod]
    tagged: list[CandidateList]
    """The lists in the page's meta tags."""
    _read: dict[int, list[CandidateList]] = field(default_factory=dict)

    def __call__(self, mention: SeedMention) -> list[CandidateList]:
        if mention.start not in self._read:
            known = (rs for rs in self._read.values() if rs and rs[0].start <= mention.start)
            same = next((rs for rs in known if mention.start < rs[0].end), None)
            self._read[mention.start] = same or self._resolve(mention)
        return self._read[mention.start]

    def _resolve(self, mention: SeedMention) -> list[CandidateList]:
        size = len(self.page.text)
        bounds = TextSpan(
            max((title.end for title in self.titles if title.end <= mention.start), default=0),
            min((title.start for title in self.titles if title.start >= mention.end), default=size),
        )
        seed = self.seeds.people[mention.seed]
        location = BylineLocation(self.page, mention, seed, bounds, self.own_page)
        candidates = self._read_at(location)
        if not candidates:
            return []
        start = min(candidate.start for candidate in candidates)
        if self.own_page and is_in_rail(self.page.shape, bounds.start, start):
            return []
        few = all(len(candidate.names) <= 2 and not candidate.omission for candidate in candidates)
        if few and names_a_contact(self.page.shape, bounds.start, start):
            return []
        candidates = self._from_first_name(location, candidates, start)
        for candidate in candidates:
            self._note_leading_group(candidate, bounds)
            check_ending(
                location, candidate, is_tagged=any(map(candidate.agrees_with, self.tagged))
            )
        return candidates

    def _from_first_name(
        self, location: BylineLocation, candidates: list[CandidateList], start: int
    ) -> list[CandidateList]:
        """Read again from the title or the start of the line, since a seed may be in mid-list."""
        title_end, longest = location.bounds.start, max(candidates, key=lambda r: len(r.names))
        lows = [max(title_end, start - _LONGEST_LEAD, self.page.shape.rfind(BLOCK, 0, start))]
        if self.own_page and title_end and start - title_end <= _LONGEST_LEAD:
            lows.insert(0, title_end)
        for low in dict.fromkeys(lows):
            earlier = self._earlier_location(location, low, start)
            # Read from its middle, a byline that is printed twice is as long, but out of order.
            fuller = [
                r
                for r in (self._read_at(earlier) if earlier else ())
                if len(r.names) > len(longest.names) or (r.start < start and r.agrees_with(longest))
                if r.end >= location.mention.end
            ]
            if sure := [r for r in fuller if not r.doubt]:
                return sure
            for candidate in candidates if fuller and self.own_page else ():
                candidate.distrust(f'it may start earlier, at "{fuller[0].names[0]}"', 0)
        return candidates

    def _earlier_location(
        self, location: BylineLocation, low: int, start: int
    ) -> BylineLocation | None:
        """Find a name between `low` and the list, from which the list can be read again."""
        if self.page.count_letters(low, start) < 6:
            return None
        window = Window(tidy(self.page.shape[low:start]), self.page.text[low:start])
        for opening in islice(_OPENING.finditer(window.text), 8):
            span = window.name_at(opening.end(), NameStyle.GIVEN_FIRST)
            if span and window.likeness(span) > 0:
                name, known = window.name(span), self.seeds.people[location.mention.seed]
                seed = Seed(name)
                if has_other_role(window.text, *span) or known.matches(name):
                    return None
                key = next(iter(seed.search_keys()), "?")
                at = window.text.lower().find(key, *span)
                mention = SeedMention(low + at, low + at + len(key), 0)
                return replace(location, mention=mention, seed=seed) if at >= 0 else None
        return None

    def _read_at(self, location: BylineLocation) -> list[CandidateList]:
        run = resolve_text(location) if ExtractionMethod.TNR in self.methods else None
        if run and (heading := next_section(self.page, run, run.start, run.end)):
            run = resolve_text(replace(location, bounds=TextSpan(location.bounds.start, heading)))
        candidates = [run] if run and self._holds_seeds(run) else []
        is_settled = candidates and self._is_settled(candidates[0])
        if ExtractionMethod.XPR in self.methods and not is_settled:
            candidates[:0] = filter(self._holds_seeds, resolve_elements(location))
        for candidate in candidates:
            # Words of omission that the text shows are there, whatever the markup makes of them.
            if run and run.omission is Omission.WORDS and candidate.end == run.end:
                candidate.omission = run.omission
        return candidates

    def _is_settled(self, run: CandidateList) -> bool:
        """Whether the text alone leaves nothing for the markup to decide."""
        agreed = len(run.names) > 1 and any(map(run.agrees_with, self.tagged))
        return (run.closed or agreed) and not (run.doubt or run.omission)

    def _holds_seeds(self, candidate: CandidateList) -> bool:
        people, names = self.seeds.people, candidate.names
        # A family name alone, as in a running head or a breadcrumb, is no byline.
        if len(names) == 1 and not people[0].is_spelled_in(names[0]) and not candidate.omission:
            return False
        if self.seeds.place_in(names) is not None:
            return True
        # A page may show fewer names than the seeds do: "A. Rossi et al.".
        return bool(candidate.omission) and all(
            s.matches(n) for s, n in zip(people, names, strict=False)
        )

    def _note_leading_group(self, candidate: CandidateList, bounds: TextSpan) -> None:
        """Add a group that comes first on the list's line, or a consortium on the line above."""
        low = max(bounds.start, candidate.start - 300)
        if found := _LAST_ITEM.search(self.page.shape, low, candidate.start):
            glue = self.page.shape[found.end() : candidate.start]
            same_line = BLOCK not in glue and any(sign in glue for sign in ",;:.")
            name = items.group(collapse(self.page.text[found.start() : found.end()]))
            if name and name not in candidate.groups and (same_line or _CONSORTIUM.search(name)):
                candidate.groups.insert(0, name)


_LINE = re.compile(rf"[A-Za-z][^{BLOCK}]*")
_REACH = 1500


class EntryOrder(Enum):
    TITLE_FIRST = auto()
    AUTHORS_FIRST = auto()


def entry_order(page: HtmlPage, title: TextSpan, holder: Element) -> EntryOrder | None:
    """Tell whether titles come before or after their authors on a page that lists papers.

    The first and last titles show this, because they have an author list on one side only.
    """
    element = page.around(title.start, title.end)
    if element.tag in HEADINGS or next(element.iterancestors(*HEADINGS), None) is not None:
        return EntryOrder.TITLE_FIRST
    twins = [
        twin
        for twin in islice(holder.iterdescendants(step(element)), 5000)
        if _marking(twin) == _marking(element) and page.end(twin) - page.start(twin) > 20
    ]
    if len(twins) < 2 or len(_LINE.findall(page.shape, page.start(element), page.end(element))) > 1:
        return None
    start, end = page.start(twins[0]), page.end(twins[-1])
    if _is_byline(page, _LINE.search(page.shape, start, page.end(twins[0]))):
        return None
    before = list(_LINE.finditer(page.shape, max(page.start(holder), start - _REACH), start))
    after = _LINE.finditer(page.shape, end, min(page.end(holder), end + _REACH))
    opens = any(_is_byline(page, line) for line in before[-1:])
    closes = any(_is_byline(page, line) for line in islice(after, 2))
    if opens == closes:
        return None
    return EntryOrder.AUTHORS_FIRST if opens else EntryOrder.TITLE_FIRST


def _marking(element: Element) -> tuple[object, ...]:
    parent = element.getparent()
    return element.get("class"), None if parent is None else parent.tag


def _is_byline(page: HtmlPage, line: re.Match[str] | None) -> bool:
    if line is None or page.element_at(line.start()).tag in HEADINGS:
        return False
    window = Window(tidy(line[0][:200]), page.text[line.start() : line.end()][:200])
    return window.likeness(window.name_at(0, NameStyle.GIVEN_FIRST)) > items.STRONG / 2


NEAR = 220
"""The most letters between a title and a list beside it; a line break counts as LINE_COST."""
LINE_COST = 12
BEFORE_COST = 4
MOST_TITLES = 8
MOST_OTHERS = 12
_LONGEST_GIVEN_NAME = 40
_SHORTENED_TO = 5

_PROSE = re.compile(r" [a-z]{3,}+ [a-z]{4,}+ ")
_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_UNREAD = re.compile(r"[^\d:]*?\b([A-Z][A-Za-z]{2,})\b(?!\.? +\d)")
_LINE_BREAKS = re.compile(rf"{BLOCK}[\x01-\x05\s]*+")
_CITATION_TAIL = re.compile(r"\d{4}|[a-z]{3} [a-z]{3}")

Candidates = list[CandidateList]
"""The lists that the methods read from one printed byline."""


class BylineLocator:
    """Finds the printed bylines. Its methods are in order of how certain their results are."""

    def __init__(self, read: CandidateFinder) -> None:
        self.read, self.page = read, read.page
        self.titles, self.own_page = read.titles, read.own_page
        self._mentions = read.seeds.mentions(self.page, self.titles[:MOST_TITLES])

    def beside_titles(self) -> Iterator[Candidates]:
        """Yield the list that goes with each occurrence of the title."""
        for title in sorted(self.titles, key=self._is_not_heading)[:MOST_TITLES]:
            after = self._after(title)
            if after and self.own_page and self._distance(title, after) <= 3 * LINE_COST:
                yield after
                yield from self._reprint(after)
            elif not (before := self._before(title)) or not after:
                yield before or after
            elif self.own_page:
                yield from (before, after) if self._is_closer(title, before, after) else (after,)
            else:
                yield self._either(title, before, after)

    def _reprint(self, first: Candidates) -> Iterator[Candidates]:
        """Yield the whole byline that some pages print straight after one shortened for phones."""
        if all(
            len(candidate.names) > _SHORTENED_TO and not candidate.omission for candidate in first
        ):
            return
        end = max(candidate.end for candidate in first)
        end = sign.end if (sign := sign_at(self.page.shape, end)) else end
        for mention in self._mentions[self._place(TextSpan(end, end)) :][:1]:
            near = self.page.count_letters(end, mention.start) <= _LONGEST_GIVEN_NAME
            if near and mention.seed == 0:
                yield [
                    candidate
                    for candidate in filter(self._stands_alone, self.read(mention))
                    if candidate.start >= end
                    if not self.page.count_letters(end, candidate.start)
                    or self._is_labelled(candidate)
                ]

    def _is_labelled(self, candidate: CandidateList) -> bool:
        shape, start = self.page.shape, candidate.start
        return is_labelled_author(shape, start) and not names_some_authors(shape, start)

    def labelled(self) -> Iterator[Candidates]:
        """Lists under a heading such as "Authors", on the paper's own page."""
        for mention in self._first_mentions() if self.own_page else ():
            if author_label_precedes(self.page.shape, mention.start):
                candidates = self.read(mention)
                if candidates and self._is_labelled(candidates[0]):
                    yield candidates

    def apart(self) -> Iterator[Candidates]:
        """On the paper's own page, yield the first list that has a line of its own."""
        later = self._mentions[self._place(self.titles[0]) :][:2] if self.titles else []
        for mention in (*later, *self._first_mentions()) if self.own_page else ():
            if candidates := list(filter(self._stands_alone, self.read(mention))):
                yield candidates
                return

    def _stands_alone(self, candidate: CandidateList) -> bool:
        rest = self.page.shape[candidate.end : candidate.end + 300].partition(BLOCK)[0]
        return self.read.seeds.place_in(candidate.names) == 0 and not _CITATION_TAIL.search(rest)

    def anywhere(self) -> Iterator[Candidates]:
        return map(self.read, self._first_mentions())

    def _first_mentions(self) -> list[SeedMention]:
        first = min((mention.seed for mention in self._mentions), default=0)
        return [mention for mention in self._mentions if mention.seed == first][:MOST_OTHERS]

    def _place(self, title: TextSpan) -> int:
        return bisect_left(self._mentions, title.end, key=lambda mention: mention.start)

    def _after(self, title: TextSpan) -> Candidates:
        for mention in self._mentions[self._place(title) :][:6]:
            if self._is_far(title.end, mention.start):
                break
            if candidates := self.read(mention):
                start = candidates[0].start
                same_line = not self._breaks(title.end, start)
                editors = names_a_volume(self.page.shape, start) and same_line
                return (
                    candidates if self._distance(title, candidates) <= NEAR and not editors else []
                )
        return []

    def _before(self, title: TextSpan) -> Candidates:
        if with_follows(self.page.shape, title.end):
            return []
        for mention in reversed(self._mentions[: self._place(title)][-8:]):
            if self._has_prose(mention.end, title.start):
                break
            if candidates := self.read(mention):
                if self._heading_between(candidates[0].end, title):
                    return []
                for candidate in candidates:
                    self._check_reaches(candidate, title)
                return candidates if self._distance(title, candidates) <= NEAR else []
        return []

    def _heading_between(self, start: int, title: TextSpan) -> bool:
        """Whether a heading, such as "Related articles", separates a list from the title."""
        headings = (e for e in self.page.opening_in(start, title.start) if e.tag in HEADINGS)
        return not self.own_page and any(self.page.end(e) <= title.start for e in headings)

    def _check_reaches(self, candidate: CandidateList, title: TextSpan) -> None:
        """Doubt a list if a word like a name is left between it and the title that follows."""
        gap = self.page.shape[candidate.end : title.start][:1000]
        gap, _, next_lines = gap.partition(BLOCK)
        if (
            not re.search("[A-Za-z]", next_lines)
            and not candidate.omission
            and not candidate.groups
        ):
            left = _UNREAD.match(_BRACKETS.sub("", tidy(gap)))
            if left and items.likeness(f"A {left[1]}") > items.STRONG:
                candidate.distrust(f'"{left[1]}" stands between the list and the title')

    def _either(self, title: TextSpan, before: Candidates, after: Candidates) -> Candidates:
        """Choose between the lists before and after a title.

        One belongs to a neighbouring paper.
        """
        closer = before if self._is_closer(title, before, after) else after
        holder = self.page.around(before[0].start, title.end)
        gaps = (before[0].end, title.start), (title.end, after[0].start)
        own_lines = all(self._breaks(*gap) for gap in gaps)
        if not own_lines or holder is not self.page.around(title.start, after[0].end):
            return closer
        if order := entry_order(self.page, title, holder):
            return after if order is EntryOrder.TITLE_FIRST else before
        if abs(self._distance(title, before) - self._distance(title, after)) < 2 * BEFORE_COST:
            for candidate in closer:
                candidate.distrust("the lists before and after the title could each be its own", 0)
        return closer

    def _is_closer(self, title: TextSpan, ours: Candidates, theirs: Candidates) -> bool:
        """Whether `ours` shares a smaller element with the title, or else is nearer to it."""

        def rank(candidates: Candidates) -> tuple[int, int]:
            start, end = min(title.start, candidates[0].start), max(title.end, candidates[0].end)
            shared = self.page.around(start, end)
            return self.page.end(shared) - self.page.start(shared), self._distance(
                title, candidates
            )

        return rank(ours) < rank(theirs)

    def _distance(self, title: TextSpan, candidates: Candidates) -> int:
        start, end = min(r.start for r in candidates), max(r.end for r in candidates)
        low, high = (title.end, start) if start >= title.end else (end, title.start)
        lines = len(list(islice(_LINE_BREAKS.finditer(self.page.shape, low, high), 4)))
        return self.page.count_letters(low, high) + LINE_COST * lines + BEFORE_COST * (low == end)

    def _is_far(self, start: int, end: int) -> bool:
        """Whether this is too far for a byline to start, unless the text between is other names."""
        if self.page.count_letters(start, end) <= NEAR:
            return False
        return self._has_prose(start, end) or self.page.shape.count(",", start, end) < 8

    def _has_prose(self, start: int, end: int) -> bool:
        return len(list(islice(_PROSE.finditer(self.page.shape, start, end), 6))) > 5

    def _breaks(self, start: int, end: int) -> int:
        return self.page.shape.count(BLOCK, start, end)

    def _is_not_heading(self, title: TextSpan) -> bool:
        element = self.page.element_at(title.start)
        return element.tag != "h1" and next(element.iterancestors("h1"), None) is None

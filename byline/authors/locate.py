"""Find the printed author lists that belong to a paper.

`BylineLocator` chooses the mentions of seeds that go with the title. `CandidateFinder` runs TNR and
XPR at each mention, and keeps the lists that hold the seeds.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from byline.authors.buttons import check_buttons, check_counts
from byline.authors.candidates import BylineLocation, CandidateList, Doubt
from byline.authors.embedded import unfolded
from byline.authors.entries import EntryOrder, PrintedTitle, next_section
from byline.authors.extraction import ExtractionMethod
from byline.authors.seeds import Seed, SeedMention, Seeds
from byline.authors.text.normalise import tidy
from byline.authors.text.patterns import NameStyle, Window
from byline.authors.tnr.pattern import resolve_text
from byline.authors.wording import items
from byline.authors.wording.labels import (
    FURTHER_AUTHORS,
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
from byline.html.page import BLOCK, HEADINGS, HtmlPage, collapse
from byline.html.titles import TextSpan
from byline.names.author_lists.languages import OMISSION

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
        candidates = self._from_first_name(location, candidates, start)
        for candidate in candidates:
            candidate.location, candidate.is_placed = location, False
            self._note_leading_group(candidate, bounds)
            if (cut := OMISSION.search(last := candidate.names[-1])) and cut.end() == len(last):
                candidate.doubts[Doubt.STRANGER] = len(candidate.names) - 1
                candidate.omission = Omission.WORDS
            check_buttons(location, candidate)
            check_counts(location, candidate)
        return [*filter(None, map(unfolded, candidates)), *candidates]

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
            if sure := [r for r in fuller if not r.doubts]:
                return sure
            for candidate in candidates if fuller and self.own_page else ():
                candidate.doubt(Doubt.MISSED_NAME)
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
            # One element that holds the whole run of text is no reading of the markup.
            shared = (
                candidates
                and run
                and len(run.starts) > 1
                and self.page.around(run.start, run.starts[1] + 1)
            )
            candidates[:0] = (
                found
                for found in resolve_elements(location)
                if len(found.names) > 1 or self.page.element_at(found.start) is not shared
                if self._holds_seeds(found)
            )
        for candidate in candidates:
            # Words of omission that the text shows are there, whatever the markup makes of them.
            if run and run.omission is Omission.WORDS and candidate.end == run.end:
                candidate.omission = run.omission
        return candidates

    def _is_settled(self, run: CandidateList) -> bool:
        """Whether the text alone leaves nothing for the markup to decide."""
        agreed = len(run.names) > 1 and any(map(run.agrees_with, self.tagged))
        return (run.closed or agreed) and not (run.doubts or run.omission)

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


NEAR = 220
"""The most letters between a title and a list beside it, unless both lie in one entry."""
MOST_TITLES = 8
MOST_OTHERS = 8
_LONGEST_ENTRY = 5000
_LONGEST_GIVEN_NAME = 40
_SHORTENED_TO = 5
_NEXT_LINES = 36
_TIE = 8

_PROSE = re.compile(r" [a-z]{3,}+ [a-z]{4,}+ ")
_CITATION_TAIL = re.compile(r"\d{4}|[a-z]{3} [a-z]{3}")
_BIBTEX_TITLE = re.compile(r"(?i:title)[\s\x01-\x05]*=[\s\x01-\x05]*[{\"][\W]*\Z")

Candidates = list[CandidateList]
"""The lists that the methods read from one printed byline."""


class BylineLocator:
    """Finds the printed bylines. Its methods are in order of how likely their results are."""

    def __init__(self, read: CandidateFinder) -> None:
        self.read, self.page = read, read.page
        self.titles, self.own_page = read.titles, read.own_page
        self._mentions = read.seeds.mentions(self.page, self.titles[:MOST_TITLES])

    def beside_titles(self) -> Iterator[Candidates]:
        """Yield the list that goes with each occurrence of the title."""
        for span in sorted(self.titles, key=self._is_not_heading)[:MOST_TITLES]:
            if _BIBTEX_TITLE.search(self.page.shape, max(0, span.start - 60), span.start):
                continue
            title = PrintedTitle(self.page, span)
            for found in self._on_own_page(title) if self.own_page else [self._in_entry(title)]:
                for candidate in found:
                    candidate.title = candidate.title or span
                yield self._placed(found)

    def _placed(self, candidates: Candidates) -> Candidates:
        for candidate in candidates:
            candidate.is_placed = not is_set_aside(candidate)
        return candidates

    def _on_own_page(self, title: PrintedTitle) -> Iterator[Candidates]:
        after = self._after(title)
        if after and title.distance_to(after[0]) <= _NEXT_LINES:
            yield after
            yield from self._reprint(after)
            return
        before = self._before(title)
        if before and (not after or title.closeness(before[0]) < title.closeness(after[0])):
            yield before
        yield after

    def _in_entry(self, title: PrintedTitle) -> Candidates:
        """Choose between the lists before and after a title, since one is a neighbour's."""
        place = self._place(title.span.end)
        if 0 < place < len(self._mentions):
            # The markup often shows the side, and then the neighbour's list need not be read.
            ahead, behind = (title.shared_size(self._mentions[at]) for at in (place, place - 1))
            read_side = self._after if ahead < behind else self._before
            if ahead != behind and (found := read_side(title)):
                return found
        before, after = self._before(title), self._after(title)
        if not before or not after:
            return before or after
        ours, theirs = sorted((before, after), key=lambda side: title.closeness(side[0]))
        (*layout, near), (*other_layout, far) = map(title.closeness, (ours[0], theirs[0]))
        if layout != other_layout or not title.is_on_other_line(ours[0]):
            return ours
        if order := title.entry_order(before[0]):
            return after if order is EntryOrder.TITLE_FIRST else before
        for candidate in ours:
            candidate.is_contested = far - near < _TIE or far > NEAR
        return ours

    def _reprint(self, first: Candidates) -> Iterator[Candidates]:
        """Yield the whole byline that some pages print straight after one shortened for phones."""
        if all(len(one.names) > _SHORTENED_TO and not one.omission for one in first):
            return
        end = max(candidate.end for candidate in first)
        end = sign.end if (sign := sign_at(self.page.shape, end)) else end
        for mention in self._mentions[self._place(end) :][:1]:
            near = self.page.count_letters(end, mention.start) <= _LONGEST_GIVEN_NAME
            if near and mention.seed == 0:
                yield [
                    candidate
                    for candidate in filter(self._stands_alone, self.read(mention))
                    if candidate.start >= end
                    if not self.page.count_letters(end, candidate.start)
                    or is_labelled_author(self.page.shape, candidate.start)
                ]

    def labelled(self) -> Iterator[Candidates]:
        """On the paper's own page, yield the lists under a heading such as "Authors"."""
        for mention in self._first_mentions() if self.own_page else ():
            if author_label_precedes(self.page.shape, mention.start):
                found = self.read(mention)
                if found and is_labelled_author(self.page.shape, found[0].start):
                    yield self._placed(found)

    def _stands_alone(self, candidate: CandidateList) -> bool:
        rest = self.page.shape[candidate.end : candidate.end + 300].partition(BLOCK)[0]
        return self.read.seeds.place_in(candidate.names) == 0 and not _CITATION_TAIL.search(rest)

    def anywhere(self) -> Iterator[Candidates]:
        """Yield the first lists that hold the seeds, although most belong to other papers."""
        later = self._mentions[self._place(self.titles[0].end) :][:2] if self.titles else []
        return map(self.read, (*later, *self._first_mentions()))

    def _first_mentions(self) -> list[SeedMention]:
        first = min((mention.seed for mention in self._mentions), default=0)
        return [mention for mention in self._mentions if mention.seed == first][:MOST_OTHERS]

    def _place(self, offset: int) -> int:
        return bisect_left(self._mentions, offset, key=lambda mention: mention.start)

    def _after(self, title: PrintedTitle) -> Candidates:
        end = title.span.end
        for mention in self._mentions[self._place(end) :][:6]:
            if self._is_far(end, mention.start) and not self._is_in_entry(title, mention.start):
                break
            if found := self.read(mention):
                start = found[0].start
                if names_a_volume(self.page.shape, start) and not title.is_on_other_line(found[0]):
                    break
                if title.distance_to(found[0]) <= NEAR or self._is_in_entry(title, start):
                    return found
                break
        return []

    def _is_in_entry(self, title: PrintedTitle, at: int) -> bool:
        """Whether no other entry starts before this place, as when an abstract comes first."""
        near = self.page.count_letters(title.span.end, at) < _LONGEST_ENTRY
        return near and not self.own_page and not title.is_parted_from(TextSpan(at, at + 1))

    def _before(self, title: PrintedTitle) -> Candidates:
        span = title.span
        if with_follows(self.page.shape, span.end):
            return []
        for mention in reversed(self._mentions[: self._place(span.end)][-8:]):
            if self._has_prose(mention.end, span.start):
                break
            if found := self.read(mention):
                between = self.page.opening_in(found[0].end, span.start)
                ends = (self.page.end(one) for one in between if one.tag in HEADINGS)
                if not self.own_page and any(end <= span.start for end in ends):
                    break
                return found if min(map(title.distance_to, found)) <= NEAR else []
        return []

    def _is_far(self, start: int, end: int) -> bool:
        """Whether this is too far for a byline to start, unless the text between is other names."""
        if self.page.count_letters(start, end) <= NEAR:
            return False
        return self._has_prose(start, end) or self.page.shape.count(",", start, end) < 8

    def _has_prose(self, start: int, end: int) -> bool:
        return len(list(islice(_PROSE.finditer(self.page.shape, start, end), 6))) > 5

    def _is_not_heading(self, title: TextSpan) -> bool:
        element = self.page.element_at(title.start)
        return element.tag != "h1" and next(element.iterancestors("h1"), None) is None


def is_set_aside(candidate: CandidateList) -> bool:
    """Whether a label says that the list is another paper's, or only some of the authors."""
    assert candidate.location is not None
    shape, low, start = (
        candidate.location.page.shape,
        candidate.location.bounds.start,
        candidate.start,
    )
    if candidate.location.own_page and is_in_rail(shape, low, start):
        return True
    is_contact = len(candidate.names) <= 3 and names_a_contact(shape, low, start)
    goes_on = FURTHER_AUTHORS.search(collapse(shape[start : min(candidate.end, start + 500)]))
    return not goes_on and (is_contact or names_some_authors(shape, low, start))

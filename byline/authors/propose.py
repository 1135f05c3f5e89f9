"""Run TNR and XPR at a seed's mention, and keep the readings that hold the seeds."""

import re
from dataclasses import dataclass, field, replace
from itertools import islice

from byline.authors.candidates import BylineLocation, CandidateList
from byline.authors.completeness import check_ending, next_section
from byline.authors.extraction import ExtractionMethod
from byline.authors.page import BLOCK, HtmlPage, collapse
from byline.authors.seeds import Seed, SeedMention, Seeds
from byline.authors.text.normalise import tidy
from byline.authors.text.patterns import NameStyle
from byline.authors.text.window import Window
from byline.authors.titles import TextSpan
from byline.authors.tnr.pattern import resolve_text
from byline.authors.wording import items
from byline.authors.wording.labels import has_other_role, is_in_rail, names_a_contact
from byline.authors.wording.omissions import Omission
from byline.authors.xpr.path import resolve_elements

_LAST_ITEM = re.compile(r"[A-Za-z][^,;:.\x02()]{3,120}+(?=[\W\d]*+(?:and\W*+)?\Z)")
_OPENING = re.compile(r"(?:\A|[\n\t:])[\s*]*+(?:by +)?(?=[A-Z])")
_LONGEST_LEAD = 6000
_CONSORTIUM = re.compile("collaboration|consortium", re.IGNORECASE)


@dataclass(eq=False)
class CandidateFinder:
    """Reads each printing of a list once, however many seeds are mentioned in it."""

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
        site = BylineLocation(
            self.page, mention, self.seeds.people[mention.seed], bounds, self.own_page
        )
        readings = self._read_at(site)
        if not readings:
            return []
        start = min(reading.start for reading in readings)
        if self.own_page and is_in_rail(self.page.shape, bounds.start, start):
            return []
        few = all(len(reading.names) <= 2 and not reading.omission for reading in readings)
        if few and names_a_contact(self.page.shape, bounds.start, start):
            return []
        readings = self._from_first_name(site, readings, start)
        for reading in readings:
            self._note_leading_group(reading, bounds)
            check_ending(site, reading, is_tagged=any(map(reading.agrees_with, self.tagged)))
        return readings

    def _from_first_name(
        self, site: BylineLocation, readings: list[CandidateList], start: int
    ) -> list[CandidateList]:
        """A seed may stand mid-list: read again from the title, or else from the line's start."""
        title_end, longest = site.bounds.start, max(readings, key=lambda r: len(r.names))
        lows = [max(title_end, start - _LONGEST_LEAD, self.page.shape.rfind(BLOCK, 0, start))]
        if self.own_page and title_end and start - title_end <= _LONGEST_LEAD:
            lows.insert(0, title_end)
        for low in dict.fromkeys(lows):
            earlier = self._earlier_site(site, low, start)
            # Read from its middle, a byline that is printed twice is as long, but out of order.
            fuller = [
                r
                for r in (self._read_at(earlier) if earlier else ())
                if len(r.names) > len(longest.names) or (r.start < start and r.agrees_with(longest))
                if r.end >= site.mention.end
            ]
            if sure := [r for r in fuller if not r.doubt]:
                return sure
            for reading in readings if fuller and self.own_page else ():
                reading.distrust(f'it may start earlier, at "{fuller[0].names[0]}"', 0)
        return readings

    def _earlier_site(self, site: BylineLocation, low: int, start: int) -> BylineLocation | None:
        """The first name between `low` and a list, from which a seed further on is reached."""
        if self.page.count_letters(low, start) < 6:
            return None
        window = Window(tidy(self.page.shape[low:start]), self.page.text[low:start])
        for opening in islice(_OPENING.finditer(window.text), 8):
            span = window.name_at(opening.end(), NameStyle.GIVEN_FIRST)
            if span and window.likeness(span) > 0:
                seed = Seed(window.name(span))
                if has_other_role(window.text, *span) or self.seeds.people[site.mention.seed].is_(
                    window.name(span)
                ):
                    return None
                key = next(iter(seed.search_keys()), "?")
                at = window.text.lower().find(key, *span)
                mention = SeedMention(low + at, low + at + len(key), 0)
                return replace(site, mention=mention, seed=seed) if at >= 0 else None
        return None

    def _read_at(self, site: BylineLocation) -> list[CandidateList]:
        run = resolve_text(site) if ExtractionMethod.TNR in self.methods else None
        if run and (heading := next_section(self.page, run, run.start, run.end)):
            run = resolve_text(replace(site, bounds=TextSpan(site.bounds.start, heading)))
        readings = [run] if run and self._holds_seeds(run) else []
        if ExtractionMethod.XPR in self.methods and not (
            readings and self._is_settled(readings[0])
        ):
            readings[:0] = filter(self._holds_seeds, resolve_elements(site))
        for reading in readings:
            # Words of omission that the text shows are there, whatever the markup makes of them.
            if run and run.omission is Omission.WORDS and reading.end == run.end:
                reading.omission = run.omission
        return readings

    def _is_settled(self, run: CandidateList) -> bool:
        """Whether the text alone leaves nothing for the markup to decide."""
        agreed = len(run.names) > 1 and any(map(run.agrees_with, self.tagged))
        return (run.closed or agreed) and not (run.doubt or run.omission)

    def _holds_seeds(self, reading: CandidateList) -> bool:
        people, names = self.seeds.people, reading.names
        # A family name alone, as in a running head or a breadcrumb, is no byline.
        if len(names) == 1 and not people[0].is_spelled_in(names[0]) and not reading.omission:
            return False
        if self.seeds.place_in(names) is not None:
            return True
        # A page may show fewer names than the seeds do: "A. Rossi et al.".
        return bool(reading.omission) and all(s.is_(n) for s, n in zip(people, names, strict=False))

    def _note_leading_group(self, reading: CandidateList, bounds: TextSpan) -> None:
        """A group may stand first on the list's own line or, if plainly one, on the line above."""
        low = max(bounds.start, reading.start - 300)
        if found := _LAST_ITEM.search(self.page.shape, low, reading.start):
            glue = self.page.shape[found.end() : reading.start]
            same_line = BLOCK not in glue and any(sign in glue for sign in ",;:.")
            name = items.group(collapse(self.page.text[found.start() : found.end()]))
            if name and name not in reading.groups and (same_line or _CONSORTIUM.search(name)):
                reading.groups.insert(0, name)

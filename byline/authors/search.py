"""Gather the lists that a page proposes for a paper, and stop early where it is clear."""

import re
from collections.abc import Iterator
from itertools import islice

from byline.authors.candidates import CandidateGroup, CandidateList, Doubt, add_candidates
from byline.authors.embedded import bibtex_around
from byline.authors.extraction import ExtractionMethod
from byline.authors.locate import BylineLocator, CandidateFinder
from byline.authors.metadata import MetaTags, coins_lists, script_lists
from byline.authors.seeds import Seeds
from byline.authors.wording import items
from byline.authors.wording.labels import is_named_in_other_role
from byline.html.ascii_shape import to_ascii_shape
from byline.html.page import HtmlDocument, HtmlPage
from byline.html.parser import Element
from byline.html.titles import TextSpan, TitleFinder

_MOST_ADVISERS = 8
_MOST_ABSTRACTS = 5
_LONG_PAGE = 5000
_ABSTRACT_WORDS = (b"abstra", b"resumo", b"resumen", b"zusammenfassung")
# From the last edge of a block: from each one, a long run of empty blocks would take minutes.
_ABSTRACT = re.compile(
    rb"\x02[\s\x01\x03-\x05]*+(?:abstract|summary|resum[eo]n?|zusammenfassung|abstrak)"
    rb"[\s\x01\x04:.]*+(?:\x02|(?<=[:.\x01\x04\s])[a-z]+ [a-z]+ )"
)
_LINE_ENDS = re.compile(r"[^A-Za-z0-9\x02]*+\x02")


class PageSearch:
    """Searches a page once it is made. `groups` then holds what was found."""

    def __init__(
        self,
        document: HtmlDocument,
        seeds: Seeds,
        title: str | None,
        methods: frozenset[ExtractionMethod],
    ) -> None:
        self.document, self.seeds, self.methods = document, seeds, methods
        self.tags = tags = MetaTags(document)
        self.title = TitleFinder.of(title)
        self._title_given = self.title is not None
        if not self._title_given and seeds.people:
            self.title = TitleFinder.of(next(iter(tags.titles()), None))
        self._heading, self.own_page = self._find_heading([*tags.titles(), document.window_title])
        self.title_found = self.own_page
        self._read_tags()
        if not self._read_top() and not self._read_entry():
            self._read_whole_page()

    def _read_tags(self) -> None:
        usable = ExtractionMethod.METADATA in self.methods and self._is_ours([])
        found = self.tags.readings(self.seeds) if usable else ()
        self._tagged = list(filter(self._holds_seeds, found))
        self._start_again()

    def _start_again(self) -> None:
        self.groups: list[CandidateGroup] = []
        add_candidates(self.groups, self._tagged)

    def _find_heading(self, declared: list[str]) -> tuple[Element | None, bool]:
        """The title's heading, and whether the page is about this paper rather than listing it."""
        if self.title is None:
            return None, False
        own_page = any(map(self.title.matches, declared))
        tags = ("h1", "h2", "h3") if own_page else ("h1",)
        headings = list(islice(self.document.root.iter(*tags), 30))
        for heading in headings if own_page or len(headings) < 4 else ():
            if self.title.matches("".join(map(str, islice(heading.itertext(), 60))).strip()):
                return heading, True
        return None, own_page

    def _bylines(self, page: HtmlPage, titles: list[TextSpan]) -> BylineLocator:
        return BylineLocator(
            CandidateFinder(page, self.seeds, titles, self.own_page, self.methods, self._tagged)
        )

    def _read_top(self) -> bool:
        """Read the top of the page, and return whether it has a clear byline under the title."""
        if self._heading is None or not self.seeds.people:
            return False
        page = self.document.front_matter(self._heading)
        title = TextSpan(page.start(self._heading), page.end(self._heading))
        for candidates in self._bylines(page, [title]).beside_titles():
            if any(candidate.end >= page.last_start for candidate in candidates):
                return False
            add_candidates(self.groups, candidates)
            if self._is_confirmed():
                return True
        return self._is_plain(least_copies=1)

    def _read_entry(self) -> bool:
        """On a long page of papers, read the title's entry, and return whether it has a list."""
        if self.own_page or self.title is None or len(self.document.plain_text) < _LONG_PAGE:
            return False
        letters = to_ascii_shape(self.document.plain_text).encode("ascii", "replace").lower()
        extent = self.title.extent_in(letters)
        # A page with only a few abstracts may yet prove to be this paper's own.
        if extent is None or 0 < sum(map(letters.count, _ABSTRACT_WORDS)) < _MOST_ABSTRACTS:
            return False
        page, entry = self.document.excerpt(extent.start, extent.end)
        bylines = self._bylines(page, self.title.find(page))
        found = [candidate for candidates in bylines.beside_titles() for candidate in candidates]
        if not found or any(candidate.end > page.end(entry) for candidate in found):
            return False
        add_candidates(self.groups, found)
        add_candidates(self.groups, self._records(bylines))
        return True

    def _read_whole_page(self) -> None:
        page = self.document.whole()
        titles = self.title.find(page) if self.title else []
        self.title_found |= bool(titles)
        if (
            titles
            and not (self.own_page or self.tags.names_a_paper)
            and _opens_record(page, titles[0])
        ):
            self.own_page = True
            self._read_tags()
        self._start_again()
        for candidates in self._proposals(self._bylines(page, titles)):
            add_candidates(self.groups, candidates)
            if self._is_confirmed() or (self.own_page and self._is_plain(least_copies=2)):
                return
        self._discount_advisers(page)

    def _is_confirmed(self) -> bool:
        """Whether the printed byline and the metadata agree, and no cut list is as long."""
        cut = max((len(g) for g in self.groups if any(c.omission for c in g.copies)), default=0)
        return any(len(group) > cut and group.is_confirmed for group in self.groups)

    def _is_plain(self, least_copies: int) -> bool:
        """Whether the only list is printed cleanly, and names someone besides the seeds."""
        if len(self.groups) != 1 or len(group := self.groups[0]) <= len(self.seeds.people):
            return False
        clean = [copy for copy in group.independent_copies if copy.is_clean and copy.is_placed]
        is_likely = min(map(items.likeness, group.copies[0].names[-2:])) > 0
        return bool(group.printed) and len(clean) >= least_copies and is_likely

    def _proposals(self, bylines: BylineLocator) -> Iterator[list[CandidateList]]:
        yield from bylines.beside_titles()
        yield from bylines.labelled()
        yield self._records(bylines)
        if self.own_page or not self._title_given:
            yield from bylines.anywhere()

    def _records(self, bylines: BylineLocator) -> list[CandidateList]:
        """Return the paper's lists in BibTeX, COinS and scripts."""
        if ExtractionMethod.METADATA not in self.methods:
            return []
        entries = (e for title in bylines.titles[:8] for e in bibtex_around(bylines.page, title))
        records = [([title], candidate) for title, candidate in entries]
        if self.own_page or not any(copy.is_clean for g in self.groups for copy in g.copies):
            records += [*coins_lists(self.document), *script_lists(self.document)]
        return [one for titles, one in records if self._is_ours(titles) and self._holds_seeds(one)]

    def _discount_advisers(self, page: HtmlPage) -> None:
        """Drop metadata that lists a thesis's advisers as authors, if the page shows their role."""
        printed = [c for group in self.groups for c in group.printed if c.is_clean and c.is_placed]
        for group in [group for group in self.groups if printed and not group.printed]:
            extra = group.copies[0].strangers_to(printed[0])
            mentions = (Seeds([name]).mentions(page, [])[:9] for name in extra)
            if 0 < len(extra) <= _MOST_ADVISERS and all(
                any(is_named_in_other_role(page.shape, m.start, m.end) for m in found)
                for found in mentions
            ):
                self.groups.remove(group)

    def _is_ours(self, titles: list[str]) -> bool:
        """Whether a record is about the paper. One without a title is about the page's paper."""
        if self.title is None or not any(titles):
            return self.own_page or (self.title is None and bool(self.seeds.people))
        return any(map(self.title.matches, titles))

    def _holds_seeds(self, candidate: CandidateList) -> bool:
        names = candidate.names
        if names and self.seeds.place_in(names) is not None:
            return True
        candidate.doubt(Doubt.OTHER_ORDER)
        return bool(names) and self.seeds.all_in(names)


def _opens_record(page: HtmlPage, title: TextSpan) -> bool:
    """Whether the page is about this title: it has its own line, before the only abstract."""
    labels = [label.start() for label in islice(_ABSTRACT.finditer(page.letters), _MOST_ABSTRACTS)]
    later = [at for at in labels if at > title.end]
    own_line = _LINE_ENDS.match(page.shape, title.end) is not None
    return (
        own_line and len(labels) < _MOST_ABSTRACTS and bool(later) and len(later) >= len(labels) - 1
    )

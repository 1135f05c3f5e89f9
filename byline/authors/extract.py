"""Extract a page's author list: gather candidates, the likeliest first, until one is certain."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from byline.authors.candidates import CandidateGroup, CandidateList
from byline.authors.completeness import ends_before_break, stops_in_last_name
from byline.authors.extraction import Evidence, Extraction, ExtractionMethod
from byline.authors.locate import BylineLocator, CandidateFinder
from byline.authors.metadata import MetaTags, coins_lists, script_lists
from byline.authors.page import LONGEST_QUOTE, HtmlDocument, HtmlPage
from byline.authors.ranking import CandidateRanking, RankedList
from byline.authors.seeds import Seeds
from byline.authors.titles import TextSpan, TitleFinder
from byline.authors.wording.labels import is_named_in_other_role
from byline.html.parser import Element, parse_to_end
from byline.names.groups import are_members
from byline.names.parsing import parse_name

_MOST_ADVISERS = 8
_SEEDS_FOR_A_TITLE = 3
# From the last edge of a block: from each one, a long run of empty blocks would take minutes.
_ABSTRACT = re.compile(
    rb"\x02[\s\x01\x03-\x05]*+(?:abstract|summary|resum[eo]n?|zusammenfassung|abstrak)"
    rb"[\s\x01\x04:.]*+(?:\x02|(?<=[:.\x01\x04\s])[a-z]+ [a-z]+ )"
)
_LINE_ENDS = re.compile(r"[^A-Za-z0-9\x02]*+\x02")


class PageSearch:
    def __init__(
        self,
        document: HtmlDocument,
        seeds: Seeds,
        title: str | None,
        methods: frozenset[ExtractionMethod],
    ) -> None:
        self.document, self.seeds, self.methods = document, seeds, methods
        self._tags = tags = MetaTags(document)
        self.title = TitleFinder.of(title)
        self._title_given = self.title is not None
        if not self._title_given and seeds.people:
            self.title = TitleFinder.of(next(iter(tags.titles()), None))
        self._heading, self.own_page = self._find_heading([*tags.titles(), document.window_title])
        self.title_found = self.own_page
        self.ranking = CandidateRanking([], one_paper=self.own_page)
        self._read_tags()

    def _read_tags(self) -> None:
        usable = ExtractionMethod.METADATA in self.methods and self._is_ours([])
        readings = self._tags.readings(self.seeds) if usable else ()
        self._tagged = list(filter(self._holds_seeds, readings))

    def run(self) -> RankedList | None:
        return self._from_front_matter() or self._from_whole_page()

    def under_own_title(self) -> RankedList | None:
        """Search under the page's reworded title. Seeds, byline and metadata must all agree."""
        seeds, declared = self.seeds, self._tags.paper_titles()
        if self.title is None or len(seeds.people) < _SEEDS_FOR_A_TITLE:
            return None
        if not any(map(self.title.is_reworded_as, declared)):
            return None
        ranked = PageSearch(self.document, seeds, declared[0], self.methods).run()
        if not (ranked and ranked.complete and ranked.account.is_confirmed):
            return None
        if not seeds.are_first_in(ranked.account.best().names):
            return None
        return replace(ranked, note=f'{ranked.note[:-1]}, under the title "{declared[0][:200]}".')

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

    def _from_front_matter(self) -> RankedList | None:
        """Read only the top of the page, since most pages have a clear byline under the title."""
        if self._heading is None or not self.seeds.people:
            return None
        page = self.document.front_matter(self._heading)
        title = TextSpan(page.start(self._heading), page.end(self._heading))
        self.ranking, ranked = CandidateRanking(self._tagged, one_paper=True), None
        for readings in self._bylines(page, [title]).beside_titles():
            if any(reading.end >= page.last_start for reading in readings):
                return None
            self.ranking.add(readings)
            ranked = self.ranking.verdict()
            if ranked and ranked.complete and ranked.account.is_confirmed:
                return ranked
        if ranked is None or not ranked.complete or not ranked.account.is_printed:
            return None
        undisputed = len(self.ranking.accounts) == 1 or not self._tagged
        return ranked if undisputed and len(ranked.account) > len(self.seeds.people) else None

    def _from_whole_page(self) -> RankedList | None:
        page = self.document.whole()
        titles = self.title.find(page) if self.title else []
        self.title_found |= bool(titles)
        if (
            titles
            and not self.own_page
            and not self._tags.names_a_paper
            and _opens_record(page, titles[0])
        ):
            self.own_page = True
            self._read_tags()
        bylines = self._bylines(page, titles)
        self.ranking = ranking = CandidateRanking(self._tagged, one_paper=self.own_page)
        for readings in self._readings(bylines):
            ranking.add(readings)
            ranked = ranking.verdict()
            if ranked and ranked.complete and self._is_beyond_doubt(ranked.account):
                return ranked
        self._discount_advisers(page)
        ranked = ranking.verdict()
        if ranked and not ranked.complete and self.own_page:
            for readings in bylines.anywhere():
                ranking.echo(readings)
            return ranking.verdict()
        return ranked

    def _is_beyond_doubt(self, account: CandidateGroup) -> bool:
        """Whether page and tags agree, or, on the paper's own page, two printings of a list do."""
        twice = self.own_page and len(account.witnesses) > 1 and len(self.ranking.accounts) == 1
        return account.is_confirmed or (twice and len(account) > len(self.seeds.people))

    def _readings(self, bylines: BylineLocator) -> Iterator[list[CandidateList]]:
        yield from bylines.beside_titles()
        yield from bylines.labelled()
        printed = [account for account in self.ranking.accounts if account.is_printed]
        if not any(account.is_sound for account in printed):
            # A cut byline is not to be completed from a later list, which may be a reference.
            starts = [r.start for account in printed for r in account.readings if not r.source]
            yield from (
                found for found in bylines.apart() if all(found[0].start < s for s in starts)
            )
        if not self._title_given and not self.ranking.accounts:
            yield [reading for readings in bylines.anywhere() for reading in readings]
        if ExtractionMethod.METADATA in self.methods:
            records = [*coins_lists(self.document), *script_lists(self.document)]
            yield [r for titles, r in records if self._is_ours(titles) and self._holds_seeds(r)]

    def _discount_advisers(self, page: HtmlPage) -> None:
        """Drop metadata that lists a thesis's advisers as authors, if the page shows their role."""
        printed = [a for a in self.ranking.accounts if a.is_printed and a.is_sound]
        for account in [a for a in self.ranking.accounts if printed and not a.is_printed]:
            extra = account.readings[0].strangers_to(printed[0].readings[0])
            people = [Seeds([name]) for name in extra[: _MOST_ADVISERS + 1]]
            if 0 < len(extra) <= _MOST_ADVISERS and all(
                any(
                    is_named_in_other_role(page.shape, m.start, m.end)
                    for m in p.mentions(page, [])[:9]
                )
                for p in people
            ):
                self.ranking.accounts.remove(account)

    def _is_ours(self, titles: list[str]) -> bool:
        """Whether a record is about the paper. One without a title is about the page's paper."""
        if self.title is None or not any(titles):
            return self.own_page or (self.title is None and bool(self.seeds.people))
        return any(map(self.title.matches, titles))

    def _holds_seeds(self, reading: CandidateList) -> bool:
        names = reading.names
        if names and self.seeds.place_in(names) is not None:
            return True
        reading.distrust("its metadata has the seeds in another order", len(names))
        return bool(names) and self.seeds.all_in(names)


def _opens_record(page: HtmlPage, title: TextSpan) -> bool:
    """Whether the page is about this title: it has its own line, before the only abstract."""
    labels = [label.start() for label in islice(_ABSTRACT.finditer(page.letters), 5)]
    later = [at for at in labels if at > title.end]
    own_line = _LINE_ENDS.match(page.shape, title.end) is not None
    return own_line and len(labels) < 5 and bool(later) and len(later) >= len(labels) - 1


LARGEST_PAGE = 32 * 2**20
"""In bytes."""
ALL_METHODS = frozenset({ExtractionMethod.XPR, ExtractionMethod.TNR, ExtractionMethod.METADATA})


def extract_authors(
    html: bytes | str,
    seeds: Sequence[str],
    *,
    title: str | None = None,
    charset: str | None = None,
    methods: frozenset[ExtractionMethod] = ALL_METHODS,
) -> Extraction:
    """The whole author list of the paper that has these first authors and this title.

    `charset` is the HTTP header's. `methods` narrows the methods tried, to measure each alone.
    """
    if len(html) > LARGEST_PAGE:
        return _nothing(f"The page is larger than {LARGEST_PAGE // 2**20} MB, and was not read.")
    root, left_open = parse_to_end(html, charset)
    if root is None:
        return replace(_nothing("The page is empty."), broke_off=True)
    found = _read(PageSearch(HtmlDocument(root, left_open), Seeds(seeds), title, methods))
    return replace(found, broke_off=True) if left_open and not found.complete else found


def _read(search: PageSearch) -> Extraction:
    ranked = search.run()
    if ranked is None and not search.title_found:
        ranked = search.under_own_title()
    if ranked is None and search.title and not search.title_found:
        return _nothing("The page does not have the paper's title.")
    if ranked is None and not search.seeds.people:
        return _nothing("No metadata on the page lists its authors. Give a person as a seed.")
    if ranked is None:
        return _nothing("No list on the page holds the seeds.")
    return _extraction(_with_outside_doubts(search, ranked))


def _with_outside_doubts(search: PageSearch, ranked: RankedList) -> RankedList:
    """Withdraw `complete` if the page is cut off, or if the source shows more authors."""
    account, document, seeds = ranked.account, search.document, search.seeds
    if not ranked.complete:
        return ranked
    if document.left_open and not ends_before_break(document, account):
        sure_of = len(account) - stops_in_last_name(document, account.best())
        note = "The page breaks off before the list is seen to end."
        return replace(ranked, complete=False, note=note, sure_of=sure_of)
    adds_nobody = len(account) <= len(seeds.people) and not account.groups
    if seeds.hide_more and adds_nobody and not account.is_confirmed:
        note = "The source shows that more authors follow the seeds, but the page names no more."
        return replace(ranked, complete=False, note=note)
    return ranked


def _extraction(ranked: RankedList) -> Extraction:
    best, groups = ranked.account.best(), ranked.account.groups
    evidence = best.evidence()
    return Extraction(
        authors=tuple(map(parse_name, best.names[: ranked.sure_of])),
        groups=tuple(groups),
        complete=ranked.complete,
        method=best.method,
        evidence=replace(evidence, text=(evidence.text or "")[:LONGEST_QUOTE], note=ranked.note),
        cut=ranked.cut,
        stated_count=ranked.stated_count,
        members_listed=ranked.complete and are_members(len(best.names), groups),
        confidence=ranked.complete * (0.997 if len(ranked.account.witnesses) > 1 else 0.98),
    )


def _nothing(note: str) -> Extraction:
    return Extraction(evidence=Evidence(note=note))

"""Extract a page's author list: gather the lists on the page, and have the model judge them."""

from collections.abc import Sequence
from dataclasses import replace

from byline.authors.extraction import Evidence, Extraction, ExtractionMethod
from byline.authors.judging.judge import Judgement, judge
from byline.authors.search import PageSearch
from byline.authors.seeds import Seeds
from byline.html.page import LONGEST_QUOTE, HtmlDocument
from byline.html.parser import parse_to_end
from byline.names.groups import are_members
from byline.names.parsing import parse_name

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
    if search.groups:
        return _extraction(judge(search))
    if search.title and not search.title_found:
        return _under_own_title(search) or _nothing("The page does not have the paper's title.")
    if not search.seeds.people:
        return _nothing("No metadata on the page lists its authors. Give a person as a seed.")
    return _nothing("No list on the page holds the seeds.")


def _under_own_title(search: PageSearch) -> Extraction | None:
    """Search under the page's reworded title. Seeds, byline and metadata must all agree."""
    seeds, declared = search.seeds, search.tags.paper_titles()
    if search.title is None or not any(map(search.title.is_reworded_as, declared)):
        return None
    again = PageSearch(search.document, seeds, declared[0], search.methods)
    found = judge(again) if again.groups else None
    if not (found and found.complete and found.group.is_confirmed):
        return None
    if not seeds.identify(found.group.best().names):
        return None
    note = f'{found.note[:-1]}, under the title "{declared[0][:200]}".'
    return _extraction(replace(found, note=note))


def _extraction(found: Judgement) -> Extraction:
    best, groups = found.group.best(), found.group.groups
    evidence = best.evidence()
    return Extraction(
        authors=tuple(map(parse_name, best.names[: found.certain_names])),
        groups=tuple(groups),
        complete=found.complete,
        method=best.method,
        evidence=replace(evidence, text=(evidence.text or "")[:LONGEST_QUOTE], note=found.note),
        cut=found.cut,
        stated_count=found.stated_count,
        members_listed=found.complete and are_members(len(best.names), groups),
        confidence=round(found.confidence, 4),
    )


def _nothing(note: str) -> Extraction:
    return Extraction(evidence=Evidence(note=note))

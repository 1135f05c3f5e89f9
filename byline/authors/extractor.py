"""Read a paper's author list from its description page."""

from collections.abc import Sequence
from dataclasses import replace

from byline.authors.choice import Verdict
from byline.authors.extraction import Evidence, Extraction, Method
from byline.authors.page import LONGEST_QUOTE, Document, parse_to_end
from byline.authors.search import Search
from byline.authors.seeds import Seeds
from byline.authors.truncation import ends_before_break, stops_in_last_name
from byline.names.groups import are_members
from byline.names.parsing import parse_name

LARGEST_PAGE = 32 * 2**20
"""In bytes."""
ALL_METHODS = frozenset({Method.XPR, Method.TNR, Method.METADATA})


def extract_authors(
    html: bytes | str,
    seeds: Sequence[str],
    *,
    title: str | None = None,
    charset: str | None = None,
    methods: frozenset[Method] = ALL_METHODS,
) -> Extraction:
    """The whole author list of the paper that has these first authors and this title.

    `charset` is the HTTP header's. `methods` narrows the methods tried, to measure each alone.
    """
    if len(html) > LARGEST_PAGE:
        return _nothing(f"The page is larger than {LARGEST_PAGE // 2**20} MB, and was not read.")
    root, left_open = parse_to_end(html, charset)
    if root is None:
        return replace(_nothing("The page is empty."), broke_off=True)
    found = _read(Search(Document(root, left_open), Seeds(seeds), title, methods))
    return replace(found, broke_off=True) if left_open and not found.complete else found


def _read(search: Search) -> Extraction:
    verdict = search.run()
    if verdict is None and not search.title_found:
        verdict = search.under_own_title()
    if verdict is None and search.title and not search.title_found:
        return _nothing("The page does not have the paper's title.")
    if verdict is None and not search.seeds.people:
        return _nothing("No metadata on the page lists its authors. Give a person as a seed.")
    if verdict is None:
        return _nothing("No list on the page holds the seeds.")
    return _extraction(_with_outside_doubts(search, verdict))


def _with_outside_doubts(search: Search, verdict: Verdict) -> Verdict:
    """Weigh what speaks against a list that the page itself presents as whole."""
    account, document, seeds = verdict.account, search.document, search.seeds
    if not verdict.complete:
        return verdict
    if document.left_open and not ends_before_break(document, account):
        sure_of = len(account) - stops_in_last_name(document, account.best())
        note = "The page breaks off before the list is seen to end."
        return replace(verdict, complete=False, note=note, sure_of=sure_of)
    adds_nobody = len(account) <= len(seeds.people) and not account.groups
    if seeds.hide_more and adds_nobody and not account.is_confirmed:
        note = "The source shows that more authors follow the seeds, but the page names no more."
        return replace(verdict, complete=False, note=note)
    return verdict


def _extraction(verdict: Verdict) -> Extraction:
    best, groups = verdict.account.best(), verdict.account.groups
    evidence = best.evidence()
    return Extraction(
        authors=tuple(map(parse_name, best.names[: verdict.sure_of])),
        groups=tuple(groups),
        complete=verdict.complete,
        method=best.method,
        evidence=replace(evidence, text=(evidence.text or "")[:LONGEST_QUOTE], note=verdict.note),
        cut=verdict.cut,
        stated_count=verdict.stated_count,
        members_listed=verdict.complete and are_members(len(best.names), groups),
    )


def _nothing(note: str) -> Extraction:
    return Extraction(evidence=Evidence(note=note))

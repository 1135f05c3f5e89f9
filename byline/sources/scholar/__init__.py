"""Google Scholar's pages, fetched or saved: profiles, search results and a paper's details."""

from byline.sources.scholar.pages import PageKind, page_kind, recognises
from byline.sources.scholar.profile import join_profile_pages, read_profile
from byline.sources.scholar.results import read_detail, read_results

__all__ = [
    "PageKind",
    "join_profile_pages",
    "page_kind",
    "read_detail",
    "read_profile",
    "read_results",
    "recognises",
]

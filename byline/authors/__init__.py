"""Extract a paper's whole author list from a page, given its first few authors (the seeds).

extract   parses the page, runs the steps below, and returns an `Extraction`
search    gathers candidate lists, from the places that `locate` and `entries` find
tnr       reads a list that is a run of text (`element_regex`, `glue_regex`)
xpr       reads a list in which each author is an element (`compute_path`)
metadata  reads the lists in meta tags and scripts, and `embedded` those in BibTeX and attributes
judging   chooses among the candidates with a small model, which gives `confidence` and `complete`
"""

from typing import TYPE_CHECKING, Any

from byline.authors.extraction import (
    HIGH_CONFIDENCE,
    VERSION,
    Evidence,
    Extraction,
    ExtractionMethod,
)

if TYPE_CHECKING:
    from byline.authors.extract import extract_authors

__all__ = [
    "HIGH_CONFIDENCE",
    "VERSION",
    "Evidence",
    "Extraction",
    "ExtractionMethod",
    "extract_authors",
]


def __getattr__(name: str) -> Any:
    # Some processes need the types above but never parse a page, so lxml loads on first use.
    if name == "extract_authors":
        from byline.authors.extract import extract_authors

        return extract_authors
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

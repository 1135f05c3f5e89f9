"""A page and the first few authors in, the whole author list out.

From page to answer:

    extractor   parses the page, and makes the result
    search      asks for readings, the likeliest first, until one list is beyond doubt
    placing     finds the printings of the byline that go with the title
    resolving   reads one printing, with `tnr` (element_regex, glue_regex) and `xpr` (compute_path)
    endings     checks each reading against what stands around it
    choice      weighs the readings, and those of `metadata`, and decides `complete`
    truncation  withdraws `complete` where the page breaks off before the list has ended
"""

from typing import TYPE_CHECKING, Any

from byline.authors.extraction import VERSION, Evidence, Extraction, ExtractionMethod

if TYPE_CHECKING:
    from byline.authors.extract import extract_authors

__all__ = ["VERSION", "Evidence", "Extraction", "ExtractionMethod", "extract_authors"]


def __getattr__(name: str) -> Any:
    # The values above are wanted by processes that never parse a page, so lxml loads on first use.
    if name == "extract_authors":
        from byline.authors.extract import extract_authors

        return extract_authors
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

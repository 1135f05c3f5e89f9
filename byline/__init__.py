"""Byline's methods as a library: values in, values out. Each part loads on first use."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from byline.authors import extract_authors
    from byline.documents.homepages import is_homepage
    from byline.documents.pdf import read_document
    from byline.documents.references import parse_reference
    from byline.identity import same_work
    from byline.notebooks import compute_indices, read_result
    from byline.topics import keyphrases, rank_experts

__all__ = [
    "compute_indices",
    "extract_authors",
    "is_homepage",
    "keyphrases",
    "parse_reference",
    "rank_experts",
    "read_document",
    "read_result",
    "same_work",
]
__version__ = "0.5.0"

_HOMES = {
    "compute_indices": "byline.notebooks",
    "read_result": "byline.notebooks",
    "extract_authors": "byline.authors",
    "is_homepage": "byline.documents.homepages",
    "keyphrases": "byline.topics",
    "parse_reference": "byline.documents.references",
    "rank_experts": "byline.topics",
    "read_document": "byline.documents.pdf",
    "same_work": "byline.identity",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'byline' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(_HOMES[name]), name)
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})

"""Read the authors or editors of a reference, as the tagger has delimited them."""

import re
from dataclasses import replace

from byline.names.author_lists.asides import EDITOR_ROLE, FOLDED
from byline.names.author_lists.languages import OMISSION
from byline.names.author_lists.reader import PrintedList, read_byline
from byline.records import AuthorList
from byline.sources.author_lists import author_list

# What the tagger leaves in the field beside the names: a role, "In:", or the key of the reference.
_CUE = re.compile(
    r"^(?:(?:[Ii]n|[Dd]ans|[Ss]ee(?: also)?)\b:?|[A-Z]\w*\d\d ?\.) ?"
    rf"|\b(?:(?:[Ee]dited|[Ee]d\.|[Tt]ranslated|[Tt]rans\.) by|{EDITOR_ROLE})(?!\w)"
)
_SPACE_BEFORE_MARK = re.compile(r" (?=[.,;])")


def omits_names(text: str) -> bool:
    return bool(FOLDED.search(text) or OMISSION.search(text))


def read_printed(field: str) -> PrintedList:
    return read_byline(_SPACE_BEFORE_MARK.sub("", _CUE.sub("", field)).strip(" ,;:("))


def read_people(field: str, *, sure: bool = True) -> AuthorList:
    """Read the field. `sure` says that its start and end were found beyond doubt."""
    # A count of further names may stand before those names themselves, which a page has folded.
    shown, folds = FOLDED.subn(",", field)
    printed = replace(read_printed(shown), stated_count=None)
    return author_list([printed], complete=sure and not folds)

"""The services' words for the type of a work, in one table."""

from collections.abc import Iterable

from byline.records import Kind

_AUTHORED = ("monograph",)
_EDITED = ("edited-book", "edited-volume", "edbook", "editorship", "proceedings")
AUTHORED_OR_EDITED = "authored-or-edited-book"
"""What Byline's exports call a book that may be either, since they list editors as authors."""

# A record with several types takes the first of these: a letter is also a "journal article".
_WORDS = {
    Kind.ERRATUM: "erratum published-erratum correction retraction retraction-of-publication "
    "retraction-notice expression-of-concern",
    Kind.PREPRINT: "preprint posted-content working-paper informal-and-other-publications",
    Kind.EDITORIAL: "editorial",
    Kind.LETTER: "letter comment lettersandcomments",
    Kind.ABSTRACT: "abstract conference-abstract meeting-abstract conference-poster",
    Kind.CONFERENCE: "conference conference-paper proceedings-article inproceedings "
    "conference-and-workshop-papers",
    Kind.REVIEW: "review review-article systematic-review",
    Kind.THESIS: "thesis dissertation dissertation-thesis phdthesis mastersthesis",
    Kind.CHAPTER: "book-chapter book-section book-part booksection incollection reference-entry "
    "encyclopedia-entry dictionary-entry parts-in-books-or-collections",
    Kind.ARTICLE: "article journal-article journalarticle journal-articles research-article "
    "data-paper software-paper case-reports casereport clinicaltrial metaanalysis study",
    Kind.BOOK: " ".join(["book reference-book books-and-theses", *_AUTHORED, *_EDITED]),
    Kind.REPORT: "report technical-report activity-report note",
    Kind.DATASET: "dataset data-set database data data-and-artifacts",
    Kind.SOFTWARE: "software",
    Kind.PATENT: "patent",
}
_KINDS = {word: kind for kind, text in _WORDS.items() for word in text.split()}
_PRECEDENCE = [*_WORDS, Kind.OTHER]


def kind_of(*types: str | None) -> Kind:
    """The kind that a record's type words name: "journal-article", "BOOK_CHAPTER", "Letter"."""
    kinds = [_KINDS.get(word, Kind.OTHER) for word in _normalised(types)]
    return min(kinds, key=_PRECEDENCE.index, default=Kind.UNKNOWN)


def edited_volume(*types: str | None, authors: bool = False, editors: bool = False) -> bool | None:
    """Whether a book is an edited volume. None if its record does not tell, or says both.

    `authors` and `editors` say whom the record names, where its source keeps the two apart.
    """
    words = set(_normalised(types))
    if kind_of(*words & _KINDS.keys()) is not Kind.BOOK or AUTHORED_OR_EDITED in words:
        return None
    edited = editors or not words.isdisjoint(_EDITED)
    authored = authors or not words.isdisjoint(_AUTHORED)
    return None if edited == authored else edited


def _normalised(types: Iterable[str | None]) -> list[str]:
    return [word.strip().lower().replace("_", "-").replace(" ", "-") for word in types if word]

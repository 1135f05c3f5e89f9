"""The kinds of network. The command line's help needs them, so nothing else is imported here."""

from enum import StrEnum


class Links(StrEnum):
    COAUTHORS = "coauthors"
    CITATIONS = "citations"
    """From a person to those whom they cite."""
    PAPERS = "papers"
    """From a paper to those that it cites."""

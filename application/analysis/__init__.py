"""Start the analysis of a roster's papers, and ask it questions."""

from enum import StrEnum


class NetworkKind(StrEnum):
    COAUTHORS = "coauthors"
    CITATIONS = "citations"
    """From a person to those whom they cite."""
    PAPERS = "papers"
    """From a paper to those that it cites."""

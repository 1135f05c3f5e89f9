"""Start the analysis of a roster's papers, and ask it questions.

`NetworkKind` is here so that the command line's help can use it without slow imports.
"""

from enum import StrEnum


class NetworkKind(StrEnum):
    COAUTHORS = "coauthors"
    CITATIONS = "citations"
    """Links go from a person to the people whom they cite."""
    PAPERS = "papers"
    """Links go from a paper to the papers that it cites."""

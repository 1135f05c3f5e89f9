"""What is known of an index before any paper is seen."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto


class ScoreKind(StrEnum):
    """What one paper is worth. The values are headings for a column of scores."""

    ONE = "paper"
    AUTHORS = "authors"
    CITATIONS = "citations"
    SHARE = "1 / authors"
    PER_AUTHOR = "citations / authors"
    PER_YEAR = "citations / age"
    PER_YEAR_INCLUSIVE = "citations / inclusive age"
    PER_YEAR_AND_AUTHOR = "citations / age / authors"
    CONTEMPORARY = "4 × citations / age"
    CONTEMPORARY_INCLUSIVE = "4 × citations / inclusive age"
    RECENT = "recent citations"
    NO_OWN = "citations without the person's own"
    NO_SHARED = "citations without any co-author's"
    HARMONIC = "harmonic share"
    ARITHMETIC = "arithmetic share"
    GEOMETRIC = "geometric share"
    HARMONIC_CITATIONS = "citations × harmonic share"
    ARITHMETIC_CITATIONS = "citations × arithmetic share"
    GEOMETRIC_CITATIONS = "citations × geometric share"


class SummaryKind(Enum):
    """How the papers' scores enter a figure."""

    SUM = auto()
    """Every score does."""
    AT_LEAST = auto()
    """A paper counts if it reaches the index's threshold."""
    H = auto()
    G = auto()
    H_CORE = auto()
    """The scores of the h most cited papers do."""
    HM = auto()
    GM = auto()
    BASELINE = auto()
    """The source's field-normalised values do, in place of a score."""
    FORMULA = auto()


_WITHOUT_CITATIONS = {
    ScoreKind.ONE,
    ScoreKind.AUTHORS,
    ScoreKind.SHARE,
    ScoreKind.HARMONIC,
    ScoreKind.ARITHMETIC,
    ScoreKind.GEOMETRIC,
}
_POSITIONAL = {
    ScoreKind.HARMONIC,
    ScoreKind.ARITHMETIC,
    ScoreKind.GEOMETRIC,
    ScoreKind.HARMONIC_CITATIONS,
    ScoreKind.ARITHMETIC_CITATIONS,
    ScoreKind.GEOMETRIC_CITATIONS,
}
_WITH_AUTHORS = _POSITIONAL | {
    ScoreKind.AUTHORS,
    ScoreKind.SHARE,
    ScoreKind.PER_AUTHOR,
    ScoreKind.PER_YEAR_AND_AUTHOR,
}
_AGED = {
    ScoreKind.PER_YEAR,
    ScoreKind.PER_YEAR_INCLUSIVE,
    ScoreKind.PER_YEAR_AND_AUTHOR,
    ScoreKind.CONTEMPORARY,
    ScoreKind.CONTEMPORARY_INCLUSIVE,
}


@dataclass(frozen=True, slots=True)
class Index:
    """One index. Without `parts` it is its `summary` of its `score`, unless measures.py has a rule.

    `parts` are the other indices that it is worked out from, the one that explains it best first.
    """

    key: str
    label: str
    definition: str
    score: ScoreKind
    summary: SummaryKind
    decimals: int = 0
    threshold: int = 0
    parts: tuple[str, ...] = ()

    @property
    def needs_citations(self) -> bool:
        return self.score not in _WITHOUT_CITATIONS or self.summary is SummaryKind.H_CORE

    @property
    def needs_authors(self) -> bool:
        """Whether completing author lists can change it. A formula is assumed to."""
        ranked = self.summary in (SummaryKind.HM, SummaryKind.GM, SummaryKind.FORMULA)
        return ranked or self.score in _WITH_AUTHORS

    @property
    def needs_position(self) -> bool:
        return self.score in _POSITIONAL

    @property
    def needs_years(self) -> bool:
        return self.score in _AGED or "years" in (self.key, *self.parts)

    @property
    def needs_citing_works(self) -> bool:
        if self.summary is SummaryKind.FORMULA:
            text = self.definition.casefold().replace("_", "")
            return any(word in text for word in ("own", "shared", "self"))
        return self.score in (ScoreKind.NO_OWN, ScoreKind.NO_SHARED)

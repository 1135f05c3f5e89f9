"""The choices that a figure depends on besides the papers themselves."""

from dataclasses import dataclass
from enum import StrEnum

from byline.errors import BylineError
from byline.plain_numbers import whole_number
from byline.records import Kind

C_SCORE_MAXIMA_2024 = (
    *(13.38083546177183, 5.796057750765372, 5.003227736814972),
    *(12.12415192549484, 12.61459972767416, 12.94209730665079),
)
"""ln(1 + maximum) of each part, for careers to 2024 (Ioannidis, doi:10.17632/btchxktzyw.8)."""


class Convention(StrEnum):
    """Whose arithmetic to follow where programs disagree."""

    BYLINE = "byline"
    POP = "pop"
    """Publish or Perish: scores are rounded, and a cut byline counts its visible names plus one."""


class AgeRule(StrEnum):
    """How the age in years of a paper or a career is counted."""

    ELAPSED = "elapsed"
    INCLUSIVE = "inclusive"

    def age(self, published: int, reference: int) -> int:
        years = reference - published + (self == "inclusive")
        return years if years > 1 else 1


class TieOrder(StrEnum):
    """Which of two equally cited papers ranks first."""

    FEWEST_AUTHORS = "fewest-authors"
    MOST_AUTHORS = "most-authors"


@dataclass(frozen=True, slots=True)
class Rules:
    """Everything needed to compute the same figures again from the same papers."""

    year: int
    """The reference year, from which ages are counted."""
    first_year: int | None = None
    last_year: int | None = None
    kinds: tuple[Kind, ...] = ()
    """The types of work that count. Empty means all."""
    convention: Convention = Convention.BYLINE
    age: AgeRule = AgeRule.ELAPSED
    ties: TieOrder = TieOrder.FEWEST_AUTHORS
    formulas: tuple[tuple[str, str], ...] = ()
    """Custom indices, as (name, text)."""
    named_only: bool = False
    """Count only the people that a byline names, and none for a group whose members it omits."""
    author_cap: int | None = None
    """Count no paper as having more authors than this."""
    c_score_maxima: tuple[float, ...] = C_SCORE_MAXIMA_2024

    def __post_init__(self) -> None:
        object.__setattr__(self, "year", whole_number(self.year, "The reference year"))
        for name in ("first_year", "last_year", "author_cap"):
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, whole_number(value, name))
        first, last = self.first_year, self.last_year
        if first is not None and last is not None and first > last:
            raise BylineError(f"The years run backwards, from {first} to {last}. Swap them.")
        if len(self.c_score_maxima) != 6 or not all(0 < m < 100 for m in self.c_score_maxima):
            raise BylineError(
                "The c-score needs six maxima, each as ln(1 + maximum): of citations, h, hm, and "
                "citations as sole, as first, and as first or last author."
            )
        if self.author_cap is not None and self.author_cap < 1:
            raise BylineError(f"The cap on authors is {self.author_cap}. Give 1 or more.")

    @property
    def windowed(self) -> bool:
        return self.first_year is not None or self.last_year is not None

    @property
    def filtered(self) -> bool:
        return self.windowed or bool(self.kinds)

    def describe(self, *, brief: bool = True) -> str:
        """Return the rules as sentences. If `brief`, leave out the usual ages and ties."""
        kinds = f"only these types: {', '.join(self.kinds)}" if self.kinds else "all types"
        parts = [
            f"The figures count {self._describe_years()}, and {kinds}",
            f"The reference year is {self.year}",
        ]
        if self.age is AgeRule.INCLUSIVE:
            parts.append("The age of a paper or a career includes both its first year and that one")
        elif not brief:
            parts.append("Ages are counted up to that year, and nothing is younger than one year")
        if not brief or self.ties is not TieOrder.FEWEST_AUTHORS:
            first = "fewer" if self.ties is TieOrder.FEWEST_AUTHORS else "more"
            parts.append(f"Of two equally cited papers, the one with {first} authors comes first")
        if self.convention is Convention.POP:
            parts.append("The arithmetic follows Publish or Perish's conventions")
        if self.named_only:
            parts.append("Only named people count as authors")
        if self.author_cap:
            parts.append(f"A paper counts as having at most {self.author_cap} authors")
        if self.c_score_maxima != C_SCORE_MAXIMA_2024:
            parts.append(f"The c-score maxima are {', '.join(map(str, self.c_score_maxima))}")
        parts += [f"The index {name} is {text}" for name, text in self.formulas]
        return ". ".join(parts) + "."

    def _describe_years(self) -> str:
        if self.first_year is None:
            return f"papers up to {self.last_year}" if self.last_year else "papers of all years"
        if self.last_year is None:
            return f"papers from {self.first_year} on"
        return f"papers from {self.first_year} to {self.last_year}"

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

    def describe(self) -> str:
        """One line to print beside the results."""
        inclusive = " + 1" if self.age is AgeRule.INCLUSIVE else ""
        parts = [
            f"Reference year {self.year}",
            self._describe_years(),
            f"types: {', '.join(self.kinds)}" if self.kinds else "all types",
            f"age is {self.year} - year{inclusive}, at least 1",
            f"ties put {self.ties.replace('-', ' ')} first",
        ]
        if self.convention is Convention.POP:
            parts.append("Publish or Perish's conventions")
        if self.named_only:
            parts.append("only named people count as authors")
        if self.author_cap:
            parts.append(f"at most {self.author_cap} authors a paper")
        if self.c_score_maxima != C_SCORE_MAXIMA_2024:
            parts.append(f"c-score maxima {', '.join(map(str, self.c_score_maxima))}")
        parts += [f"{name} = {text}" for name, text in self.formulas]
        return "; ".join(parts) + "."

    def _describe_years(self) -> str:
        if self.first_year is None:
            return "all years" if self.last_year is None else f"papers up to {self.last_year}"
        if self.last_year is None:
            return f"papers from {self.first_year} on"
        return f"papers from {self.first_year} to {self.last_year}"

"""A point that someone must decide. `review` finds them."""

from dataclasses import dataclass
from enum import StrEnum


class QuestionKind(StrEnum):
    IDENTITY = "identity"
    CHANGE = "change"
    PAPER = "paper"
    DUPLICATE = "duplicate"
    AUTHORS = "authors"
    YEAR = "year"
    TYPE = "type"


@dataclass(frozen=True, slots=True)
class Question:
    topic: QuestionKind
    effect: float
    person: str
    text: str
    work_key: str | None = None
    title: str | None = None

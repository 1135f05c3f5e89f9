"""Assessment exercises: rules kept as dated data files, and the verdicts that they give."""

from byline.indices.exercises.definition import Exercise, load_exercise, shipped_exercises
from byline.indices.exercises.thresholds import Thresholds, read_thresholds
from byline.indices.exercises.verdict import IndicatorResult, Outcome, Verdict, judge

__all__ = [
    "Exercise",
    "IndicatorResult",
    "Outcome",
    "Thresholds",
    "Verdict",
    "judge",
    "load_exercise",
    "read_thresholds",
    "shipped_exercises",
]

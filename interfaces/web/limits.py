"""What is computed from everyone's papers while a visitor waits."""

from io import BytesIO

from byline.errors import BylineError
from byline.results.frozen import FrozenFile
from byline.results.report import Report

MOST_PEOPLE = 2000


def within_limit(report: Report, instead: str) -> Report:
    if report.size > MOST_PEOPLE:
        raise BylineError(
            f"That is {report.size:,} people, and a page does this for {MOST_PEOPLE:,}. {instead}"
        )
    return report


def frozen_in(upload: tuple[str, bytes] | None) -> FrozenFile:
    if upload is None:
        raise BylineError("Choose the frozen file.")
    return FrozenFile(upload[0], lambda: BytesIO(upload[1]))

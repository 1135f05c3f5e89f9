"""Read a roster row's appointments: its units, share of full time and dates of employment."""

import calendar
import re
from collections.abc import Iterable, Mapping
from datetime import date, timedelta

from byline.names.folding import fold
from byline.records import Appointment
from byline.sources.fields import BLANKS, typed_date, year_in

_BETWEEN_UNITS = re.compile(r"\s*[;|\n]\s*")
_SHARE = re.compile(r"(\d*[.,]?\d+)\s*(?:/\s*([1-9]\d*)|(%))?\s*(?:fte)?", re.IGNORECASE)
_LARGEST_SHARE = 1.5
"""A larger number is a percentage."""
_FULL_TIME = {"full time", "fulltime", "tempo pieno", "vollzeit", "temps plein", "tiempo completo"}
_NO_END = {"present", "current", "ongoing", "open", "permanent", "indefinite", "in servizio"}
_DAY_AND_MONTH = re.compile(r"(\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4})\b")
_MONTH_AND_YEAR = re.compile(r"(\d\d?)[./-](\d{4})$")
_SPREADSHEET_EPOCH = date(1899, 12, 30)
"""A date that has lost its format in a spreadsheet is a number of days since then."""


class AppointmentReader:
    """Reads the appointments in one roster, whose dates all have day and month in one order."""

    def __init__(self, dates: Iterable[str]) -> None:
        found = [match for cell in dates if (match := _DAY_AND_MONTH.match(cell))]
        day_first = any(int(match[1]) > 12 or match[2] == "." for match in found)
        month_first = any(int(match[3]) > 12 for match in found)
        self._day_first = day_first if day_first != month_first else None

    def read(self, values: Mapping[str, str]) -> tuple[tuple[Appointment, ...], list[str]]:
        """Return a row's appointments, and a sentence for each value that was not understood."""
        problems: list[str] = []
        departments = _split(values.get("department", ""))
        faculties = _split(values.get("faculty", ""))
        count = max(len(departments), len(faculties))
        if len(departments) > 1 and len(faculties) not in (1, len(departments)):
            problems.append("has different numbers of departments and faculties")
            faculties, count = [None], len(departments)
        shares = [_share(text, problems) for text in _split(values.get("share", ""))]
        if len(shares) != count:
            total = None if None in shares else sum(filter(None, shares))
            shares = [total and total / count] * count
        start = self._date(values.get("start", ""), problems, last=False)
        end = self._date(values.get("end", ""), problems, last=True)
        if start and end and end < start:
            problems.append("ends before it starts, so its dates are not used")
            start = end = None
        units = (each * count if len(each) == 1 else each for each in (departments, faculties))
        appointments = (
            Appointment(department, faculty, values.get("affiliation"), share, start, end)
            for department, faculty, share in zip(*units, shares, strict=True)
        )
        return tuple(appointments), problems

    def _date(self, text: str, problems: list[str], *, last: bool) -> date | None:
        """A year or a month stands for its first day, or with `last` for its last day."""
        # Personnel systems write the year 9999 for a post with no end.
        if text.lower() in BLANKS or not text or fold(text) in _NO_END or "9999" in text:
            return None
        parts = self._date_parts(text)
        if parts is None and (year := year_in(text)):
            problems.append(
                f"has the date '{text}', whose day and month are not clear, so only its year is "
                f"used. Write it as {year}-12-31"
            )
            parts = [year]
        try:
            year, month, day = (*(parts or [0]), 0, 0)[:3]
            month = month or (12 if last else 1)
            return date(year, month, day or (calendar.monthrange(year, month)[1] if last else 1))
        except ValueError:
            problems.append(f"has '{text}' for a date, which is not used. Write it as 2024-12-31")
            return None

    def _date_parts(self, text: str) -> list[int] | None:
        """Return the year, and then the month and day if they are given."""
        if match := _DAY_AND_MONTH.match(text):
            first, second, year = int(match[1]), int(match[3]), int(match[4])
            if first > 12 or first == second or (second <= 12 and self._day_first):
                return [year, second, first]
            return [year, first, second] if second > 12 or self._day_first is False else None
        if match := _MONTH_AND_YEAR.match(text):
            return [int(match[2]), int(match[1])]
        if len(text) == 5 and text.isdecimal():
            day = _SPREADSHEET_EPOCH + timedelta(int(text))
            return [day.year, day.month, day.day]
        iso = text if len(text) == 4 and text.isdecimal() else typed_date(text)
        return list(map(int, iso.split("-"))) if iso else None


def _split(cell: str) -> list[str | None]:
    return [part for part in _BETWEEN_UNITS.split(cell) if part] or [None]


def _share(text: str | None, problems: list[str]) -> float | None:
    """Read "0.5", "0,5", "1/2", "50%" or "50" as half of full time."""
    if text is None or text.lower() in BLANKS:
        return None
    if fold(text) in _FULL_TIME:
        return 1.0
    if match := _SHARE.fullmatch(text):
        share = float(match[1].replace(",", ".")) / int(match[2] or 1)
        share /= 100 if match[3] or share > _LARGEST_SHARE else 1
        if share <= _LARGEST_SHARE:
            return share
    problems.append(f"has '{text}' as a share of full time, which is not used. Write 0.5 or 50%")
    return None

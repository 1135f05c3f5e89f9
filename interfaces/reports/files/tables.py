"""The tables of people and of papers, as rows of cells that CSV and xlsx both use."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from byline.indices.catalogue import index_for
from byline.indices.selection import admits
from byline.indices.values import Range
from byline.records import Count
from byline.results.assessment import certainty
from byline.results.method import Method
from byline.results.report import PersonResult
from byline.results.work import NAMES_SHOWN
from interfaces.reports.wording import deciding_claim, first_authors, verdict_grounds

Cell = str | int | float | None

PERSON_COLUMNS = ("no", "name", "staff_id")
_COUNTED = {True: "yes", False: "no", None: "possibly"}


@dataclass(frozen=True, slots=True)
class TableLayout:
    """A table's columns: text, then figures, then more text."""

    before: tuple[str, ...]
    figures: tuple[str, ...]
    decimals: tuple[int, ...]
    after: tuple[str, ...]

    @property
    def headings(self) -> tuple[str, ...]:
        return (*self.before, *self.figures, *self.after)

    @property
    def ends(self) -> tuple[str, ...]:
        """The headings of the columns that have each figure's ends as numbers."""
        return tuple(f"{key}_{end}" for key in self.figures for end in ("low", "high"))


TableRow = tuple[Sequence[Cell], Sequence[Range | Count | None], Sequence[Cell]]


def people_layout(method: Method) -> TableLayout:
    verdict = ("verdict", "verdict_reason", "verdict_settings") if method.exercise else ()
    return TableLayout(
        (*PERSON_COLUMNS, "institution", "department", "field", "rank", "status", "source"),
        method.keys,
        tuple(index_for(key, method.rules).decimals for key in method.keys),
        (*verdict, "as_of", "notes"),
    )


def person_row(place: int, person: PersonResult) -> TableRow:
    assessment, member = person.assessment, person.assessment.member
    before: list[Cell] = [place, member.name, member.staff_id, "; ".join(member.institutions)]
    before += ["; ".join(member.departments), member.field, member.rank]
    before += [assessment.status.value, assessment.source or "none"]
    after: list[Cell] = []
    if verdict := person.verdict:
        settings = f"{verdict.exercise} at {verdict.deadline}; {verdict.describe_settings()}"
        after += [verdict.label, verdict_grounds(verdict), settings]
    after.append(person.as_of.date().isoformat() if person.as_of else None)
    after.append(" ".join([*assessment.notes, *person.remarks]))
    return before, list(person.indices.values()), after


PAPERS_LAYOUT = TableLayout(
    (*PERSON_COLUMNS, "paper", "title", "year", "type", "venue", "doi", "counted", "source"),
    ("citations", "authors"),
    (0, 0),
    (
        *("position", "first_authors", "author_list_complete", "author_list_from", "method"),
        *("xpath", "ereg", "greg", "byline_text", "evidence_note", "flags", "work"),
        *("attribution", "ids", "department", "issn", "fwci", "percentile"),
    ),
)


def paper_rows(place: int, person: PersonResult) -> Iterator[TableRow]:
    member, rules = person.assessment.member, person.method.rules
    for paper, item in person.papers:
        work = item.work
        claim = deciding_claim(work)
        evidence = claim.evidence
        before: list[Cell] = [place, member.name, member.staff_id, item.key, item.title]
        before += [paper.year or "unknown", paper.kind.value, work.venue, work.doi]
        before += [_COUNTED[admits(rules, paper)], item.source]
        after: list[Cell] = [paper.position or "unknown", first_authors(work, NAMES_SHOWN)]
        after += [_COUNTED[work.complete], claim.origin, str(claim.method)]
        after += [evidence.xpath, evidence.ereg, evidence.greg, evidence.text, evidence.note]
        after += [" ".join(f"{mark.flag}: {mark.reason}" for mark in item.marks), item.work_key]
        after += [certainty(not item.is_possible), " ".join(item.ids)]
        after += ["; ".join(member.departments), " ".join(work.issn), paper.fwci, paper.percentile]
        yield before, [paper.citations, paper.authors], after

"""The kinds of line in a frozen file, in the order in which they come. Each is a JSON object."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from byline.indices.exercises import Verdict
from byline.records import AuthorList, PublicationList
from byline.results.assessment import Assessment, CountedPaper
from byline.results.exports import ExportContents, Leftovers
from byline.results.method import Method
from byline.results.report import EncodedRange
from byline.submissions.values import OutputSelection
from byline.units.reference_sets import OpenAlexBaseline

FORMAT_VERSION = 1

STAFF_ONLY = (
    "This file is for staff only: it holds everyone's results and any correction for leave."
)

OPENING = re.compile(rb'\{"format":"byline-frozen","version":(\d{1,9}),')
PERSON, BYLINE = b'{"person":', b'{"work":'
EXPORT_PAPERS, LEFTOVERS = b'{"export_papers":', b'{"leftovers":'
BASELINE = b'{"openalex_baseline":'
SELECTION = b'{"selection":'


@dataclass(frozen=True, slots=True)
class HeadLine:
    format: str
    version: int
    program: str
    title: str
    created_at: datetime
    size: int
    simulated: bool
    notices: tuple[str, ...]
    method: Method
    access: str = STAFF_ONLY
    export: ExportContents | None = None


@dataclass(frozen=True, slots=True)
class PersonLine:
    person: int
    as_of: datetime | None
    figures: Mapping[str, EncodedRange]
    verdict: Verdict | None
    assessment: Assessment
    items: tuple[CountedPaper, ...]


@dataclass(frozen=True, slots=True)
class BylineLine:
    work: str
    byline: AuthorList


@dataclass(frozen=True, slots=True)
class ExportPapersLine:
    """Some of one source's papers in the export. A long list takes several lines."""

    export_papers: PublicationList


@dataclass(frozen=True, slots=True)
class LeftoversLine:
    leftovers: Leftovers


@dataclass(frozen=True, slots=True)
class BaselineLine:
    openalex_baseline: OpenAlexBaseline


@dataclass(frozen=True, slots=True)
class SelectionLine:
    selection: OutputSelection

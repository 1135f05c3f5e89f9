"""The replies of the JSON API. Results have the same keys as in `byline report --json`."""

from typing import Any, Generic, TypeVar

from pydantic import BaseModel, Field

from byline.indices.exercises.verdict import Outcome
from byline.results.assessment import Status
from byline.results.review import QuestionKind
from models.queue.progress import FailureCount, TaskCounts
from models.rosters.runs import Phase, RunState

T = TypeVar("T")
Json = dict[str, Any]


class ApiError(BaseModel):
    detail: str = Field(description="What is wrong, and what to do next.")


class ApiPage(BaseModel, Generic[T]):
    total: int
    items: list[T]


class ApiRange(BaseModel):
    """A range that holds the true value. Its ends are equal if the value is known."""

    low: int | float
    high: int | float | None = Field(description="Null where there is no upper bound.")


class ApiRunStatus(BaseModel):
    run: int
    roster: str
    state: RunState
    phase: Phase
    started_at: str
    finished_at: str | None
    resume_at: str | None
    counted_at: str | None
    expected_end: str | None
    stages: list[TaskCounts]
    failures: list[FailureCount]
    rate: float | None
    seconds_left: float | None


class ApiVersion(BaseModel):
    version: int
    created_at: str
    people: int
    files: int
    runs: list[int] = Field(description="The newest first.")


class ApiRoster(BaseModel):
    roster: int
    name: str
    archived: bool
    cron: str | None
    timezone: str | None
    people: int
    current_run: int = Field(description="The latest run that was not cancelled, if there is one.")
    latest_result: int | None = Field(description="The latest run that has results.")
    questions: int
    open_appeals: int
    in_doubt: int
    versions: list[ApiVersion]


class ApiDeleted(BaseModel):
    deleted: list[int] = Field(description="The numbers of the runs that were deleted.")


class InDoubt(BaseModel):
    researcher: int
    name: str
    may_be: int = Field(description="The known researcher whom they may be.")
    text: str


class ApiQueued(ApiRunStatus):
    problems: list[str] = Field(description="Rows and files that could not be used as they are.")
    in_doubt: list[InDoubt] = Field(description="Rows taken as new people who may be known ones.")


class ApiFigures(BaseModel):
    researcher: int
    name: str
    id: str | None = Field(description="The roster's staff id.")
    department: str | None
    source: str | None
    as_of: str | None = Field(description="When the oldest of their lists was fetched or read.")
    undated: bool = Field(description="Whether a file does not say when it was saved.")
    indices: dict[str, ApiRange | None] = Field(description="An unknown index is null.")
    contested: bool = Field(description="Whether an appeal against this result is open.")


class ApiResultRow(ApiFigures):
    status: str = Field(description="ok, partial, stale, ambiguous, failed, or unscored so far.")
    outcome: Outcome | None
    verdict: str | None = Field(description="The outcome, marked if it is a simulation.")


class ApiResultRows(ApiPage[ApiResultRow]):
    state: RunState = Field(description="The results are final only if this is done.")
    rules: str
    sources: list[str] = Field(description="Figures from different ones do not compare.")
    notices: list[str] = Field(description="What a reader of any of these figures must know.")


class ApiExport(BaseModel):
    files: list[str]
    papers: dict[str, int] = Field(description="The number of records from each source.")
    whole: bool
    notes: list[str]
    proposed_ids: list[Json]
    unlisted_authors: list[Json]
    unmatched_papers: list[Json]


class ApiResearcher(ApiFigures):
    appointments: list[Json]
    status: Status
    notes: list[str]
    candidates: list[Json] = []
    decisions: list[str] = []
    verdict: Json | None = None


class ApiWork(BaseModel):
    key: str
    paper: str
    title: str
    year: int | None
    type: str
    venue: str | None
    doi: str | None
    ids: list[str] = Field(description="The sources' own ids for the paper.")
    attribution: str = Field(description="certain, or possible if it may not be this person's.")
    citations: int | None
    citations_range: ApiRange | None
    source: str
    author_count: ApiRange
    evidence: list[Json]
    flags: list[Json]
    authors: list[str] | None = Field(default=None, description="Given for a single work.")
    groups: list[str] | None = None
    complete: bool | None = None


class ApiQuestion(BaseModel):
    researcher: int
    person: str
    topic: QuestionKind
    effect: float
    text: str
    work_key: str | None
    title: str | None
    rows: list[Json] = Field(description="The rows of a repeated work, or the papers of a cluster.")
    cluster: str | None = Field(description="Send it as a decision's `paper` to settle them all.")


class ApiExpert(BaseModel):
    person: Json
    score: float = Field(description="How well their papers match, from 0 to 1.")
    weak: bool
    papers: list[Json]


class ApiExperts(BaseModel):
    notices: list[str]
    experts: list[ApiExpert] = Field(description="Empty if nobody works on the subject.")

"""Ask for something that is long to compute, and read what was stored for it.

A job's id is a hash of the request and of the state of its runs. So asking again finds the same
job, and after a decision it finds none: an output that is out of date is never served unasked.

A large download can take longer than a busy office leaves between decisions. So it is finished even
when it is overtaken, and is offered as an earlier copy while the next one is made.
"""

import secrets
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from io import BytesIO
from typing import TypeVar

from byline import __version__
from byline.errors import BylineError, NotFoundError
from byline.results.frozen import stated_size
from models.db.serialization import hashed, pack, unpack
from models.queue import jobs, tasks
from models.queue.jobs import Job, JobKind, JobRequest, JobState
from models.results import selections
from workers.context import Context
from workers.jobs import JobFunction, RunningJob, do_job
from workers.runtime.run_tasks import holding

T = TypeVar("T")

MOST_AT_ONCE = dict.fromkeys(JobKind, 200) | {
    JobKind.TABLE: 2000,
    JobKind.WORKBOOK: 100,
    JobKind.REPORT: 100,
    JobKind.SELECT: 50,
    JobKind.SELECT_AGAIN: 50,
}
"""Up to this many people, a job takes seconds, so the process that asks for it does it."""

_JOBS_LOCK = "jobs"
_UNMOVED_BY_APPEALS = frozenset({JobKind.UNITS, JobKind.POINTS, JobKind.SELECT_AGAIN})
_DOWNLOADS = frozenset({JobKind.TABLE, JobKind.WORKBOOK, JobKind.REPORT, JobKind.WORKS})
"""These read each person once, so a decision made meanwhile cannot make their parts disagree."""
_WITH_SELECTION = frozenset({JobKind.FREEZE, JobKind.SELECT_AGAIN})


def current_job(
    context: Context, request: JobRequest, size: int, function: JobFunction, retry: int = 0
) -> Job:
    """Return the job that answers a request with today's data, and start it if there is none.

    A job that failed starts again if `retry` is its `failure_number`. So reloading the address
    that tried again shows a second failure, and does not hide it.
    """
    database, kind = context.database, request.kind
    with database.snapshot() as connection:
        states: list[object] = [
            jobs.state_of_run(connection, number, with_appeals=kind not in _UNMOVED_BY_APPEALS)
            for number in filter(None, (request.run_id, request.other_run_id))
        ]
        if kind in _WITH_SELECTION and request.run_id:
            states.append(selections.request_of(connection, request.run_id))
        job = jobs.by_id(connection, job_id := hashed(request, __version__, states), database.now())
    if job and not (job.state is JobState.FAILED and retry == job.failure_number):
        return job
    return _start(context, job_id, request, size, function, {})


def start_job(
    context: Context, request: JobRequest, size: int, function: JobFunction, given: object
) -> Job:
    """Start a new job in place of any with the same request. It can read `given` as its input."""
    return _start(context, secrets.randbits(62), request, size, function, {"input": pack(given)})


def latest_job(context: Context, request: JobRequest) -> Job | None:
    with context.database.reading() as connection:
        return jobs.by_request(connection, request, context.database.now(), *JobState)


def earlier_download(context: Context, request: JobRequest) -> Job | None:
    """Return the last download that was finished, though the results may have changed since."""
    if request.kind not in _DOWNLOADS:
        return None
    with context.database.reading() as connection:
        return jobs.by_request(connection, request, context.database.now(), JobState.DONE)


def _start(
    context: Context,
    job_id: int,
    request: JobRequest,
    size: int,
    function: JobFunction,
    inputs: Mapping[str, bytes],
) -> Job:
    """Queue a job. A small one is done at once, and then its error is raised and not stored."""
    database, claimed = context.database, []
    with database.writing(_JOBS_LOCK) as connection:
        jobs.drop_expired(connection, now := database.now())
        job = jobs.by_id(connection, job_id, now)
        if job is None or job.state is JobState.FAILED:
            is_small, earlier = size <= MOST_AT_ONCE[request.kind], None
            if request.kind in _DOWNLOADS and not is_small:
                if overtaken := jobs.by_request(connection, request, now, JobState.PENDING):
                    return overtaken
                earlier = jobs.by_request(connection, request, now, JobState.DONE)
            jobs.add(connection, job_id, request, size, now, keep=earlier)
            jobs.store_outputs(connection, job_id, inputs)
            if is_small:
                claimed = tasks.claim(connection, tasks.exactly([job_id]), now)
    if claimed:
        try:
            with holding(context, claimed):
                do_job(context, claimed[0], function)
        except Exception:
            with database.writing() as connection:
                jobs.drop(connection, job_id)
            raise
    with database.reading() as connection:
        job = jobs.by_id(connection, job_id, database.now())
    # If it was dropped meanwhile, the page waits as for any other job, and then asks again.
    return job or Job(job_id, request, JobState.PENDING, size, None, None, None)


@dataclass(frozen=True, slots=True)
class Outputs:
    """What one job has stored."""

    context: Context
    job_id: int

    def read(self, name: str) -> bytes:
        with self.context.database.reading() as connection:
            if (data := jobs.output(connection, self.job_id, name)) is None:
                raise BylineError("The results have changed meanwhile. Reload the page.")
        return data

    def value(self, name: str, kind: type[T]) -> T:
        return unpack(self.read(name), kind)

    def file_size(self, name: str = "file") -> int:
        return self.value(name, int)

    def file_pieces(self, name: str = "file") -> Iterator[bytes]:
        offset, size = 0, self.file_size(name)
        while offset < size:
            yield (piece := self.read(f"{name} {offset}"))
            offset += len(piece)


@dataclass(frozen=True, slots=True)
class FrozenUpload:
    """A frozen file that is kept for the jobs that read it."""

    id: int
    name: str
    people: int


def keep_upload(context: Context, upload: tuple[str, bytes] | None) -> FrozenUpload:
    """Store a frozen file, given as its name and content, unless it is no such file."""
    if upload is None:
        raise BylineError("Choose the frozen file.")
    name, content = upload
    people = stated_size(name, lambda: BytesIO(content))

    def store(job: RunningJob) -> None:
        job.store_file(BytesIO(content))

    # The random number keeps it from replacing another file of the same name.
    request = JobRequest(JobKind.UPLOAD, context.access, upload_id=secrets.randbits(62), text=name)
    return FrozenUpload(start_job(context, request, 0, store, people).id, name, people)


def kept_upload(context: Context, upload_id: int) -> FrozenUpload:
    """Only an account with the same access as the one that sent a file can use it."""
    with context.database.reading() as connection:
        job = jobs.by_id(connection, upload_id, context.database.now())
    if job is None or (job.request.kind, job.request.access) != (JobKind.UPLOAD, context.access):
        raise NotFoundError("That file is no longer kept. Choose it again.")
    return FrozenUpload(job.id, job.request.text, Outputs(context, job.id).value("input", int))

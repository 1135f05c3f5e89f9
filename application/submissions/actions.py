"""What users can do with a submission: select it, read it, and read one person's part of it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from application.dossiers import Dossier
from application.frozen import frozen_report, is_frozen_file
from application.jobs import Outputs, latest_job, start_job
from application.methods import name_value_pairs
from application.results import report_of
from application.runs import count_members, get_run
from application.submissions.compute import compute_selection
from byline.errors import BylineError, NotFoundError
from byline.journals.lists import JournalFile
from byline.journals.reader import read_journal_list
from byline.results.frozen import open_frozen
from byline.submissions.rules import SubmissionRules, with_settings
from byline.submissions.scores import read_scores
from byline.submissions.values import ZERO, OutputSelection
from models.access import EVERYTHING
from models.queue.jobs import Job, JobKind, JobRequest
from models.results import selections
from models.results.selections import SelectionRequest
from models.rosters.runs import Run, RunState
from workers.context import Context
from workers.jobs import RunningJob

NamedFile = tuple[str, bytes]


def new_selection_request(
    context: Context,
    run: Run,
    rules: SubmissionRules,
    scores: NamedFile | None = None,
    journals: Sequence[NamedFile] = (),
    settings: Sequence[str] = (),
    *,
    keep_files: bool = False,
) -> SelectionRequest:
    """Read and check what a user asks for. `keep_files` reuses the last selection's files."""
    if run.state is not RunState.DONE:
        raise BylineError(f"Run {run.id} is {run.state}. Select from a run that is done.")
    rules = with_settings(rules, dict(name_value_pairs(settings, "A setting")))
    last = selection_request(context, run) if keep_files else None
    # A score from a mock review of one exercise means nothing in another.
    last = last if last and last.rules.name == rules.name else None
    read = read_scores(scores[1], scores[0]) if scores else last.scores if last else None
    if journals and not rules.slots:
        raise BylineError(f"{rules.title} uses no journal list. Leave it out.", field="journals")
    lists = tuple(JournalFile.of(read_journal_list(data, name)) for name, data in sorted(journals))
    return SelectionRequest(rules, read, lists or (last.journals if last else ()), (*settings,))


def select_submission(context: Context, run: Run, request: SelectionRequest) -> OutputSelection:
    """Select a submission in place of the run's last."""
    return compute_selection(context, run, report_of(context, run), request)


def start_selecting(context: Context, run: Run, request: SelectionRequest) -> Job:
    """Select in a job. The run's last selection stands unless this one succeeds."""
    asked = JobRequest(JobKind.SELECT, EVERYTHING, run.id)
    return start_job(context, asked, count_members(context, run), select_in_job, request)


def last_selecting_job(context: Context, run: Run) -> Job | None:
    return latest_job(context, JobRequest(JobKind.SELECT, EVERYTHING, run.id))


def renewal_of_selection(context: Context, run: Run) -> JobRequest | None:
    """Return the request to select again, if the results have changed since the last selection."""
    with context.database.reading() as connection:
        is_stale = selections.is_stale(connection, run.id)
    return JobRequest(JobKind.SELECT_AGAIN, EVERYTHING, run.id) if is_stale else None


def select_in_job(job: RunningJob) -> None:
    context, again = job.context, job.request.kind is JobKind.SELECT_AGAIN
    run = get_run(context, job.request.run_id or 0)
    if again:
        request = selection_request(context, run)
    else:
        request = Outputs(context, job.id).value("input", SelectionRequest)
    if request:
        report = job.watching(report_of(context, run))
        compute_selection(context, run, report, request, again=again, writing=job.writing)


def selection_request(context: Context, run: Run) -> SelectionRequest | None:
    with context.database.reading() as connection:
        return selections.request_of(connection, run.id)


def selection_of(context: Context, run: Run) -> OutputSelection:
    if found := report_of(context, run).selection():
        return found
    raise NotFoundError(
        f"No submission has been selected from run {run.id} yet. Choose an exercise."
    )


def frozen_selection(text: str | None) -> OutputSelection | None:
    """Return the selection in a frozen file, or None if the text does not name a frozen file."""
    if text is None or not is_frozen_file(path := Path(text).expanduser()):
        return None
    if found := frozen_report(open_frozen(path), path.name).selection():
        return found
    raise BylineError(f"{path.name} was frozen with no selection. Select from its run.")


def selection_of_person(dossier: Dossier) -> OutputSelection:
    """Return the selection with only this person's choices, and nothing about anyone else."""
    # One person's choices depend on everyone's outputs, whoever is reading.
    whole = selection_of(replace(dossier.context, access=EVERYTHING), dossier.run)
    own = tuple(each for each in whole.people if each.researcher_id == dossier.person.researcher_id)
    return OutputSelection(whole.exercise, whole.title, ZERO, 0, (), own)

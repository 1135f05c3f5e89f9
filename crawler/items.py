"""What a spider hands to the desk: a task, and what came of it."""

from dataclasses import dataclass

from byline.results.lists import ListFailure
from models.analysis.contexts import Contexts
from models.discovery.frontier import FetchResult
from models.papers.lists import SourceAnswer
from models.papers.pages import Outcome, PageRequest
from models.papers.queries import Query
from models.queue.tasks import Task, TaskOutcome


@dataclass(frozen=True, slots=True)
class Unanswered:
    query: Query
    failure: ListFailure


@dataclass(frozen=True, slots=True)
class Moved:
    """The task goes back to wait at the host that its redirect led to."""

    request: PageRequest


@dataclass(frozen=True, slots=True, repr=False)
class Finished:
    task: Task
    result: SourceAnswer | Unanswered | Outcome | FetchResult | Contexts | Moved | None
    ending: TaskOutcome = TaskOutcome()

"""What a spider hands to the desk: a task, and what came of it."""

from dataclasses import dataclass

from byline.results.lists import ListFailure
from models.analysis.contexts import Contexts
from models.discovery.leads import Arrival
from models.lists import Answer
from models.pages import Outcome, PageRequest
from models.queries import Query
from models.tasks import Ending, Task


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
    result: Answer | Unanswered | Outcome | Arrival | Contexts | Moved | None
    ending: Ending = Ending()

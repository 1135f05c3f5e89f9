"""Does an analysis's cost grow no faster than the roster?

On SQLite, with IEEE VIS abstracts, which are repeated for the simulated people.
"""

from functools import partial
from itertools import cycle, islice
from pathlib import Path
from shutil import rmtree
from tempfile import TemporaryDirectory, mkdtemp

from application.analysis import NetworkKind
from application.analysis.finished import open_analysis
from application.analysis.networks import build_network
from application.analysis.referees import suggest_referees
from application.runs import find_run
from benchmarks.analysis import nation, vis
from benchmarks.rig import costs
from models.queue.tasks import NewTask, Stage
from models.settings import Settings
from tests.integration.analysis.faculty import analyse
from workers.context import Context
from workers.runtime.run_tasks import work_once

PEOPLE = 80


def measure():
    papers = vis.corpus()[::-1]
    with TemporaryDirectory() as scratch:
        yield costs.growth(
            "A whole analysis of {} papers",
            lambda count: vis.evaluated(Path(mkdtemp(dir=scratch)), papers[:count], each=10),
            partial(analyse, count=10),
            100,
        )
        real = nation.Samples.of(vis.library_papers(papers[::10]))
        yield costs.growth(
            "Its last stage, for {} people",
            lambda size: _due_for_the_index(Path(scratch, str(size)), size, real),
            work_once,
            PEOPLE,
        )

        def analysed(size):
            context = Context.open(Settings(home=Path(scratch, str(size))))
            return open_analysis(context, find_run(context))

        yield costs.growth(
            "The network of {} people",
            analysed,
            lambda analysis: build_network(analysis, NetworkKind.COAUTHORS),
            PEOPLE,
        )

        def submitted(count):
            path = Path(scratch, "submissions.csv")
            return vis.write_submissions(path, islice(cycle(papers), count)).read_bytes()

        def department():
            return analyse(vis.evaluated(Path(scratch, "department"), papers[:200], each=10))

        yield costs.growth(
            "Referees for {} submissions",
            lambda count: (department(), submitted(count)),
            lambda given: suggest_referees(*given, "submissions.csv", 5),
            50,
        )


def _due_for_the_index(home, size, real):
    rmtree(home, ignore_errors=True)
    context = Context.open(Settings(home=home))
    with context.database.writing() as connection:
        run = nation.before_the_last_stage(connection, size, real)
        run.enqueue(connection, [NewTask(1, Stage.INDEX, [])])
    return context

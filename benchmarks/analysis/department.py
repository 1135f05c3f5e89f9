"""How long does a real department's analysis take?

By the clock, on SQLite, for the IEEE VIS authors with ten papers or more. The papers of 2023 are
the submissions.
"""

from tempfile import TemporaryDirectory

from application.analysis.finished import open_analysis
from application.runs import find_run
from benchmarks.analysis import vis, waits
from benchmarks.rig import Figure, duration
from benchmarks.rig.clock import waited
from interfaces.web.app import create_app
from tests.support.commands import Office
from tests.web.browsing import Client

YEAR, TIMES = 2023, 3


def measure():
    papers = vis.corpus()
    earlier = [paper for paper in papers if paper["year"] < YEAR]
    submitted = [paper for paper in papers if paper["year"] == YEAR]
    with TemporaryDirectory() as folder, Office(folder) as office:
        roster, _ = vis.write_roster(office.folder, earlier, fewest=10)
        file = vis.write_submissions(office.folder / "submissions.csv", submitted)
        evaluating = waits.command(office, ["evaluate", roster, "--year", YEAR])
        first = waits.command(office, ["analyse"])
        analysis = open_analysis(context := office.context(), find_run(context))
        size = f"{analysis.overview.papers:,} papers of {analysis.overview.people} people"
        yield Figure(f"`analyse`, {size}", duration(first), f"`evaluate` {duration(evaluating)}")
        yield Figure("The same again", duration(waits.command(office, ["analyse"])))
        wait_for = waits.pages(context, analysis.run.id)
        for arguments, ending in (
            (["topics"], ""),
            (["search", "treemap"], "/search?q=treemap"),
            (["experts", "volume rendering"], "/experts?q=volume+rendering"),
            (["network", "--svg", "picture.svg", "--force"], "/network"),
        ):
            command, page = waits.command(office, *[arguments] * TIMES), wait_for(*[ending] * TIMES)
            yield Figure(f"`{arguments[0]}`", f"command {duration(command)}, page {duration(page)}")
        command = waits.command(office, ["referees", file])
        page = _referees_page(context, analysis.run.id, file)
        ours = f"command {duration(command)}, page {duration(page)}"
        yield Figure(f"`referees`, {len(submitted)} submissions", ours)


def _referees_page(context, run_id, file):
    client, address = Client(create_app(context)).sign_in(), f"/runs/{run_id}/analysis/referees"
    files = {"submissions": (file.name, file.read_bytes())}
    return waited(lambda: client.submit(address, files=files).raise_for_status(), 1)

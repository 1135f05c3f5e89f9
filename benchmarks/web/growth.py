"""What do the web interface's long jobs cost?

The client, the application and a worker share one process, on SQLite. The people are simulated,
with 100 papers each.
"""

from dataclasses import replace
from functools import partial

from benchmarks.rig import costs
from benchmarks.web.desk import answered, clerk
from interfaces.web import JOB_FUNCTION
from workers.runtime.run_tasks import work_once


def roster(size):
    rows = (f"{n},Researcher Number{n},University {n % 90},A5{n:09}\n" for n in range(size))
    return clerk(), f"id,name,affiliation,openalex\n{''.join(rows)}".encode()


def upload_and_start(given):
    client, table = given
    preview = answered(client.submit("/queue", files={"roster": ("roster.csv", table)}))
    answered(client.submit(preview.url.path, name="Simulated"))


def fetch(client, address):
    """Ask for a page or file. If it is left to a worker, do that work and ask again."""
    reply = answered(client.get(address))
    if reply.status_code == 202:
        assert work_once(replace(client.context, job_function=JOB_FUNCTION))
        reply = answered(client.get(address))
    assert reply.status_code == 200
    return reply


def select(client):
    answered(client.submit("/runs/2/submission", exercise="vqr-2020"))
    work_once(replace(client.context, job_function=JOB_FUNCTION))
    assert "submission.xlsx" in fetch(client, "/runs/2/submission").text


def measure():
    yield costs.growth("Upload, forecast and start, {} people", roster, upload_and_start, 500)
    for what, job in {
        "Freeze": partial(fetch, address="/runs/2/freeze"),
        "Compare": partial(fetch, address="/runs/2/compare?old=1"),
        "Full report": partial(fetch, address="/runs/2/report.zip"),
        "Compare units": partial(fetch, address="/runs/2/units"),
        "Select, VQR": select,
    }.items():
        yield costs.growth(f"{what}, {{}} people", clerk, job, 20)

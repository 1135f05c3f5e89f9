"""Does the web interface's work grow no faster than the job?

Requests go to the application in the same process, on SQLite, so CPU time and memory include the
client's. The people are simulated, with 100 papers each.
"""

from benchmarks.rig import costs
from benchmarks.web.desk import answered, clerk


def roster(size):
    rows = (f"{n},Researcher Number{n},University {n % 90},A5{n:09}\n" for n in range(size))
    return clerk(), f"id,name,affiliation,openalex\n{''.join(rows)}".encode()


def upload_and_start(given):
    client, table = given
    preview = answered(client.submit("/queue", files={"roster": ("roster.csv", table)}))
    answered(client.submit(preview.url.path, name="Simulated"))


def freeze(client):
    answered(client.get(client.page("/runs/2/freeze").css("a.button::attr(href)").get()))


def measure():
    yield costs.growth("Upload, preview and start {} people", roster, upload_and_start, 500)
    yield costs.growth("Freeze and download {} people", clerk, freeze, 20)
    yield costs.growth(
        "Compare two runs of {} people", clerk, lambda c: c.page("/runs/2/compare", old=1), 20
    )

"""How long does a page take, for a department and for a nation, on each database?

`byline serve` is asked for 28 addresses over HTTP, with two runs of 60,000 simulated researchers of
100 papers loaded, and again with 200. A row is the median time, by the clock, of its slowest
address; the target is 300 ms. The nation is 200 people's rows copied 300 times, so the tables that
pages sort and count have their full size, and those of papers do not.
"""

from tempfile import TemporaryDirectory

import httpx2

from application import accounts
from application.appeals import make_links
from application.runs import find_run
from benchmarks.rig import Figure, duration
from benchmarks.rig.clock import waited
from benchmarks.rig.cluster import servers
from benchmarks.web import nation
from byline.results.keys import key_of
from tests.support.commands import Office
from tests.web.serving import start_server

SMALL, LARGE = nation.DISTINCT, 60_000


def addresses(size):
    table = ["", "?sort=hm", f"?sort=hm&page={size // 100}", "?sort=name", "?search=researcher+123"]
    table += ["?institution=University+7&sort=h", "?status=changed&sort=citations"]
    review = ["", f"?page={size // 100}", "?topic=identity"]
    own = ["", "?page=20", "/figures/hm", f"/papers/{key_of(nation.PAPERS)}"]
    api = ["", "/researchers?sort=h", "/review", "/researchers/1", "/researchers/1/works"]
    others = ["/", "/queue", "/appeals", "/decisions", "/runs/2/progress", f"/runs/2/people/{size}"]
    return {
        "the table, sorted, filtered or paged": [f"/runs/2{ending}" for ending in table],
        "distributions": ["/runs/2/distributions", "/runs/2/distributions?index=hm"],
        "review": [f"/runs/2/review{ending}" for ending in review],
        f"a person with {nation.PAPERS:,} papers of {nation.AUTHORS:,} authors": [
            "/my",
            *(f"/runs/2/people/1{ending}" for ending in own),
        ],
        "the API": [f"/api/runs/2{ending}" for ending in api],
        "other pages": others,
    }


def times(size, **variables):
    """By address."""
    with TemporaryDirectory() as folder, Office(folder, **variables) as office:
        context = office.context()
        nation.load(context, size, with_physicist=True)
        _, url = start_server(office)
        with httpx2.Client(base_url=url, trust_env=False, timeout=60) as client:
            clerk = accounts.add_account(context, "benchmark", None)
            client.get(accounts.sign_in_link(context, clerk, url))
            client.get(make_links(context, find_run(context), 1, url, clerk, 1)[0].link)
            return {
                address: waited(lambda a=address: client.get(a).raise_for_status())
                for some in addresses(size).values()
                for address in some
            }


def rows(name, settings):
    slowest = {}
    for size in (SMALL, LARGE):
        found = times(size, **settings())
        for what, some in addresses(size).items():
            slowest[what, size] = duration(max(map(found.get, some)))
    for what in addresses(LARGE):
        yield Figure(
            f"{name}: {what}", slowest[what, LARGE], f"{SMALL} people: {slowest[what, SMALL]}"
        )


def measure():
    with servers() as (postgres, redis):
        yield from rows("SQLite", dict)
        yield from rows(
            "Postgres",
            lambda: {"BYLINE_DATABASE_URL": postgres.new_database(), "BYLINE_REDIS_URL": redis.url},
        )

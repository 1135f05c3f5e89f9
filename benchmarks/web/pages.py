"""How long does a page take?

Median times by the clock, over HTTP, for each row's slowest address; the target is 300 ms. The run
has 200 simulated people copied to 60,000, so the tables of people have their full size and those of
papers do not.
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
from models.access import Access, Role
from tests.support.commands import Office
from tests.web.serving import start_server

SMALL, LARGE = nation.DISTINCT, 60_000
OF_A_UNIT = "An account that sees one university"


def addresses(size):
    table = ["", "?sort=hm", f"?sort=hm&page={size // 100}", "?sort=name", "?search=researcher+123"]
    table += ["?institution=University+7&sort=h", "?status=changed&sort=citations"]
    review = ["", f"?page={size // 100}", "?topic=identity"]
    own = ["", "?page=20", "/figures/hm", f"/papers/{key_of(nation.PAPERS)}"]
    api = ["", "/researchers?sort=h", "/review", "/researchers/1", "/researchers/1/works"]
    others = ["/", "/queue", "/appeals", "/decisions", "/runs/2/progress", f"/runs/2/people/{size}"]
    others += ["/account", "/staff"]
    return {
        "The table": [f"/runs/2{ending}" for ending in table],
        "Distributions": ["/runs/2/distributions", "/runs/2/distributions?index=hm"],
        "Review": [f"/runs/2/review{ending}" for ending in review],
        f"A person with {nation.PAPERS:,} collaboration papers": [
            "/my",
            *(f"/runs/2/people/1{ending}" for ending in own),
        ],
        "The API": [f"/api/runs/2{ending}" for ending in api],
        "Other pages": others,
        OF_A_UNIT: ["/", "/runs/2", "/runs/2/review", "/runs/2/people/8", "/appeals"],
    }


def slowest(size, **variables):
    """By row of the table."""
    with TemporaryDirectory() as folder, Office(folder, **variables) as office:
        context = office.context()
        nation.load(context, size, with_physicist=True)
        _, url = start_server(office)
        clerk = accounts.add_account(context, "benchmark", None)
        dean = accounts.add_account(
            context, "dean", None, Access(Role.OFFICER, (), ("University 7",))
        )
        with httpx2.Client(base_url=url, trust_env=False, timeout=60) as client:
            client.get(make_links(context, find_run(context), 1, url, clerk, 1)[0].link)
            found = {}
            for what, some in addresses(size).items():
                client.get(
                    accounts.sign_in_link(context, dean if what == OF_A_UNIT else clerk, url)
                )
                waits = (waited(lambda a=a: client.get(a).raise_for_status()) for a in some)
                found[what] = duration(max(waits))
            return found


def measure():
    small, large = slowest(SMALL), slowest(LARGE)
    with servers() as (postgres, redis):
        url = postgres.new_database()
        on_postgres = slowest(LARGE, BYLINE_DATABASE_URL=url, BYLINE_REDIS_URL=redis.url)
    for what in large:
        ours = f"SQLite {large[what]}, Postgres {on_postgres[what]}"
        yield Figure(what, ours, f"{SMALL} on SQLite: {small[what]}")

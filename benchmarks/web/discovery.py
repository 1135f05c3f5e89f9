"""How long do the pages of a large discovery take?

Median times by the clock, in one process on SQLite; the target is 300 ms. A simulated site with ten
homepages of 50 papers each is crawled, and what the crawl stored is copied to 5,000 people.
"""

from dataclasses import replace
from tempfile import TemporaryDirectory

from sqlalchemy import insert, select

from application.discovery.discoveries import find_discovery
from benchmarks.pipeline.commands import department_site
from benchmarks.rig import Figure, duration
from benchmarks.rig.clock import waited
from benchmarks.web.desk import answered
from interfaces.demo.server import Server
from interfaces.web.app import create_app
from models.db.serialization import hashed
from models.discovery import proposals
from models.discovery.tables import leads
from tests.support.commands import Office
from tests.web.browsing import Client

CRAWLED, PAPERS, PEOPLE = 10, 50, 5000


def discovered(office):
    """Give the context, the discovery and one of its proposals."""
    with Server(site := department_site(CRAWLED, PAPERS)):
        office.run("discover", site.origin)
    run = find_discovery(context := office.context(), None)
    with context.database.writing() as connection:
        found = proposals.as_found(connection, run)
        people = [
            replace(each, name=f"{each.name} {copy}", homepage_ids=(hashed(each.id, copy),))
            for copy in range(PEOPLE // len(found))
            for each in found
        ]
        proposals.store(connection, run.id, people)
        pages = connection.execute(select(leads).where(leads.c.parent_id.is_not(None))).all()
        for copy in range(1, PEOPLE // len(found)):
            copies = [page._asdict() | {"id": hashed(page.id, copy)} for page in pages]
            connection.execute(insert(leads), copies)
    return context, run, people[-1]


def measure():
    with TemporaryDirectory() as folder, Office(folder) as office:
        context, run, last = discovered(office)
        client, home = Client(create_app(context)).sign_in(), f"/discoveries/{run.id}"
        person = f"{home}/people/{last.key}"
        for what, ask in {
            "The list of discoveries": lambda: client.get("/discoveries"),
            "A page of proposals": lambda: client.get(home),
            "One proposal": lambda: client.get(person),
            "Accept one, and show the list": lambda: client.submit(person, review="accepted"),
        }.items():
            yield Figure(what, duration(waited(lambda ask=ask: answered(ask()))))
        rest = waited(lambda: answered(client.submit(f"{home}/accept-rest")), times=1)
        yield Figure("Accept the rest, and show the list", duration(rest))

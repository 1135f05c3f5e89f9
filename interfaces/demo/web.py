"""The demo: serves a world's sources and publishers on 127.0.0.1, with a temporary database."""

import os
import shlex
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from application.rosters.start import RosterSubmission, people_of, start_run
from byline.results.method import Method
from byline.sources.roster import read_roster
from interfaces.demo import scholar
from interfaces.demo.crossref import Crossref
from interfaces.demo.generate import SharedState, World
from interfaces.demo.openalex import OpenAlex
from interfaces.demo.publisher_sites import DoiResolver, PublisherSite
from interfaces.demo.records import Route
from interfaces.demo.server import LOOPBACK, Host, LoggedRequest, Server
from models.rosters.runs import Run
from models.settings import Settings
from workers.context import Context

SOURCES = ("openalex", "scholar", "crossref", "doi")


class SimulatedWeb:
    """Serves a world during a `with` block. `hosts` has the sources, then the publishers."""

    host_class = Host

    def __init__(self, world: World) -> None:
        self._state = state = SharedState(world)
        sites = [PublisherSite(state, publisher) for publisher in world.publishers]
        hosts = [
            self.host_class("openalex", OpenAlex(state)),
            self.host_class("scholar", scholar.Scholar(state), scholar.ROBOTS),
            self.host_class("crossref", Crossref(state)),
            self.host_class("doi", DoiResolver(state)),
            *(self.host_class(site.publisher.host, site, site.robots) for site in sites),
        ]
        self.hosts = {host.name: host for host in hosts}
        self._server = Server(*hosts)

    def __enter__(self) -> Self:
        self._server.__enter__()
        self.origins.update({name: host.origin for name, host in self.hosts.items()})
        return self

    def __exit__(self, *raised: object) -> None:
        self._server.__exit__(*raised)

    @property
    def world(self) -> World:
        """The world being served. It may be replaced by one with the same publishers."""
        return self._state.world

    @world.setter
    def world(self, world: World) -> None:
        self._state.world = world

    @property
    def origins(self) -> dict[str, str]:
        return self._state.origins

    @property
    def log(self) -> list[LoggedRequest]:
        """Every host's requests so far, in order of arrival."""
        requests = [request for host in self.hosts.values() for request in host.log]
        return sorted(requests, key=lambda request: request.time)

    def environment(self) -> dict[str, str]:
        """Return the settings that point Byline at these hosts and nowhere else."""
        urls = {f"BYLINE_{name.upper()}_URL": self.origins[name] for name in SOURCES}
        return {**urls, "BYLINE_ONLY_HOSTS": LOOPBACK}

    def write_roster(self, folder: Path, route: Route | None = None) -> Path:
        return self.world.write_roster(folder, self.origins, route)


_SERVERS = ("BYLINE_DATABASE_URL", "BYLINE_REDIS_URL")


@dataclass(frozen=True, slots=True)
class Demo:
    context: Context
    roster: Path
    variables: dict[str, str]
    """The settings that point any other command at this demo."""

    def submit(self, method: Method) -> tuple[Run, int]:
        """Queue the roster, and return the run and its number of people."""
        roster = read_roster(self.roster.read_bytes(), self.roster.name)
        people = people_of(roster)
        submission = RosterSubmission(str(self.roster.resolve()), people, self._read, method)
        return start_run(self.context, submission), len(people)

    def _read(self, name: str) -> bytes:
        return (self.roster.parent / name).read_bytes()

    def write_script(self) -> Path:
        """Write a shell script that replaces the user's own settings with those of the demo."""
        own = [name for name in os.environ if name.startswith("BYLINE_")]
        lines = [f"unset {shlex.quote(name)}" for name in sorted({*own, *_SERVERS})]
        lines += [f"export {name}={shlex.quote(text)}" for name, text in self.variables.items()]
        lines += [f"cd {shlex.quote(str(self.roster.parent))}"]
        path = self.roster.with_name("settings.sh")
        path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        return path


@contextmanager
def demo_office() -> Iterator[Demo]:
    """Serve the demo during a `with` block. None of the user's own settings are read."""
    with (
        TemporaryDirectory(prefix="byline-demo-", ignore_cleanup_errors=True) as folder,
        SimulatedWeb(World.generate()) as web,
    ):
        variables = web.environment() | {"BYLINE_HOST_DELAYS": f"{LOOPBACK}=0"}
        variables |= {"BYLINE_HOME": str(Path(folder, "home")), "BYLINE_SIMULATED": "true"}
        context = Context.open(Settings.load(variables))
        with closing(context):
            yield Demo(context, web.write_roster(Path(folder)), variables)

"""Serves a simulated world's sources and publishers on 127.0.0.1."""

from pathlib import Path
from typing import Self

from interfaces.demo import scholar
from interfaces.demo.crossref import Crossref
from interfaces.demo.generate import World
from interfaces.demo.openalex import OpenAlex
from interfaces.demo.publisher_sites import DoiResolver, PublisherSite
from interfaces.demo.records import Route
from interfaces.demo.roster_files import write_roster
from interfaces.demo.server import LOOPBACK, Host, LoggedRequest, Server
from interfaces.demo.shared_state import SharedState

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
        return write_roster(self.world, folder, self.origins, route)

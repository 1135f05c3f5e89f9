"""The simulated web: a world's sources and publishers, each on a port of 127.0.0.1."""

from pathlib import Path
from typing import Self

from interfaces.demo.host import Host, LoggedRequest
from interfaces.demo.server import LOOPBACK, Server
from interfaces.demo.services import scholar
from interfaces.demo.services.crossref import Crossref
from interfaces.demo.services.openalex import OpenAlex
from interfaces.demo.services.publisher_sites import DoiResolver, PublisherSite
from interfaces.demo.services.shared_state import SharedState
from interfaces.demo.world.truth import Route, World

SOURCES = ("openalex", "scholar", "crossref", "doi")


class SimulatedWeb:
    """Serves a world during a `with` block. `hosts` has the sources, then the publishers."""

    host_class = Host

    def __init__(self, world: World) -> None:
        self._scene = scene = SharedState(world)
        sites = [PublisherSite(scene, publisher) for publisher in world.publishers]
        hosts = [
            self.host_class("openalex", OpenAlex(scene)),
            self.host_class("scholar", scholar.Scholar(scene), scholar.ROBOTS),
            self.host_class("crossref", Crossref(scene)),
            self.host_class("doi", DoiResolver(scene)),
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
        """May be replaced while serving, by a world with the same publishers."""
        return self._scene.world

    @world.setter
    def world(self, world: World) -> None:
        self._scene.world = world

    @property
    def origins(self) -> dict[str, str]:
        return self._scene.origins

    @property
    def log(self) -> list[LoggedRequest]:
        """Every host's requests so far, in order of arrival."""
        visits = [visit for host in self.hosts.values() for visit in host.log]
        return sorted(visits, key=lambda visit: visit.time)

    def environment(self) -> dict[str, str]:
        """The settings that point Byline here and nowhere else."""
        urls = {f"BYLINE_{name.upper()}_URL": self.origins[name] for name in SOURCES}
        return {**urls, "BYLINE_ONLY_HOSTS": LOOPBACK}

    def write_roster(self, folder: Path, route: Route | None = None) -> Path:
        return self.world.write_roster(folder, self.origins, route)

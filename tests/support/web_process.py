"""The simulated web in a process of its own, so that a benchmark does not count its CPU."""

from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from operator import attrgetter
from pathlib import Path
from typing import Any, Self, TypeVar

from interfaces.demo.generate import Route, World
from interfaces.demo.server import LoggedRequest
from interfaces.demo.web import SimulatedWeb
from tests.support.later_world import changed_world

T = TypeVar("T")
_served: list[SimulatedWeb] = []
"""In the child, the web that it serves."""


class WebProcess:
    """Takes the options of `World.generate`. A script needs a `__main__` guard to use it."""

    def __init__(self, **options: Any) -> None:
        self._pool = ProcessPoolExecutor(1, get_context("spawn"), _serve, (options,))

    def __enter__(self) -> Self:
        self.environment()
        return self

    def __exit__(self, *raised: object) -> None:
        try:
            self.call(SimulatedWeb.__exit__)
        finally:
            self._pool.shutdown()

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        """Run a module-level `function(web, *arguments)` in the child, say to set a fault."""
        return self._pool.submit(_apply, function, *arguments).result()

    def environment(self) -> dict[str, str]:
        return self.call(SimulatedWeb.environment)

    def write_roster(self, folder: Path, route: Route | None = None) -> Path:
        return self.call(SimulatedWeb.write_roster, folder, route)

    def change(self, fraction: float, seed: int = 0) -> None:
        """Serve `World.changed` from now on."""
        self.call(_change, fraction, seed)

    @property
    def log(self) -> list[LoggedRequest]:
        visits: list[LoggedRequest] = self.call(attrgetter("log"))
        return visits


def _serve(options: dict[str, Any]) -> None:
    _served.append(SimulatedWeb(World.generate(**options)).__enter__())


def _apply(function: Callable[..., T], *arguments: object) -> T:
    return function(_served[0], *arguments)


def _change(web: SimulatedWeb, fraction: float, seed: int) -> None:
    web.world = changed_world(web.world, fraction, seed)

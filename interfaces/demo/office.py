"""The demo: a simulated university, with its sources and a temporary database."""

import os
import shlex
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from application.rosters.start import RosterSubmission, people_of, start_run
from byline.results.method import Method
from byline.sources.roster import read_roster
from interfaces.demo.generate import World
from interfaces.demo.server import LOOPBACK
from interfaces.demo.web import SimulatedWeb
from models.rosters.runs import Run
from models.settings import Settings
from workers.context import Context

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

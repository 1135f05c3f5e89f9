"""An office that runs `byline evaluate` against services on loopback."""

import csv
import json
import os
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from byline.results.method import SERVICES
from interfaces.demo.server import NOT_FOUND, Host, HttpRequest, Server
from tests.support import commands


@dataclass
class Outcome:
    """One run: what it printed, and what each host was asked during it."""

    code: int
    out: str
    err: str
    visits: dict

    def __getitem__(self, name):
        (person,) = (each for each in self.people if each["name"] == name)
        return person

    @cached_property
    def people(self):
        return json.loads(self.out)["researchers"]

    def figure(self, name, key):
        value = self[name]["indices"][key]
        return value and (value["low"], value["high"])

    def notes(self, name):
        return " ".join(self[name]["notes"])

    def gives_no_figure(self, name):
        person = self[name]
        return person["status"] in {"failed", "ambiguous"} and not any(person["indices"].values())

    def candidates(self, name):
        return [each["id"] for each in self[name]["candidates"]]

    def asked(self, source, text=""):
        """The requests whose path or query holds `text`."""
        requests = (HttpRequest(visit.path, visit.headers) for visit in self.visits[source])
        return [r for r in requests if any(text in part for part in (r.path, *r.query.values()))]

    def gaps(self, source, text=""):
        times = [visit.time for visit in self.visits[source] if text in visit.path]
        return [later - earlier for earlier, later in pairwise(times)]


@dataclass
class Office:
    folder: Path
    hosts: dict

    @property
    def home(self):
        return self.folder / "home"

    def evaluate(self, rows, *options, as_json=True, **settings):
        """`settings` are BYLINE_* variables. Hosts are not paced unless `host_delays` is ""."""
        roster = self.folder / "roster.csv"
        with roster.open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(dict.fromkeys(key for row in rows for key in row)))
            writer.writeheader()
            writer.writerows(rows)
        return self.run("evaluate", roster, *options, *["--json", "--works"] * as_json, **settings)

    def run(self, *arguments, cold=False, **settings):
        settings = {
            "home": self.home,
            "only_hosts": "127.0.0.1",
            "host_delays": "127.0.0.1=0",
            **{f"{name}_url": host.origin for name, host in self.hosts.items()},
            **settings,
        }
        variables = {f"BYLINE_{name.upper()}": str(value) for name, value in settings.items()}
        for host in self.hosts.values():
            host.log.clear()
        byline = commands.Office(self.folder, cold=cold).byline
        done = subprocess.run(
            [byline, *arguments],
            env=os.environ | variables,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
        log = self.home / "byline.log"
        said = done.stderr + (log.read_text() if log.exists() else "")
        assert "Traceback" not in said, said
        visits = {name: list(host.log) for name, host in self.hosts.items()}
        return Outcome(done.returncode, done.stdout, done.stderr, visits)


@contextmanager
def open_office(folder, **handlers):
    """Each service has a host of its own. One without a handler knows nothing."""
    names = dict.fromkeys((*SERVICES, "doi", *handlers))
    hosts = {name: Host(name, handlers.get(name, lambda _: NOT_FOUND)) for name in names}
    with Server(*hosts.values()):
        yield Office(folder, hosts)

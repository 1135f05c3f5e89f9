"""Run the `byline` command as a user does."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil


def program(name):
    return shutil.which(name, path=Path(sys.executable).parent)


class Office:
    """A folder and the settings of one installation. As a context, it ends what it started.

    Under pytest its commands are forked, which is quick. With `cold`, each is a new interpreter:
    use that to test imports and start-up. A PYTHON* variable implies it, as a fork ignores those.
    """

    fork_server = None

    def __init__(self, folder, *, cold=False, **variables):
        cold = cold or any(name.startswith("PYTHON") for name in variables)
        forked = self.fork_server and not cold
        self.programs = self.fork_server.folder if forked else Path(sys.executable).parent
        self.byline = shutil.which("byline", path=self.programs)
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        own = {"BYLINE_HOME": str(self.folder / "home"), "BYLINE_ONLY_HOSTS": "127.0.0.1"}
        outside = {k: v for k, v in os.environ.items() if not k.startswith("BYLINE_")}
        self.environment = outside | own | {"BYLINE_HOST_DELAYS": "127.0.0.1=0"} | variables
        path = [str(self.programs), str(Path(sys.executable).parent), os.environ["PATH"]]
        self.environment["PATH"] = os.pathsep.join(path)
        self._started = ExitStack()

    def __enter__(self):
        return self

    def __exit__(self, *_raised):
        self._started.close()

    def run(self, *arguments, status=0, timeout=240):
        command = [self.byline, *map(str, arguments)]
        options = {"cwd": self.folder, "env": self.environment, "stdin": subprocess.DEVNULL}
        done = subprocess.run(
            command, capture_output=True, encoding="utf-8", timeout=timeout, **options
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert status is None or done.returncode == status, done.stderr + done.stdout[-2000:]
        return done

    def json(self, *arguments, status=0):
        return json.loads(self.run(*arguments, "--json", status=status).stdout)

    def people(self, *arguments, status=0):
        return {one["name"]: one for one in self.json(*arguments, status=status)["researchers"]}

    def start(self, *arguments, **options):
        log = self._started.enter_context((self.folder / "services.log").open("ab"))
        options = {"stdout": log, "stderr": log, "start_new_session": True} | options
        command = [self.byline, *map(str, arguments)]
        process = subprocess.Popen(command, cwd=self.folder, env=self.environment, **options)
        self._started.callback(process.communicate, timeout=30)
        self._started.callback(process.terminate)
        return process

    def family(self, pid):
        """A started process and all its descendants, forked ones included, parents first."""
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(pid)
            yield process
            forked = self.fork_server and self.fork_server.forked_for(pid)
            for child in [forked] if forked else [each.pid for each in process.children()]:
                yield from self.family(child)

    def context(self):
        """The same installation, opened in this process."""
        from models.settings import Settings
        from workers.context import Context

        context = Context.open(Settings.load(self.environment))
        self._started.callback(context.database.close)
        return context

"""Postgres and Redis servers of our own, on loopback, started from the installed programs."""

import itertools
import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, seconds=60, what="the condition"):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while True:
        before = time.thread_time()
        if value := condition():
            return value
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} s for {what}")
        # A costly condition, such as a query, is checked less often.
        time.sleep(min(0.3, 0.02 + 30 * (time.thread_time() - before)))


class _Service:
    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="byline-service-"))
        self.port = free_port()
        self.password = secrets.token_hex(12)
        self.process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_raised):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _launch(self, command, **options):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(command, cwd=self.folder, **quiet, **options)
        wait_until(self._answers, what=f"{command[0]} to start")


class Postgres(_Service):
    _numbers = itertools.count()

    @staticmethod
    def _programs():
        installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        found = installed[-1] if installed else shutil.which("initdb")
        return found and Path(found).resolve().parent

    @classmethod
    def missing(cls):
        return None if cls._programs() else "Postgres (initdb) is not installed"

    def __init__(self, *, durable=False):
        super().__init__()
        self._durable = durable
        # Postgres refuses to run as root.
        self._user = {"user": "nobody"} if hasattr(os, "geteuid") and os.geteuid() == 0 else {}
        secret = self.folder / "password"
        secret.write_text(self.password)
        if self._user:
            for path in (self.folder, secret):
                shutil.chown(path, "nobody")
        options = ["-U", "byline", "-A", "scram-sha-256", f"--pwfile={secret}", "-E", "UTF8"]
        command = [self._programs() / "initdb", "data", *options, "--locale=C", "--no-sync"]
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True, **self._user)

    def start(self):
        options = ["-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        # A durable server has the settings of deploy/compose.yaml.
        options += ["--shared_buffers=1GB", "--max_wal_size=8GB"] if self._durable else ["-F"]
        self._launch([self._programs() / "postgres", "-D", "data", *options], **self._user)

    def stop(self, *, crash=False):
        self.process.send_signal(signal.SIGQUIT if crash else signal.SIGINT)
        self.process.wait(60)

    def url(self, name):
        return f"postgresql://byline:{self.password}@127.0.0.1:{self.port}/{name}"

    def _answers(self):
        import psycopg

        try:
            psycopg.connect(self.url("postgres")).close()
        except psycopg.OperationalError:
            return False
        return True

    def new_database(self):
        import psycopg

        name = f"byline_{next(self._numbers)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)


class Redis(_Service):
    @classmethod
    def missing(cls):
        return None if shutil.which("redis-server") else "Redis (redis-server) is not installed"

    @property
    def url(self):
        return f"redis://:{self.password}@127.0.0.1:{self.port}/0"

    def start(self):
        """Always empty: nothing is saved."""
        options = ["--port", str(self.port), "--requirepass", self.password, "--save", ""]
        self._launch(["redis-server", "--bind", "127.0.0.1", *options])

    def stop(self):
        self.process.kill()
        self.process.wait()

    def _answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

"""Start Byline's processes quickly, by forking them from one that has imported everything.

A new interpreter spends about a second on imports, and the tests start hundreds. So they run
`fork_client.py` in place of `byline`. It hands its arguments, environment, working folder and
standard streams to this server, passes signals on, and ends with the status of the forked process.
"""

import atexit
import gc
import importlib
import marshal
import os
import pkgutil
import runpy
import select
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path

PACKAGES = ("application", "byline", "crawler", "interfaces", "models", "workers")
LIBRARIES = (
    "alembic.command",
    "alembic.config",
    "openpyxl",
    "platformdirs",
    "psycopg",
    "scrapy.core.downloader.handlers.http11",
    "scrapy.core.engine",
    "scrapy.downloadermiddlewares",
    "scrapy.spidermiddlewares",
    "sqlalchemy.dialects.postgresql",
    "sqlalchemy.dialects.sqlite",
    "twisted.internet.asyncioreactor",
    "uvicorn",
)


class ForkServer(ExitStack):
    """The server starts when `folder` is first read, and ends with the context."""

    @cached_property
    def folder(self):
        """The folder of the `byline` program that uses this server."""
        folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="byline-fork-")))
        client = Path(__file__).with_name("fork_client.py").read_text(encoding="utf-8")
        for name in ("byline", "forked-python"):
            (folder / name).write_text(f"#!{sys.executable} -IS\n{client}", encoding="utf-8")
            (folder / name).chmod(0o700)
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(str(folder / "socket"))
            listener.listen(64)
            command = [sys.executable, "-m", __name__, str(listener.fileno()), folder]
            server = subprocess.Popen(
                command,
                cwd=Path(__file__).parents[2],
                stdin=subprocess.PIPE,
                pass_fds=[listener.fileno()],
                start_new_session=True,
            )
        self.callback(server.communicate)
        return folder

    @property
    def python(self):
        return str(self.folder / "forked-python")

    def forked_for(self, client):
        """The id of the process that does a client's work, or None if this is no client."""
        path = self.folder / f"{client}.pid"
        return int(path.read_text()) if path.exists() else None


def _preload():
    for name in (*PACKAGES, *LIBRARIES):
        _import_tree(name, deep=name in PACKAGES or name.startswith("scrapy."))
    # The collector would otherwise touch, and so copy, every inherited page in every fork.
    gc.freeze()


def _import_tree(name, *, deep):
    # A module that needs an extra which is not installed fails again in the test that uses it.
    with suppress(ImportError):
        module = importlib.import_module(name)
        for found in pkgutil.iter_modules(getattr(module, "__path__", []) if deep else []):
            _import_tree(f"{name}.{found.name}", deep=deep)


def _serve(listener):
    """Return a client's connection, in a new fork. The server ends when its input closes."""
    while listener in select.select([listener, sys.stdin], [], [])[0]:
        connection, _ = listener.accept()
        if not os.fork():
            listener.close()
            return connection
        connection.close()
        _reap()
    _reap()
    os._exit(0)


def _reap():
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def _watch(connection, pid, pid_file):
    """Send the process the client's signals, and the client the process's exit status."""

    def pass_signals_on():
        with suppress(OSError):
            while number := connection.recv(1):
                os.kill(pid, number[0])
        with suppress(OSError):
            os.kill(pid, signal.SIGKILL)

    pid_file.write_text(str(pid))
    threading.Thread(target=pass_signals_on, daemon=True).start()
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    pid_file.unlink(missing_ok=True)
    with suppress(OSError):
        connection.sendall(str(status).encode())
    os._exit(0)


def _run(arguments):
    """Run `byline ARGUMENTS` or `python -P -m MODULE ARGUMENTS`, and return the exit status."""
    try:
        if Path(arguments[0]).name == "byline":
            sys.argv = arguments
            importlib.import_module("interfaces.cli.main").main()
        else:
            sys.argv = arguments[3:]
            sys.modules.pop(arguments[3], None)
            runpy.run_module(arguments[3], run_name="__main__", alter_sys=True)
    except SystemExit as stop:
        if isinstance(stop.code, int | None):
            return stop.code or 0
        print(stop.code, file=sys.stderr)
        return 1
    return 0


def main():
    gc.disable()
    _preload()
    gc.enable()
    connection = _serve(socket.socket(fileno=int(sys.argv[1])))
    size, streams, *_ = socket.recv_fds(connection, 8, 3)
    request = connection.recv(int.from_bytes(size), socket.MSG_WAITALL)
    arguments, environment, folder, client = marshal.loads(request)
    pid = os.fork()
    for number, stream in enumerate(streams):
        if not pid:
            os.dup2(stream, number)
        os.close(stream)
    if pid:
        _watch(connection, pid, Path(sys.argv[2], f"{client}.pid"))
    connection.close()
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    # New objects, since the old ones remember whether the server's streams could seek.
    sys.stdin = open(0, closefd=False)  # noqa: SIM115
    sys.stdout = open(1, "w", closefd=False)  # noqa: SIM115
    sys.stderr = open(2, "w", 1, errors="backslashreplace", closefd=False)  # noqa: SIM115
    # The processes that this one starts are then forked too.
    sys.executable = str(Path(sys.argv[2], "forked-python"))
    status = _run(arguments)
    # Tearing down every preloaded module would take longer than most commands do.
    atexit._run_exitfuncs()
    with suppress(OSError):
        sys.stdout.flush()
        sys.stderr.flush()
    os._exit(status)


if __name__ == "__main__":
    main()

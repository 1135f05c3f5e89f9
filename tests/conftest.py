import gc
import os
import signal
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings
from sqlalchemy import create_engine

from tests.support import services
from tests.support.commands import Office
from tests.support.fork_server import ForkServer

SHARED = Path(__file__).resolve().parents[2] / "shared"
SLOWEST = (
    "tests/acceptance/test_cluster.py",
    "tests/web/test_browser.py",
    "tests/acceptance/",
    "tests/integration/",
    "tests/web/",
)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

# The tests start many processes. Each would otherwise compile the source anew, and start a thread
# on every core for numpy.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# The same as the `byline` command sets.
gc.set_threshold(50_000)

# A shell's background job ignores Ctrl-C, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail where a program is missing")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers(config):
    """Folders run in parallel, and single files do not. `-n 0` turns it off.

    There is one worker more than there are cores, since the slowest tests mostly wait.
    """
    if not any(Path(argument).is_dir() for argument in config.args):
        return 0
    return min(8, (os.cpu_count() or 1) + 1)


def pytest_collection_modifyitems(items):
    """Start the slow files first, so that no worker is left alone with one at the end."""

    def rank(item):
        places = (place for place, start in enumerate(SLOWEST) if item.nodeid.startswith(start))
        return next(places, len(SLOWEST))

    items.sort(key=rank)


def pytest_collection_finish():
    # Each full collection would otherwise walk every imported module and every collected test.
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    strict = item.config.getoption("--no-skips")
    if strict and report.skipped and (SHARED.is_dir() or "shared" not in item.fixturenames):
        report.outcome = "failed"
        report.longrepr = f"Skipped under --no-skips: {report.longrepr}"
    return report


@pytest.fixture(scope="session", autouse=True)
def _isolated_environment(tmp_path_factory):
    """No test sees the user's own settings or database, or reaches past loopback."""
    with pytest.MonkeyPatch.context() as patch:
        for name in os.environ.copy():
            if name.startswith("BYLINE_") or name.lower().endswith("_proxy"):
                patch.delenv(name)
        patch.setenv("BYLINE_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("BYLINE_ONLY_HOSTS", "127.0.0.0/8")
        # A password's hash is slow on purpose.
        patch.setattr("application.accounts._SCRYPT_COST", (2**4, 8, 1))
        yield


@pytest.fixture(scope="session", autouse=True)
def _statements_compiled_once():
    """Each test has a new SQLite database, whose engine would compile every statement again."""
    dialects, compiled = {}, {}

    def sharing_engine(url, **options):
        engine = create_engine(url, **options)
        if engine.name == "sqlite":
            engine.dialect = dialects.setdefault(engine.name, engine.dialect)
            engine.update_execution_options(compiled_cache=compiled)
        return engine

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("models.db.database.create_engine", sharing_engine)
        yield


@pytest.fixture(scope="session", autouse=True)
def _forked_commands(_isolated_environment):
    """Only Linux can safely fork a process that has loaded system libraries."""
    with ForkServer() as server:
        Office.fork_server = server if sys.platform == "linux" else None
        yield


@pytest.fixture
def forked_children(monkeypatch):
    """A command that runs in the test's own process gets its workers from the fork server."""
    if Office.fork_server:
        python = SimpleNamespace(**vars(sys) | {"executable": Office.fork_server.python})
        monkeypatch.setattr("workers.runtime.supervisor.sys", python)


@pytest.fixture(scope="session")
def shared():
    """The folder of evaluation data, which belongs to other people and is read in place."""
    if not (SHARED / "data").is_dir():
        pytest.skip("the evaluation data in ../shared is absent")
    return SHARED


def _started(service):
    if reason := service.missing():
        pytest.skip(reason)
    with service() as running:
        yield running


@pytest.fixture(scope="session")
def postgres():
    yield from _started(services.Postgres)


@pytest.fixture(scope="session")
def redis():
    yield from _started(services.Redis)


@pytest.fixture(scope="session")
def _reused_postgres(postgres):
    from tests.support.databases import ReusedPostgres

    return ReusedPostgres(postgres)


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request, tmp_path):
    """A database of each kind, with no rows. On Postgres it already has today's tables."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'byline.db'}"
    return request.getfixturevalue("_reused_postgres").emptied()

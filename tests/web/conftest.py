import shutil

import pytest
from anyio.from_thread import start_blocking_portal
from typer.testing import CliRunner

from interfaces.cli import main
from interfaces.web.app import create_app
from models.db.schema import open_address
from tests.support.pipeline import Bench
from tests.web.browsing import Client
from tests.web.scene import Scene


@pytest.fixture(scope="session")
def _databases(tmp_path_factory):
    """An empty one, and one with the scene's run, for each test to copy."""
    folder = tmp_path_factory.mktemp("databases")
    open_address(f"sqlite:///{folder / 'empty.db'}").close()
    bench = Bench(f"sqlite:///{shutil.copy(folder / 'empty.db', folder / 'scene.db')}", folder)
    Scene(bench, create_app(bench.context))
    bench.database.close()
    return folder


@pytest.fixture(scope="module", autouse=True)
def _one_event_loop():
    """A client would otherwise start an event loop and its threads for each request."""
    with start_blocking_portal() as portal, pytest.MonkeyPatch.context() as patch:
        patch.setattr(Client, "portal", portal)
        yield


@pytest.fixture
def bench(_databases, tmp_path, request):
    """The pipeline in this process, on the database that `app` serves."""
    original = _databases / ("scene.db" if "scene" in request.fixturenames else "empty.db")
    bench = Bench(f"sqlite:///{shutil.copy(original, tmp_path)}", tmp_path)
    yield bench
    bench.database.close()


@pytest.fixture
def byline(bench, monkeypatch):
    """The command line in this process, on the same database. It gives what was printed."""
    monkeypatch.setenv("BYLINE_DATABASE_URL", f"sqlite:///{bench.database}")

    def run(*arguments, typed=None):
        return CliRunner().invoke(main.app, arguments, typed, catch_exceptions=False).stdout

    return run


@pytest.fixture
def app(bench):
    return create_app(bench.context)


@pytest.fixture
def stranger(app):
    return Client(app)


@pytest.fixture
def staff(app):
    """Signed in as "officer"."""
    return Client(app).sign_in()


@pytest.fixture
def scene(bench, app):
    """A finished run, and `scene.staff` signed in."""
    return Scene(bench, app)

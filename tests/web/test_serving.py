"""`byline serve` and its companion commands."""

import socket
import time
from contextlib import nullcontext

import httpx2
import psutil
import pytest

from application import accounts
from application.rosters.start import RosterSubmission, start_run
from application.runs import find_run
from byline.errors import BylineError
from byline.indices.rules import Rules
from byline.records import Member
from byline.results.method import FILES, Method
from interfaces.demo.generate import Route, World
from interfaces.demo.web import SimulatedWeb
from interfaces.web.server import serve as serve_here
from models.accounts import CredentialKind
from tests.support.commands import Office
from tests.support.expected import judge
from tests.web.serving import serve, start_server


def test_a_run_carries_on_after_the_server_is_killed_and_stopping_leaves_no_process(tmp_path):
    world = World.generate(researchers=2, papers_each=8, routes=[Route.OPENALEX], dead_ends=0)
    with SimulatedWeb(world) as web, Office(tmp_path, cold=True, **web.environment()) as office:
        server, link = serve(office)
        token = accounts.grant(office.context(), accounts.login_name(), CredentialKind.TOKEN, 600)
        api = httpx2.Client(headers={"Authorization": f"Bearer {token}"}, timeout=60)
        roster = {"roster": ("r.csv", web.write_roster(tmp_path).read_bytes())}
        address = f"{link.partition('/sign-in')[0]}/api/runs"
        assert api.post(address, data={"name": "Physics"}, files=roster).status_code == 202
        server.kill()

        server, link = serve(office)
        address, deadline = f"{link.partition('/sign-in')[0]}/api/runs/1", time.monotonic() + 120
        while api.get(address).json()["state"] != "done":
            assert time.monotonic() < deadline
            time.sleep(0.2)
        people = {each["name"]: each for each in api.get(f"{address}/researchers").json()["items"]}
        assert not judge(people, world)
        children = psutil.Process(server.pid).children()
        server.terminate()
        assert server.wait(60) == 0
        assert children and not any(child.is_running() for child in children)


def test_accounts_and_tokens_are_managed_by_command(byline):
    first = byline("staff", "add", "Ines", typed="a long enough password\n")
    assert first == "Added ines: administrator, for everything.\n"
    with pytest.raises(BylineError, match="is a viewer of what you name"):
        byline("staff", "add", "Ugo", typed="a long enough password\n")
    with pytest.raises(BylineError, match="from 12"):
        byline("staff", "password", "ines", typed="short\n")
    assert byline("staff", "link").startswith("http://127.0.0.1:8350/sign-in/")
    byline("token", "add", "library")
    assert "library: read-only token of ines" in byline("token", "list")
    byline("staff", "password", "ines", typed="another long password\n")
    assert "library" not in byline("token", "list")
    byline("staff", "remove", "ines")
    with pytest.raises(BylineError, match="no token 2"):
        byline("token", "revoke", "2")


@pytest.mark.parametrize("url", [None, "https://byline.test"])
def test_only_a_local_start_prints_a_link_and_only_a_public_one_trusts_a_proxy(
    bench, url, monkeypatch
):
    said, configs = [], []
    monkeypatch.setattr("uvicorn.Server.run", lambda self, _: configs.append(self.config))
    monkeypatch.setattr("interfaces.web.server.drive_in_background", nullcontext)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    serve_here(bench.context, "127.0.0.1", 0, url, said.append)
    assert ("/sign-in/" in said[-1], configs[0].proxy_headers) == (not url, bool(url))


def test_a_port_that_is_taken_is_explained(bench):
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(BylineError, match="Choose another --port"),
    ):
        serve_here(bench.context, "127.0.0.1", taken.getsockname()[1], None, print)


def test_with_a_cluster_it_only_queues_and_prints_no_link(tmp_path, postgres, redis):
    cluster = {"BYLINE_DATABASE_URL": postgres.new_database(), "BYLINE_REDIS_URL": redis.url}
    with Office(tmp_path, cold=True, **cluster) as office:
        context = office.context()
        people = [(Member("Ada Bruni"), None)]
        start_run(
            context,
            RosterSubmission("staff", people, {}.get, Method(Rules(2026), sources=(FILES,))),
        )
        server, origin = start_server(office)
        assert "byline staff add" in server.stdout.readline()
        assert httpx2.get(f"{origin}/health", timeout=60).text == "ok\n"
        time.sleep(0.5)
        assert not psutil.Process(server.pid).children() and find_run(context).phase == "list"

"""The server on Postgres with Redis and a worker, behind an HTTPS proxy on loopback."""

import http.client
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2
import pytest
import trustme

from application import accounts
from tests.support.commands import Office
from tests.support.services import free_port, wait_until
from tests.web.browsing import Browsing, parsed, text, texts

ROSTER = b"name,department,publications\nAda Zanetti,Physics,ada.csv\nZoe Abate,Law,zoe.csv\n"
PAPERS = "title,authors,year,citations\nTidal heating of icy moons,{0},2020,9\nOn {0},{0},2021,5\n"


class Proxy(BaseHTTPRequestHandler):
    """Passes each request on, with the headers that the manual asks of a proxy."""

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        forwarded = {"X-Forwarded-For": self.client_address[0], "X-Forwarded-Proto": "https"}
        upstream = http.client.HTTPConnection("127.0.0.1", self.server.upstream_port, timeout=60)
        upstream.request(self.command, self.path, body, dict(self.headers) | forwarded)
        reply = upstream.getresponse()
        self.send_response_only(reply.status)
        for name, value in reply.getheaders():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply.read())
        upstream.close()

    def do_POST(self):
        self.do_GET()


class SecureClient(Browsing, httpx2.Client):
    pass


@pytest.fixture(scope="module")
def site(tmp_path_factory, postgres, redis):
    """A function that opens a new browser, and an administrator's with a finished run."""
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.configure_trust(trusting := ssl.create_default_context())
    proxy = ThreadingHTTPServer(("127.0.0.1", 0), Proxy)
    proxy.socket = tls.wrap_socket(proxy.socket, server_side=True)
    proxy.upstream_port, url = free_port(), f"https://127.0.0.1:{proxy.server_port}"
    threading.Thread(target=proxy.serve_forever, args=[0.05], daemon=True).start()
    cluster = {"BYLINE_DATABASE_URL": postgres.new_database(), "BYLINE_REDIS_URL": redis.url}
    clients = []

    def browser():
        options = {"follow_redirects": True, "timeout": 60, "trust_env": False}
        clients.append(SecureClient(base_url=url, verify=trusting, **options))
        return clients[-1]

    with proxy, Office(tmp_path_factory.mktemp("proxy"), **cluster) as office:
        context = office.context()
        address = ("--port", proxy.upstream_port, "--url", url)
        server = office.start("serve", *address, stdout=subprocess.PIPE)
        office.start("worker")
        assert url.encode() in server.stdout.readline()
        staff = browser()
        staff.page(accounts.sign_in_link(context, accounts.add_account(context, "ines", None), url))
        token = accounts.add_token(context, "ines", "test", 1, can_queue=True, can_decide=False)
        files = [("roster", ("roster.csv", ROSTER))]
        files += [("files", ("ada.csv", PAPERS.format("Ada Zanetti").encode()))]
        files += [("files", ("zoe.csv", PAPERS.format("Zoe Abate").encode()))]
        form, headers = {"name": "Staff", "sources": "files"}, {"Authorization": f"Bearer {token}"}
        assert staff.post("/api/runs", data=form, files=files, headers=headers).status_code == 202
        wait_until(lambda: staff.get("/api/runs/1").json()["state"] == "done", 120)
        yield browser, staff
        for each in clients:
            each.close()
        proxy.shutdown()


def test_a_private_link_is_shown_once_and_an_appeal_is_accepted(site):
    browser, staff = site
    made = staff.fill("/runs/1/people/1", "/links", days=5)
    link = text(parsed(made), ".secret")
    assert link.startswith("https://") and not staff.page(made.url).css(".secret")
    ada = browser()
    paper = ada.page(link).css("#papers td a::attr(href)").get()
    assert all(each.secure and each.name.startswith("__Host-") for each in ada.cookies.jar)
    failed = ada.fill(paper, "/corrections", kind="count", authors="0", why="See the PDF")
    assert parsed(failed, 400).css("details[open] textarea::text").get() == "See the PDF"
    parsed(ada.fill(paper, "/corrections", kind="reject", why="A namesake's"))
    parsed(staff.fill("/appeals", "/appeals/1", ruling="accept", why="So it is"))
    assert text(ada.page("/my"), "[data-figure=citations]") == "5"


def test_a_viewer_of_a_unit_sees_only_its_people(site):
    browser, staff = site
    by_name = texts(staff.page("/runs/1", sort="name"), "#results tbody th > a")
    assert by_name == ["Zoe Abate", "Ada Zanetti"]
    viewer, made = browser(), staff.fill("/staff", "/staff", name="al", role="viewer", units="Law")
    assert "1 person" in text(viewer.page(text(parsed(made), ".secret")))
    assert texts(viewer.page("/runs/1"), "#results tbody th > a") == ["Zoe Abate"]
    assert "Zanetti" not in viewer.get("/runs/1/indices.csv").text
    assert [viewer.get(each).status_code for each in ("/runs/1/people/1", "/appeals")] == [403] * 2

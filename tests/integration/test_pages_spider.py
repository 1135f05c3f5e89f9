"""The pages spider's manners and guards, against hosts that these tests serve."""

import gzip
import json
import select
import socket
import socketserver
import ssl
import threading
import time
from contextlib import contextmanager
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise
from types import SimpleNamespace

import pytest
import trustme

from interfaces.demo.server import NOT_FOUND, HttpReply, Server
from models.papers import pages
from models.papers.pages import PageRequest, page_id
from models.queue import progress, tasks
from models.queue.hosts import host_of
from models.queue.tasks import NewTask, Stage, TaskState
from tests.support.commands import Office
from tests.support.faults import Fault, FaultyHost
from tests.support.services import wait_until

ARTICLE = (
    '<html><head><meta name="citation_title" content="On tides">'
    '<meta name="citation_author" content="Ada Bruni">'
    '<meta name="citation_author" content="Carlo Dalla"></head>'
    "<body><h1>On tides</h1><p>Ada Bruni, Carlo Dalla</p></body></html>"
)


def article(_request):
    return HttpReply.html(ARTICLE)


def with_cookie(request):
    if request.headers.get("cookie") == "seen=1":
        return article(request)
    return HttpReply.redirect(request.path).with_headers({"Set-Cookie": "seen=1"})


def awkward(request):
    bomb = HttpReply(gzip.compress(b" " * 30_000_000, 1), headers=(("Content-Encoding", "gzip"),))
    commented = ARTICLE + '<form><div class="g-recaptcha"></div>I am not a robot</form>'
    return {
        "/bomb": bomb,
        "/archive": HttpReply(b"PK", content_type="application/zip"),
        "/loop": HttpReply.redirect("/loop"),
        "/file": HttpReply.redirect("file:///nonexistent/page.html"),
        "/commented": HttpReply.html(commented),
        "/latin": HttpReply(
            "Müller".encode("latin-1"), content_type="text/html; charset=ISO-8859-1"
        ),
    }.get(request.path, NOT_FOUND)


def fetch_all(office, *requests):
    database = office.context().database
    orders = [NewTask(page_id(r.url), Stage.FETCH, r, host_of(r.url), "pages") for r in requests]
    with database.writing() as connection:
        tasks.enqueue(connection, orders, run_id=1, priority=0, since=database.now())
    with database.reading() as connection:
        wait_until(lambda: not progress.has(connection, 1, TaskState.OPEN), 90, "the crawl")
        stored = pages.load(connection, [order.id for order in orders])
    return {request.url: stored[page_id(request.url)] for request in requests}


@pytest.fixture(scope="module")
def crawl(tmp_path_factory):
    hosts = SimpleNamespace(
        paced=FaultyHost("paced", article),
        delayed=FaultyHost(
            "delayed", article, "User-agent: *\nCrawl-delay: 1\nDisallow: /private\n"
        ),
        unsure=FaultyHost("unsure", article, 503),
        silent=FaultyHost("silent", article, 404),
        limited=FaultyHost("limited", article),
        away=FaultyHost("away", article),
        flaky=FaultyHost("flaky", article),
        guarded=FaultyHost("guarded", article),
        cookies=FaultyHost("cookies", with_cookie),
        target=FaultyHost("target", article, "User-agent: byline\nDisallow: /private\n"),
        awkward=FaultyHost("awkward", awkward),
        resolver=FaultyHost("resolver", lambda request: hops[request.path]),
    )
    hosts.limited.fail(Fault.TOO_MANY, first=1, retry_after=2)
    hosts.away.fail(Fault.UNAVAILABLE, retry_after=formatdate(time.time() + 7200, usegmt=True))
    hosts.flaky.fail(Fault.RESET, first=2)
    hosts.guarded.fail(Fault.CAPTCHA, first=1)
    with Server(*vars(hosts).values()):
        refresh = f'<meta http-equiv="refresh" content="0; url={hosts.cookies.origin}/refreshed">'
        hops = {
            "/cookie": HttpReply.redirect(f"{hosts.cookies.origin}/a"),
            "/refresh": HttpReply.html(refresh),
            "/private": HttpReply.redirect(f"{hosts.target.origin}/private"),
            # The same server of ours, under a name that BYLINE_ONLY_HOSTS does not have.
            "/outside": HttpReply.redirect(
                hosts.target.origin.replace("127.0.0.1", "localhost") + "/out"
            ),
            "/first": HttpReply.redirect(f"{hosts.target.origin}/shared"),
            "/second": HttpReply.redirect(f"{hosts.target.origin}/shared"),
        }
        paths = dict.fromkeys(["paced", "limited", "guarded", "away"], ("/1", "/2", "/3"))
        paths |= {"delayed": ("/1", "/2", "/private"), "unsure": ("/1",), "silent": ("/1",)}
        paths |= {"flaky": ("/1",), "resolver": tuple(hops)[:-1]}
        paths["awkward"] = ("/bomb", "/archive", "/loop", "/file", "/commented", "/latin", "/gone")
        urls = {(name, p): getattr(hosts, name).origin + p for name in paths for p in paths[name]}
        delays = f"127.0.0.1=0,{host_of(hosts.paced.origin)}=0.4"
        settings = {"BYLINE_HOST_DELAYS": delays, "BYLINE_CONTACT": "office@example.org"}
        with Office(tmp_path_factory.mktemp("pages"), **settings) as office:
            office.start("crawler")
            stored = fetch_all(office, *map(PageRequest, urls.values()))
            urls["resolver", "/second"] = second = f"{hosts.resolver.origin}/second"
            stored |= fetch_all(office, PageRequest(second))
            yield SimpleNamespace(hosts=hosts, page=lambda *key: stored[urls[key]], office=office)


def gaps(host):
    return [b.time - a.time for a, b in pairwise(host.log)]


def paths(host):
    return [visit.path for visit in host.log]


def test_each_host_is_paced(crawl):
    assert len(gaps(crawl.hosts.paced)) == 3 and min(gaps(crawl.hosts.paced)) >= 0.4


def test_crawl_delay_and_disallow_are_obeyed(crawl):
    assert min(gaps(crawl.hosts.delayed)) >= 1
    assert sorted(paths(crawl.hosts.delayed)) == ["/1", "/2", "/robots.txt"]
    assert crawl.page("delayed", "/private").failure == "forbidden by robots.txt"


def test_robots_txt_that_fails_allows_nothing_and_one_that_is_absent_allows_all(crawl):
    assert set(paths(crawl.hosts.unsure)) == {"/robots.txt"}
    assert "robots.txt could not be read" in crawl.page("unsure", "/1").failure
    assert crawl.page("silent", "/1").body == ARTICLE.encode()


def test_retry_after_pauses_the_whole_host(crawl):
    log = crawl.hosts.limited.log
    assert [visit.status for visit in log] == [200, 429, 200, 200, 200]
    assert log[2].time - log[1].time >= 2


def test_a_long_retry_after_parks_the_work(crawl):
    assert len(crawl.hosts.away.log) == 2
    with crawl.office.context().database.reading() as connection:
        assert progress.first_due(connection, 1) == pytest.approx(time.time() + 7200, abs=300)


def test_a_reset_is_tried_again(crawl):
    assert crawl.page("flaky", "/1").body == ARTICLE.encode()


def test_a_captcha_ends_the_requests_to_its_host(crawl):
    assert len(crawl.hosts.guarded.log) == 2
    assert all("proof of a human" in crawl.page("guarded", p).failure for p in ("/1", "/2", "/3"))


def test_an_article_with_a_captcha_in_its_comment_form_is_a_page(crawl):
    assert crawl.page("awkward", "/commented").failure is None


def test_links_are_followed_through_cookies_and_meta_refresh(crawl):
    assert crawl.page("resolver", "/cookie").body == ARTICLE.encode()
    assert crawl.page("resolver", "/refresh").url == f"{crawl.hosts.cookies.origin}/refreshed"


def test_each_hop_meets_robots_txt_and_the_address_guard(crawl):
    assert crawl.page("resolver", "/private").failure == "forbidden by robots.txt"
    assert "BYLINE_ONLY_HOSTS" in crawl.page("resolver", "/outside").failure
    assert not {"/private", "/out"} & set(paths(crawl.hosts.target))


def test_two_links_to_one_page_fetch_it_once(crawl):
    assert crawl.page("resolver", "/second").body == ARTICLE.encode()
    assert paths(crawl.hosts.target).count("/shared") == 1


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/bomb", "the reply is over the size limit"),
        ("/archive", "the link is not a web page"),
        ("/loop", "too many redirects"),
        ("/file", "HTTP status 302"),
        ("/gone", "HTTP status 404"),
    ],
)
def test_what_is_no_page_has_its_cause(crawl, path, cause):
    assert (crawl.page("awkward", path).failure, crawl.page("awkward", path).body) == (cause, None)


def test_the_charset_is_stored_with_the_bytes(crawl):
    page = crawl.page("awkward", "/latin")
    assert page.body.decode(page.charset) == "Müller"


def test_the_user_agent_is_honest(crawl):
    agent = crawl.hosts.paced.log[0].headers["user-agent"]
    assert agent.startswith("Byline/") and "mailto:office@example.org" in agent


def extract(office, url, status):
    return office.run("extract", url, "--seeds", "A Bruni, ...", "--json", status=status)


def test_a_private_address_is_refused_unless_allowed(tmp_path):
    with Server(host := FaultyHost("campus", article)):
        office = Office(tmp_path, BYLINE_ONLY_HOSTS="")
        for spelling in ("127.0.0.1", "localhost", "2130706433"):
            refused = extract(office, host.origin.replace("127.0.0.1", spelling), 1)
            assert "BYLINE_ALLOW_PRIVATE" in refused.stderr
        assert not host.log
        office.environment["BYLINE_ALLOW_PRIVATE"] = "127.0.0.1/32"
        found = json.loads(extract(office, host.origin, 0).stdout)
    assert (found["authors"], found["complete"]) == (["Ada Bruni", "Carlo Dalla"], True)


class _Article(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(404 if "robots" in self.path else 200)
        self.send_header("Content-Length", str(len(ARTICLE)))
        self.end_headers()
        self.wfile.write(ARTICLE.encode())

    def log_message(self, *_):
        pass


class _Tunnel(socketserver.StreamRequestHandler):
    """A proxy that leads every tunnel to the one server that the test started."""

    def handle(self):
        self.server.asked.append(self.rfile.readline().decode())
        while self.rfile.readline().strip():
            pass
        self.wfile.write(b"HTTP/1.1 200 Connection established\r\n\r\n")
        with socket.create_connection(self.server.upstream) as upstream:
            other = {self.connection: upstream, upstream: self.connection}
            while data := (ready := select.select(other, [], [])[0][0]).recv(65536):
                other[ready].sendall(data)


@contextmanager
def serving(server):
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with server:
        yield server
        server.shutdown()


def test_certificates_are_verified_also_behind_a_proxy(tmp_path):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "campus.pem")
    site = ThreadingHTTPServer(("127.0.0.1", 0), _Article)
    site.socket = tls.wrap_socket(site.socket, server_side=True)
    proxy = socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Tunnel)
    proxy.asked, proxy.upstream, proxy.daemon_threads = [], site.server_address, True
    with serving(site), serving(proxy):
        url = f"https://127.0.0.1:{site.server_port}/paper"
        office = Office(tmp_path, https_proxy=f"http://127.0.0.1:{proxy.server_address[1]}")
        assert "certificate could not be verified" in extract(office, url, 1).stderr
        office.environment["SSL_CERT_FILE"] = str(tmp_path / "campus.pem")
        proxy.asked.clear()
        assert json.loads(extract(office, url, 0).stdout)["complete"]
        assert proxy.asked[0].startswith(f"CONNECT 127.0.0.1:{site.server_port}")
        office.environment["BYLINE_ONLY_HOSTS"] = "127.0.0.1,localhost"
        misnamed = extract(office, url.replace("127.0.0.1", "localhost"), 1)
        assert "certificate could not be verified" in misnamed.stderr

"""The crawler's judgements, on values alone: nothing here opens a connection."""

import asyncio
from types import SimpleNamespace

import pytest
import twisted.internet
from scrapy.http import Request, Response
from twisted.internet.error import DNSLookupError

from crawler.errors import Refused, is_bot_check
from crawler.middlewares.addresses import AddressMiddleware, AddressPolicy, parse_address
from crawler.middlewares.throttle import retry_after
from models.queue.hosts import host_of
from models.settings import Settings
from workers.pipeline.author_lookup import page_url


def allowed(host, address=None, **settings):
    try:
        policy = AddressPolicy(Settings.load({}, **settings))
        policy.check(host, parse_address(address or host))
    except Refused:
        return False
    return True


@pytest.mark.parametrize(
    "address",
    [
        *("10.0.0.1", "172.16.0.1", "192.168.1.1", "127.0.0.1", "169.254.0.1", "100.64.0.1"),
        *("0.0.0.0", "224.0.0.1", "::1", "fe80::1", "fc00::1", "::ffff:10.0.0.1", "64:ff9b::a00:1"),
    ],
)
def test_private_addresses_are_refused_as_literals_and_behind_names(address):
    assert not allowed(address) and not allowed("press.example", address)


def test_the_public_web_and_named_private_hosts_are_allowed():
    assert allowed("press.example", "93.184.216.34")
    campus = {"allow_private": "Repo.Campus.example, 10.1.0.0/16"}
    assert allowed("repo.campus.example", "10.9.9.9", **campus) and allowed("10.1.2.3", **campus)
    assert not allowed("notrepo.campus.example", "10.9.9.9", **campus)


@pytest.mark.parametrize(
    ("host", "settings", "passes"),
    [
        ("intranet", {}, False),
        ("press.example", {}, False),
        ("inner.doi.org", {}, False),
        ("doi.org", {}, True),
        ("api.openalex.org", {}, True),
        ("mirror.example", {"crossref_url": "https://Mirror.example:8443/"}, True),
        ("db.example", {"database_url": "postgresql://db.example/byline"}, False),
        ("repo.campus.example", {"allow_private": "campus.example"}, True),
        ("press.example", {"trust_proxy": "true"}, True),
    ],
)
def test_a_name_that_only_a_proxy_resolves_passes_only_if_the_settings_allow_it(
    monkeypatch, host, settings, passes
):
    def resolve(name):
        raise DNSLookupError(name)

    reactor = SimpleNamespace(resolve=resolve)
    monkeypatch.setattr(twisted.internet, "reactor", reactor, raising=False)
    monkeypatch.setenv("https_proxy", "http://127.0.0.1:1")
    spider = SimpleNamespace(feeder=SimpleNamespace(settings=Settings.load({}, **settings)))
    checking = AddressMiddleware(spider).process_request(Request(f"https://{host}/"))
    if passes:
        assert asyncio.run(checking) is None
    else:
        with pytest.raises(Refused, match="BYLINE_TRUST_PROXY"):
            asyncio.run(checking)


def test_only_hosts_shuts_out_the_rest():
    only = {"only_hosts": "127.0.0.0/8,campus.example"}
    assert allowed("127.0.3.1", **only) and allowed("www.campus.example", "10.0.0.1", **only)
    assert not allowed("press.example", "93.184.216.34", **only)


@pytest.mark.parametrize(
    ("header", "seconds"),
    [
        *((b"3", 3), (b"Thu, 01 Jan 1970 00:01:40 GMT", 40), (b"soon", None), (None, None)),
        *((b"1e999", None), (b"99999999999", 7 * 86400)),
    ],
)
def test_retry_after(header, seconds):
    assert retry_after(header, now=60) == seconds


@pytest.mark.parametrize(
    ("body", "status", "challenge"),
    [
        ('<title>Just a moment...</title><script src="/cf_chl_opt"></script>', 403, True),
        ('<p>Are you a robot?</p><div class="g-recaptcha"></div>', 200, True),
        (
            '<h1>Breaking a captcha: are you a human?</h1><p id="captcha-fig">' + "word " * 200,
            200,
            False,
        ),
        ("<h1>Forbidden</h1>", 403, False),
    ],
)
def test_bot_checks(body, status, challenge):
    assert is_bot_check(Response("http://press.example", status, body=body.encode())) is challenge


@pytest.mark.parametrize(
    ("link", "url"),
    [
        ("http://dx.doi.org/10.5555/a", "https://doi.org/10.5555/a"),
        ("https://press.example/a#authors", "https://press.example/a"),
        *(
            ("ftp://press.example/a", None),
            ("http://press.example:port/", None),
            ("http://[", None),
        ),
    ],
)
def test_links_that_are_followed(link, url):
    assert page_url(link, Settings()) == url


def test_one_host_has_one_name():
    spellings = (
        "http://Press.Example/a",
        "https://press.example.:443/b",
        "https://u@press.example",
    )
    assert set(map(host_of, spellings)) == {"press.example"}

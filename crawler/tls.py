"""Verify certificates against the system's authorities, as Python finds them."""

import ssl
from functools import cache, lru_cache
from typing import Any

from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from twisted.internet.ssl import Certificate, optionsForClientTLS, trustRootFromCertificates
from twisted.web.iweb import IPolicyForHTTPS
from zope.interface import implementer


@cache
def _authorities() -> Any:
    """Load the trusted certificates once. Twisted's default ignores the Windows store."""
    found = ssl.create_default_context().get_ca_certs(binary_form=True)
    certificates = [Certificate.load(der) for der in found]
    # A folder of certificates is not listed; OpenSSL then looks each one up as it is needed.
    return trustRootFromCertificates(certificates) if certificates else None  # type: ignore[no-untyped-call]


@lru_cache(maxsize=1000)
def _options(hostname: bytes) -> Any:
    return optionsForClientTLS(hostname.decode("ascii"), trustRoot=_authorities())


@implementer(IPolicyForHTTPS)
class _Policy:
    def creatorForNetloc(self, hostname: bytes, port: int) -> Any:
        return _options(hostname)


class VerifyingHandler(HTTP11DownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._contextFactory = _Policy()

"""Cookies, checked against the copy of the public suffix list that ships with tldextract."""

from scrapy.downloadermiddlewares import cookies
from tldextract import TLDExtract


class OfflineCookiesMiddleware(cookies.CookiesMiddleware):
    """Scrapy's cookie handling, without its download of the public suffix list.

    That download would ignore BYLINE_ONLY_HOSTS, and block the crawler with no timeout.
    """

    def __init__(self, debug: bool = False) -> None:
        super().__init__(debug)
        # Scrapy has no setting for this, and keeps its one extractor in a module variable.
        cookies._split_domain = TLDExtract(
            cache_dir=None, suffix_list_urls=(), include_psl_private_domains=True
        )

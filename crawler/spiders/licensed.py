"""The base class of the spiders of citation indexes that answer only to a subscriber's key."""

from collections.abc import Mapping
from typing import Any, ClassVar

from scrapy.http import Response

from crawler.errors import NeedsKey
from crawler.spiders.source import SourceSpider


class LicensedSpider(SourceSpider):
    key_portal: ClassVar[str]
    """The address at which a subscriber gets a key."""

    async def download(
        self,
        url: str,
        *,
        headers: Mapping[str, str] | None = None,
        meta: dict[str, Any] | None = None,
    ) -> Response:
        if not self.key:
            setting = f"BYLINE_{self.name.upper()}_KEY"
            raise NeedsKey(f"it needs a key. Get one at {self.key_portal} and set {setting}")
        return await super().download(url, headers=headers, meta=meta)


def header_number(response: Response, name: str) -> int | None:
    text = (response.headers.get(name) or b"").strip()
    return int(text) if text.removeprefix(b"-").isdigit() and len(text) < 20 else None

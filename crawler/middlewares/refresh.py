"""Meta refresh, by which some publishers forward a DOI link."""

import re

from scrapy import Request
from scrapy.downloadermiddlewares.redirect import MetaRefreshMiddleware
from scrapy.http import Response

_MAY_REFRESH = re.compile(rb"http-equiv\s*=\s*[\"']?\s*refresh", re.IGNORECASE)
_HEAD = 16 * 1024


class RefreshMiddleware(MetaRefreshMiddleware):
    """Scrapy's, which decodes the whole page, called only where the bytes show such a tag."""

    def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        if response.body[-5:].lower() == b"<meta":
            return response  # Scrapy's search for the encoding crashes on a page that stops here.
        if response.status == 200 and _MAY_REFRESH.search(response.body, 0, _HEAD):
            return super().process_response(request, response)
        return response

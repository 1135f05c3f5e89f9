"""Scrapy's settings. Those that users change are in `models.settings`."""

BOT_NAME = "byline"
SPIDER_MODULES = ["crawler.spiders"]

# At DEBUG, Scrapy writes every item, whole page included, to the log.
LOG_LEVEL = "INFO"
LOG_VERSIONS: list[str] = []

# Both listen on a port, and run Python code for whoever connects.
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
# Byline uses none of Scrapy's extensions, and importing them would slow each crawler's start.
EXTENSIONS_BASE: dict[str, int] = {}

DOWNLOAD_HANDLERS = {
    **dict.fromkeys(["file", "data", "ftp", "ftps", "s3"]),
    **dict.fromkeys(["http", "https"], "crawler.tls.VerifyingHandler"),
}
DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_MAXSIZE = 20 * 1024 * 1024
DOWNLOAD_WARNSIZE = 0
TWISTED_DNS_RESOLVER = "crawler.middlewares.addresses.GuardedResolver"
REACTOR_THREADPOOL_MAXSIZE = 20
DNS_TIMEOUT = 15

# `TaskFeeder` bounds the number of requests and `HostThrottle` paces them. Scrapy must not delay
# a request that the throttle has let through.
CONCURRENT_REQUESTS = 0
CONCURRENT_REQUESTS_PER_DOMAIN = 2000
CONCURRENT_CONNECTIONS_PER_HANDLER = 200
CONNECTION_KEEPALIVE_TIMEOUT = 30.0
RESPONSE_MAX_ACTIVE_SIZE = 0
SCHEDULER_PRIORITY_QUEUE = "scrapy.pqueues.ScrapyPriorityQueue"

REDIRECT_MAX_TIMES = 12
METAREFRESH_MAXDELAY = 15
RETRY_TIMES = 3
RETRY_GIVE_UP_LOG_LEVEL = "DEBUG"

DOWNLOADER_MIDDLEWARES = {
    "crawler.middlewares.addresses.SitesMiddleware": 40,
    "crawler.middlewares.addresses.AddressMiddleware": 50,
    "crawler.middlewares.redirects.StoredPageMiddleware": 80,
    "crawler.middlewares.robots.RobotsMiddleware": 100,
    "crawler.middlewares.redirects.RefreshMiddleware": 580,
    "crawler.middlewares.throttle.RefusalMiddleware": 585,
    "crawler.middlewares.redirects.OfflineCookiesMiddleware": 700,
    "crawler.middlewares.throttle.PaceMiddleware": 950,
    **dict.fromkeys(
        f"scrapy.downloadermiddlewares.{name}"
        for name in (
            "offsite.OffsiteMiddleware",
            "robotstxt.RobotsTxtMiddleware",
            "uriuserinfo.UriUserInfoMiddleware",
            "httpauth.HttpAuthMiddleware",
            "redirect.MetaRefreshMiddleware",
            "cookies.CookiesMiddleware",
            "stats.DownloaderStats",
        )
    ),
}

"""The downloader middlewares: allowed addresses, robots.txt, redirects and pacing."""

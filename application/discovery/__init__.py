"""Start a crawl of a site for its people, and review what it proposes."""

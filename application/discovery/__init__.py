"""Crawl a department's site, and review, correct or erase the people whom it proposes."""

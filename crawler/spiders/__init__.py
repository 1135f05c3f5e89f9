"""One spider for each source, the spiders for web pages, and their base classes."""

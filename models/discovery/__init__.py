"""The tables and queries of discovery: a crawl's options, addresses, findings and proposals."""

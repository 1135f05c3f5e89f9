"""The tables and queries of content analysis. Nothing in them counts towards a figure."""

"""The background work of content analysis. `steps` gives the order of its stages."""

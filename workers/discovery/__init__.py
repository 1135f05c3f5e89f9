"""The background work of discovery: choose addresses, read pages, and propose people."""

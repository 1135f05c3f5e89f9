"""Results as terminal text, HTML pages and files."""

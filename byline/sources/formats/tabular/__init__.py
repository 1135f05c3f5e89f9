"""Read a table of papers, whichever program exported it. `layouts.toml` describes each export."""

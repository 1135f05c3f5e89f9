"""Train the reference parser."""

"""Train the tagger that reads a researcher's profile."""

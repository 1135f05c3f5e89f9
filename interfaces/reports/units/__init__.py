"""Prepare a comparison of units for readers: its words, its findings, its charts and its table."""

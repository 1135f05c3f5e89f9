"""Decide which listings are the same paper, and group them into works."""

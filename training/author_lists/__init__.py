"""Rebuild the model that judges the author lists read from pages."""

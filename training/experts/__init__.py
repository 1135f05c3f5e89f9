"""Check the weights that score experts."""

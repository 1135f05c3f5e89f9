"""The simulated people and papers, generated from a seed."""

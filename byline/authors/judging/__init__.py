"""Decide which of the proposed lists is the paper's, and how likely it is to be right and whole."""

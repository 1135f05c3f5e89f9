"""Find experts on a subject, using a graph of authors, documents and topics."""

WEAK_SCORE = 0.2
"""A match with a lower score is weak. In training, nine in ten real authors scored more."""

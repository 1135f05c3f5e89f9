"""Each person's stored result, the table of a run's results, and its questions for review."""

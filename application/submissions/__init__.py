"""Select a run's submission to a national exercise, and keep it up to date."""

"""Review what is in doubt, make and undo decisions, and bring results up to date."""

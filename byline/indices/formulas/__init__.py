"""Custom indices: a score for each paper, and summaries of those scores."""

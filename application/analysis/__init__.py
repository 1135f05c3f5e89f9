"""Start the analysis of a roster's papers, and ask it questions."""

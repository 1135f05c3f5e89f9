"""What is known of papers: the sources' lists, works, description pages and extractions."""

"""XPath Resolution reads a byline in which each author is an element. Start reading at `path`."""

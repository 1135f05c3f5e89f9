"""Text Node Resolution reads a byline that is a run of text. Start reading at `pattern`."""

"""Read a printed list of authors, whether it stands in a page, a cell, a PDF or a reference."""

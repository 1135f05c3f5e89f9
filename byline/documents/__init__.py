"""Read what is found on the web: homepages, profiles, publication lists, PDFs and references."""

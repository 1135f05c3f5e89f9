"""Read the list of publications on a researcher's page."""

from byline.documents.publication_lists.read import read_publication_list

__all__ = ["read_publication_list"]

"""Read a reference string into its authors, title, venue and other fields."""

from byline.documents.references.parser import Reference, parse_reference, parse_references

__all__ = ["Reference", "parse_reference", "parse_references"]

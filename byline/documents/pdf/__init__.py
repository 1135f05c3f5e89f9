"""Read a PDF: whether it is a research article, its header, and its references."""

from byline.documents.pdf.document import Citation, Document, read_document
from byline.documents.pdf.extract_authors import extract_authors_from_pdf

__all__ = ["Citation", "Document", "extract_authors_from_pdf", "read_document"]

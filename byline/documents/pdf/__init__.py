"""Read PDFs: research article or not, the header, and the references with their contexts."""

from byline.documents.pdf.document import Citation, Document, read_document
from byline.documents.pdf.extract_authors import extract_authors_from_pdf

__all__ = ["Citation", "Document", "extract_authors_from_pdf", "read_document"]

"""Find experts on a subject, using a graph of authors, documents and topics."""

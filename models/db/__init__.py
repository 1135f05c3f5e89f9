"""The connection to the database, its tables, and how values are stored in them."""

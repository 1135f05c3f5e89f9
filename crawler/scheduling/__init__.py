"""Hand the database's tasks to the spiders, at the pace that each host allows."""

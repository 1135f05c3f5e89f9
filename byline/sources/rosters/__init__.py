"""The steps by which `read_roster` turns the rows of a table into members."""

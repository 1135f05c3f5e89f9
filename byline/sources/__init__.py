"""Read the services' replies and users' files into publication lists and rosters."""

"""Stand-ins for the sources and the publishers' sites."""

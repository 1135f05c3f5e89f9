"""Rosters and their runs, the researchers in them, and decisions and appeals."""

"""Parse, normalise and compare people's names."""

"""The arithmetic of each built-in index, on ranges."""

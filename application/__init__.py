"""One function for each thing that a user can do. Each owns its transaction and its rules."""

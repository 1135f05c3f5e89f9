"""The processes that do background work, and the loop that drives them."""

"""Journal and publisher lists, and the points that Norway and Poland give by them."""

"""What the tests share: servers, ways to run Byline, and the figures that it should give."""

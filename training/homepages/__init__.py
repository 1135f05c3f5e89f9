"""Train the homepage classifier, the link scorer and the ranking of homepages."""

"""The stages of an evaluation, from the sources' lists to each person's figures."""

"""Choose the best legal submission to a national exercise, under its quotas and limits."""

"""Pending work: tasks with leases, the pace of each host, and the progress of a run."""

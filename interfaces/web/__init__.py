"""The web interface: pages rendered on the server, and a JSON API."""

JOB_FUNCTION = "interfaces.web.job_functions:compute_job"
"""What workers are handed to compute the pages' jobs. They import it only when a job comes."""

"""Read the replies of the services that list papers. Each service has one module."""

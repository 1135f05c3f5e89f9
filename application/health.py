"""Whether the database is working."""

from sqlalchemy.exc import OperationalError

from workers.context import Context


def database_is_stalled(context: Context) -> bool:
    return context.database.is_stalled()


def is_database_outage(error: Exception) -> bool:
    """Whether an error means that the database does not answer, and not that Byline has a fault."""
    return isinstance(error, OperationalError)

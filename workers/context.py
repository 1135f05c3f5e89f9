"""The settings and the database, which all work needs."""

from dataclasses import dataclass

from models.access import EVERYTHING, Access
from models.db.database import Database
from models.db.private_files import protect_installation
from models.db.schema import open_database
from models.settings import Settings


@dataclass(frozen=True, slots=True)
class Context:
    settings: Settings
    database: Database
    access: Access = EVERYTHING
    """The role and scope of the account that a request is for. Commands and workers have all."""
    job_function: str | None = None
    """The function that computes jobs, as "module:name". A process without it leaves jobs alone."""

    @property
    def has_cluster(self) -> bool:
        """Whether other processes do the work that this one queues."""
        return bool(self.settings.redis_url) and not self.database.embedded

    @classmethod
    def open(cls, settings: Settings | None = None) -> "Context":
        settings = settings or Settings.load()
        database = open_database(settings)
        protect_installation(settings.home.expanduser(), database.file)
        return cls(settings, database)

    def close(self) -> None:
        self.database.close()

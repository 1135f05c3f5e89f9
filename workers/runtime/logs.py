"""Structured logs: one JSON object a line, on standard error."""

import json
import logging
from collections.abc import Callable
from datetime import UTC, datetime

from models.settings import Settings

FILE_NAME = "byline.log"
_VERBOSE_LIBRARIES = ("scrapy", "rq", "twisted", "alembic", "protego", "asyncio", "uvicorn.access")


class _JsonLines(logging.Formatter):
    def __init__(self, role: str, secrets: list[str]) -> None:
        super().__init__()
        self._role = role
        self._secrets = secrets

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "role": self._role,
            "pid": record.process,
            "logger": record.name,
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            entry["error"] = self.formatException(record.exc_info)
        line = json.dumps(entry, default=str)
        for secret in self._secrets:
            line = line.replace(secret, "[key]")
        return line


def configure(settings: Settings, role: str) -> None:
    secrets = [value for name, value in vars(settings).items() if name.endswith("_key") and value]
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonLines(role, secrets))
    handler.addFilter(_worth_keeping)
    logging.basicConfig(level=settings.log_level.upper(), handlers=[handler], force=True)
    handler.setLevel(settings.log_level.upper())


def edit_files(settings: Settings, edited: Callable[[str], str]) -> None:
    """Edit the local log and its older part in place, since processes may be appending to it."""
    for path in settings.home.expanduser().glob(f"{FILE_NAME}*"):
        text = path.read_text("utf-8", "replace")
        if (new := edited(text)) != text:
            path.write_text(new, "utf-8")


def _worth_keeping(record: logging.LogRecord) -> bool:
    """Keep only the warnings of libraries that set their own level and log every page or job."""
    return record.levelno >= logging.WARNING or not record.name.startswith(_VERBOSE_LIBRARIES)

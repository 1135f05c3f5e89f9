"""The few static files. An address changes with its content, so a browser can keep the file."""

from functools import cache
from importlib.resources import files

from interfaces.reports.html.jinja import stylesheet
from models.db.serialization import digest

TYPES = {"web.css": "text/css", "web.js": "text/javascript", "icon.svg": "image/svg+xml"}


@cache
def content_of(name: str) -> bytes:
    own = files("interfaces.web").joinpath("static", name).read_bytes()
    return stylesheet().encode() + own if name == "web.css" else own


@cache
def address_of(name: str) -> str:
    return f"/static/{name}?{digest(content_of(name)):x}"

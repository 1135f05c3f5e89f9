"""Settings, read from the BYLINE_* environment variables."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from byline.errors import BylineError

_PREFIX = "BYLINE_"

_NonNegative = Annotated[float, msgspec.Meta(ge=0, le=1e6)]
# A key goes into a request header, where a line break or a wide character has no place.
_Key = Annotated[str, msgspec.Meta(pattern=r"^[!-~]+\Z")] | None

_EXPECTED = {
    "host_delays": "hosts with their seconds, such as repo.campus.example=0.2,*=2",
    "timeout": "a number of seconds above 0",
    "keep_pages_days": "a number of days",
    "simulated": "true or false",
    "trust_proxy": "true or false",
    "log_level": "debug, info, warning or error",
    "wos_api": "expanded or starter",
}


def _usual_home() -> Path:
    import platformdirs

    return platformdirs.user_data_path("byline")


@dataclass(frozen=True)
class Settings:
    """See docs/reference/settings.md. Every process reads these, so this module stays light."""

    home: Path = field(default_factory=_usual_home)
    database_url: str | None = field(default=None, repr=False)
    redis_url: str | None = field(default=None, repr=False)

    only_hosts: tuple[str, ...] = ()
    allow_private: tuple[str, ...] = ()
    trust_proxy: bool = False
    host_delays: dict[str, _NonNegative] = field(default_factory=dict)
    timeout: Annotated[float, msgspec.Meta(gt=0, le=1e6)] = 30
    contact: _Key = None
    keep_pages_days: _NonNegative = 90
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    simulated: bool = False
    embedding_model: str = "Xenova/all-MiniLM-L6-v2"

    openalex_key: _Key = field(default=None, repr=False)
    semanticscholar_key: _Key = field(default=None, repr=False)
    scopus_key: _Key = field(default=None, repr=False)
    scopus_token: _Key = field(default=None, repr=False)
    wos_key: _Key = field(default=None, repr=False)
    wos_api: Literal["expanded", "starter"] = "expanded"

    openalex_url: str = "https://api.openalex.org"
    scholar_url: str = "https://scholar.google.com"
    crossref_url: str = "https://api.crossref.org"
    orcid_url: str = "https://pub.orcid.org"
    semanticscholar_url: str = "https://api.semanticscholar.org"
    inspire_url: str = "https://inspirehep.net"
    dblp_url: str = "https://dblp.org"
    europepmc_url: str = "https://www.ebi.ac.uk"
    arxiv_url: str = "https://export.arxiv.org"
    scopus_url: str = "https://api.elsevier.com"
    wos_url: str = "https://api.clarivate.com"
    doi_url: str = "https://doi.org"

    def apart(self, home: Path) -> "Settings":
        """These settings with an embedded database of their own."""
        return replace(self, home=home, database_url=None, redis_url=None)

    @property
    def own_database_file(self) -> Path:
        return self.home.expanduser().resolve() / "byline.db"

    @property
    def database(self) -> str:
        return self.database_url or f"sqlite:///{self.own_database_file}"

    def origin(self, service: str) -> str:
        """Where a source, or the DOI resolver, is reached."""
        return str(getattr(self, f"{service}_url")).rstrip("/")

    @property
    def origins(self) -> list[str]:
        """Where each source, and the DOI resolver, is reached."""
        names = (one.name.removesuffix("_url") for one in fields(self) if one.name.endswith("_url"))
        return [self.origin(name) for name in names if name not in {"database", "redis"}]

    @classmethod
    def load(cls, environment: Mapping[str, str] = os.environ, **given: object) -> "Settings":
        """Read the settings from the environment. Values that are `given` override it."""
        typed = {
            name.removeprefix(_PREFIX).lower(): text.strip()
            for name, text in environment.items()
            if name.startswith(_PREFIX) and text.strip()
        }
        values = {name: _parsed(name, value) for name, value in (typed | given).items()}
        try:
            return msgspec.convert(values, cls, strict=False, dec_hook=lambda _, path: Path(path))
        except msgspec.ValidationError as error:
            # The value is not repeated: it may be a key.
            name = str(error).rpartition("`$.")[2].strip("`").partition("[")[0]
            form = _EXPECTED.get(name, "one word in plain ASCII")
            raise BylineError(f"{_PREFIX}{name.upper()} must be {form}.") from None


def _parsed(name: str, value: object) -> object:
    if not isinstance(value, str):
        return value
    items = value.replace(",", " ").lower().split()
    if name == "host_delays":
        return {host or "*": gap for host, _, gap in (item.rpartition("=") for item in items)}
    if name in {"only_hosts", "allow_private"}:
        return items
    return value.lower() if name in {"log_level", "wos_api"} else value

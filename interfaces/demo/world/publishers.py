"""The simulated publishers, and how each differs from the others."""

from dataclasses import dataclass, replace
from enum import StrEnum


class PageLayout(StrEnum):
    """How a page gives its author list."""

    HIGHWIRE = "highwire"
    LINKED = "linked"
    PLAIN = "plain"
    DUBLIN_CORE = "dublin-core"
    JSON_LD = "json-ld"
    FAMILY_FIRST = "family-first"
    LAB = "lab"
    ET_AL = "et-al"


class Door(StrEnum):
    """What stands between a link and the page."""

    OPEN = "open"
    COOKIE = "cookie"
    REFRESH = "refresh"
    FORBIDDEN = "forbidden"


@dataclass(frozen=True, slots=True)
class Publisher:
    host: str
    name: str
    layout: PageLayout
    door: Door = Door.OPEN

    @property
    def gives_authors(self) -> bool:
        """Whether a polite crawler can read a long author list here."""
        return self.layout is not PageLayout.ET_AL and self.door is not Door.FORBIDDEN


_MODELS = (
    Publisher("highwire", "Simulated Science Press", PageLayout.HIGHWIRE),
    Publisher("linked", "Imaginary Academic", PageLayout.LINKED, Door.COOKIE),
    Publisher("plain", "Fictional Society Publishing", PageLayout.PLAIN),
    Publisher("dublin-core", "Mock University Press", PageLayout.DUBLIN_CORE, Door.REFRESH),
    Publisher("json-ld", "Make-Believe Open", PageLayout.JSON_LD),
    Publisher("family-first", "Invented Editions", PageLayout.FAMILY_FIRST),
    Publisher("et-al", "Pretend Digital Library", PageLayout.ET_AL),
    Publisher("forbidden", "Unreal House", PageLayout.HIGHWIRE, Door.FORBIDDEN),
    Publisher("lab", "Simulated University Laboratories", PageLayout.LAB),
)


def first_publishers(count: int) -> tuple[Publisher, ...]:
    """Nine cover every kind. Further ones repeat the kinds, as hosts "highwire-2" and so on."""
    found = []
    for number in range(count):
        lap, place = divmod(number, len(_MODELS))
        model = _MODELS[place]
        again = replace(model, host=f"{model.host}-{lap + 1}", name=f"{model.name} {lap + 1}")
        found.append(again if lap else model)
    return tuple(found)

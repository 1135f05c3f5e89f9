"""What the stand-ins share: the current world, each other's addresses, and word matching."""

import re
import unicodedata
from dataclasses import dataclass, field

from interfaces.demo.world.truth import World

_WORD = re.compile(r"[a-z0-9]+")


@dataclass
class SharedState:
    world: World
    origins: dict[str, str] = field(default_factory=dict)
    """By host name."""


def words_of(text: str) -> set[str]:
    """As a search engine sees them: without case, accents or order."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return set(_WORD.findall(plain.lower()))

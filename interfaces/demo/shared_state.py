"""What the simulated services share: their world, their addresses, and how they search."""

import re
import unicodedata
from dataclasses import dataclass, field

from interfaces.demo.generate import World

_WORD = re.compile(r"[a-z0-9]+")


@dataclass
class SharedState:
    """What the simulated services share: the current world and each other's addresses."""

    world: World
    origins: dict[str, str] = field(default_factory=dict)
    """Each host's address, by its name."""


def words_of(text: str) -> set[str]:
    """Return a text's words as a search engine sees them: without case, accents or order."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return set(_WORD.findall(plain.lower()))

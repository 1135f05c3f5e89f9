"""What a homepage says of its owner."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class ProfileDetail:
    value: str
    source: str
    """The text or link that it came from."""


@dataclass(frozen=True, slots=True)
class Profile:
    """A part is None where the page does not give it. Identifiers are bare, without a scheme."""

    name: ProfileDetail | None = None
    position: ProfileDetail | None = None
    affiliation: ProfileDetail | None = None
    university: ProfileDetail | None = None
    orcid: ProfileDetail | None = None
    scholar: ProfileDetail | None = None
    dblp: ProfileDetail | None = None
    email: ProfileDetail | None = None
    phone: ProfileDetail | None = None
    fax: ProfileDetail | None = None
    research: ProfileDetail | None = None
    """The passage that says what they work on."""

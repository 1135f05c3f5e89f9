"""An exercise's file, and the settings that fill it in."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files
from typing import Any

import msgspec

from byline.errors import BylineError
from byline.indices.exercises.scheme import Scheme, Setting
from byline.indices.index import Index

MOST_CHARACTERS = 200_000

Choices = Mapping[str, str] | Iterable[tuple[str, str]]
"""What a user set, by the setting's name."""


@dataclass(frozen=True, slots=True)
class Exercise:
    """`text` is the whole definition, so storing it is enough to load the exercise again."""

    name: str
    title: str
    dated: str
    settings: tuple[tuple[str, Setting], ...]
    text: str

    def values(self, chosen: Choices = ()) -> tuple[tuple[str, str | int], ...]:
        """Every setting with the value in force."""
        known = dict(self.settings)
        values = {name: setting.default for name, setting in self.settings}
        for typed, text in dict(chosen).items():
            name = typed.strip().casefold().replace("-", "_")
            if name not in known:
                advice = f"Its settings are {', '.join(known)}." if known else "It has none."
                raise BylineError(f"The exercise {self.name} has no setting {typed!r}. {advice}")
            values[name] = _value(name, known[name], str(text).strip())
        return tuple(values.items())

    def scheme(self, chosen: Choices = ()) -> Scheme:
        """The rules under these settings. Call it early: it raises on any setting that is wrong."""
        return _scheme(self.text, self.values(chosen), f"The exercise {self.name}")

    def needs_thresholds(self, chosen: Choices = ()) -> bool:
        return any(indicator.threshold is None for indicator in self.scheme(chosen).indicators)

    def needs_citing_works(self, chosen: Choices = ()) -> bool:
        return any(index.needs_citing_works for index in self._indices(chosen))

    def needs_authors(self, chosen: Choices = ()) -> bool:
        return any(index.needs_authors for index in self._indices(chosen))

    def _indices(self, chosen: Choices) -> list[Index]:
        return [indicator.entry for indicator in self.scheme(chosen).indicators]


def shipped_exercises() -> tuple[str, ...]:
    names = (entry.name for entry in files(__package__).iterdir())
    return tuple(sorted(name.removesuffix(".toml") for name in names if name.endswith(".toml")))


def load_exercise(name_or_text: str, filename: str = "The exercise's file") -> Exercise:
    """A shipped exercise by name, or any exercise from the text of its file."""
    text = name_or_text.removeprefix("\ufeff")
    if "=" not in text:
        name = text.strip().casefold()
        if name not in shipped_exercises():
            raise BylineError(
                f"There is no exercise called {text[:60]!r}. Choose from "
                f"{', '.join(shipped_exercises())}, or give a .toml file."
            )
        text = files(__package__).joinpath(f"{name}.toml").read_text(encoding="utf-8")
    try:
        declared = _document(text, filename).get("settings", {})
        settings = msgspec.convert(declared, dict[str, Setting])
    except msgspec.ValidationError as error:
        raise BylineError(f"{filename}, under [settings]: {error}. Correct it.") from None
    defaults = tuple((name, setting.default) for name, setting in settings.items())
    scheme = _scheme(text, defaults, filename)
    return Exercise(scheme.name, scheme.title, scheme.dated, tuple(settings.items()), text)


def _value(name: str, setting: Setting, text: str) -> str | int:
    if setting.choices:
        matching = [choice for choice in setting.choices if choice.casefold() == text.casefold()]
        if not matching:
            raise BylineError(
                f"{name} cannot be {text!r}. Choose from {', '.join(setting.choices)}."
            )
        return matching[0]
    if isinstance(setting.default, str):
        return text
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise BylineError(f"{name} cannot be {text!r}. Give a whole number.")
    return int(text)


def _document(text: str, filename: str) -> dict[str, Any]:
    if len(text) > MOST_CHARACTERS:
        raise BylineError(f"{filename} has more than {MOST_CHARACTERS:,} characters. Shorten it.")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise BylineError(f"{filename} is not valid TOML: {error}. Correct it.") from None


@lru_cache(maxsize=64)
def _scheme(text: str, values: tuple[tuple[str, str | int], ...], filename: str) -> Scheme:
    document = _document(text, filename)
    document.pop("settings", None)
    try:
        return msgspec.convert(_filled(document, dict(values), filename), Scheme)
    except (msgspec.ValidationError, RecursionError) as error:
        problem, _, path = str(error).partition(" - at `$.")
        place = re.sub(
            r"\[(\d+)\]", lambda m: f" no. {int(m[1]) + 1}", path.rstrip("`").replace(".", ", ")
        )
        where = f", at {place}" if place else ""
        raise BylineError(f"{filename}{where}: {problem}") from None


def _filled(part: object, values: dict[str, str | int], filename: str) -> object:
    """A value written as "$name" stands for that setting."""
    if isinstance(part, dict):
        return {key: _filled(value, values, filename) for key, value in part.items()}
    if isinstance(part, list):
        return [_filled(value, values, filename) for value in part]
    if isinstance(part, str) and part.startswith("$"):
        if part[1:] not in values:
            raise BylineError(f"{filename} uses {part}. Declare it under [settings.{part[1:]}].")
        return values[part[1:]]
    return part

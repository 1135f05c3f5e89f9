"""Find the files that a roster names among those uploaded with it, and nowhere else."""

import unicodedata
from collections.abc import Iterable, Sequence

from byline.errors import BylineError

_Parts = tuple[str, ...]


def _parts(path: str) -> _Parts:
    # macOS spells an accented name in another way than a spreadsheet does.
    plain = unicodedata.normalize("NFC", path).casefold().replace("\\", "/")
    return tuple(part for part in map(str.strip, plain.split("/")) if part not in {"", "."})


def _fit(one: _Parts, other: _Parts) -> bool:
    """A browser sends a file's name alone, or its path from the folder that was picked."""
    shorter = min(len(one), len(other))
    return one[-shorter:] == other[-shorter:]


class Uploaded:
    """An upload that could be either of two people's is given to neither."""

    def __init__(self, uploaded: Sequence[str], named: Iterable[str]) -> None:
        self._uploads: dict[_Parts, list[tuple[int, _Parts]]] = {}
        self._named: dict[_Parts, set[_Parts]] = {}
        for place, path in enumerate(map(_parts, uploaded)):
            self._uploads.setdefault(path[-1:], []).append((place, path))
        for path in map(_parts, named):
            self._named.setdefault(path[-1:], set()).add(path)

    def place_of(self, name: str) -> int:
        """Its place among the uploads."""
        wanted = _parts(name)
        found = [pair for pair in self._uploads.get(wanted[-1:], ()) if _fit(pair[1], wanted)]
        if not wanted or not found:
            raise BylineError(f"{name} was not uploaded with the roster. Upload both again.")
        (place, path), *rivals = found
        if rivals or any(_fit(path, other) for other in self._named[wanted[-1:]] - {wanted}):
            raise BylineError(
                f"{name} cannot be told from another file of the same name. "
                "Upload the whole folder, or give each file a name of its own."
            )
        return place

"""Each machine keeps a copy of an expert index as a file, of which a query maps only a little.

The database has the index itself, so the folder can be emptied at any time.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from shutil import rmtree
from tempfile import TemporaryDirectory
from time import time
from typing import TYPE_CHECKING

from byline import topics
from byline.errors import BylineError
from models.analysis import analyses
from models.db.private_files import seal
from workers.context import Context

if TYPE_CHECKING:
    from byline.topics.experts.graph import Embed

_DRAFT = "draft-"
_ABANDONED_S = 600


def _folder(context: Context) -> Path:
    return context.settings.home.expanduser() / "indexes"


def _path_of(context: Context, digest: int) -> Path:
    return _folder(context) / f"{digest:x}.index"


@contextmanager
def drafting(context: Context, digest: int) -> Iterator[Path]:
    """Gives a path to write to, which becomes this machine's copy if all goes well."""
    path = _path_of(context, digest)
    for each in (path.parent.parent, path.parent):
        each.mkdir(mode=0o700, parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=_DRAFT, dir=path.parent) as folder:
        yield (draft := Path(folder, "index"))
        seal(draft)
        draft.replace(path)


def opened(context: Context, digest: int, embed: "Embed | None" = None) -> "topics.ExpertIndex":
    reader, path = topics.ExpertIndex.open, _path_of(context, digest)
    with suppress(BylineError):
        return reader(path, embed=embed)
    with drafting(context, digest) as draft, context.database.snapshot() as connection:
        with draft.open("wb") as file:
            file.writelines(analyses.index(connection, digest))
        if not draft.stat().st_size:
            raise BylineError("The analysis has just changed. Ask again.")
    try:
        return reader(path, embed=embed)
    except BylineError:
        raise BylineError(
            "Another version of Byline made this expert index. Analyse again, to rebuild it."
        ) from None


def sweep(context: Context) -> None:
    """Delete the copies of indexes that were replaced or erased, and those left half made."""
    if not (found := list(_folder(context).glob("*"))):
        return
    with context.database.reading() as connection:
        current = {f"{digest:x}" for digest in analyses.index_digests(connection)}
    for path in (path for path in found if path.stem not in current):
        # Windows keeps a file that another process has mapped, until the next sweep.
        with suppress(OSError):
            if path.suffix == ".index":
                path.unlink()
            elif path.name.startswith(_DRAFT) and time() - path.stat().st_mtime > _ABANDONED_S:
                rmtree(path)

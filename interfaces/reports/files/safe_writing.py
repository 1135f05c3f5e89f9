"""Files appear whole and private or not at all, and never in place of somebody else's."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from byline.errors import BylineError
from models.db.private_files import seal

CREATOR = "Byline"
_CSV_OPENING = "\ufeffno,name,staff_id,".encode()
_HTML_MARK = f'<meta name="generator" content="{CREATOR}'.encode()
_ENOUGH_TO_TELL = 2000


def check_not_a_file(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise BylineError(f"{folder} is a file, where a folder is needed. Give another name.")


@contextmanager
def scratch_folder(folder: Path) -> Iterator[Path]:
    """A scratch folder inside `folder`, since only a rename within one disk is atomic."""
    check_not_a_file(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".byline-", dir=folder) as scratch:
        yield Path(scratch)


@contextmanager
def replacing(path: Path, *, force: bool | None = None) -> Iterator[Path]:
    """Gives a path to write to, which becomes `path` if all goes well."""
    check_replaceable(path.expanduser(), force=force)
    # Through a link, it is the file that is replaced, and not the link.
    path = path.expanduser().resolve()
    with scratch_folder(path.parent) as scratch:
        yield scratch / path.name
        move_into_place(scratch / path.name, path)


def move_into_place(draft: Path, path: Path) -> None:
    seal(draft)
    try:
        draft.replace(path)
    except PermissionError:
        raise BylineError(f"{path} cannot be replaced. Close it if it is open.") from None


def check_replaceable(path: Path, *, force: bool | None = None) -> None:
    """A roster or a list of papers can have the very name that is about to be written.

    `force` is None for a command that has no such option.
    """
    if path.exists() and not path.is_file():
        raise BylineError(f"{path} is not a file. Give a file's name.")
    if path.exists() and not force and not _is_a_report(path):
        last = "or write elsewhere" if force is None else "write elsewhere, or give --force"
        raise BylineError(f"{path} exists, and would be lost. Move it, {last}.")


def _is_a_report(path: Path) -> bool:
    if zipfile.is_zipfile(path):
        try:
            with zipfile.ZipFile(path) as book, book.open("docProps/core.xml") as properties:
                return f">{CREATOR}</".encode() in properties.read(_ENOUGH_TO_TELL)
        except (KeyError, zipfile.BadZipFile):
            return False
    with path.open("rb") as file:
        opening = file.read(_ENOUGH_TO_TELL)
    return not opening or opening.startswith(_CSV_OPENING) or _HTML_MARK in opening

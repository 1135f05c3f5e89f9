"""Write files so that each is complete and private, and never replaces a user's own file."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from byline.errors import BylineError
from models.db.private_files import seal

CREATOR = "Byline"
_CSV_OPENINGS = tuple(
    f"\ufeff{headings},".encode()
    for headings in (
        "no,name,staff_id",
        "level,unit,institution,year",
        "Researcher,Staff id,Author id,Printed as",
        "Author,Author ids,Papers,Latest year",
        "Citations,Year,Title,First authors,Record",
    )
)
_HTML_MARK = f'<meta name="generator" content="{CREATOR}'.encode()
_ENOUGH_TO_TELL = 2000


def check_not_a_file(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise BylineError(f"{folder} is a file, where a folder is needed. Give another name.")


@contextmanager
def scratch_folder(folder: Path) -> Iterator[Path]:
    """Make a temporary folder inside `folder`, since a rename is atomic only within one disk."""
    check_not_a_file(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".byline-", dir=folder) as scratch:
        yield Path(scratch)


@contextmanager
def replacing(path: Path, *, force: bool | None = None) -> Iterator[Path]:
    """Give a temporary path to write to. It becomes `path` if the block ends without an error."""
    check_replaceable(path.expanduser(), force=force)
    # If the path is a symbolic link, replace its target and keep the link.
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
    """Refuse to replace a file that is not one of Byline's reports, such as the user's roster.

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
    return not opening or opening.startswith(_CSV_OPENINGS) or _HTML_MARK in opening

"""Proposals as a roster and publication files, which `byline evaluate` reads."""

import json
import zipfile
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from application.discovery.discoveries import ROSTER_FILE
from byline.errors import BylineError
from byline.names.folding import words
from byline.sources.export import to_csl_json
from byline.sources.formats.csl import HOMEPAGE
from interfaces.reports.files.csv_files import csv_bytes
from interfaces.reports.files.safe_writing import check_not_a_file, move_into_place, scratch_folder
from models.discovery.edits import ID_SCHEMES
from models.discovery.proposals import Proposal, Review, Reviewed

EVIDENCE = "evidence.json"

_WRITTEN = ".byline-discovery.json"
_EDITED = {name: name for name in ID_SCHEMES} | {
    "affiliation": "institution",
    "department": "department",
}
"""A roster's headings, and the editable details that fill them."""
_DETAILS = {"rank": "position", "research description": "research"}
"""Its further headings, and the parts of a profile that fill them."""
_CONTACT = {name: name for name in ("email", "phone", "fax")}


def roster_files(people: Sequence[Reviewed], *, accepted_only: bool = False) -> dict[str, bytes]:
    """Return each file's content by its path. People who were rejected are left out."""
    wanted = {Review.ACCEPTED} if accepted_only else {Review.ACCEPTED, Review.PROPOSED}
    chosen = [each for each in people if each.review in wanted]
    contact = any(getattr(each.proposal.profile, part) for each in chosen for part in _CONTACT)
    details = _DETAILS | (_CONTACT if contact else {})
    files = {}
    rows: list[Sequence[str | None]] = [
        ["name", "homepage", "publications", *_EDITED, *details, "review"]
    ]
    for each in chosen:
        person, path = each.proposal, ""
        if person.ticked_papers:
            path = f"publications/{'-'.join(words(person.name))[:40]}-{person.key}.json"
            files[path] = _publications(person)
        found = (getattr(person.profile, part) for part in details.values())
        cells = [person.name, person.details["homepage"], path]
        cells += (person.details[name] for name in _EDITED.values())
        rows.append([*cells, *(d and d.value for d in found), each.review.value])
    return files | {ROSTER_FILE: csv_bytes(rows)}


def _publications(person: Proposal) -> bytes:
    items = json.loads(to_csl_json(paper.listing for paper in person.ticked_papers))
    content = {HOMEPAGE: person.homepages[0].url, "items": items}
    return json.dumps(content, ensure_ascii=False, indent=2).encode(errors="replace") + b"\n"


def write_archive(path: Path, files: dict[str, bytes]) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)


def check_folder(folder: Path, names: Sequence[str] = (ROSTER_FILE, EVIDENCE)) -> None:
    """Refuse to replace a file that is no longer as Byline wrote it, since users edit these."""
    check_not_a_file(folder)
    untouched = _untouched(folder)
    for name in names:
        if (folder / name).exists() and name not in untouched:
            raise BylineError(f"{folder / name} would be lost. Move it, or write elsewhere.")


def write_files(folder: Path, files: dict[str, bytes]) -> None:
    """Write the files, and delete earlier ones of people who have since been rejected."""
    check_folder(folder, list(files))
    stale = _untouched(folder) - files.keys()
    digests = {name: sha256(data).hexdigest() for name, data in files.items()}
    with scratch_folder(folder) as scratch:
        contents = files | {_WRITTEN: json.dumps(digests).encode()}
        # All are written before any is moved, so that a full disk leaves the folder as it was.
        for number, data in enumerate(contents.values()):
            (scratch / str(number)).write_bytes(data)
        for number, name in enumerate(contents):
            (folder / name).parent.mkdir(exist_ok=True)
            move_into_place(scratch / str(number), folder / name)
    for name in stale:
        (folder / name).unlink()


def _untouched(folder: Path) -> set[str]:
    try:
        written = dict(json.loads((folder / _WRITTEN).read_bytes()))
    except (OSError, ValueError, TypeError):
        return set()
    present = (folder / ROSTER_FILE, folder / EVIDENCE, *folder.glob("publications/*.json"))
    named = {path.relative_to(folder).as_posix(): path for path in present if path.is_file()}
    return {
        n for n, path in named.items() if written.get(n) == sha256(path.read_bytes()).hexdigest()
    }

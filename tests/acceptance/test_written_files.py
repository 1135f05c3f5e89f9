"""Files that Byline writes are private, and appear whole or not at all when the disk is full."""

import os
import resource
import sqlite3
import stat
import subprocess
import tarfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from byline.errors import BylineError
from tests.acceptance.test_release import ARCHIVE, byline, indices
from tests.support.commands import program


@pytest.fixture(autouse=True)
def _installation(tmp_path, monkeypatch):
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BYLINE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("BYLINE_ONLY_HOSTS", "nowhere.invalid")
    usual = os.umask(0o022)
    Path("out").mkdir()
    byline("database migrate")
    yield
    os.umask(usual)


@contextmanager
def files_limited_to(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def open_to_others(paths):
    assert paths
    return [str(path) for path in paths if Path(path).stat().st_mode & 0o077]


@pytest.mark.parametrize("share", [0.1, 0.6, 0.99])
def test_a_backup_that_does_not_fit_fails_and_leaves_nothing(share):
    byline("database backup whole.db")
    with files_limited_to(int(share * Path("whole.db").stat().st_size)), pytest.raises(BylineError):
        byline("database backup out/monday.db")
    assert list(Path("out").iterdir()) == []


def test_a_backup_needs_no_more_room_than_its_size_and_restoring_leaves_it_alone(monkeypatch):
    byline("database backup whole.db")
    with files_limited_to(Path("whole.db").stat().st_size):
        byline("database backup out/monday.db")
    figures, written = indices(2), Path("out/monday.db").read_bytes()
    monkeypatch.setenv("BYLINE_HOME", "restored")
    byline("database restore out/monday.db")
    assert indices(2) == figures
    assert {path.name: path.read_bytes() for path in Path("out").iterdir()} == {
        "monday.db": written
    }


def test_a_backup_that_the_disk_did_not_keep_is_not_named(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda file: os.ftruncate(file, os.fstat(file).st_size // 2))
    with pytest.raises(BylineError):
        byline("database backup out/monday.db")
    assert list(Path("out").iterdir()) == []


def test_a_damaged_backup_is_refused_and_the_database_stays_empty(monkeypatch):
    whole = Path("backup.db").read_bytes()
    Path("cut.db").write_bytes(whole[: len(whole) // 2])
    monkeypatch.setenv("BYLINE_HOME", "restored")
    with pytest.raises(BylineError, match=r"cut\.db"):
        byline("database restore cut.db")
    byline("database restore backup.db")
    assert len(indices(2)) == 6


WRITERS = [
    "freeze out/2027.byline --run 2",
    "report 2 --out out",
    "report 2 --csv out/table.csv",
    "dossier SIM-00002 out/dossier.html --run 2",
    "export out/works.bib --run 2",
    "discovery show --run 5 --out out",
]


@pytest.mark.parametrize("line", WRITERS)
def test_output_that_does_not_fit_leaves_nothing_and_output_that_does_is_private(line):
    byline(line.replace(" out", " first"))
    written = [path for path in Path("first").rglob("*") if path.is_file()]
    # An open connection keeps SQLite's side files, which could not be made under the limit.
    with closing(sqlite3.connect("home/byline.db")) as database:
        database.execute("SELECT * FROM runs").fetchall()
        largest = max(path.stat().st_size for path in written)
        with files_limited_to(largest - 200), pytest.raises(OSError, match="too large"):
            byline(line)
    assert list(Path("out").iterdir()) == []
    assert open_to_others(written) == []


@pytest.mark.parametrize("line", ["appeal link --everyone", "person export SIM-00002"])
def test_personal_data_that_the_shell_sends_to_a_file_is_private(line):
    with Path("sent").open("wb") as file:
        subprocess.run([program("byline"), *line.split(), "--run", "2"], stdout=file, check=True)
    assert b"SIM-00002" in Path("sent").read_bytes()
    assert open_to_others(["sent"]) == []


def test_an_installation_that_everyone_could_read_becomes_private():
    Path("home/byline.log").touch()
    with closing(sqlite3.connect("home/byline.db")) as database:
        database.execute("SELECT * FROM runs").fetchall()
        paths = [Path("home"), *Path("home").iterdir()]
        assert Path("home/byline.db-wal") in paths
        for path in paths:
            path.chmod(0o755 if path.is_dir() else 0o644)
        byline("status")
        assert open_to_others(paths) == []


def test_a_home_with_other_uses_and_a_database_shared_with_a_group_are_left_alone():
    Path("home/notes.txt").touch()
    modes = {Path("home"): 0o755, Path("home/byline.db"): 0o660}
    for path, mode in modes.items():
        path.chmod(mode)
    byline("status")
    assert {path: stat.S_IMODE(path.stat().st_mode) for path in modes} == modes

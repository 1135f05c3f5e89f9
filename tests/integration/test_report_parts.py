"""A large report is made by several processes, and from temporary files."""

import os
import shutil
from io import BytesIO

from application.results import report_of
from byline import spooling
from byline.results import parts
from byline.results.frozen import freeze
from byline.units import crediting
from interfaces.reports.files.folder import write_folder
from tests.support.pipeline import Bench, listing, member


def test_the_files_have_the_same_bytes_whatever_the_number_of_processes(tmp_path, monkeypatch):
    bench = Bench(f"sqlite:///{tmp_path / 'byline.db'}", tmp_path)
    names = ["Ada Bruni", "Carlo Dalla", "Eva Fodor", "Gus Holm", "Ida Jung"]
    shared = listing("Tidal heating of icy moons", 30, "; ".join(names), fwci=2.0)
    for number, name in enumerate(names):
        own = listing(f"Notes of {name}", number, name, fwci=number / 3)
        bench.answers["openalex", f"A{number}"] = [shared, own]
    bench.evaluate(*(member(name, openalex=f"A{number}") for number, name in enumerate(names)))

    def made(folder):
        write_folder(report := report_of(bench.context, bench.run), folder, rank=True)
        freeze(report, frozen := BytesIO())
        return {path.name: path.read_bytes() for path in folder.iterdir()}, frozen.getvalue()

    alone, pools, in_processes = made(tmp_path / "alone"), [], parts._in_processes
    monkeypatch.setattr(parts, "_PEOPLE_IN_A_PART", 2)
    monkeypatch.setattr(parts, "_PARTS_FOR_A_PROCESS", 1)
    monkeypatch.setattr(parts, "usable_cores", lambda: 2)
    monkeypatch.setattr(parts, "_in_processes", lambda *a: pools.append(a) or in_processes(*a))
    monkeypatch.setattr(spooling, "_IN_MEMORY", 1)
    monkeypatch.setattr(crediting, "_MOST_ROWS_KEPT", 0)
    assert made(tmp_path / "together") == alone and len(pools) == 2
    bench.database.close()


def test_a_folder_that_a_killed_process_left_is_deleted_at_once(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with spooling.temporary_folder() as in_use:
        (in_use / "report").write_text("Ada Bruni")
        # A copy has the same files, and no process that holds its lock.
        for name in ("byline-spool-left", "byline-notes"):
            shutil.copytree(in_use.parent, tmp_path / name)
        spooling.delete_abandoned_folders()
        assert set(tmp_path.iterdir()) == {in_use.parent, tmp_path / "byline-notes"}
        assert (in_use / "report").exists()


def test_a_process_that_tries_the_lock_does_not_fail_the_one_that_is_finishing(
    tmp_path, monkeypatch
):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    remove = os.rmdir

    def remove_after_the_lock_was_tried(path, **options):
        (in_use.parent / "lock").touch()
        remove(path, **options)

    with spooling.temporary_folder() as in_use:
        (in_use / "report").write_text("Ada Bruni")
        monkeypatch.setattr(os, "rmdir", remove_after_the_lock_was_tried)
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["lock"]

"""The schema, backups, and one person's data."""

import json
from contextlib import closing
from importlib.resources import files

import msgspec
import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from sqlalchemy import MetaData, Row, Table, insert, inspect, select, text

from application import maintenance, personal_data
from byline.errors import BylineError
from models.db import schema
from models.db.database import Database
from models.db.serialization import compress, decompress, unpack
from tests.support.pipeline import Bench, listing, member, page

ADA, CARLO = member("Ada Bruni", openalex="A1"), member("Carlo Dalla", openalex="A2")
URL = "https://press.example/dunes"


@pytest.fixture
def filled(bench):
    shared = listing("Tidal heating of icy moons", 30, "A. B.; Carlo Dalla")
    own = listing("Migration of barchan dunes", 9, "Ada Bruni; ...", urls=(URL,))
    bench.answers = {("openalex", "A1"): [shared, own], ("openalex", "A2"): [shared]}
    bench.pages[URL] = page(own.title, "Ada Bruni", "Eva Fermo")
    bench.evaluate(ADA, CARLO)
    bench.decider("Bruni").confirm("barchan")
    return bench


def contents(bench):
    with bench.database.reading() as connection:
        return {
            t.name: sorted(connection.execute(select(t)), key=repr)
            for t in schema.METADATA.sorted_tables
        }


def assert_has_the_declared_tables(connection):
    assert schema.revision(connection) == schema.REVISION
    found = MigrationContext.configure(connection, opts={"include_name": schema.is_declared})
    assert compare_metadata(found, schema.METADATA) == []


def test_a_new_database_has_the_declared_tables(bench):
    with bench.database.reading() as connection:
        assert_has_the_declared_tables(connection)


def test_the_migrations_give_the_same_sqlite_database_as_creating_it_directly(tmp_path):
    # Alembic compares none of these: triggers, conditions of indexes, and options of tables.
    beyond_columns = text(
        "SELECT name, CASE type WHEN 'table' THEN (sql LIKE '%AUTOINCREMENT%') "
        "|| (sql LIKE '%WITHOUT ROWID%') ELSE sql END FROM sqlite_master ORDER BY name"
    )
    with closing(Database(f"sqlite:///{tmp_path}/old.db")) as old, old.writing() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(files("migrations")))
        command.upgrade(config, "head")
        assert_has_the_declared_tables(connection)
        migrated = connection.execute(beyond_columns).all()
    with closing(schema.open_address(f"sqlite:///{tmp_path}/new.db")) as new, new.reading() as read:
        assert read.execute(beyond_columns).all() == migrated


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
@pytest.mark.parametrize("restoring", [False, True])
def test_a_database_of_the_first_schema_keeps_its_results_and_decisions(
    filled, restoring, tmp_path
):
    filled.decider("Bruni").reject("tidal")
    old = tmp_path / "old.db"
    with closing(Database(f"sqlite:///{old}")) as database, database.writing() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(files("migrations")))
        command.upgrade(config, "0001")
        stored = {name: [*map(Row._asdict, rows)] for name, rows in contents(filled).items()}
        # Each entry then held its own row.
        lists = {each["id"]: unpack(each["rows"] or b"[]", list) for each in stored["lists"]}
        for entry in stored["entries"]:
            row = json.dumps(lists[entry["list_id"]][entry["position"]][1]).encode()
            entry["data"] = compress(row) if entry["position"] else row
        for name, rows in stored.items():
            if rows and inspect(connection).has_table(name):
                connection.execute(insert(Table(name, MetaData(), autoload_with=connection)), rows)
    as_written = old.read_bytes()
    upgraded = Bench(f"sqlite:///{tmp_path / 'new.db' if restoring else old}", tmp_path)
    if restoring:
        maintenance.restore(upgraded.context, old)
        assert old.read_bytes() == as_written
    before = filled.people()["Ada Bruni"]
    assert upgraded.people(filled.run)["Ada Bruni"] == before
    assert upgraded.evaluate(ADA, CARLO)["Ada Bruni"].assessment == before.assessment
    assert not upgraded.asked
    upgraded.database.close()


def test_a_newer_database_is_refused(bench, database_url):
    with bench.database.writing() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(BylineError, match="Upgrade Byline"):
        schema.open_address(database_url)


@pytest.mark.parametrize("target", ["sqlite", "postgres"])
def test_a_backup_restores_whole_into_either_database(filled, target, tmp_path, request):
    maintenance.back_up(filled.context, tmp_path / "backup.db")
    url = f"sqlite:///{tmp_path}/new.db"
    restored = Bench(
        url if target == "sqlite" else request.getfixturevalue(target).new_database(), tmp_path
    )
    maintenance.restore(restored.context, tmp_path / "backup.db")
    assert contents(restored) == contents(filled)
    people = restored.evaluate(ADA, CARLO, member("Eva Fermo", openalex="A3"))
    assert people["Ada Bruni"].indices == filled.people()["Ada Bruni"].indices
    assert restored.asked == [("openalex", "A3")]
    with pytest.raises(BylineError, match="not empty"):
        maintenance.restore(restored.context, tmp_path / "backup.db")
    restored.database.close()


def test_a_backup_overwrites_nothing_and_another_file_is_no_backup(bench, tmp_path):
    (tmp_path / "notes.txt").write_text("notes")
    with pytest.raises(BylineError, match="would be lost"):
        maintenance.back_up(bench.context, tmp_path / "notes.txt")
    with pytest.raises(BylineError, match="not a backup"):
        maintenance.restore(bench.context, tmp_path / "notes.txt")


def test_an_export_has_the_persons_data_and_nobody_elses(filled):
    data = personal_data.export(filled.context, filled.people()["Ada Bruni"].researcher_id)
    assert (len(data.runs), len(data.lists[0].listings), len(data.decisions)) == (1, 2, 1)
    assert data.scores and b"openalex:A2" not in msgspec.json.encode(data)


def test_erasing_leaves_no_trace_and_the_colleague_as_they_were(filled):
    def stored():
        cells = [cell for rows in contents(filled).values() for row in rows for cell in row]
        packed = [cell for cell in cells if isinstance(cell, bytes) and cell[:2] == b"\x28\xb5"]
        return repr([*cells, *map(decompress, packed)])

    before = filled.people()
    assert "Bruni" in stored() and "barchan" in stored()
    personal_data.erase(filled.context, before["Ada Bruni"].researcher_id)
    assert not [trace for trace in ("Bruni", "barchan", ":A1") if trace in stored()]
    assert list(filled.people()) == ["Carlo Dalla"]
    assert filled.evaluate(CARLO)["Carlo Dalla"].indices == before["Carlo Dalla"].indices

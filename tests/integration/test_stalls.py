"""A frozen process holds up no other for longer than a lease, and long work is left alone."""

import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import select
from sqlalchemy.exc import OperationalError

from models.papers.works import WORKS_LOCK
from models.queue import tasks
from models.settings import Settings
from workers.context import Context
from workers.runtime.monitoring import Condition, conditions, health
from workers.runtime.supervisor import ProcessRole, Supervisor

LEASE_S, HEARTBEAT_S = 2.0, 0.4

FREEZING = """
import os, signal, sys
from models.db.database import Database
from models.papers.works import WORKS_LOCK
from models.queue import tasks

url, tasks.LEASE_S, moment = sys.argv[1], float(sys.argv[2]), sys.argv[3]
with Database(url).writing(WORKS_LOCK) as connection:
    if moment == "receiving":
        rows = b"SELECT repeat('x', 1000) FROM generate_series(1, 100000)"
        connection.connection.driver_connection.pgconn.send_query(rows)
    print("locked", flush=True)
    os.kill(os.getpid(), signal.SIGSTOP)
    connection.exec_driver_sql("SELECT 1")
"""

on_postgres = pytest.mark.parametrize("database_url", ["postgres"], indirect=True)
on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


@pytest.fixture
def context(database_url, tmp_path, monkeypatch):
    monkeypatch.setattr(tasks, "LEASE_S", LEASE_S)
    monkeypatch.setattr(tasks, "HEARTBEAT_S", HEARTBEAT_S)
    context = Context.open(Settings.load(home=tmp_path, database_url=database_url))
    with closing(context.database):
        yield context


@pytest.fixture
def threads():
    with ThreadPoolExecutor() as pool:
        yield pool


@pytest.fixture
def freeze(context, database_url, threads):
    """Starts a process that takes the works lock and stops. It is ended before `threads` are."""
    started = []

    def start(moment="idle", lease=LEASE_S):
        command = [sys.executable, "-c", FREEZING, database_url, str(lease), moment]
        started.append(subprocess.Popen(command, stdout=subprocess.PIPE))
        assert started[-1].stdout.readline() == b"locked\n"
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def take_lock(context):
    with context.database.writing(WORKS_LOCK) as connection:
        return connection.scalar(select(1))


@on_postgres
def test_postgres_frees_the_lock_of_a_frozen_process(context, freeze, threads):
    freeze()
    assert threads.submit(take_lock, context).result(4 * LEASE_S) == 1


@on_postgres
def test_a_supervisor_frees_the_lock_of_one_that_froze_while_receiving(context, freeze, threads):
    freeze("receiving")
    with Supervisor(context):
        assert threads.submit(take_lock, context).result(4 * LEASE_S) == 1


@on_postgres
def test_a_process_that_wakes_too_late_meets_an_outage_and_can_go_on(context, monkeypatch):
    monkeypatch.setattr(tasks, "HEARTBEAT_S", 60)
    with pytest.raises(OperationalError), context.database.writing(WORKS_LOCK) as connection:
        time.sleep(LEASE_S + 0.5)
        connection.execute(select(1))
    assert take_lock(context) == 1


@on_sqlite
def test_a_supervisor_ends_its_frozen_child(context, freeze, threads, monkeypatch):
    monkeypatch.setattr(Supervisor, "_start", lambda *_: freeze())
    with Supervisor(context) as children:
        children.keep(ProcessRole.POOL, 1)
        assert threads.submit(take_lock, context).result(4 * LEASE_S) == 1


@on_sqlite
def test_sqlite_gives_up_on_a_frozen_stranger_and_names_the_file(context, freeze, threads):
    freeze()
    with pytest.raises(OperationalError, match=r"byline\.db"):
        threads.submit(take_lock, context).result(4 * LEASE_S)


def test_health_is_not_ok_while_a_frozen_process_holds_the_lock(context, freeze):
    frozen = freeze(lease=600)
    time.sleep(2 * HEARTBEAT_S)
    assert health(context) == {"database": False}
    frozen.kill(), frozen.wait()
    take_lock(context)
    assert health(context) == {"database": True}


@on_sqlite
def test_health_is_not_ok_on_a_full_disk(context, monkeypatch):
    usage = shutil.disk_usage(context.settings.home)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=4096))
    assert conditions(context) == {"database": Condition.FULL}


@on_postgres
def test_health_is_not_ok_when_postgres_reports_a_full_disk(context, monkeypatch):
    simulated = "DO $$ BEGIN RAISE disk_full; END $$"
    with monkeypatch.context() as patch:
        patch.setattr("models.db.database._WRITE_TEMPORARY_FILE", simulated)
        assert conditions(context) == {"database": Condition.FULL}
    assert conditions(context) == {"database": Condition.OK}


def test_work_that_takes_longer_than_a_lease_is_left_alone(context, threads):
    database = context.database
    with Supervisor(context), database.snapshot() as reader, database.writing(WORKS_LOCK) as writer:
        reader.execute(select(1))
        waiting = threads.submit(take_lock, context)
        time.sleep(1.5 * LEASE_S)
        assert health(context) == {"database": True}
        assert reader.scalar(select(1)) == writer.scalar(select(1)) == 1
        assert not waiting.done()
    assert waiting.result(LEASE_S) == 1

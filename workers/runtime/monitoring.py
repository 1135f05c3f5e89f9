"""Health checks and Prometheus metrics. They describe the whole cluster, from any process."""

import json
import threading
from collections.abc import Iterator
from contextlib import suppress
from enum import StrEnum
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from redis.exceptions import RedisError
from rq import Worker
from sqlalchemy import func, select
from sqlalchemy.exc import DBAPIError

from byline.errors import BylineError
from models.db import tables
from models.queue import hosts, progress
from models.rosters import runs
from models.rosters.runs import RunState
from workers.context import Context
from workers.runtime.rq_adapter import open_queue


class Condition(StrEnum):
    OK = "ok"
    DOWN = "does not answer"
    STALLED = "is stalled by a frozen process, or by another program's lock"


def conditions(context: Context) -> dict[str, Condition]:
    """The condition of each service that this installation needs."""
    found = {"database": Condition.DOWN}
    with suppress(DBAPIError):
        found["database"] = Condition.STALLED if context.database.is_stalled() else Condition.OK
    if context.settings.redis_url:
        found["redis"] = Condition.DOWN
        with suppress(RedisError), open_queue(context).connection as redis:
            redis.ping()
            found["redis"] = Condition.OK
    return found


def health(context: Context) -> dict[str, bool]:
    """Whether each service that this installation needs is working."""
    return {name: found is Condition.OK for name, found in conditions(context).items()}


class _Metrics(Collector):
    def __init__(self, context: Context) -> None:
        self._context = context

    def collect(self) -> Iterator[GaugeMetricFamily]:
        checks = health(self._context)
        up = GaugeMetricFamily("byline_up", "Whether a service works", labels=["service"])
        for service, answers in checks.items():
            up.add_metric([service], answers)
        yield up
        if checks["database"]:
            yield from self._of_runs()
            yield from self._of_tasks()
        if checks.get("redis"):
            queue = open_queue(self._context)
            with queue.connection:
                yield GaugeMetricFamily("byline_queued_batches", "Batches in Redis", queue.count)
                yield GaugeMetricFamily("byline_workers", "RQ workers", Worker.count(queue=queue))

    def _of_runs(self) -> Iterator[GaugeMetricFamily]:
        database = self._context.database
        with database.reading() as connection:
            by_state = select(tables.runs.c.state, func.count()).group_by(tables.runs.c.state)
            counts = dict(connection.execute(by_state).all())
            blocked = hosts.blocked(connection, database.now())
        runs = GaugeMetricFamily("byline_runs", "Runs by state", labels=["state"])
        for state in RunState:
            runs.add_metric([state.value], counts.get(state.value, 0))
        yield runs
        yield GaugeMetricFamily(
            "byline_blocked_hosts", "Hosts that are not asked now", len(blocked)
        )

    def _of_tasks(self) -> Iterator[GaugeMetricFamily]:
        labels = ["run", "stage", "state"]
        tasks = GaugeMetricFamily("byline_tasks", "Tasks of unfinished runs", labels=labels)
        rates = GaugeMetricFamily("byline_tasks_per_second", "Tasks ended lately", labels=["run"])
        database = self._context.database
        with database.reading() as connection:
            unfinished = runs.find(connection, runs.in_state(*runs.UNFINISHED))
            now = database.now()
            counts = {str(run.id): progress.current(connection, run, now) for run in unfinished}
        for run, counted in counts.items():
            rates.add_metric([run], counted.rate or 0)
            for tally in counted.tallies:
                for state in ("pending", "done", "failed", "parked"):
                    tasks.add_metric([run, tally.stage.value, state], getattr(tally, state))
        yield from (tasks, rates)


def serve_monitoring(context: Context, host: str, port: int) -> None:
    """Serve /metrics and /health from a background thread. They show counts, and no names."""
    registry = CollectorRegistry()
    registry.register(_Metrics(context))

    class Handler(BaseHTTPRequestHandler):
        timeout = 10

        def do_GET(self) -> None:
            if self.path == "/metrics":
                self._reply(HTTPStatus.OK, CONTENT_TYPE_LATEST, generate_latest(registry))
            elif self.path == "/health":
                checks = health(context)
                status = HTTPStatus.OK if all(checks.values()) else HTTPStatus.SERVICE_UNAVAILABLE
                self._reply(status, "application/json", json.dumps(checks).encode())
            else:
                self._reply(HTTPStatus.NOT_FOUND, "text/plain", b"See /metrics and /health.")

        def _reply(self, status: HTTPStatus, kind: str, body: bytes) -> None:
            self.send_response(status)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: object) -> None:
            """A scrape every few seconds is not news."""

    try:
        server = ThreadingHTTPServer((host, port), Handler)
    except OSError as error:
        raise BylineError(f"Cannot serve metrics on {host}:{port}: {error.strerror}.") from None
    threading.Thread(target=server.serve_forever, name="monitoring", daemon=True).start()

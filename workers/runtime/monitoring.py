"""Health checks and Prometheus metrics. They describe the whole cluster, from any process."""

import json
import threading
from collections.abc import Iterator
from enum import StrEnum
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from sqlalchemy.exc import DBAPIError

from byline.errors import BylineError
from models.queue import hosts, progress
from models.rosters import runs
from models.rosters.runs import RunState
from workers.context import Context
from workers.runtime.rq_adapter import queue_status, redis_answers


class Condition(StrEnum):
    OK = "ok"
    DOWN = "does not answer"
    STALLED = "is stalled by a frozen process, or by another program's lock"
    FULL = "cannot be written: its disk is full or nearly so, or it is read-only"


def database_condition(context: Context) -> Condition:
    try:
        if not context.database.has_room():
            return Condition.FULL
        return Condition.STALLED if context.database.is_stalled() else Condition.OK
    except DBAPIError:
        return Condition.DOWN


def conditions(context: Context) -> dict[str, Condition]:
    """The condition of each service that this installation needs."""
    found = {"database": database_condition(context)}
    if context.settings.redis_url:
        found["redis"] = Condition.OK if redis_answers(context) else Condition.DOWN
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
            queue = queue_status(self._context)
            yield GaugeMetricFamily("byline_queued_batches", "Batches in Redis", queue.batches)
            yield GaugeMetricFamily("byline_workers", "RQ workers", queue.workers)

    def _of_runs(self) -> Iterator[GaugeMetricFamily]:
        database = self._context.database
        with database.reading() as connection:
            counts = runs.count_by_state(connection)
            blocked = hosts.blocked(connection, database.now())
        gauge = GaugeMetricFamily("byline_runs", "Runs by state", labels=["state"])
        for state in RunState:
            gauge.add_metric([state.value], counts.get(state.value, 0))
        yield gauge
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
            """Log nothing, since Prometheus asks every few seconds."""

    try:
        server = ThreadingHTTPServer((host, port), Handler)
    except OSError as error:
        raise BylineError(f"Cannot serve metrics on {host}:{port}: {error.strerror}.") from None
    threading.Thread(target=server.serve_forever, name="monitoring", daemon=True).start()

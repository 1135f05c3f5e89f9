"""The commands that run a cluster's services, and the one that checks their health."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated

import typer

from interfaces.cli.options import with_groups
from interfaces.web import JOB_FUNCTION

if TYPE_CHECKING:
    from workers.context import Context

commands = typer.Typer()


@dataclass(frozen=True)
class ServiceOptions:
    metrics_port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="Serve /metrics and /health on this port.")
    ] = None
    metrics_host: Annotated[str, typer.Option(help="The address to serve them on.")] = "127.0.0.1"

    def start(self, role: str) -> "Context":
        from workers.context import Context
        from workers.runtime import logs

        context = replace(Context.open(), job_function=JOB_FUNCTION)
        logs.configure(context.settings, role)
        if self.metrics_port:
            from workers.runtime.monitoring import serve_monitoring

            serve_monitoring(context, self.metrics_host, self.metrics_port)
        return context


@commands.command()
@with_groups
def worker(
    service: ServiceOptions,
    processes: Annotated[int, typer.Option(min=1, max=64, help="How many batches at once.")] = 1,
) -> None:
    """Match, extract and score until stopped, as RQ jobs if BYLINE_REDIS_URL is set."""
    from workers.runtime.loop import serve_worker

    serve_worker(service.start("worker"), processes)


@commands.command()
@with_groups
def crawler(service: ServiceOptions) -> None:
    """Gather lists and fetch pages for every run, until stopped."""
    from workers.runtime.loop import serve_crawler

    serve_crawler(service.start("crawler"))


@commands.command()
@with_groups
def scheduler(service: ServiceOptions) -> None:
    """Start scheduled recrawls until stopped. On SQLite, it also does their work."""
    from workers.runtime.loop import serve_scheduler

    serve_scheduler(service.start("scheduler"))


@commands.command()
def health(
    service: Annotated[
        list[str] | None,
        typer.Argument(help="Check only these sources, which must all work."),
    ] = None,
    sources: Annotated[
        bool, typer.Option("--sources", help="Also ask each source for one known paper.")
    ] = False,
) -> None:
    """Check that the database, Redis if it is set, and on request the sources work.

    Exits with 1 if not. A source that only lacks a key, or a refusal by Google Scholar or DBLP,
    counts only if you name that source.
    """
    from workers.context import Context
    from workers.runtime import monitoring

    context = Context.open()
    checks = monitoring.conditions(context)
    for name, condition in checks.items():
        print(f"{name}: {condition}", flush=True)
    sound = set(checks.values()) == {monitoring.Condition.OK}
    if (sources or service) and checks["database"] is monitoring.Condition.OK:
        sound &= _show_sources(context, " ".join(service or ()).replace(",", " ").lower().split())
    raise typer.Exit(0 if sound else 1)


def _show_sources(context: "Context", names: list[str]) -> bool:
    """Print how each source answers, and return whether nothing needs mending."""
    from application.maintenance import check_sources

    checks = check_sources(context, names)
    for check in checks:
        print(f"{check.label}: {check.state}" + (f"\n  {check.detail}" if check.detail else ""))
    return all(check.works if names else check.is_usual for check in checks)

"""Describe a run before it starts, as text or as JSON: its roster, its export and its cost."""

import shlex
from collections.abc import Iterator
from dataclasses import asdict

import msgspec

from application.rosters.forecast import DryRun
from application.rosters.recognition import Resemblance
from byline.sources.costs import DAY_S, PUBLISHERS, Cost, Forecast
from interfaces.reports.terminal.run_progress import duration_in_words
from interfaces.reports.terminal.text import aligned
from interfaces.reports.wording import source_name

HEADINGS = ("Source", "Requests", "Time within the free budget", "Price to finish at once")
NO_REQUESTS = "This run needs no requests."
_NOT_SERVICES = {PUBLISHERS: "Publishers' pages", "homepage": "Homepages"}


def _span(least: str, most: str) -> str:
    return most if least == most else f"{least} to {most}"


def days_in_words(fewest: float, most: float) -> str:
    least, longest = (duration_in_words(max(days * DAY_S, 2)) for days in (fewest, most))
    if least != longest:
        least = least.removesuffix(longest[longest.index(" ") :])
    return _span(least, longest)


def _price(cost: Cost) -> str:
    no_price = "not for sale" if cost.budgets > 1 else "free"
    return f"${max(cost.dollars, 0.01):,.2f}" if cost.dollars else no_price


def cost_cells(cost: Cost) -> list[str]:
    least = cost.least or cost
    return [
        _NOT_SERVICES.get(cost.source) or source_name(cost.source),
        _span(f"{least.requests:,}", f"{cost.requests:,}"),
        days_in_words(least.days, cost.days),
        _span(_price(least), _price(cost)),
    ]


def forecast_lines(forecast: Forecast) -> Iterator[str]:
    if not forecast.costs:
        yield NO_REQUESTS
        return
    yield from aligned([list(HEADINGS), *map(cost_cells, forecast.costs)], range(1, 4))
    yield from forecast.advice
    yield "This is an estimate. It assumes:"
    yield from (f"  {sentence}" for sentence in forecast.assumptions)


def resemblance_lines(like: Resemblance | None, people: int) -> Iterator[str]:
    if like is None:
        return
    name, shared = like.roster.name, f"{like.shared:,} of its {people:,} people"
    if like.is_next_version:
        yield f"This is taken as the next version of the roster {name}, which has {shared}."
        yield "For a separate roster, give it a --name of its own."
    else:
        yield f"This starts a new roster, but it looks like {name}, which has {shared}."
        yield f"To keep that roster's decisions, links and runs, add --name {shlex.quote(name)}."


def dry_run_lines(found: DryRun, people: int) -> Iterator[str]:
    yield from resemblance_lines(found.like, people)
    for fit in found.fits:
        yield f"{source_name(fit.source)}: " * (len(found.fits) > 1) + fit.describe()
    yield from forecast_lines(found.forecast)


def _cost_fields(cost: Cost) -> dict[str, object]:
    days, dollars = round(cost.days, 5), round(cost.dollars, 4)
    return {"requests": cost.requests, "days": days, "dollars": dollars}


def dry_run_json(found: DryRun) -> bytes:
    forecast, like = found.forecast, found.like
    fields = {
        "sources": {cost.source: _cost_fields(cost) for cost in forecast.costs},
        "least": {cost.source: _cost_fields(cost.least or cost) for cost in forecast.costs},
        "assumptions": forecast.assumptions,
        "advice": forecast.advice,
        "export": [asdict(fit) | {"warning": fit.warning} for fit in found.fits],
        "similar_roster": like
        and {"name": like.roster.name, "is_next_version": like.is_next_version},
    }
    return msgspec.json.encode(fields) + b"\n"

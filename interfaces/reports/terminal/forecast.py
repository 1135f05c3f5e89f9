"""Describe what a run is expected to cost, as text or as JSON."""

from collections.abc import Iterator

import msgspec

from byline.sources.costs import DAY_S, PUBLISHERS, Cost, Forecast
from interfaces.reports.terminal.run_progress import duration_in_words
from interfaces.reports.terminal.text import aligned
from interfaces.reports.wording import source_name

HEADINGS = ("Source", "Requests", "Time within the free budget", "Price to finish at once")
NO_REQUESTS = "This run needs no requests."
_NOT_SERVICES = {PUBLISHERS: "Publishers' pages", "homepage": "Homepages"}


def cost_cells(cost: Cost) -> list[str]:
    no_price = "not for sale" if cost.budgets > 1 else "free"
    return [
        _NOT_SERVICES.get(cost.source) or source_name(cost.source),
        f"{cost.requests:,}",
        duration_in_words(max(cost.days * DAY_S, 2)),
        f"${max(cost.dollars, 0.01):,.2f}" if cost.dollars else no_price,
    ]


def forecast_lines(forecast: Forecast) -> Iterator[str]:
    if not forecast.costs:
        yield NO_REQUESTS
        return
    yield from aligned([list(HEADINGS), *map(cost_cells, forecast.costs)], range(1, 4))
    yield from forecast.advice
    yield "This is an estimate. It assumes:"
    yield from (f"  {sentence}" for sentence in forecast.assumptions)


def forecast_json(forecast: Forecast) -> bytes:
    sources = {
        cost.source: {
            "requests": cost.requests,
            "days": round(cost.days, 5),
            "dollars": round(cost.dollars, 4),
        }
        for cost in forecast.costs
    }
    notes = {"assumptions": forecast.assumptions, "advice": forecast.advice}
    return msgspec.json.encode({"sources": sources, **notes}) + b"\n"

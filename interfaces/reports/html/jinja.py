"""The Jinja environment, with the filters that the macros in templates/ expect."""

from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from byline import __version__
from byline.indices.values import Range
from byline.records import Count
from byline.results.units import FEWEST_FOR_QUARTILES, MOST_PAPERS_POOLED, sources_of
from interfaces.reports import figures, wording
from interfaces.reports.export_tables import describe_export
from interfaces.reports.html import charts
from interfaces.reports.terminal.text import counted


@cache
def stylesheet() -> str:
    return files("interfaces.reports").joinpath("templates/report.css").read_text("utf-8")


def marked_figure(value: Range | Count | None, decimals: int = 0) -> Markup:
    """Write a figure as HTML, with a class if it is a range or unknown.

    The text is made from numbers alone, so it needs no escaping.
    """
    text = figures.figure(value, decimals)
    if value is not None and value.exact:
        return Markup(text)
    return Markup(f'<span class="{"unknown" if value is None else "range"}">{text}</span>')


@cache
def environment() -> Environment:
    """Give the reports' environment. The web interface extends it with `overlay`."""
    jinja = Environment(
        loader=PackageLoader("interfaces.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    jinja.filters.update(
        figure=figures.figure,
        marked=marked_figure,
        compact=figures.compact_figure,
        rank=figures.rank_figure,
        quartiles=figures.quartiles,
        unit_figures=figures.unit_figures,
        box_plot=charts.box_plot,
        source=wording.source_name,
        identifier=wording.identifier_name,
        in_words=wording.in_words,
        sources=sources_of,
        counted=counted,
        describe_export=describe_export,
        number="{:,}".format,
        day=lambda moment: f"{moment.day} {moment:%B %Y}",
    )
    jinja.globals.update(
        words=wording,
        chart=charts,
        stylesheet=stylesheet,
        version=__version__,
        FEWEST_FOR_QUARTILES=FEWEST_FOR_QUARTILES,
        MOST_PAPERS_POOLED=MOST_PAPERS_POOLED,
    )
    return jinja

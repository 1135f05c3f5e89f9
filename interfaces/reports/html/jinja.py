"""The Jinja environment, with the filters that the macros in templates/ expect."""

from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from byline import __version__
from byline.results.units import FEWEST_FOR_QUARTILES, sources_of
from byline.units.values import INDICATORS
from interfaces.reports import figures, wording
from interfaces.reports.export_tables import describe_export
from interfaces.reports.html import charts
from interfaces.reports.html.unit_papers import unit_paper_rows
from interfaces.reports.terminal.text import counted
from interfaces.reports.units import wording as unit_wording
from interfaces.reports.units.findings import standing


@cache
def stylesheet() -> str:
    return files("interfaces.reports").joinpath("templates/report.css").read_text("utf-8")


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
        marked=figures.marked_figure,
        compact=figures.compact_figure,
        rank=figures.rank_figure,
        quartiles=figures.quartiles,
        unit_name=unit_wording.unit_name,
        indicator=unit_wording.indicator_figure,
        interval=unit_wording.interval_figure,
        standing=standing,
        unit_paper_rows=unit_paper_rows,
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
        INDICATORS=INDICATORS,
        unit_words=unit_wording,
    )
    return jinja

"""Write the rows of a unit's papers.

A paper is listed for every unit that it belongs to, so a report has very many of these rows. They
are written here because a template takes several times as long.
"""

from collections.abc import Iterable
from html import escape

from markupsafe import Markup

from byline.sources.identifiers import doi_url
from byline.units.values import INDICATORS, CreditedPaper, UnitPaper
from interfaces.reports.figures import compact_figure, marked_figure
from interfaces.reports.units.overview import UnitOverview

_YES_OR_NO = {True: "yes", False: "no", None: marked_figure(None)}
_POSSIBLE = ' <span class="tag partial">possibly theirs</span>'


def unit_paper_rows(papers: Iterable[CreditedPaper], overview: UnitOverview) -> Markup:
    """A row has the class "no-fwci", for example, if that figure does not rest on its paper."""
    rows, keys = [], overview.paper_keys
    normalised = [key for key in keys if INDICATORS[key].average]
    for each in papers:
        paper, title = each.paper, escape(each.paper.title)
        if address := doi_url(paper.doi):
            title = f'<a class="title" href="{escape(address)}">{title}</a>'
        lacking = " ".join([f"no-{key}" for key in normalised if getattr(paper, key) is None])
        cells = [str(paper.year or _YES_OR_NO[None]), marked_figure(paper.citations)]
        cells += [compact_figure(each.share) if each.members else ""]
        cells += [_score(paper, key) for key in keys]
        rows.append(
            f'<tr class="{lacking}"><td>{title}{"" if each.certain else _POSSIBLE}</td>'
            f"<td>{'</td><td>'.join(cells)}</td></tr>\n"
        )
    return Markup("".join(rows))


def _score(paper: UnitPaper, key: str) -> str:
    score = getattr(paper, key)
    if score is not None and key == "fwci":
        return f"{score:.2f}"
    return _YES_OR_NO.get(score) or f"{score:.0%}, tied"

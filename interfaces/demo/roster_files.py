"""Writes a simulated world's roster, and the publication files that it names."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from pathlib import Path

from interfaces.demo.generate import World
from interfaces.demo.records import (
    LAST_YEAR,
    UNIVERSITY,
    Route,
    SimulatedPaper,
    SimulatedResearcher,
)

_ROSTER_COLUMNS = (
    *("id", "name", "affiliation", "department", "field", "rank"),
    *("orcid", "openalex", "scholar", "publications"),
)


_EXPORT_COLUMNS = (
    *("Cites", "Authors", "Title", "Year", "Source", "Publisher", "ArticleURL", "CitesURL"),
    *("GSRank", "QueryDate", "Type", "DOI", "ISSN", "CitationURL", "Volume", "Issue", "StartPage"),
    *("EndPage", "ECC", "CitesPerYear", "CitesPerAuthor", "AuthorCount", "Age", "Abstract"),
    *("FullTextURL", "RelatedURL"),
)


def _roster_row(researcher: SimulatedResearcher, route: Route) -> dict[str, str]:
    file = {"publications": f"publications/{researcher.staff_id}.csv"}
    columns = {
        Route.OPENALEX: {"openalex": researcher.openalex},
        Route.ORCID: {"orcid": researcher.orcid},
        Route.NAME: {},
        Route.SCHOLAR: {"scholar": researcher.scholar},
        Route.SCHOLAR_AND_ORCID: {"scholar": researcher.scholar, "orcid": researcher.orcid},
        Route.FILE: file,
        Route.FILE_AND_OPENALEX: {**file, "openalex": researcher.openalex},
    }
    return {
        "id": researcher.staff_id,
        "name": researcher.name,
        "affiliation": UNIVERSITY,
        "department": researcher.department,
        "field": researcher.field,
        "rank": researcher.rank,
        **columns[route],
    }


def _export_row(
    paper: SimulatedPaper, rank: int, origins: Mapping[str, str], saved_on: date
) -> dict[str, object]:
    authors = paper.author_line("…")
    # The program counts an ellipsis as one more author.
    counted = authors.count(",") + 1 + authors.endswith("…")
    cites, age = paper.scholar_citations, LAST_YEAR + 1 - paper.year
    return {
        "Cites": cites,
        "Authors": authors,
        "Title": paper.title,
        "Year": paper.year,
        "Source": paper.venue,
        "Publisher": paper.publisher.name,
        "ArticleURL": origins[paper.publisher.host] + paper.path,
        # Never fetched: this link is how an export shows whose counts it holds.
        "CitesURL": f"https://scholar.google.com/scholar?cites={paper.scholar_cluster}",
        "GSRank": rank,
        "QueryDate": f"{saved_on} 00:00:00",
        "DOI": paper.doi if paper.number % 5 < 2 else None,
        "ECC": cites,
        "CitesPerYear": f"{cites / age:.2f}",
        "CitesPerAuthor": round(cites / counted),
        "AuthorCount": counted,
        "Age": age,
    }


def _write(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, columns)
        writer.writeheader()
        writer.writerows(rows)
    return path


def write_roster(
    world: World, folder: Path, origins: Mapping[str, str], route: Route | None = None
) -> Path:
    """Write roster.csv and the exports that it names. `origins` are by publisher's host.

    `route` overrides everyone's own. A Scholar profile may then hold laboratory papers that
    cannot be completed; generating with `routes=[route]` avoids that.
    """
    rows, saved_on = [], world.options.exported_on
    for researcher in world.researchers:
        row = _roster_row(researcher, Route(route or researcher.route))
        if "publications" in row:
            ranked = enumerate(researcher.papers_by_citations(), 1)
            export = (_export_row(paper, rank, origins, saved_on) for rank, paper in ranked)
            _write(folder / row["publications"], _EXPORT_COLUMNS, export)
        rows.append(row)
    return _write(folder / "roster.csv", _ROSTER_COLUMNS, rows)

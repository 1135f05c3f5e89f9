"""How pages word a method, a schedule, a time, and the choices for reading a file."""

import time
from collections.abc import Iterator

from markupsafe import Markup

from byline.indices.catalogue import index_for
from byline.indices.exercises import load_exercise
from byline.results.method import FILES, HOMEPAGES, Method
from byline.sources.costs import DAY_S
from byline.units.options import Baseline, Credit
from interfaces.reports.terminal import run_progress
from interfaces.reports.terminal.text import counted
from interfaces.reports.wording import in_words, source_name
from models.rosters.runs import moment

USUAL_SCHEDULES = {
    "0 3 * * 1": "Mondays at 03:00",
    "0 3 1 * *": "The first of each month",
    "0 3 1 1,4,7,10 *": "The first of each quarter",
}
ROSTER_COLUMNS = {
    "name": ("name", "Full name"),
    "family": ("family name", "Family name"),
    "given": ("given name", "Given name"),
    "family_given": ("cognome e nome", "Family name, then given"),
    "other_names": ("other names", "Other names"),
    "staff_id": ("staff id", "Staff id"),
    "files": ("publications", "File of publications"),
    "affiliation": ("affiliation", "Institution"),
    "faculty": ("faculty", "Faculty"),
    "department": ("department", "Department"),
    "field": ("field", "Field"),
    "subfield": ("subfield", "Subfield"),
    "rank": ("rank", "Rank"),
    "share": ("FTE", "Share of full time"),
    "start": ("start date", "Start date"),
    "end": ("end date", "End date"),
    "homepage": ("homepage", "Homepage"),
    "orcid": ("orcid", "ORCID"),
    "researcherid": ("researcherid", "ResearcherID"),
} | {
    scheme: (scheme, f"{source_name(scheme)} id")
    for scheme in ("openalex", "scopus", "scholar", "dblp", "semanticscholar", "inspire", "arxiv")
}
"""For each field that a roster's column can be read as, a heading that gives it, and its label."""
PAPER_COLUMNS = (
    "Title",
    "Authors",
    "Number of authors",
    "Year",
    "Citations",
    "Journal",
    "Type",
    "DOI",
)
SOURCE_LABELS = {FILES: "The uploaded files", HOMEPAGES: "Homepages"}
_BASELINES = {
    Baseline.RECORD: "the values in the records",
    Baseline.TABLE: "a table",
    Baseline.OPENALEX: "world averages from OpenAlex",
    Baseline.ROSTER: "the roster's own papers",
}


def method_facts(method: Method) -> Iterator[tuple[str, str]]:
    """Yield every choice of a method in words, under its label."""
    labels = dict(SOURCE_LABELS)
    if method.institutions:
        places = (each.partition(":") for each in method.institutions)
        harvested = ", ".join(f"{key} at {source_name(source)}" for source, _, key in places)
        labels[FILES] = f"The papers of the institution {harvested}"
    named = (labels.get(each) or source_name(each) for each in method.sources)
    yield "Sources", ", ".join(named) or "Each row's own identifiers and files"
    only = method.citations_from
    yield "Citations", f"From {source_name(only)} alone" if only else "The highest in any source"
    some = "Completed only where they can change an index"
    yield "Author lists", some if method.settle else "Completed wherever a source cuts them short"
    yield "Indices", "; ".join(index_for(key, method.rules).label for key in method.keys)
    yield "Rules", method.rules.describe()
    units = method.units
    where = "present unit" if units.credit is Credit.CURRENT else "unit when it appeared"
    baseline = units.table_name or _BASELINES[units.baseline]
    yield (
        "Units",
        f"Baseline: {baseline}; {units.counting} counting; a paper goes to its author's {where}",
    )
    if method.journals:
        points = f"; {method.points.title()}'s points" if method.points else ""
        yield "Journal lists", ", ".join(each.name for each in method.journals) + points
    if not (choice := method.exercise):
        yield "Exercise", "None, so there are no verdicts"
        return
    details = [
        f"deadline {choice.deadline}",
        *(in_words(": ".join(each)) for each in choice.settings),
    ]
    details += [f"thresholds from {choice.thresholds_name}"] if choice.thresholds_name else []
    yield "Exercise", "; ".join([load_exercise(choice.definition).title, *details])


def time_element(seconds: float) -> Markup:
    """Return a time in UTC, which the page's script then shows in the reader's own zone."""
    stamp, text = moment(seconds).isoformat(timespec="seconds"), run_progress.time_in_words(seconds)
    return Markup('<time datetime="{}">{}</time>').format(stamp, text)


def age(seconds: float) -> str:
    days = int(time.time() - seconds) // DAY_S
    return f"{counted(days, 'day')} old" if days > 0 else "less than a day old"

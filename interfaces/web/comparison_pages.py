"""Store a comparison as the parts of its pages and as its table, in one pass over the people."""

from dataclasses import dataclass
from tempfile import TemporaryFile

from byline.indices.catalogue import index_for
from byline.results.comparison import Comparison
from interfaces.reports.files.comparison_table import ComparisonTable
from interfaces.reports.terminal import comparison as wording
from interfaces.web.rendering import environment
from models.db.serialization import pack
from models.rosters.runs import Run
from workers.jobs import RunningJob

PEOPLE_PER_PAGE = 25


@dataclass(frozen=True, slots=True)
class ComparisonHead:
    """What each page of a comparison starts with."""

    changed: int
    summary: str
    html: str


def store_comparison(job: RunningJob, comparison: Comparison, run: Run, old: Run | None) -> None:
    """`old` is None for a frozen file. The outputs are "head", and "page 1" and so on."""
    indices = {key: index_for(key, run.method.rules) for key in comparison.keys}
    values = {"run": run, "old": old, "wording": wording, "indices": indices}
    template = environment().get_template("web/compare_parts.html")
    parts = vars(template.make_module(values | {"comparison": comparison}))
    changed = verdicts = 0
    people: list[str] = []

    def store_page() -> None:
        number = max(1, -(-changed // PEOPLE_PER_PAGE))
        job.store([(f"page {number}", pack(_storable("".join(people))))])
        people.clear()

    with TemporaryFile() as file:
        table = ComparisonTable(comparison, file)
        for change in comparison.changes():
            if len(people) == PEOPLE_PER_PAGE:
                store_page()
            changed, verdicts = changed + 1, verdicts + bool(change.verdicts)
            people.append(parts["person"](change))
            table.add(change)
        store_page()
        table.finish()
        file.seek(0)
        job.store_file(file)
    summary = wording.comparison_summary(comparison, changed, verdicts)
    job.store([("head", pack(ComparisonHead(changed, summary, _storable(parts["head"]()))))])


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode()

"""The benchmarks that there are, and the section of the docs that each one prints."""

import ast
from dataclasses import dataclass
from pathlib import Path

from benchmarks.rig import ROOT

AREAS = {
    "pipeline": "The whole job",
    "authors": "Author lists and names",
    "inputs": "Files and sources",
    "identity": "Works and namesakes",
    "figures": "Indices and reports",
    "web": "The web interface",
    "documents": "Homepages and PDFs",
    "topics": "Keyphrases, topics and experts",
    "analysis": "A department's analysis",
}


@dataclass(frozen=True)
class Benchmark:
    """A module with a `measure()` that yields figures. Its docstring is its question and method."""

    name: str
    question: str
    method: str

    @property
    def area(self):
        return self.name.partition(".")[0]

    @property
    def command(self):
        return f"`python -m benchmarks {self.name}`"

    def section(self, figures):
        rows = [one.row for one in figures]
        table = "\n".join(["| | Byline | Baseline |", "|---|---|---|", *rows])
        return "\n\n".join(filter(None, (f"### {self.question}", self.method, self.command, table)))


def benchmarks():
    """In the order of the docs. The modules are read, not imported: none may slow another."""
    for area in AREAS:
        for path in sorted(Path(ROOT, "benchmarks", area).glob("*.py")):
            module = ast.parse(path.read_text(encoding="utf-8"))
            if any(getattr(node, "name", None) == "measure" for node in module.body):
                question, _, method = ast.get_docstring(module).partition("\n\n")
                yield Benchmark(f"{area}.{path.stem}", " ".join(question.split()), method)

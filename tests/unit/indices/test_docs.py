"""The manual names every key and setting, and its examples work."""

import re
from datetime import date
from pathlib import Path

from byline.indices.catalogue import ALL_KEYS
from byline.indices.exercises import load_exercise, read_thresholds, shipped_exercises
from byline.indices.exercises.verdict import judge
from byline.indices.formulas.parsing import parse
from byline.records import Kind, Member
from tests.unit.indices.building import paper, record

DOCS = Path(__file__).resolve().parents[3] / "docs" / "reference"
INDICES = (DOCS / "indices.md").read_text(encoding="utf-8")
EXERCISES = (DOCS / "exercises.md").read_text(encoding="utf-8")
HOW_TO = (DOCS.parent / "how-to" / "exercise.md").read_text(encoding="utf-8")
DEADLINE = date(2026, 12, 31)
PAPERS = record(*(paper(i, 30, 1, year=2023 + i % 3, kind=Kind.ARTICLE) for i in range(6)))


def example(language):
    return re.search(rf"```{language} .*?\n(.*?)```", HOW_TO, re.DOTALL)[1]


def test_every_key_and_setting_is_named():
    assert [key for key in ALL_KEYS if f"`{key}`" not in INDICES] == []
    settings = [name for each in shipped_exercises() for name, _ in load_exercise(each).settings]
    assert [name for name in settings if f"`{name}`" not in EXERCISES] == []


def test_the_example_formulas_are_valid():
    table = INDICES.split("| Formula | Meaning |")[1].split("\n\n")[0]
    formulas = re.findall(r"^\| `(.*?)` \|", table, re.MULTILINE)
    assert len(formulas) == 5
    for text in formulas:
        parse(text)


def test_the_example_table_gives_a_verdict():
    asn = load_exercise("asn")
    thresholds = read_thresholds(example("csv").encode(), "thresholds.csv", asn)
    member = Member("A", field="01/B1", rank="Ricercatore")
    assert judge(asn, thresholds, member, PAPERS, ["wos"], DEADLINE).label == "pass"


def test_the_example_exercise_gives_a_verdict():
    own = load_exercise(example("toml"))
    found = judge(own, None, Member("A"), PAPERS, ["openalex"], DEADLINE, {"span": "8"})
    assert [(each.low, each.first_year) for each in found.indicators] == [
        (6, 2019),
        (6, None),
        (3, None),
    ]
    assert found.label == "pass"

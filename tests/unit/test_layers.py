"""Commands, pages and the API reach the database only through the application layer.

The contracts in pyproject.toml check imports between packages. This checks what they cannot:
`interfaces` may import value types from `models`, but no query.
"""

import ast
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
DATABASE_ATTRIBUTES = {"database", "reading", "writing", "snapshot"}


@cache
def queries():
    """The full names of the functions in `models` that take a connection or a database."""
    return {
        ".".join([*path.relative_to(ROOT).with_suffix("").parts, node.name])
        for path in (ROOT / "models").rglob("*.py")
        for node in ast.parse(path.read_bytes()).body
        if isinstance(node, ast.FunctionDef)
        and {"connection", "database"} & {argument.arg for argument in node.args.args}
    }


def database_uses(source):
    """The lines that touch a database, open a transaction, or name a query."""
    nodes = list(ast.walk(ast.parse(source)))
    imported, lines = {}, set()
    for node in nodes:
        if isinstance(node, ast.ImportFrom | ast.Import):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            imported |= {each.asname or each.name: prefix + each.name for each in node.names}
    for node in nodes:
        if isinstance(node, ast.Attribute):
            owner = ast.unparse(node.value)
            is_query = f"{imported.get(owner, owner)}.{node.attr}" in queries()
            if is_query or node.attr in DATABASE_ATTRIBUTES:
                lines.add(node.lineno)
        elif isinstance(node, ast.Name) and imported.get(node.id) in queries():
            lines.add(node.lineno)
    return sorted(lines)


def test_no_interface_uses_the_database():
    found = [
        f"{path.relative_to(ROOT)}:{line}"
        for path in (ROOT / "interfaces").rglob("*.py")
        for line in database_uses(path.read_bytes())
    ]
    assert found == []


@pytest.mark.parametrize(
    ("source", "lines"),
    [
        ("context.database.now()", [1]),
        ("with store.writing(): pass", [1]),
        ("from models.rosters import appeals as stored\nstored.counts(c)", [2]),
        ("from models.rosters.appeals import counts\ncounts(c)", [2]),
        ("import models.rosters.appeals\nmodels.rosters.appeals.counts(c)", [2]),
        ("from models.rosters import appeals\nappeals.AppealState.OPEN", []),
    ],
)
def test_the_check_finds_each_way_to_use_the_database(source, lines):
    assert database_uses(source) == lines

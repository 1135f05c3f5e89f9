"""What the whole roster works on, and each of its departments."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from byline.names.folding import fold
from models.analysis import papers, people
from models.analysis.values import AnalysedPerson, AnalysedUnit
from workers.analysis.summaries import unit_of

if TYPE_CHECKING:
    from byline.topics import Topic


def units_of(
    connection: Connection,
    roster_id: int,
    named: Mapping[int, AnalysedPerson],
    topics: Sequence["Topic"],
) -> Iterator[AnalysedUnit]:
    """The whole roster first."""
    staff: dict[str, dict[int, AnalysedPerson]] = defaultdict(dict, {"": dict(named)})
    for number, name in departments(named).items():
        staff[name][number] = named[number]
    for name, own in staff.items():
        written = people.work_ids(connection, roster_id, own)
        yield unit_of(name, own, papers.placed(connection, roster_id, written), topics)


def departments(named: Mapping[int, AnalysedPerson]) -> dict[int, str]:
    """Each person's. A name that several institutions use is given with the institution."""
    spelling: dict[str, str] = {}
    homes = defaultdict(set)
    for one in named.values():
        homes[fold(one.department or "")].add(fold(one.affiliation or ""))
    found = {}
    for number, one in named.items():
        if own := fold(one.department or ""):
            shared = one.affiliation and len(homes[own] - {""}) > 1
            name = f"{one.department}, {one.affiliation}" if shared else one.department or ""
            found[number] = spelling.setdefault(fold(name), name)
    return found

"""Random decisions agree with a new run, outlive a respelled file, and can all be undone."""

import random
from contextlib import suppress

import pytest

from application.decisions.decide import decide, undo
from byline.errors import BylineError
from byline.records import Kind, Member
from models.rosters.appeals import DecisionRequest
from models.rosters.decisions import DecisionKind
from tests.support.pipeline import SIGNED, listing, member

EVA, UGO = Member("Eva Fermo", files=("eva.csv",)), member("Ugo Neri", openalex="A1")
ROWS = [
    ("Origins of basalt in the deep mantle", 2019, 10),
    ("Origins of basalt in the deep mantle", 2019, 4),
    ("Comets and the tails that they leave", 2017, 8),
    ("Comets and the tails that they leave", 2018, 6),
    ("Editorial", 2016, 3),
    ("Deltas under a rising sea", 2015, 2),
]
KINDS = ("confirm", "reject", "count", "year", "type", "citations", "merge", "split", "add")


def evaluate(bench, names):
    rows = (f'{title},"{names}",{year},{cited}' for title, year, cited in ROWS)
    bench.files["eva.csv"] = "\n".join(["Title,Authors,Year,Citations", *rows]).encode()
    bench.evaluate(EVA, UGO)


def figures(bench):
    return {name: person.indices for name, person in bench.people().items()}


def random_request(chance, items):
    item, other = chance.choice(items), chance.choice(items)
    kind, number = DecisionKind(chance.choice(KINDS)), chance.randint(3, 30)
    return DecisionRequest(
        kind,
        item.key,
        other.key,
        listings=tuple(chance.sample(item.listings, chance.randint(0, 1))),
        authors=number,
        added=listing(f"A monograph on loess, part {number}", number, native_id=None),
        year=1990 + number,
        type=Kind.CHAPTER,
        citations=number,
    )


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
@pytest.mark.parametrize("seed", range(2))
def test_decisions_hold_until_they_are_undone(bench, seed):
    chance = random.Random(seed)
    bench.answers["openalex", "A1"] = [
        listing(title, cited + 1, "Eva Fermo; Ugo Neri", year=year, native_id=f"W{cited}")
        for title, year, cited in ROWS[1:]
    ]
    evaluate(bench, "Eva Fermo; Ugo Neri")
    before, made = figures(bench), []
    for _ in range(6):
        person = chance.choice([each for each in bench.people().values() if each.items])
        request = random_request(chance, person.items)
        with suppress(BylineError):
            effect = decide(bench.context, bench.run, person.researcher_id, request, SIGNED)
            made.append(effect.decision)
    decided = figures(bench)
    for names in ("Eva Fermo; Ugo Neri", "Fermo, E.; Neri, U."):
        evaluate(bench, names)
        assert figures(bench) == decided, (names, [each.subject for each in made])
    for decision in chance.sample(made, len(made)):
        undo(bench.context, decision.id, SIGNED)
    assert figures(bench) == before, [each.subject for each in made]

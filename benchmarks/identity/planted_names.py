"""Is a changed family name noticed, and a second person with the same name?

The faults are planted in the real exports of Isparta and York, for one in ten of the people with at
least six papers. Their earlier papers, or all, get another family name. Or a colleague with whom
they never wrote leaves the roster, and signs with their name. The roster has no ids. Every row
counts errors, first without and then with ids in the export. The baseline goes by surname and
initial.
"""

import random
from collections import defaultdict
from dataclasses import replace

from benchmarks.identity.attribution import HELD_OUT, by_byline, by_initial, load
from benchmarks.rig import Figure, data
from byline.attribution import attribute
from byline.names.parsing import Name
from byline.records import Author

FEWEST_PAPERS = 6
TRIALS = 2


def signatures(members, listings):
    """Return, for each member with enough papers, their position on each certain paper."""
    found = (
        {each.listing: each.place - 1 for each in papers if each.certain and each.place}
        for papers in attribute(members, listings).papers
    )
    return {at: own for at, own in enumerate(found) if len(own) >= FEWEST_PAPERS}


def printed(listings, own):
    return [listings[row].authors.people[position].name for row, position in own.items()]


def rename(listings, row, position, name):
    people = list(listings[row].authors.people)
    people[position] = Author(name, people[position].ids, people[position].affiliations)
    authors = replace(listings[row].authors, people=tuple(people))
    listings[row] = replace(listings[row], authors=authors)


def changed_names(members, listings, own, chance, share, method=by_byline):
    """Print a share of some people's papers under another family name. Yield who loses most."""
    listings, chosen = list(listings), chance.sample(sorted(own), len(own) // 10)
    for at in chosen:
        family = "".join(chance.choices(("ba", "del", "ko", "mir", "nu", "sto", "vel"), k=4))
        rows = sorted(own[at], key=lambda row: (listings[row].year or 0, row))
        for row in rows[: round(share * len(rows))]:
            given = listings[row].authors.people[own[at][row]].name.given
            rename(listings, row, own[at][row], Name(given, family.title()))
    found = method(members, listings)
    for at in chosen:
        lost = own[at].keys() - set().union(*found[at])
        yield 2 * len(lost) > share * len(own[at])


def without_papers(members, listings, truth, chance, method=by_byline):
    """Remove the papers of a tenth of the staff. Yield who is offered other papers."""
    chosen = chance.sample(range(len(members)), len(members) // 10)
    gone = {row for at in chosen for rows in truth[at][:2] for row in rows}
    found = method(members, [each for row, each in enumerate(listings) if row not in gone])
    return [any(found[at]) for at in chosen]


def namesakes(members, listings, own, chance, method=by_byline):
    """Give some people's papers a colleague's name. Yield whether any is certainly the latter's."""
    listings, order = list(listings), chance.sample(sorted(own), len(own))
    pairs = zip(order[::2], order[1::2], strict=False)
    pairs = [(a, b) for a, b in pairs if own[a].keys().isdisjoint(own[b])][: len(own) // 10]
    for stays, leaves in pairs:
        names = printed(listings, own[stays])
        for row, position in own[leaves].items():
            rename(listings, row, position, chance.choice(names))
    kept = sorted(set(range(len(members))) - {leaves for _, leaves in pairs})
    found = dict(zip(kept, method([members[at] for at in kept], listings), strict=True))
    for stays, leaves in pairs:
        yield not found[stays][0].isdisjoint(own[leaves])


def trials(method):
    """Return the outcomes of each kind of trial, for each kind of export."""
    errors = defaultdict(lambda: defaultdict(list))
    for folder in (data("attribution") / name for name in HELD_OUT):
        members = load(folder, "names")[0]
        for mode in ("names", "ids"):
            _, listings, truth = load(folder, mode)
            own = signatures(members, listings)
            for seed in range(TRIALS):
                for label, trial, given, more in (
                    ("All papers under another name, most lost", changed_names, own, [1.0]),
                    ("Half under another name, most of those lost", changed_names, own, [0.5]),
                    ("No papers, but others' offered", without_papers, truth, []),
                    ("A namesake's papers certain", namesakes, own, []),
                ):
                    chance = random.Random(seed)
                    errors[label][mode] += trial(members, listings, given, chance, *more, method)
    return errors


def measure():
    ours, plain = trials(by_byline), trials(by_initial)
    for label in ours:
        cells = (
            "; ".join(f"{sum(each)} of {len(each)}" for each in errors[label].values())
            for errors in (ours, plain)
        )
        yield Figure(label, *cells)

"""How well is an institution's export shared out among its staff?

Each row gives the precision and the recall of the papers called certain, as means over
institutions. The truth is author ids or the institution's catalogue, and papers that it leaves open
count neither way. The baseline goes by surname and initial. Isparta and York were held out, except
that two rules were added after their errors had been read. A third of the 3,000 simulated staff
have common Chinese names.
"""

import json
import lzma
from collections import Counter, defaultdict
from statistics import mean

from benchmarks.identity.simulated_institution import simulate
from benchmarks.rig import Figure, data
from byline.attribution import attribute
from byline.names.folding import fold
from byline.names.parsing import parse_name
from byline.sources.files import read_files
from byline.sources.roster import read_roster

HELD_OUT = ("isparta", "york")


def by_byline(members, listings):
    """Return each member's certain rows and possible rows."""
    return [
        ({p.listing for p in papers if p.certain}, {p.listing for p in papers if not p.certain})
        for papers in attribute(members, listings).papers
    ]


def by_initial(members, listings):
    def key(name):
        return fold(name.family), fold(name.given)[:1]

    rows = defaultdict(set)
    for row, listing in enumerate(listings):
        for author in listing.authors.people:
            rows[key(author.name)].add(row)
    return [(rows[key(each.parsed_name or parse_name(each.name))], set()) for each in members]


def load(folder, mode):
    """Return the members, the listings, and each member's true rows and unlabelled rows."""
    packed = next(folder.glob("export.*.xz" if mode == "ids" else "export-no-ids.*.xz"))
    listings = read_files([(packed.stem, lzma.decompress(packed.read_bytes()))])[0].listings
    members = read_roster((folder / f"roster-{mode}.csv").read_bytes(), "roster.csv").members
    keys = [listing.native_id or "" for listing in listings]
    rows = {key: row for row, key in enumerate(keys) if key.startswith(("2-s2.0-", "WOS:"))}
    unlabelled = set(range(len(keys))) - set(rows.values())
    labels = json.loads((folder / "truth.json").read_bytes())
    truth = [
        [{rows.get(key, key) for key in labels[member.name][kind]} for kind in ("papers", "unsure")]
        for member in members
    ]
    return members, listings, [(true, unsure, unlabelled) for true, unsure in truth]


def score(found, truth):
    n = Counter()
    for (certain, possible), (true, unsure, unlabelled) in zip(found, truth, strict=True):
        n.update(true=len(true), open=len(unsure), possible=len(possible - unlabelled))
        n.update(right=len(certain & true), wrong=len(certain - true - unsure - unlabelled))
        n.update(found=len(true & (certain | possible)))
    precision, review = (
        n["right"] / (n["right"] + n["wrong"]),
        n["possible"] / (n["true"] + n["open"]),
    )
    return precision, n["right"] / n["true"], n["found"] / n["true"], 100 * review


def figure(label, runs, baselines):
    ours, theirs = ([mean(each) for each in zip(*one, strict=True)] for one in (runs, baselines))
    return Figure(
        label,
        "{:.3f}, {:.3f}; recall {:.3f} with the {:.1f}% to review".format(*ours),
        "{:.3f}, {:.3f}".format(*theirs),
    )


def measure():
    folders = sorted(each.parent for each in data("attribution").glob("*/truth.json"))
    for label, mode, chosen in (
        ("By id, 6 institutions", "ids", [each for each in folders if each.name != "izsler"]),
        (
            "By name, 5 institutions (a fit)",
            "names",
            [each for each in folders if each.name not in HELD_OUT],
        ),
        ("By name, Isparta and York", "names", [each for each in folders if each.name in HELD_OUT]),
    ):
        runs, baselines = [], []
        for members, listings, truth in (load(folder, mode) for folder in chosen):
            runs.append(score(by_byline(members, listings), truth))
            baselines.append(score(by_initial(members, listings), truth))
        yield figure(label, runs, baselines)
    members, listings, written = simulate(30_000, 3_000)
    truth = [(own, set(), set()) for own in written]
    ours, plain = (score(method(members, listings), truth) for method in (by_byline, by_initial))
    yield figure(f"By name, {len(listings):,} simulated papers", [ours], [plain])

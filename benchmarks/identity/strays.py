"""How many of a stranger's papers on a list are flagged?

Lists from ArnetMiner's and Qian's test splits get a fifth as many of a namesake's papers. IEEE VIS
lists, which are a fit, get three astronomy papers. The baseline flags all outside the largest group
of co-authors.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from benchmarks.identity.labelled import blocks, rows
from benchmarks.identity.namesakes import by_shared_coauthor
from benchmarks.rig import Figure
from byline.identity.namesakes import Mention, doubtful
from byline.names.comparing import compatible
from byline.names.parsing import Name, parse_name
from byline.records import Author, AuthorList, Listing

LEAST_PAPERS = 10
STRANGERS = 0.2
"""A namesake's papers mixed into a list, as a share of the person's own."""


@dataclass(frozen=True)
class Case:
    name: Name
    listings: list[Listing]
    strangers: frozenset[int] = frozenset()
    block: str = ""


def listing(row: dict[str, Any], people: list[Author]) -> Listing:
    authors = AuthorList(tuple(people), complete=True)
    details = {key: row.get(key) for key in ("year", "venue", "abstract")}
    return Listing("file", row["title"], authors, **details)


def vis_lists() -> Iterator[Case]:
    papers = defaultdict(list)
    for row in rows("corpus/ieee-vis.jsonl.gz"):
        people = [
            Author(
                parse_name(a["printed"] or a["person"]), (), tuple(filter(None, [a["affiliation"]]))
            )
            for a in row["authors"]
        ]
        for author in row["authors"]:
            papers[author["person"]].append(listing(row, people))
    return (Case(parse_name(p), own) for p, own in papers.items() if len(own) >= LEAST_PAPERS)


def astronomy_lists() -> Iterator[Case]:
    papers = defaultdict(list)
    for row in rows("corpus/astronomy-cvs.jsonl.gz"):
        papers[row["owner"]].append(listing(row, [Author(parse_name(a)) for a in row["authors"]]))
    return (Case(parse_name(owner), own) for owner, own in papers.items())


def across_fields(hosts: Iterable[Case], guests: Iterable[Case]) -> Iterator[Case]:
    """Each list with three papers from another field, signed with its owner's name."""
    draw, pool = random.Random(0), list(guests)
    for host in hosts:
        guest = draw.choice(pool)
        added = []
        for paper in draw.sample(guest.listings, 3):
            others = [p for p in paper.authors.people if not compatible(p.name, guest.name)]
            authors = AuthorList((Author(host.name), *others), complete=True)
            added.append(replace(paper, authors=authors))
        own = len(host.listings)
        yield Case(host.name, host.listings + added, frozenset(range(own, own + 3)))


def as_listing(m: Mention) -> Listing:
    people = [Author(m.name, (), m.affiliations), *map(Author, m.coauthors)]
    return listing(
        {"title": m.title, "year": m.year, "venue": m.venue, "abstract": m.abstract}, people
    )


def labelled_lists(name: str, split: str, *, mixed: bool) -> Iterator[Case]:
    draw = random.Random(0)
    for block in blocks(name, split):
        papers = list(zip(map(as_listing, block.mentions), block.people, strict=True))
        for person, count in Counter(block.people).items():
            own = [paper for paper, who in papers if who == person]
            others = [paper for paper, who in papers if who != person] if mixed else []
            if count >= LEAST_PAPERS and (others or not mixed):
                added = draw.sample(others, min(len(others), round(STRANGERS * count)))
                strangers = frozenset(range(count, count + len(added)))
                yield Case(own[0].authors.people[0].name, own + added, strangers, block.name)


def ours(case: Case) -> Collection[int]:
    return doubtful([case.name], (), case.listings)


def baseline(case: Case) -> Collection[int]:
    teams = [[p.name for p in paper.authors.people] for paper in case.listings]
    labels = by_shared_coauthor([[n for n in t if not compatible(n, case.name)] for t in teams])
    main = Counter(labels).most_common(1)[0][0]
    return [index for index, label in enumerate(labels) if label != main]


def flagged(cases: list[Case], flag: Callable[[Case], Collection[int]]) -> str:
    """The share of the strangers' papers or, on clean lists, of the person's own."""
    strangers = sum(len(case.strangers) for case in cases)
    if strangers:
        return f"{sum(len(case.strangers & set(flag(case))) for case in cases) / strangers:.0%}"
    return f"{sum(len(flag(case)) for case in cases) / sum(len(c.listings) for c in cases):.1%}"


def measure():
    vis = list(vis_lists())
    sets = {"IEEE VIS": (vis, across_fields(vis, astronomy_lists()))}
    for label in ("ArnetMiner", "Qian"):
        sets[label] = [labelled_lists(label.lower(), "test", mixed=m) for m in (False, True)]
    for label, lists in sets.items():
        clean, mixed = map(list, lists)
        shown = (
            f"{flagged(mixed, flag)}, and {flagged(clean, flag)} of own papers"
            for flag in (ours, baseline)
        )
        yield Figure(label, *shown)

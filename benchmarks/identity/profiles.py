"""How often is the right profile chosen from a name and an affiliation?

A held-out half of the IEEE VIS authors are sought by their last affiliation, with and without a
profile of their own. The baseline takes the largest profile with that initial and surname.
"""

import zlib
from collections import Counter, defaultdict

from benchmarks.identity.labelled import rows
from benchmarks.rig import Figure
from byline.identity.candidates import choose
from byline.names.comparing import family_key
from byline.names.parsing import parse_name
from byline.records import Candidate, Member, Totals


def profile(person: str, affiliations: list[str]) -> Candidate:
    known = tuple(dict.fromkeys(filter(None, reversed(affiliations))))
    name = str(parse_name(person))
    return Candidate("vis", person, name, affiliations=known, stated=Totals(len(affiliations)))


def ours(member: Member, pool: list[Candidate]) -> Candidate | None:
    return choose(member, pool).chosen


def largest(member: Member, pool: list[Candidate]) -> Candidate | None:
    alike = [candidate for candidate in pool if candidate.name[0] == member.name[0]]
    return max(alike, key=lambda candidate: candidate.stated.papers or 0, default=None)


def trial() -> Counter[tuple[str, str]]:
    history: dict[str, list[str]] = defaultdict(list)
    for paper in sorted(rows("corpus/ieee-vis.jsonl.gz"), key=lambda row: row["year"]):
        for author in paper["authors"]:
            history[author["person"]].append(author["affiliation"])
    families = defaultdict(list)
    for person, affiliations in history.items():
        families[family_key(parse_name(person))].append(profile(person, affiliations))
    tally: Counter[tuple[str, str]] = Counter()
    for person, (*earlier, last) in history.items():
        name = parse_name(person)
        if not last or not any(earlier) or not zlib.crc32(family_key(name).encode()) % 2:
            continue
        member = Member(str(name), affiliation=last)
        others = [candidate for candidate in families[family_key(name)] if candidate.id != person]
        for label, method in (("byline", ours), ("largest profile", largest)):
            found = method(member, [*others, profile(person, earlier)])
            outcome = "left open" if not found else "right" if found.id == person else "wrong"
            tally[label, outcome] += 1
            tally[label, "wrong when the person has no profile"] += bool(method(member, others))
    return tally


def measure():
    tally = trial()
    for label, outcome in (
        ("Right profile", "right"),
        ("Wrong profile", "wrong"),
        ("Left to a person", "left open"),
        ("Wrong, having no profile", "wrong when the person has no profile"),
    ):
        beside = f"{tally['largest profile', outcome]:,}"
        yield Figure(label, f"{tally['byline', outcome]:,}", beside)

"""Does the reading hold in other layouts and citation styles?

Physicists' real names are printed in model-written layouts, and one list in five is cut. The
reference strings are AnyStyle's. Both are a fit.
"""

import random
import re
from collections import Counter
from dataclasses import replace
from html import escape

from benchmarks.authors.lists import members, rows
from benchmarks.rig import Figure
from byline.authors import extract_authors
from byline.names.folding import words
from byline.names.parsing import parse_name
from tests.unit.authors.rendering import LAYOUTS, Paper, Person, render, same_people

ROUNDS = 40
TOWNS = ["San Diego", "Hong Kong", "Los Alamos", "Buenos Aires", "Berlin", "Ann Arbor"]
NOT_NAMES = {"and", "und", "et", "al", "ed", "eds", "with", "by", "others", "the", "for"}
FIRST_NAME = re.compile(r"[^,;&]+?(?:, (?:\w\.[ -]?)+|(?=,|;| and | &| et al|\W*$))")


def long_words(text):
    return {w for w in words(text) if len(w) > 3 and w not in NOT_NAMES and not w.isdigit()}


def printed_lists():
    """Each page's extraction, whether its list is cut, and whether the names are right."""
    papers, names, rng = rows("corpus/ieee-vis.jsonl.gz"), members(), random.Random(2)
    places = sorted({a["affiliation"] for p in papers for a in p["authors"] if a["affiliation"]})
    venues = sorted({row["venue"] for row in rows("author-disambiguation/qian.jsonl.gz")} - {None})
    titles = sorted({paper["title"] for paper in papers})

    def people(count):
        return [Person(*name, rng.choice(places)) for name in rng.sample(names, count)]

    def paper(authors):
        return Paper(rng.choice(titles), authors, rng.choice(venues), rng.choice(TOWNS))

    for layout in LAYOUTS.values():
        for turn in range(ROUNDS):
            sought = paper(people(rng.choice([1, 2, 2, 3, 3, 4, 5, 6, 9, 14])))
            sought = replace(sought, cut=turn % 5 == 4)
            around = [paper([sought.people[0], *people(rng.randint(0, 3))]) for _ in range(2)]
            html = render(layout, sought, around, people(2))
            if turn % 2:
                html = re.sub(r' class="[^"]*"', "", html)
            known = sought.people[: rng.randint(1, max(1, min(3, len(sought.people) - 1)))]
            found = extract_authors(html, [person.seed for person in known], title=sought.title)
            yield found, sought.cut, same_people(found, sought.people)


def references():
    strings = rows("reference-parsing/anystyle-gold.jsonl.gz")
    for place, row in enumerate(strings[1:-1], 1):
        fields = {field: row["text"][a:b] for a, b, field, _ in reversed(row["spans"])}
        byline, title = fields.get("author", ""), fields.get("title", "")
        first = FIRST_NAME.match(byline)
        if not first or len(title) < 20 or not 1 < len(first[0].split()) < 5:
            continue
        seed = parse_name(first[0].strip(" .:"))
        if seed.given and long_words(seed.family):
            html = "".join(f"<li>{escape(r['text'])}</li>" for r in strings[place - 1 : place + 2])
            seeds = [f"{seed.given[0]} {seed.family}"]
            found = extract_authors(f"<ul>{html}</ul>", seeds, title=title)
            cut = re.search(r"\bet\.? al|others|\. ?\. ?\.|…|u\. ?a\.", byline)
            named = long_words(" ".join([*map(str, found.authors), *found.groups]))
            yield found, bool(cut), named == long_words(byline)


def figure(what, trials):
    tally = Counter()
    for found, cut, exact in trials:
        if found.complete:
            tally["right" if exact and not cut else "false"] += 1
        else:
            tally["right" if cut else "open"] += 1
    right, false = (tally[outcome] / tally.total() for outcome in ("right", "false"))
    return Figure(
        f"{tally.total():,} {what}",
        f"{right:.1%} right, {false:.1%} falsely complete",
        "target 0.5%",
    )


def measure():
    yield figure(f"pages in {len(LAYOUTS)} layouts", printed_lists())
    yield figure("reference strings", references())

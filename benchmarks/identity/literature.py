"""Simulated listings, with Zipf-distributed words and names, as several sources give them."""

import random
from dataclasses import replace
from itertools import accumulate

from byline.names.parsing import Name
from byline.records import Author, AuthorList, Listing

SYLLABLES = [c + v + e for c in "bcdfglmnprstv" for v in "aeiou" for e in ("", "n", "r", "s", "l")]
FILLERS = ["of", "the", "in", "for", "and", "with", "a", "on"]
SOURCES = ("openalex", "scopus", "orcid", "scholar")
COPIES = (1, 1, 1, 2, 2, 3, 4)


class Zipf:
    """Made-up words, drawn with a chance that falls with rank as it does in real text."""

    def __init__(self, rng, size, flatness):
        self.rng = rng
        self.words = [
            "".join(rng.choices(SYLLABLES, k=rng.choice((2, 3, 3, 4)))) for _ in range(size)
        ]
        self.weights = list(accumulate(1 / (rank + flatness) for rank in range(size)))

    def draw(self, count=1):
        return self.rng.choices(self.words, cum_weights=self.weights, k=count)


class Literature:
    """Labs with topics of their own, collaborations with stock titles, and editorials."""

    def __init__(self):
        self.rng = rng = random.Random(0)
        self.words = Zipf(rng, 100_000, 8)
        self.families = Zipf(rng, 200_000, 4)
        self.givens = Zipf(rng, 5_000, 10)
        self.venues = Zipf(rng, 20_000, 30)
        self.physics = Zipf(rng, 400, 3)
        self.collaborations = [
            AuthorList(tuple(self.person() for _ in range(3000)), (f"{name} Collaboration",), True)
            for name in self.words.draw(4)
        ]

    def person(self):
        return Author(Name(self.givens.draw()[0].title(), self.families.draw()[0].title()))

    def title(self, topic):
        rng, words = self.rng, []
        for word in self.words.draw(max(2, round(rng.gauss(8, 3)))):
            words.append(rng.choice(topic) if rng.random() < 0.3 else word)
            if rng.random() < 0.3:
                words.append(rng.choice(FILLERS))
        words += self.words.draw()
        if len(words) > 7 and rng.random() < 0.25:
            words[rng.randrange(3, 6)] += ":"
        return " ".join(words).capitalize()

    def papers(self):
        rng = self.rng
        while True:
            lab, topic = [self.person() for _ in range(10)], self.words.draw(6)
            for _ in range(rng.randint(1, 40)):
                team = AuthorList(tuple(rng.sample(lab, rng.randint(1, 8))), complete=True)
                title, chance = self.title(topic), rng.random()
                if chance < 0.02:
                    title = rng.choice(("Editorial", "Introduction", "Preface", "Book reviews"))
                elif chance < 0.03:
                    team = rng.choice(self.collaborations)
                    title = (
                        f"{rng.choice(('Search for', 'Measurement of'))} "
                        f"{' '.join(self.physics.draw(rng.randint(4, 8)))} in proton-proton "
                        f"collisions at {rng.choice((7, 8, 13))} TeV"
                    )
                venue = f"Journal of {' '.join(self.venues.draw(2))}"
                paper = Listing("", title, team, year=rng.randint(1995, 2026), venue=venue)
                yield paper
                if chance > 0.97:
                    yield replace(
                        paper, title=rng.choice(("{}: Part II", "Erratum: {}")).format(title)
                    )

    def listings(self):
        """Each listing, with the number of its work."""
        rng = self.rng
        for work, paper in enumerate(self.papers()):
            for source in rng.sample(SOURCES, rng.choice(COPIES)):
                doi = f"10.5555/{work}" if source != "scholar" and rng.random() < 0.7 else None
                listing = replace(paper, source=source, native_id=str(work), doi=doi)
                yield work, self.damaged(listing) if source in ("scholar", "orcid") else listing

    def damaged(self, listing):
        rng, title, chance = self.rng, listing.title, self.rng.random()
        if chance < 0.15:
            place = rng.randrange(len(title))
            title = title[:place] + title[place + 1 :]
        elif chance < 0.3 and len(title) > 70:
            title = title[:70] + "…"
        elif chance < 0.5 and "Part II" not in title and "Erratum" not in title:
            title = title.partition(":")[0]
        people = listing.authors.people
        shown = tuple(Author(Name(p.name.given[0], p.name.family)) for p in people[:5])
        year = listing.year if rng.random() < 0.9 else None
        return replace(
            listing, title=title, year=year, authors=AuthorList(shown, cut=len(people) > 5)
        )

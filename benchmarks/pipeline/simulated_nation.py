"""A simulated nation, and a stand-in for OpenAlex that serves it at little cost in CPU.

Only a few numbers are kept for each work. Its record is put together when it is asked for.
"""

import csv
import random
from collections import defaultdict
from functools import cache, lru_cache
from itertools import accumulate

import msgspec
import numpy as np

from benchmarks.identity.simulated_institution import Names
from byline.names.folding import words
from interfaces.demo.server import JSON, NOT_FOUND, Host, HttpReply, Server

WORKS_EACH = 35
STAFF_OF_AN_INSTITUTION = 667
STUDENTS, PARTNERS = 4, 20
"""Each member writes with so many others of their institution, and so many people abroad."""
TEAM = STUDENTS + PARTNERS
SITE = "https://openalex.org/"
FIRST_ID = 5_000_000_000
_ABSTRACTS = 1000


def raw(value):
    return msgspec.Raw(msgspec.json.encode(value))


class Nation:
    """People with numbers below `staff` are on the roster. The rest are their teams."""

    def __init__(self, staff, seed=1):
        self.staff = staff
        chance, draw = random.Random(seed), np.random.default_rng(seed)
        names = Names(chance)
        self.names = [str(names.name()) for _ in range(staff * (1 + STUDENTS))]
        self.names_abroad = [str(names.name()) for _ in range(min(staff * PARTNERS, 100_003))]
        self.homes = max(1, round(staff / STAFF_OF_AN_INSTITUTION))
        self.places = [f"University of {names.word(3).title()}" for _ in range(self.homes + 500)]
        self.journals = [f"Journal of {names.word(3).title()}" for _ in range(2000)]
        self.vocabulary = [names.word(chance.randint(1, 3)) for _ in range(30_000)]
        self.frequency = list(accumulate(1 / (rank + 10) for rank in range(30_000)))
        self.abstracts = [self._abstract(chance) for _ in range(_ABSTRACTS)]

        count = staff * WORKS_EACH
        output = draw.lognormal(0, 0.8, staff)
        self.lead = np.sort(draw.choice(staff, count, p=output / output.sum()))
        self.lead[np.searchsorted(self.lead, np.arange(staff)).clip(max=count - 1)] = range(staff)
        step = np.where(draw.random(count) < 0.8, self.homes, 1) * draw.integers(1, 4, count)
        self.colleague = np.where(draw.random(count) < 0.3, (self.lead + step) % staff, -1)
        self.others = np.where(draw.random(count) < 0.001, 150, draw.integers(0, 8, count))
        self.citations = draw.lognormal(1.8, 1.4, count).astype(int)
        self.year = draw.integers(2000, 2027, count)
        both = np.concatenate([self.lead, self.colleague])
        order = np.argsort(both, kind="stable")
        self._works = order % count
        self._starts = np.searchsorted(both[order], np.arange(staff + 1))

    def _abstract(self, chance):
        places = defaultdict(list)
        for place, word in enumerate(self.words(chance, 150)):
            places[word].append(place)
        return raw(places)

    def words(self, chance, count):
        return chance.choices(self.vocabulary, cum_weights=self.frequency, k=count)

    def works_of(self, person):
        if person >= self.staff:
            mine = self.works_of(person % self.staff).tolist()
            return np.array([work for work in mine if person in self.authors_of(work)], int)
        return self._works[self._starts[person] : self._starts[person + 1]]

    def authors_of(self, work):
        lead, colleague, others = (int(a[work]) for a in (self.lead, self.colleague, self.others))
        # A list longer than the team goes on with strangers.
        turns = ((work + 5 * n) % TEAM if n < TEAM else n for n in range(others))
        people = [lead + self.staff * (1 + turn) for turn in turns]
        people.insert(work % (others + 1), lead)
        return people if colleague < 0 else [*people, colleague]

    def name_of(self, person):
        at_home = person < len(self.names)
        return self.names[person] if at_home else self.names_abroad[person % len(self.names_abroad)]

    def place_of(self, person):
        at_home = person < len(self.names)
        return person % self.staff % self.homes if at_home else self.homes + person % 500

    def truth(self, person):
        works = self.works_of(person)
        cited = self.citations[works]
        authors = 1 + self.others[works] + (self.colleague[works] >= 0)
        figures = {"papers": len(works), "citations": cited.sum(), "i10": (cited >= 10).sum()}
        figures |= {"h": _h(cited), "hI_norm": _h(cited / authors)}
        return {key: int(value) for key, value in figures.items()}

    def write_roster(self, path):
        """The roster has no identifiers, as a ministry's has none."""
        with path.open("w", newline="", encoding="utf-8") as file:
            table = csv.writer(file)
            table.writerow(["staff id", "name", "affiliation", "department"])
            for one in range(self.staff):
                unit = f"Department {one // self.homes % 20 + 1}"
                table.writerow([one, self.names[one], self.places[self.place_of(one)], unit])


def _h(counts):
    return (np.sort(counts)[::-1] > np.arange(len(counts)) + 0.999_999).sum()


class NationalOpenAlex:
    """Answers the requests that Byline makes, and adds up what OpenAlex would charge for them."""

    def __init__(self, nation):
        self.nation = nation
        self.requests = self.pages = self.searches = 0
        self._at_place, self._with_word = defaultdict(list), defaultdict(set)
        for person, name in enumerate(nation.names):
            self._at_place[nation.place_of(person)].append(person)
            for word in words(name):
                self._with_word[word].add(person)
        self._authorship = lru_cache(1 << 14)(self._authorship)
        self._filtered = lru_cache(256)(self._filtered)
        self._institution = cache(self._institution)

    def __call__(self, request):
        self.requests += 1
        query = request.query
        kind, _, key = request.path[1:].partition("/")
        records = {"works": self._work, "authors": self._profile, "institutions": self._place}
        if kind not in records:
            return NOT_FOUND
        fields = query["select"].split(",") if "select" in query else None

        def record(number):
            whole = records[kind](number, bool(key))
            return {name: whole[name] for name in fields} if fields else whole

        if key:
            return HttpReply(msgspec.json.encode(record(_number(key))), 200, JSON)
        self.searches += "search" in query
        self.pages += "search" not in query
        found = self._filtered(kind, query.get("filter"), query.get("search"))
        size, cursor = int(query.get("per_page", 25)), query.get("cursor", "*")
        start = 0 if cursor == "*" else int(cursor)
        results = [record(number) for number in found[start : start + size]]
        following = str(start + size) if len(results) == size else None
        meta = {"count": len(found), "per_page": size, "next_cursor": following}
        return HttpReply(msgspec.json.encode({"meta": meta, "results": results}), 200, JSON)

    def _filtered(self, kind, conditions, search):
        nation, sets = self.nation, []
        if "last_known_institutions.id:null" in (conditions or ""):
            return []  # Everyone here has an institution.
        if search and kind == "institutions":
            wanted = set(words(search))
            sets.append({n for n, name in enumerate(nation.places) if wanted <= set(words(name))})
        elif search:
            sets += [self._with_word.get(word, set()) for word in words(search)]
        for condition in conditions.split(",") if conditions else ():
            name, _, values = condition.partition(":")
            numbers = [_number(value) for value in values.split("|")]
            if name == "authorships.author.id":
                numbers = np.concatenate([nation.works_of(one) for one in numbers]).tolist()
            elif name in {"last_known_institutions.id", "affiliations.institution.id"}:
                numbers = [one for place in numbers for one in self._at_place[place]]
            elif name not in {"ids.openalex", "openalex"}:
                raise ValueError(f"{name} is not a filter of this stand-in.")
            sets.append(set(numbers))
        return sorted(set.intersection(*sets))

    def _institution(self, place):
        return {
            "id": f"{SITE}I{FIRST_ID + place}",
            "display_name": self.nation.places[place],
            "ror": f"https://ror.org/0{place:08}",
            "country_code": "IT" if place < self.nation.homes else ("DE", "US", "CN")[place % 3],
            "type": "education",
            "lineage": [f"{SITE}I{FIRST_ID + place}"],
        }

    def _place(self, place, _alone):
        names = {"display_name_acronyms": [], "display_name_alternatives": []}
        works = len(self.nation.lead) // self.nation.homes
        return self._institution(place) | names | {"works_count": works}

    def _author(self, person):
        name = self.nation.name_of(person)
        return {"id": f"{SITE}A{FIRST_ID + person}", "display_name": name, "orcid": None}

    def _profile(self, person, _alone):
        nation = self.nation
        # The totals of people who are not on the roster are a guess, which is quick to make.
        guess = {"papers": 5, "citations": 40, "h": 3, "i10": 1}
        truth = nation.truth(person) if person < nation.staff else guess
        place = self._institution(nation.place_of(person))
        return self._author(person) | {
            "display_name_alternatives": [],
            "works_count": truth["papers"],
            "cited_by_count": truth["citations"],
            "summary_stats": {"h_index": truth["h"], "i10_index": truth["i10"]},
            "affiliations": [{"institution": place, "years": [2026, 2025]}],
            "last_known_institutions": [place],
            "topics": [{"display_name": "Simulated studies"}],
        }

    def _authorship(self, person):
        place, author = self._institution(self.nation.place_of(person)), self._author(person)
        return raw(
            {
                "author_position": "middle",
                "author": author,
                "institutions": [place],
                "countries": [place["country_code"]],
                "raw_author_name": author["display_name"],
                "raw_affiliation_strings": [f"Department of Studies, {place['display_name']}"],
            }
        )

    def _work(self, work, alone):
        nation, chance = self.nation, random.Random(work)
        year, cited = int(nation.year[work]), int(nation.citations[work])
        journal = (int(nation.lead[work]) * 7 + work % 5) % len(nation.journals)
        text = nation.words(chance, 11 + work % 7)
        address, doi = f"{SITE}W{FIRST_ID + work}", f"https://doi.org/10.5555/sim.{year}.{work}"
        source = {"display_name": nation.journals[journal], "type": "journal"}
        source |= {"issn": [f"1234-{journal:04}"], "host_organization_name": "Simulated Press"}
        location = {"landing_page_url": doi, "source": source}
        people = nation.authors_of(work)
        years = min(cited, 2027 - max(year, 2012))
        outside = chance.getrandbits(30)
        references = [FIRST_ID + work - back for back in range(1, min(work, work % 4))]
        references += [1_500_000_000 + outside * n * n % 2_900_000_000 for n in range(1, work % 50)]
        title = " ".join(text[3:]).capitalize()
        return {
            "id": address,
            "doi": doi,
            "title": title,
            "display_name": title,
            "publication_year": year,
            "publication_date": f"{year}-06-01",
            "ids": {"openalex": address, "doi": doi},
            "language": "en",
            "type": "article",
            "primary_location": location,
            "locations": [location],
            "authorships": [self._authorship(one) for one in (people if alone else people[:100])],
            "is_authors_truncated": not alone and len(people) > 100,
            "cited_by_count": cited,
            "counts_by_year": [
                {"year": 2026 - age, "cited_by_count": (cited + age) // years}
                for age in range(years)
            ],
            "fwci": round(cited / (2028 - year), 3),
            "citation_normalized_percentile": {"value": round(cited / (cited + 8), 4)},
            "biblio": {"volume": str(year - 1990), "first_page": str(work % 9000 + 1)},
            "is_retracted": False,
            "referenced_works": [f"{SITE}W{number}" for number in references],
            "abstract_inverted_index": nation.abstracts[work % _ABSTRACTS]
            if work % 5 < 3
            else None,
            "open_access": {"oa_status": ("closed", "gold", "green")[work % 3]},
            "primary_topic": {"subfield": {"id": f"{SITE}subfields/1702", "display_name": "AI"}},
            "keywords": [{"display_name": word} for word in text[:3]],
        }


def _number(identifier):
    return int(identifier.rpartition("/")[2][1:]) - FIRST_ID


def serve(nation):
    """Return a server to enter, its one host, and the stand-in that answers there."""
    stand_in = NationalOpenAlex(nation)
    host = Host("openalex", stand_in, gzip=False)
    return Server(host), host, stand_in

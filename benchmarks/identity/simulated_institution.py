"""A simulated university with invented people, in which many share a name."""

import random
from dataclasses import dataclass, field
from itertools import accumulate, product

from byline.names.parsing import Name
from byline.records import Author, AuthorList, Listing, Member

_CHINESE_FAMILIES = """Wang Li Zhang Liu Chen Yang Huang Zhao Wu Zhou Xu Sun Ma Zhu Hu Guo He Lin
Gao Luo Zheng Liang Xie Song Tang Han Feng Deng Cao Peng Zeng Xiao Tian Dong Pan Yuan Cai Jiang"""
_PINYIN = """wei jing yan li jun min hui xiao hong ming yu xin jian hua lei ying qing ping feng bo
zhi jie yong tao hai lin chun fang gang mei dong wen xue peng kai na rui chao yi bin"""
_SOUNDS = [
    "".join(each) for each in product("bcdfghjklmnprstvz", "aeiou", ("", "l", "n", "r", "s"))
]


@dataclass(eq=False)
class _Person:
    name: Name
    address: str
    papers: set[int] = field(default_factory=set)


class Names:
    """Family and given names with Zipf's frequencies. A third of the people have Chinese names."""

    def __init__(self, chance):
        self._chance = chance
        self._kinds = {
            "family": [self.word(3).title() for _ in range(60_000)],
            "given": [self.word(2).title() for _ in range(3_000)],
            "chinese": _CHINESE_FAMILIES.split(),
            "pinyin": _PINYIN.split(),
        }
        self._weights = {
            kind: list(accumulate(1 / (rank + 8) for rank in range(len(names))))
            for kind, names in self._kinds.items()
        }

    def word(self, syllables):
        return "".join(self._chance.choices(_SOUNDS, k=syllables))

    def _draw(self, kind, count=1):
        return "".join(
            self._chance.choices(self._kinds[kind], cum_weights=self._weights[kind], k=count)
        )

    def name(self):
        if self._chance.random() < 1 / 3:
            syllables = 1 if self._chance.random() < 0.3 else 2
            return Name(self._draw("pinyin", syllables).title(), self._draw("chinese"))
        return Name(self._draw("given"), self._draw("family"))


def simulate(papers, staff, seed=1):
    """Return the roster, the export without ids, and the papers that each member wrote.

    Each member has students and outside partners, and sometimes writes with a colleague. A fifth
    of the papers print initials only, and one in a thousand has 3,000 authors.
    """
    chance = random.Random(seed)
    names = Names(chance)
    units = [names.word(3).title() for _ in range(max(2, staff // 40))]
    partners = [f"Univ {names.word(3).title()}, Abroad" for _ in range(staff)]

    def at_home(unit):
        return _Person(names.name(), f"Univ Example, Dept {unit}, Example City, Exampleland")

    def outsider():
        return _Person(names.name(), chance.choice(partners))

    members = [at_home(units[at % len(units)]) for at in range(staff)]
    teams = [
        [at_home(units[at % len(units)]) for _ in range(12)] + [outsider() for _ in range(20)]
        for at in range(staff)
    ]
    topics = [[names.word(3) for _ in range(25)] for _ in units]
    collaboration = [outsider() for _ in range(2_997)] + members[:3]
    collaboration.sort(key=lambda person: person.name.family)
    output = list(accumulate(chance.lognormvariate(0, 0.9) for _ in members))
    printed, listings = {}, []
    for number in range(papers):
        lead = chance.choices(range(staff), cum_weights=output)[0]
        people = {members[lead]: None} | dict.fromkeys(
            chance.sample(teams[lead], chance.randint(1, 6))
        )
        if chance.random() < 0.4:
            people[members[(lead + len(units) * chance.randint(1, 4)) % staff]] = None
        people[outsider()] = None
        is_large = number % 1000 == 999
        byline = collaboration if is_large else chance.sample(list(people), len(people))
        by_initials = is_large or chance.random() < 0.2
        for person in members[:3] if is_large else byline:
            person.papers.add(number)
        for person in byline:
            if (person, by_initials) not in printed:
                name = (
                    Name(f"{person.name.given[0]}.", person.name.family)
                    if by_initials
                    else person.name
                )
                printed[person, by_initials] = Author(name, (), (person.address,))
        authors = AuthorList(tuple(printed[each, by_initials] for each in byline), complete=True)
        title = " ".join(chance.sample(topics[lead % len(units)], 6))
        listings.append(Listing("simulated", title, authors, native_id=str(number)))
    roster = [
        Member(str(person.name), department=units[at % len(units)])
        for at, person in enumerate(members)
    ]
    return roster, listings, [person.papers for person in members]

"""Find the clusters that each member's name fits, with the evidence that does not change."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, cached_property, lru_cache
from itertools import combinations
from math import log

from byline.attribution.clusters import Cluster, build_cluster, group_by_name, main_id
from byline.attribution.context import ContextLink, PaperContext
from byline.attribution.export import AddressMatch, IndexedExport, Signature, Spelling
from byline.attribution.name_evidence import NameEvidence, weigh_family_name, weigh_name
from byline.attribution.settled import Person
from byline.identity.affiliations import english_words

LONG_BYLINE = 50
_WORTH_WEIGHING = -6.5
_ON_THE_ROSTER = 0.7
"""A member signs more of the institution's papers than the average author in its export."""
_AT_HOME = 1.0
_ELSEWHERE = -3.0
_PRINTED_WITH_OWN_ID = 10.0
_SECOND_ID = -2.0
_SECOND_ORCID = -8.0
_BESIDE_THE_PERSON = -5.0
_UNIT_WORDS = frozenset({"department", "faculty", "school", "institute", "center", "science"})


class Doubt(Enum):
    """A reason why a pairing is only possible, however well the rest agrees."""

    OTHER_FAMILY_NAME = auto()
    OTHER_GIVEN_NAME = auto()
    NAME_BESIDE_ID = auto()
    """The name is not the person's, but the export prints it with one of their ids."""
    SEPARATE_WORK = auto()
    """The export has another body of work under the name, and nothing ties the two."""


class RivalRole(Enum):
    COLLEAGUE = auto()
    OUTSIDER = auto()
    INSTEAD = auto()
    """Only one of the two authors can be the person."""


@dataclass(eq=False, slots=True)
class Pairing:
    """A person and a cluster that may be theirs."""

    person: Person
    cluster: Cluster
    name: NameEvidence
    weight: float
    """The log odds from the name, the address and ids."""
    unit: float
    """The log likelihood ratio from an address that names the person's department."""
    second_id: bool
    """Whether the export has the person under another id of the same scheme."""
    link: ContextLink = ContextLink(0.0, 0.0)
    score: float = 0.0
    """The log odds from all the evidence, before other pairings are considered."""
    probability: float = 0.0
    rival: "Rival | None" = None
    """The strongest rival, if known authors are a likelier explanation than a stranger."""
    certain: bool = False
    doubt: Doubt | None = None


@dataclass(frozen=True, slots=True)
class Rival:
    """Another author who may have written a cluster, or who may be the person instead."""

    role: RivalRole
    signatures: Sequence[Signature]
    """Where the export has that author. A colleague may have no papers."""


class PairingFinder:
    """Compares the members' names with an export's, and the export's with one another."""

    def __init__(
        self, export: IndexedExport, context: PaperContext, people: Sequence[Person]
    ) -> None:
        self._export, self._context, self._people = export, context, people
        self.fitted: set[Spelling] = set()
        """The spellings that are likely to be some member's."""
        self.compare = cache(self._compare)
        self.fuller = cache(self._fuller)
        self._units = Counter(filter(None, (person.member.department for person in people)))
        self._unit_stems = {unit: _stems(unit) for unit in self._units}
        self._units_in = cache(self._find_units_in)
        self._units_of = lru_cache(maxsize=1)(self._find_units_of)

    def find(self) -> list[Pairing]:
        people = self._people
        fits: dict[Spelling, dict[Person, NameEvidence]] = defaultdict(dict)
        taken = {(paper, at) for each in people for paper, (at, _) in each.by_id.items()}
        for person in people:
            for spelling, found in self._fits(person, taken):
                fits[spelling][person] = found
        self.fitted |= {
            spelling
            for spelling, found in fits.items()
            if any(each.spelled_out or not each.doubtful for each in found.values())
        }
        return [
            pairing
            for cluster in self._clusters(fits, taken)
            for person, name in self._best_fits(cluster, fits).items()
            if (pairing := self.pairing(person, cluster, name))
        ]

    def _fits(
        self, person: Person, taken: set[Signature]
    ) -> Iterable[tuple[Spelling, NameEvidence]]:
        export = self._export
        fits: dict[Spelling, NameEvidence] = {}
        # Where every author has an id, a second one is sought only under the usual name.
        widely = not (person.by_id and export.all_identified)
        readings = [each for each in person.readings if widely or each.cost < 1]
        for family in (each.name.family for each in readings if widely and not each.cost):
            if (found := weigh_family_name(family, export.rarity)).weight > _WORTH_WEIGHING:
                fits |= dict.fromkeys(export.with_family(family), found)
        for spelling in export.spellings_near(readings, misspelt=widely):
            if taken.issuperset(export.by_spelling[spelling]):
                self.fitted.add(spelling)
                continue
            name = weigh_name(readings, export.readings(spelling), export.rarity)
            if name and name.weight > _WORTH_WEIGHING + 2 * name.doubtful:
                fits[spelling] = name
        return fits.items()

    def _compare(self, a: Spelling, b: Spelling) -> NameEvidence | None:
        return weigh_name(self._export.readings(a), self._export.readings(b), self._export.rarity)

    def agree(self, a: Spelling, b: Spelling) -> bool:
        """Whether two printed names can plainly be one person's."""
        found = self.compare(a, b)
        return found is not None and not found.doubtful

    def _fuller(self, spelling: Spelling) -> list[Spelling]:
        """Return the longer printed names that this one can abbreviate."""
        longer = self._export.lengthened(spelling)
        if len(spelling.given) == 1 and len(spelling.given[0]) == 1:
            return longer
        return [other for other in longer if self.agree(spelling, other)]

    def _clusters(
        self, fits: dict[Spelling, dict[Person, NameEvidence]], taken: set[Signature]
    ) -> Iterator[Cluster]:
        export, identifiers = self._export, set()
        for spelling in sorted(fits):
            bare = []
            for signature in sorted(set(export.by_spelling[spelling]) - taken):
                if ids := export.author(signature).ids:
                    identifiers.add(main_id(ids))
                else:
                    bare.append(signature)
            weight = self._own_weight(spelling, fits[spelling]) if len(bare) > 1 else 0.0
            yield from group_by_name(export, self._context, bare, weight)
        for identifier in sorted(identifiers):
            own = [
                signature
                for signature in export.by_id[identifier]
                if signature not in taken and main_id(export.author(signature).ids) == identifier
            ]
            yield build_cluster(export, own, identifier)

    def _own_weight(self, spelling: Spelling, fits: dict[Person, NameEvidence]) -> float:
        """Return the log odds that two signatures with this spelling are one person's."""
        itself = self.compare(spelling, spelling)
        weight = itself.weight if itself else 0.0
        shared = sum(not each.doubtful for each in fits.values()) > 1 or not all(
            self.agree(a, b) for a, b in combinations(self.fuller(spelling)[:8], 2)
        )
        return min(weight, 0.5) if shared else weight

    def _best_fits(
        self, cluster: Cluster, fits: dict[Spelling, dict[Person, NameEvidence]]
    ) -> dict[Person, NameEvidence]:
        """An id that is printed "Bruni, A." and "Bruni, Anna" is not Ada Bruni's."""
        if len(cluster.spellings) == 1:
            return fits[cluster.spellings[0]]
        best: dict[Person, NameEvidence] = {}
        for spelling in cluster.spellings:
            fuller = [each for each in self.fuller(spelling) if each in cluster.spellings]
            for person, found in fits.get(spelling, {}).items():
                refuted = not found.spelled_out and any(
                    person not in fits.get(f, ()) or fits[f][person].family_only for f in fuller
                )
                if not refuted and found >= best.get(person, found):
                    best[person] = found
        return best

    def pairing(self, person: Person, cluster: Cluster, name: NameEvidence) -> Pairing | None:
        weight = name.weight + _ON_THE_ROSTER + self._address_weight(cluster)
        second_id = False
        if person.member.ids:
            if any(person.by_id.get(paper, (-1,))[0] >= 0 for paper in cluster.papers):
                if cluster.identified:
                    return None
                weight += _BESIDE_THE_PERSON
            theirs = {each.partition(":")[0] for each in cluster.ids}
            used = {each.partition(":")[0] for each in person.companion_ids}
            if cluster.ids & person.companion_ids:
                weight += _PRINTED_WITH_OWN_ID
            elif "orcid" in theirs and person.member.identifier("orcid"):
                weight, second_id = weight + _SECOND_ORCID, True
            elif theirs & used:
                weight, second_id = weight + _SECOND_ID, True
        return Pairing(person, cluster, name, weight, self._unit_weight(person, cluster), second_id)

    def _address_weight(self, cluster: Cluster) -> float:
        if cluster.address is AddressMatch.HOME:
            return _AT_HOME
        # Every paper has an author at the institution, but in a long byline most are not.
        shortest = min(map(len, map(self._export.bylines.__getitem__, cluster.papers)))
        elsewhere = _ELSEWHERE if cluster.address is AddressMatch.ELSEWHERE else 0.0
        return elsewhere - min(2.5, max(0.0, log(shortest / 8)))

    def _unit_weight(self, person: Person, cluster: Cluster) -> float:
        """An address that names the person's department says more if the department is small."""
        unit = person.member.department
        if cluster.address is not AddressMatch.HOME or not unit:
            return 0.0
        named = self._units_of(cluster)
        if unit not in named:
            return 0.0
        return min(4.0, max(1.0, log(0.7 * self._units.total() / self._units[unit])))

    def _find_units_of(self, cluster: Cluster) -> set[str]:
        printed = self._export.addresses
        addresses = {each for paper, at in cluster.signatures for each in printed[paper][at]}
        return {unit for address in addresses for unit in self._units_in(address)}

    def _find_units_in(self, address: str) -> list[str]:
        stems = _stems(address)
        return [unit for unit, own in self._unit_stems.items() if own and own <= stems]

    def size_weight(self, cluster: Cluster) -> float:
        """Staff write more papers than students and guests do, so few namesakes have as many."""
        size = sum(map(self._is_short.__getitem__, cluster.papers))
        as_many = len(self._sizes) - bisect_left(self._sizes, size)
        return min(3.0, 0.7 * log((len(self._sizes) + 1) / (as_many + 1)))

    @cached_property
    def _is_short(self) -> bytes:
        return bytes(len(byline) <= LONG_BYLINE for byline in self._export.bylines)

    @cached_property
    def _sizes(self) -> list[int]:
        short = self._is_short
        sizes = (sum([short[paper] for paper, _ in s]) for s in self._export.by_spelling.values())
        return sorted(filter(None, sizes))


def _stems(text: str) -> frozenset[str]:
    """Web of Science abbreviates the words of an address, so only their beginnings are compared."""
    return frozenset(word[:4] for word in english_words(text) if word not in _UNIT_WORDS)

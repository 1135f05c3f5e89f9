"""Decide pairings in rounds. The papers that become certain are evidence in the next round.

A round weighs every pairing before it accepts any, so the order of the roster has no effect.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from heapq import nlargest, nsmallest
from itertools import chain, islice
from math import exp, log

from byline.attribution.clusters import Cluster
from byline.attribution.context import PaperContext, PaperProfile
from byline.attribution.export import AddressMatch, IndexedExport, Signature, Spelling
from byline.attribution.pairings import Pairing, PairingFinder, Rival, RivalRole
from byline.attribution.settled import UNPLACED, Person

CERTAIN = 0.95
POSSIBLE = 0.1
LINKED = 1.5
"""From this weight, shared co-authors or addresses count as positive evidence."""
_UNMISTAKABLE = 6.0
"""A name with this weight agrees in so many rare words that one difference does not matter."""
_COMMON_NAME = 1.5
"""Below this weight, a name is too common for the larger of two clusters to win by its size."""
_HOPELESS = log(POSSIBLE)
_ROUNDS = 5
_CONTRADICTS_OWN_PAPERS = -6.0
_STRONGEST_COMPARED = 4
_OUTSIDERS_COMPARED = 8


class Decider:
    """Sets the probability of each pairing, and marks those that are certain."""

    def __init__(
        self,
        export: IndexedExport,
        context: PaperContext,
        finder: PairingFinder,
        people: Sequence[Person],
    ) -> None:
        self._export, self._context, self._finder = export, context, finder
        self.pairings: dict[Person, list[Pairing]] = {person: [] for person in people}
        self._rivals: dict[Cluster, list[Pairing]] = defaultdict(list)
        for pairing in self._finder.find():
            self.pairings[pairing.person].append(pairing)
            self._rivals[pairing.cluster].append(pairing)
        self._profile_of = cache(lambda cluster: context.profile(cluster.signatures))
        self._outsiders = cache(self._profile_outsiders)
        self._likeliest_outsider = cache(self._find_likeliest_outsider)
        self._outsiders_link = cache(self._link_to_outsiders)
        self._own: dict[Person, dict[int, int]] = {each: each.settled for each in people}
        """For each person, their certain papers and their position on each."""
        self._decided: set[Cluster] = set()
        self._colleagues: dict[str | None, Counter[int]] = {}
        """For each department, how many of its members certainly signed each paper."""

    def decide(self) -> None:
        changed = set(self.pairings)
        for _ in range(_ROUNDS):
            self._weigh(changed)
            accepted = [
                pairing for pairings in self.pairings.values() for pairing in self._accept(pairings)
            ]
            if not accepted:
                return
            for pairing in accepted:
                pairing.certain = True
                self._decided.add(pairing.cluster)
                for rival in self._rivals[pairing.cluster]:
                    rival.probability = float(rival is pairing)
                person = pairing.person
                self._own[person] = self._own[person] | dict(pairing.cluster.signatures)
            changed = {pairing.person for pairing in accepted}
        self._weigh(changed)

    def _weigh(self, changed: set[Person]) -> None:
        self._note_colleagues()
        undecided = {
            person: [pairing for pairing in pairings if pairing.cluster not in self._decided]
            for person, pairings in self.pairings.items()
        }
        for person, pairings in undecided.items():
            if pairings and (person in changed or not self._own[person]):
                self._score_all(person, pairings)
        for pairings in undecided.values():
            strongest = nsmallest(_STRONGEST_COMPARED, pairings, key=_strongest_first)
            for pairing in pairings:
                self._set_probability(pairing, strongest)

    def _score_all(self, person: Person, pairings: Sequence[Pairing]) -> None:
        known = self._context.profile(list(self._own[person].items()))
        certain = (pairing for pairing in self.pairings[person] if pairing.certain)
        largest = nsmallest(_STRONGEST_COMPARED, certain, key=_largest_first)
        for pairing in pairings:
            if known.size:
                needed = _HOPELESS - pairing.weight - pairing.unit
                pairing.link = self._context.link(known, self._profile_of(pairing.cluster), needed)
            pairing.score = self._score(pairing, largest)

    def _score(self, pairing: Pairing, accepted: Sequence[Pairing]) -> float:
        cluster, known = pairing.cluster, len(self._own[pairing.person])
        # A department, its people and its subjects go together, so they are not simply added up.
        circle, subjects = pairing.link
        if not known:
            unit = max(pairing.unit, self._colleague_weight(pairing))
            score = pairing.weight + self._finder.size_weight(cluster) + unit
        elif circle:
            score = pairing.weight + max(circle, pairing.unit) + 0.5 * subjects
        else:
            score = pairing.weight + _unlinked(min(known, len(cluster.papers)))
            score += max(subjects, pairing.unit, 0.5 * self._colleague_weight(pairing))
        if score < _HOPELESS:
            return score
        if any(self._exclude_each_other(pairing, other) for other in accepted):
            score += _CONTRADICTS_OWN_PAPERS / (2 if pairing.name.spelled_out else 1)
        return score

    def _note_colleagues(self) -> None:
        self._colleagues = defaultdict(Counter)
        for person, papers in self._own.items():
            self._colleagues[person.member.department].update(papers.keys())

    def _colleague_weight(self, pairing: Pairing) -> float:
        """People write with their own department more often than a namesake does."""
        person, papers = pairing.person, pairing.cluster.papers
        signers, own = self._colleagues[person.member.department], self._own[person]
        together = sum([signers[paper] > (paper in own) for paper in signers.keys() & papers])
        if not together:
            return 0.0
        by_chance = len(signers) / len(self._export.papers)
        return max(0.0, min(2.5, log(0.7 * together / len(papers) / by_chance)))

    def _exclude_each_other(self, a: Pairing, b: Pairing) -> bool:
        """Whether two clusters are two people: they are on one paper, or their names conflict."""
        if a is b:
            return False
        if not a.cluster.papers.isdisjoint(b.cluster.papers):
            return True
        x, y = _fullest(a.cluster), _fullest(b.cluster)
        # "Ada Bruni" and "Maria Bruni" do not conflict if the roster has "Ada Maria Bruni".
        alike = x.family == y.family and "".join(x.given)[:1] == "".join(y.given)[:1]
        # Where the roster's own name is unmistakable, a differing middle initial is a misprint.
        plain = all(not n.doubtful and n.weight < _UNMISTAKABLE for n in (a.name, b.name))
        return alike and plain and x != y and not self._finder.agree(x, y)

    def _set_probability(self, pairing: Pairing, strongest: Sequence[Pairing]) -> None:
        """Set a pairing's odds against those of a stranger, a colleague and a known namesake."""
        if pairing.score < _HOPELESS:
            pairing.probability = 0.0
            return
        papers = len(self._own[pairing.person]) + 1
        against: list[tuple[float, Pairing | None]] = [
            (other.score + 0.5 * log((len(self._own[other.person]) + 1) / papers), other)
            for other in self._rivals[pairing.cluster]
            if other is not pairing
        ]
        against += [(one.score, one) for one in strongest if self._exclude_each_other(pairing, one)]
        if not self._own[pairing.person] and pairing.name.weight < _COMMON_NAME:
            others = (other for other in strongest if self._is_alternative(other, pairing))
            against += [(_instead_of(other, pairing), other) for other in islice(others, 1)]
        if (outsiders := self._outsiders_link(pairing.cluster)) is not None:
            against.append((pairing.name.weight + outsiders - 0.5 * log(papers), None))
        rivalry = sum(sorted(exp(score - pairing.score) for score, _ in against))
        pairing.probability = 1 / (1 + exp(-pairing.score) + rivalry)
        pairing.rival = None
        if rivalry > exp(-pairing.score) and pairing.probability >= POSSIBLE:
            pairing.rival = self._rival(pairing, max(against, key=_likeliest_rival)[1])

    def _rival(self, pairing: Pairing, other: Pairing | None) -> Rival:
        """Describe the rival behind another pairing, or else the likeliest unlisted namesake."""
        if other is None:
            return Rival(RivalRole.OUTSIDER, self._likeliest_outsider(pairing.cluster))
        if other.person is pairing.person:
            return Rival(RivalRole.INSTEAD, other.cluster.signatures)
        own = self._own[other.person].items()
        return Rival(RivalRole.COLLEAGUE, [each for each in own if each[1] != UNPLACED])

    def _is_alternative(self, other: Pairing, pairing: Pairing) -> bool:
        """Whether another sizeable body of work, unrelated to this one, has the person's name."""
        if other is pairing or len(other.cluster.papers) < max(3, len(pairing.cluster.papers) / 3):
            return False
        profiles = self._profile_of(other.cluster), self._profile_of(pairing.cluster)
        return self._context.circle_link(*profiles) < LINKED

    def _unlisted_namesakes(self, spelling: Spelling, *, at_home: bool) -> list[list[Signature]]:
        """Return the signatures of each non-member whose name this spelling can abbreviate."""
        export = self._export
        return [
            [
                signature
                for signature in export.by_spelling[other]
                if not at_home or export.address(signature) is not AddressMatch.ELSEWHERE
            ]
            for other in self._finder.fuller(spelling)
            if other not in self._finder.fitted
        ]

    def _profile_outsiders(self, spelling: Spelling, *, at_home: bool) -> PaperProfile:
        namesakes = self._unlisted_namesakes(spelling, at_home=at_home)
        return self._context.profile(list(chain.from_iterable(namesakes)))

    def _find_likeliest_outsider(self, cluster: Cluster) -> list[Signature]:
        """Return the unlisted namesake with the most co-authors in common, or the most papers."""
        at_home, own = cluster.address is AddressMatch.HOME, self._profile_of(cluster)

        def likelihood(signatures: list[Signature]) -> tuple[float, int]:
            profile = self._context.profile(signatures, subjects=False)
            return self._context.circle_link(profile, own), len(signatures)

        namesakes = self._unlisted_namesakes(_fullest(cluster), at_home=at_home)
        return max(nlargest(_OUTSIDERS_COMPARED, namesakes, key=len), key=likelihood)

    def _link_to_outsiders(self, cluster: Cluster) -> float | None:
        namesakes = self._outsiders(_fullest(cluster), at_home=cluster.address is AddressMatch.HOME)
        if not namesakes.size:
            return None
        link = self._context.link(namesakes, self._profile_of(cluster))
        return (link.circle or -1.0) + link.subjects + 0.5 * log(namesakes.size)

    def _accept(self, pairings: Sequence[Pairing]) -> list[Pairing]:
        """A person with no certain paper gains only one cluster, which then tests the others."""
        proved = [
            pairing for pairing in pairings if not pairing.certain and self._is_proved(pairing)
        ]
        if proved and not self._own[proved[0].person]:
            return [min(proved, key=_largest_first)]
        return proved

    def _is_proved(self, pairing: Pairing) -> bool:
        """A differing name or a second id is certain only if something besides the name agrees."""
        if pairing.probability < CERTAIN:
            return False
        name, circle = pairing.name, pairing.link.circle
        if name.family_only:
            return False
        if pairing.second_id:
            return circle >= LINKED and name.spelled_out and not name.doubtful
        if not name.doubtful:
            return True
        return not pairing.person.by_id and (circle >= 2 * LINKED or name.weight >= _UNMISTAKABLE)


def _unlinked(papers: int) -> float:
    """The larger two sets of papers are, the less likely one person wrote both with no link."""
    return -0.5 - 0.5 * log(papers)


def _instead_of(other: Pairing, pairing: Pairing) -> float:
    """Return the log odds that `other` is the person's in place of `pairing`, and not as well."""
    unlinked = _unlinked(min(len(other.cluster.papers), len(pairing.cluster.papers)))
    other_too, pairing_too = (exp(each.weight + each.unit + unlinked) for each in (other, pairing))
    return other.score - log(1 + other_too + exp(other.score - pairing.score) * pairing_too)


def _likeliest_rival(rival: tuple[float, Pairing | None]) -> tuple[float, str, str]:
    score, other = rival
    return (score, other.cluster.key, other.person.member.name) if other else (score, "", "")


def _strongest_first(pairing: Pairing) -> tuple[float, str]:
    return -pairing.score, pairing.cluster.key


def _largest_first(pairing: Pairing) -> tuple[int, str]:
    return -len(pairing.cluster.papers), pairing.cluster.key


def _fullest(cluster: Cluster) -> Spelling:
    if len(cluster.spellings) == 1:
        return cluster.spellings[0]
    return max(cluster.spellings, key=lambda spelling: len("".join(spelling.given)))

"""Decide claims in rounds. The papers that become certain are evidence in the next round.

Every claim of a round is weighed before any is accepted, so the order of the roster has no effect.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from heapq import nsmallest
from itertools import islice
from math import exp, log

from byline.attribution.claims import Claim, ClaimFinder
from byline.attribution.clusters import Cluster
from byline.attribution.context import Context, Profile
from byline.attribution.export import Address, Export, Signature, Spelling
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


class Decider:
    """Sets the probability of each claim, and marks those that are certain."""

    def __init__(self, export: Export, context: Context, people: Sequence[Person]) -> None:
        self._export, self._context = export, context
        self._finder = ClaimFinder(export, context, people)
        self.claims: dict[Person, list[Claim]] = {person: [] for person in people}
        self._rivals: dict[Cluster, list[Claim]] = defaultdict(list)
        for claim in self._finder.find():
            self.claims[claim.person].append(claim)
            self._rivals[claim.cluster].append(claim)
        self._profile_of = cache(lambda cluster: context.profile(cluster.signatures))
        self._outsiders = cache(self._unlisted_namesakes)
        self._outsiders_link = cache(self._link_to_outsiders)
        self._own: dict[Person, dict[int, int]] = {each: _settled(each) for each in people}
        """For each person, their certain papers and their position on each."""
        self._decided: set[Cluster] = set()
        self._colleagues: dict[int, list[Person]] = {}
        self._unit_papers: Counter[str | None] = Counter()

    def decide(self) -> None:
        changed = set(self.claims)
        for _ in range(_ROUNDS):
            self._weigh(changed)
            accepted = [claim for claims in self.claims.values() for claim in self._accept(claims)]
            if not accepted:
                return
            for claim in accepted:
                claim.certain = True
                self._decided.add(claim.cluster)
                for rival in self._rivals[claim.cluster]:
                    rival.probability = float(rival is claim)
                person = claim.person
                new = {p: at for p, at in claim.cluster.signatures if p not in person.disowned}
                self._own[person] = self._own[person] | new
            changed = {claim.person for claim in accepted}
        self._weigh(changed)

    def _weigh(self, changed: set[Person]) -> None:
        self._note_colleagues()
        undecided = {
            person: [claim for claim in claims if claim.cluster not in self._decided]
            for person, claims in self.claims.items()
        }
        for person, claims in undecided.items():
            if claims and (person in changed or not self._own[person]):
                self._score_all(person, claims)
        for claims in undecided.values():
            strongest = nsmallest(_STRONGEST_COMPARED, claims, key=_strongest_first)
            for claim in claims:
                self._set_probability(claim, strongest)

    def _score_all(self, person: Person, claims: Sequence[Claim]) -> None:
        known = self._context.profile(list(self._own[person].items()))
        refused = [(paper, UNPLACED) for paper in person.disowned]
        disowned = self._context.profile(refused) if refused else None
        certain = (claim for claim in self.claims[person] if claim.certain)
        largest = nsmallest(_STRONGEST_COMPARED, certain, key=_largest_first)
        for claim in claims:
            if known.size:
                claim.link = self._context.link(known, self._profile_of(claim.cluster))
            claim.score = self._score(claim, largest, disowned)

    def _score(self, claim: Claim, accepted: Sequence[Claim], disowned: Profile | None) -> float:
        cluster, known = claim.cluster, len(self._own[claim.person])
        # A department, its people and its subjects go together, so they are not simply added up.
        circle, subjects = claim.link
        if not known:
            unit = max(claim.unit, self._colleague_weight(claim))
            score = claim.weight + self._finder.size_weight(cluster) + unit
        elif circle:
            score = claim.weight + max(circle, claim.unit) + 0.5 * subjects
        else:
            score = claim.weight + _unlinked(min(known, len(cluster.papers)))
            score += max(subjects, claim.unit, 0.5 * self._colleague_weight(claim))
        if score < _HOPELESS:
            return score
        if any(self._exclude_each_other(claim, other) for other in accepted):
            score += _CONTRADICTS_OWN_PAPERS / (2 if claim.name.spelled_out else 1)
        if disowned and not cluster.papers & claim.person.disowned:
            against = self._context.circle_link(disowned, self._profile_of(cluster))
            score -= 2 * max(0.0, against - claim.link.circle)
        return score

    def _note_colleagues(self) -> None:
        self._colleagues = defaultdict(list)
        for person, papers in self._own.items():
            for paper in papers:
                self._colleagues[paper].append(person)
        self._unit_papers = Counter(
            unit
            for people in self._colleagues.values()
            for unit in {person.member.department for person in people}
        )

    def _colleague_weight(self, claim: Claim) -> float:
        """People write with their own department more often than a namesake does."""
        unit, papers = claim.person.member.department, claim.cluster.papers
        together = sum(
            any(
                other is not claim.person and other.member.department == unit
                for other in self._colleagues.get(paper, ())
            )
            for paper in papers
        )
        if not together:
            return 0.0
        by_chance = self._unit_papers[unit] / len(self._export.papers)
        return max(0.0, min(2.5, log(0.7 * together / len(papers) / by_chance)))

    def _exclude_each_other(self, a: Claim, b: Claim) -> bool:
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

    def _set_probability(self, claim: Claim, strongest: Sequence[Claim]) -> None:
        """Set a claim's odds against those of a stranger, a colleague and a known namesake."""
        if claim.score < _HOPELESS:
            claim.probability = 0.0
            return
        papers = len(self._own[claim.person]) + 1
        against = [
            other.score + 0.5 * log((len(self._own[other.person]) + 1) / papers)
            for other in self._rivals[claim.cluster]
            if other is not claim
        ]
        against += [other.score for other in strongest if self._exclude_each_other(claim, other)]
        if not self._own[claim.person] and claim.name.weight < _COMMON_NAME:
            others = (other for other in strongest if self._is_alternative(other, claim))
            against += [_instead_of(other, claim) for other in islice(others, 1)]
        if (outsiders := self._outsiders_link(claim.cluster)) is not None:
            against.append(claim.name.weight + outsiders - 0.5 * log(papers))
        rivalry = sum(sorted(exp(score - claim.score) for score in against))
        claim.probability = 1 / (1 + exp(-claim.score) + rivalry)
        claim.contested = rivalry > exp(-claim.score)

    def _is_alternative(self, other: Claim, claim: Claim) -> bool:
        """Whether another sizeable body of work, unrelated to this one, has the person's name."""
        if other is claim or len(other.cluster.papers) < max(3, len(claim.cluster.papers) / 3):
            return False
        profiles = self._profile_of(other.cluster), self._profile_of(claim.cluster)
        return self._context.circle_link(*profiles) < LINKED

    def _unlisted_namesakes(self, spelling: Spelling, *, at_home: bool) -> Profile:
        """Return the papers of non-members whose fuller names this spelling can abbreviate."""
        signatures: list[Signature] = [
            signature
            for other in self._finder.fuller(spelling)
            if other not in self._finder.fitted
            for signature in self._export.by_spelling[other]
            if not at_home or self._export.address(signature) is not Address.ELSEWHERE
        ]
        return self._context.profile(signatures)

    def _link_to_outsiders(self, cluster: Cluster) -> float | None:
        namesakes = self._outsiders(_fullest(cluster), at_home=cluster.address is Address.HOME)
        if not namesakes.size:
            return None
        link = self._context.link(namesakes, self._profile_of(cluster))
        return (link.circle or -1.0) + link.subjects + 0.5 * log(namesakes.size)

    def _accept(self, claims: Sequence[Claim]) -> list[Claim]:
        """A person with no certain paper gains only one cluster, which then tests the others."""
        proved = [claim for claim in claims if not claim.certain and self._is_proved(claim)]
        if proved and not self._own[proved[0].person]:
            return [min(proved, key=_largest_first)]
        return proved

    def _is_proved(self, claim: Claim) -> bool:
        """A differing name or a second id is certain only if something besides the name agrees."""
        if claim.probability < CERTAIN:
            return False
        if claim.cluster.papers & claim.person.owned:
            return True
        name, circle = claim.name, claim.link.circle
        if name.family_only:
            return False
        if claim.second_id:
            return circle >= LINKED and name.spelled_out and not name.doubtful
        if not name.doubtful:
            return True
        return not claim.person.by_id and (circle >= 2 * LINKED or name.weight >= _UNMISTAKABLE)


def _unlinked(papers: int) -> float:
    """The larger two sets of papers are, the less likely one person wrote both with no link."""
    return -0.5 - 0.5 * log(papers)


def _instead_of(other: Claim, claim: Claim) -> float:
    """Return the log odds that `other` is the person's in place of `claim`, and not as well."""
    unlinked = _unlinked(min(len(other.cluster.papers), len(claim.cluster.papers)))
    other_too, claim_too = (exp(each.weight + each.unit + unlinked) for each in (other, claim))
    return other.score - log(1 + other_too + exp(other.score - claim.score) * claim_too)


def _settled(person: Person) -> dict[int, int]:
    found = dict.fromkeys(person.owned, UNPLACED) | {
        paper: position
        for paper, (position, identifier) in person.by_id.items()
        if identifier not in person.suspect_ids or paper in person.owned
    }
    return {paper: position for paper, position in found.items() if paper not in person.disowned}


def _strongest_first(claim: Claim) -> tuple[float, str]:
    return -claim.score, claim.cluster.key


def _largest_first(claim: Claim) -> tuple[int, str]:
    return -len(claim.cluster.papers), claim.cluster.key


def _fullest(cluster: Cluster) -> Spelling:
    if len(cluster.spellings) == 1:
        return cluster.spellings[0]
    return max(cluster.spellings, key=lambda spelling: len("".join(spelling.given)))

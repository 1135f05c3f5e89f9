"""Find the papers that a member may have signed under another name, once the rest is decided.

Only authors who are no member's are considered, and what is found is never more than possible.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import product
from math import exp, log
from typing import NamedTuple

from rapidfuzz.distance import OSA

from byline.attribution.clusters import Cluster, build_cluster, main_id
from byline.attribution.context import ContextLink, PaperContext, PaperProfile
from byline.attribution.decide import LINKED, POSSIBLE
from byline.attribution.export import AddressMatch, IndexedExport, Signature, Spelling
from byline.attribution.name_evidence import (
    NameEvidence,
    weigh_family_name,
    weigh_given_names,
    weigh_name,
)
from byline.attribution.pairings import Doubt, Pairing, PairingFinder
from byline.attribution.settled import Person
from byline.names.comparable import ComparableName
from byline.names.given_names import respelled

_OTHER_FAMILY_NAME = -4.5
"""About one member in a hundred has papers under a family name that the roster lacks."""
_NO_PAPERS = 2.5
"""Among members who have no certain paper, a name that the roster lacks is much more common."""
_MAY_BE_A_RELATIVE = -1.0
_NO_LINK = -3.0
_ALIKE = 0.7
"""Two family words may be transliterations of one if this share of their letters agrees."""
_YEARS_IN_PRESS = 1
_MOST_OFFERED = 2
_LEAST_SCORE = log(POSSIBLE / (1 - POSSIBLE))

_Years = tuple[int, int]


class _Stranger(NamedTuple):
    """The signatures that are no member's and have one name, in full or with initials."""

    whole: Cluster
    parts: list[Cluster]
    """One for each author id, and one for the signatures without."""
    years: _Years | None


class ChangedNames:
    """Pairs members with strangers who have their given names, their family name or their id."""

    def __init__(
        self,
        export: IndexedExport,
        context: PaperContext,
        finder: PairingFinder,
        standing: Mapping[Person, Sequence[Pairing]],
    ) -> None:
        self._export, self._context, self._finder = export, context, finder
        self._standing = standing
        self._own = {person: _certain(person, each) for person, each in standing.items()}
        self._claimed = {each for own in self._own.values() for each in own}
        self._by_given: dict[str, list[Spelling]] = defaultdict(list)
        key = cache(_given_key)
        for spelling in export.by_spelling:
            if spelling not in finder.fitted:
                self._by_given[key(spelling.given)].append(spelling)
        self._by_given.pop("", None)
        self._stranger = cache(self._find_stranger)
        signed = export.by_spelling
        self._years_of = cache(lambda name: self._years(paper for paper, _ in signed[name]))
        self._profile_of = cache(lambda name: context.profile(signed[name], subjects=False))

    def pairings(self, person: Person) -> Iterator[Pairing]:
        """Yield the person's further pairings, all of them possible."""
        seen = {each for pairing in self._standing[person] for each in pairing.cluster.signatures}
        for pairing in (*self._by_id(person), *self._by_part_of_name(person)):
            if not seen.issuperset(pairing.cluster.signatures):
                seen.update(pairing.cluster.signatures)
                yield pairing

    def _by_id(self, person: Person) -> Iterator[Pairing]:
        """Follow the ids of the certain papers, and the other names that are printed with them."""
        export, own = self._export, self._own[person]
        identified = [each for each in own if each[1] >= 0 and export.author(each).ids]
        clusters = []
        for identifier in sorted({one for each in identified for one in export.author(each).ids}):
            if rest := [each for each in export.by_id[identifier] if each not in self._claimed]:
                clusters.append(build_cluster(export, rest, identifier))
        for spelling in sorted(set(map(export.spelling, identified))):
            if self._is_other_name(person, spelling) and (stranger := self._stranger(spelling)):
                clusters += stranger.parts
        name = NameEvidence(0.0, spelled_out=False, doubtful=True)
        for cluster in clusters:
            if cluster.papers.isdisjoint(paper for paper, _ in own):
                yield Pairing(person, cluster, name, 0.0, 0.0, False, doubt=Doubt.NAME_BESIDE_ID)

    def _is_other_name(self, person: Person, spelling: Spelling) -> bool:
        """Whether a printed name is a full one that is not plainly the person's."""
        if not any(len(word) > 2 for word in spelling.given):
            return False
        found = weigh_name(person.readings, self._export.readings(spelling), self._export.rarity)
        return found is None or found.doubtful

    def _by_part_of_name(self, person: Person) -> Iterator[Pairing]:
        weighed = sorted(self._weighed(person), key=lambda e: (-e[0].score, e[0].cluster.key))
        # Where many strangers fit as well, none of them is likely.
        total = 1 + sum(exp(pairing.score) for pairing, _ in weighed)
        for whole, stranger in weighed[:_MOST_OFFERED]:
            for part in stranger.parts if exp(whole.score) >= POSSIBLE * total else ():
                if pairing := self._finder.pairing(person, part, whole.name):
                    pairing.doubt, pairing.link = whole.doubt, whole.link
                    yield pairing

    def _weighed(self, person: Person) -> Iterable[tuple[Pairing, _Stranger]]:
        """Return a scored pairing with each stranger who is likely enough."""
        own, context = self._own[person], self._context
        known = cache(lambda: context.profile(own, subjects=False))
        best: dict[str, tuple[Pairing, _Stranger]] = {}
        for stranger, name, doubt in self._strangers_like(person, known):
            if not (pairing := self._finder.pairing(person, cluster := stranger.whole, name)):
                continue
            if own:
                theirs = context.profile(cluster.signatures, subjects=False)
                pairing.link = ContextLink(circle := context.circle_link(known(), theirs), 0.0)
                support = circle if circle >= LINKED else _NO_LINK
            else:
                support = _NO_PAPERS + self._finder.size_weight(cluster) + pairing.unit
            pairing.doubt, pairing.score = doubt, pairing.weight + support
            least = best[cluster.key][0].score if cluster.key in best else _LEAST_SCORE
            if pairing.score > least:
                best[cluster.key] = pairing, stranger
        return best.values()

    def _strangers_like(
        self, person: Person, known: Callable[[], PaperProfile]
    ) -> Iterator[tuple[_Stranger, NameEvidence, Doubt]]:
        papers = {paper for paper, _ in self._own[person]}
        years = self._years(papers)
        for ours in (each.name for each in person.readings if not each.cost):
            if ours.east_asian or not ours.given:
                continue
            for spelling in self._by_given.get(_given_key([p.text for p in ours.given]), ()):
                # Most strangers fail the quick tests, which spares the reading of their names.
                if papers and not _in_turn(years, self._years_of(spelling)):
                    continue
                kept = self._weigh_kept_word(ours.family, spelling.family)
                if papers and not kept and not self._is_linked(known(), spelling):
                    continue
                if (
                    (name := self._weigh_given_names(ours, spelling))
                    and (stranger := self._stranger(spelling))
                    and papers.isdisjoint(stranger.whole.papers)
                    and _in_turn(years, stranger.years)
                ):
                    name = name._replace(weight=name.weight + kept + _OTHER_FAMILY_NAME)
                    yield stranger, name, Doubt.OTHER_FAMILY_NAME
            if not papers:
                yield from self._with_other_given_name(ours)

    def _is_linked(self, known: PaperProfile, spelling: Spelling) -> bool:
        return self._context.circle_link(known, self._profile_of(spelling)) >= LINKED

    def _weigh_given_names(self, ours: ComparableName, spelling: Spelling) -> NameEvidence | None:
        readings = self._export.readings(spelling)
        if not readings or readings[0].name.east_asian or spelling.family == ours.family:
            return None
        return weigh_given_names(ours, readings[0].name, self._export.rarity)

    def _weigh_kept_word(self, ours: Sequence[str], theirs: Sequence[str]) -> float:
        """Weigh the rarest word that two family names share, in any transliteration."""
        rarity, weight = self._export.rarity, 0.0
        for a, b in product(ours, theirs):
            if OSA.normalized_similarity(respelled(a), respelled(b)) >= _ALIKE:
                weight = max(weight, 0.6 * min(rarity.family(a), rarity.family(b)))
        return weight

    def _with_other_given_name(
        self, ours: ComparableName
    ) -> Iterator[tuple[_Stranger, NameEvidence, Doubt]]:
        """Yield those at the institution who have the family name.

        The name by which someone is known often starts as their official one does.
        """
        export, initial = self._export, ours.given[0].text[0]
        family = weigh_family_name(ours.family, export.rarity)
        for spelling in sorted(set(export.with_family(ours.family)) - self._finder.fitted):
            stranger = None if spelling.marks else self._stranger(spelling)
            if stranger and stranger.whole.address is AddressMatch.HOME:
                alike = "".join(spelling.given).startswith(initial)
                weight = family.weight + alike * export.rarity.initial(initial) + _MAY_BE_A_RELATIVE
                yield stranger, family._replace(weight=weight), Doubt.OTHER_GIVEN_NAME

    def _years(self, papers: Iterable[int]) -> _Years | None:
        years = [year for paper in papers if (year := self._export.papers[paper].year)]
        return (min(years), max(years)) if years else None

    def _find_stranger(self, spelling: Spelling) -> _Stranger | None:
        """Gather the forms of a name that are no member's, unless they are at another place."""
        export, finder = self._export, self._finder
        groups: dict[str, set[Signature]] = defaultdict(set)
        for form in export.with_initial(spelling):
            if form == spelling or (form not in finder.fitted and finder.agree(spelling, form)):
                for each in export.by_spelling[form]:
                    key = main_id(ids) if (ids := export.author(each).ids) else ""
                    if key and key not in groups:
                        groups[key].update(export.by_id[key])
                    elif not key and export.address(each) is not AddressMatch.ELSEWHERE:
                        groups[key].add(each)
        free = ((key, own - self._claimed) for key, own in sorted(groups.items()))
        parts = [build_cluster(export, list(own), key) for key, own in free if own]
        if not (parts := [each for each in parts if each.address is not AddressMatch.ELSEWHERE]):
            return None
        whole = build_cluster(export, list({each for part in parts for each in part.signatures}))
        return _Stranger(whole, parts, self._years(whole.papers))


def _in_turn(a: _Years | None, b: _Years | None) -> bool:
    """Whether one name gives way to the other. Two names in use together are two people's."""
    return not a or not b or min(a[1] - b[0], b[1] - a[0]) <= _YEARS_IN_PRESS


def _certain(person: Person, pairings: Sequence[Pairing]) -> list[Signature]:
    by_name = (each for one in pairings if one.certain for each in one.cluster.signatures)
    return [*person.settled.items(), *by_name]


def _given_key(given: Sequence[str]) -> str:
    """Return the first given name, or else two initials. One initial says too little."""
    if given and len(given[0]) > 2:
        return respelled(given[0])
    return f"{given[0][0]} {given[1][0]}" if len(given) > 1 else ""

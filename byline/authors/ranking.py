"""Choose among the candidate lists by how they agree, and decide whether it is complete."""

from collections.abc import Iterable
from dataclasses import dataclass

from byline.authors.candidates import CandidateGroup, CandidateList
from byline.authors.extraction import ExtractionMethod
from byline.authors.wording import items
from byline.authors.wording.omissions import Omission
from byline.names.parsing import in_east_asian_script


@dataclass(frozen=True, slots=True)
class RankedList:
    account: CandidateGroup
    complete: bool
    note: str
    stated_count: int | None = None
    cut: bool = False
    sure_of: int | None = None


class CandidateRanking:
    """The candidate lists found so far, grouped by the people that they name."""

    def __init__(self, readings: Iterable[CandidateList], *, one_paper: bool) -> None:
        self._one_paper = one_paper
        self.accounts: list[CandidateGroup] = []
        self.add(readings)

    def add(self, readings: Iterable[CandidateList]) -> None:
        for reading in readings:
            account = self._group_of(reading)
            if account is None:
                self.accounts.append(CandidateGroup([reading]))
            elif reading not in account.readings:
                account.readings.append(reading)

    def echo(self, readings: Iterable[CandidateList]) -> None:
        for reading in readings:
            account = self._group_of(reading)
            if account and reading not in account.readings and len(reading.names) > 1:
                account.echoes.append(reading)

    def _group_of(self, reading: CandidateList) -> CandidateGroup | None:
        return next((a for a in self.accounts if a.readings[0].agrees_with(reading)), None)

    def verdict(self) -> RankedList | None:
        if not self.accounts:
            return None
        sound = [account for account in self.accounts if account.is_sound]
        sound = [
            a for a in sound if not any(_adds_only_asides(a, b) for b in sound if len(b) < len(a))
        ]
        if not sound:
            return self._unsure(max(self.accounts, key=len))
        chosen = max(
            sound,
            key=lambda a: (a.is_confirmed, len(a.witnesses), a.is_printed, len(a), a.likeness),
        )
        for rival in sorted(sound, key=len):
            if len(rival) > len(chosen) and rival.holds(chosen) and self._outgrows(rival, chosen):
                chosen = rival
        for rival in self.accounts:
            if rival is not chosen and (objection := self._objection(rival, chosen)):
                is_cut = any(reading.omission for reading in rival.readings)
                if is_cut and len(chosen) == 1 and rival.holds(chosen):
                    return self._unsure(rival)
                return self._unsure(chosen, rival, objection)
        stated = self._stated_count()
        if stated and stated > len(chosen) + len(chosen.groups):
            return self._unsure(chosen)
        return RankedList(chosen, True, _agreement(chosen))

    def _are_two_papers(self, a: CandidateGroup, b: CandidateGroup) -> bool:
        """On a page of many papers, two entries may have one title, or one first author."""
        apart = all(x.is_independent_of(y) for x in a.readings for y in b.readings)
        return (
            not self._one_paper
            and apart
            and a.is_printed
            and b.is_printed
            and a.is_sound
            and b.is_sound
        )

    @staticmethod
    def _outgrows(longer: CandidateGroup, shorter: CandidateGroup) -> bool:
        """A list is more often shortened in silence than padded, unless page and tags agree."""
        if longer.is_printed:
            return len(longer.witnesses) > 1 or len(shorter) == 1 or not shorter.is_confirmed
        added = longer.readings[0].strangers_to(shorter.readings[0])
        return not shorter.is_confirmed and not _are_padding(added, shorter)

    def _objection(self, rival: CandidateGroup, chosen: CandidateGroup) -> str | None:
        if self._are_two_papers(rival, chosen):
            return "The page lists more than one paper that could be this one."
        disputed = rival.readings[0].strangers_to(chosen.readings[0])
        cut = any(reading.omission is Omission.WORDS for reading in rival.readings)
        if len(rival) < len(chosen) and (chosen.holds(rival) or not rival.is_sound):
            return None
        if not cut:
            if chosen.is_confirmed or _adds_only_asides(rival, chosen):
                return None
            likeliest = max(map(items.likeness, disputed), default=items.CEILING)
            outnumbered = len(chosen.witnesses) > max(1, len(rival.witnesses))
            if likeliest < (items.STRONG if outnumbered else 0):
                return None
        return f"The page gives both a list of {len(chosen)} and a different one of {len(rival)}."

    def _stated_count(self) -> int | None:
        counts = (r.count_stated() or 0 for account in self.accounts for r in account.readings)
        return max(counts) or None

    def _unsure(
        self, account: CandidateGroup, rival: CandidateGroup | None = None, note: str = ""
    ) -> RankedList:
        readings = account.readings
        sure_of = max(len(r.names) if r.sure_of is None else r.sure_of for r in readings)
        if rival is not None:
            names, disputed = readings[0].names, set(readings[0].strangers_to(rival.readings[0]))
            agreed = next((i for i, name in enumerate(names) if name in disputed), len(names))
            return RankedList(account, False, note, sure_of=min(sure_of, agreed))
        stated = self._stated_count()
        if stated and stated > len(account):
            note = f"The page shows {len(account)} of its {stated} authors."
            return RankedList(account, False, note, stated, True, sure_of)
        omission = max((r.omission for r in readings if r.omission), default=None)
        if omission:
            note = "The page cuts the list short."
            return RankedList(account, False, note, None, omission > Omission.TOGGLE, sure_of)
        doubt = next((r.doubt for r in readings if r.doubt), "it has one weak source")
        return RankedList(account, False, f"The list is uncertain: {doubt}.", sure_of=sure_of)


def _adds_only_asides(rival: CandidateGroup, account: CandidateGroup) -> bool:
    """Whether the text's further names are what the markup shows to be places or labels."""
    marked = [r for r in account.readings if r.method is ExtractionMethod.XPR and r.doubt is None]
    if (
        len(account) < 2
        or not marked
        or any(r.method is not ExtractionMethod.TNR for r in rival.readings)
    ):
        return False
    text = rival.readings[0]
    if text.is_independent_of(marked[0]):
        return False
    inside = marked[0].start <= text.start and text.end <= marked[0].end
    least = items.CEILING + 1 if inside else items.STRONG
    return all(items.likeness(name) < least for name in text.strangers_to(marked[0]))


def _are_padding(added: list[str], account: CandidateGroup) -> bool:
    """Metadata may add an affiliation to the authors, or the same people in another script."""
    script = in_east_asian_script(account.readings[0].names[0])
    odd = (items.likeness(name) < 0 or in_east_asian_script(name) != script for name in added)
    return bool(added) and all(odd)


def _agreement(account: CandidateGroup) -> str:
    witnesses = account.witnesses
    tags = sorted({reading.source for reading in witnesses if reading.source})
    copies = len(witnesses) - len(tags)
    if tags and copies:
        return f"The printed byline agrees with the page's metadata ({', '.join(tags)})."
    if tags:
        return f"The page's metadata ({', '.join(tags)}) holds the seeds."
    if copies > 1:
        return f"{copies} printings of the byline agree."
    return "The printed byline holds the seeds and ends cleanly."

"""Choose the papers among a page's entries, by their own evidence and that of entries like them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from byline.documents.publication_lists.bylines import names_person, usual_families
from byline.documents.publication_lists.entries import Entry
from byline.documents.publication_lists.evidence import Certainty
from byline.documents.publication_lists.layout import line_style
from byline.documents.publication_lists.sections import PageSection, SectionKind
from byline.documents.references import Reference
from byline.names.comparing import family_key
from byline.names.folding import fold
from byline.names.parsing import Name
from byline.records import AuthorList, Kind

LEAST_ALIKE = 3
"""How many entries of one style make a list, in which weaker evidence is enough."""


@dataclass(frozen=True, slots=True)
class PossiblePaper:
    """An entry that has a title."""

    entry: Entry
    section: PageSection
    reference: Reference
    authors: AuthorList
    links: list[str]
    certainty: Certainty

    @property
    def title(self) -> str:
        return self.reference.title or ""

    @property
    def is_listed(self) -> bool:
        return self.section.topic is SectionKind.PAPERS

    @property
    def is_located(self) -> bool:
        """Whether it says where in a journal or an archive the paper is, as no talk does."""
        read = self.reference
        has_pages = read.volume and (read.pages or "").replace("-", "").isdigit()
        found_by = read.doi or read.arxiv or (read.venue and read.year and has_pages)
        return self.certainty >= Certainty.CLEAR and bool(found_by)

    @property
    def style(self) -> str:
        return line_style(next(piece for piece in self.entry if piece.has_title).line)


def papers_among(candidates: Sequence[PossiblePaper], owner: Name | None) -> list[PossiblePaper]:
    """Keep the candidates that their own evidence, or that of their like, shows to be papers."""
    bylines = [each.authors for each in candidates if each.certainty is Certainty.FULL]
    usual = usual_families(bylines) if len(bylines) > 1 else set()
    venues = {fold(each.reference.venue or "") for each in candidates if each.reference.volume}
    times = Counter(each.title for each in candidates)
    alike: dict[tuple[bool, str], list[PossiblePaper]] = {}
    for each in candidates:
        alike.setdefault((each.is_listed, each.style), []).append(each)
    tallies = {key: _Tally.of(group) for key, group in alike.items()}

    def is_paper(each: PossiblePaper) -> bool:
        families = {family_key(person.name) for person in each.authors.people}
        is_owners = names_person(each.authors, owner) if owner else bool(usual & families)
        is_label = times[each.title] >= LEAST_ALIKE and not families
        is_venue = fold(each.title) in venues and not each.reference.publisher
        is_students = each.reference.kind is Kind.THESIS and owner and families and not is_owners
        if is_label or is_venue or is_students:
            return False
        tally = tallies[each.is_listed, each.style]
        return _fits_list(each, tally) if each.is_listed else _stands_alone(each, tally, is_owners)

    return list(filter(is_paper, candidates))


class _Tally(NamedTuple):
    """How many of the entries in one style have each kind of evidence."""

    entries: int
    brief: int
    """Those that have more than a title, and less than a full reference."""
    clear: int
    full: int
    located: int

    @classmethod
    def of(cls, alike: Sequence[PossiblePaper]) -> "_Tally":
        return cls(
            len(alike),
            sum(Certainty.WEAK <= each.certainty < Certainty.FULL for each in alike),
            sum(each.certainty >= Certainty.CLEAR for each in alike),
            sum(each.certainty is Certainty.FULL for each in alike),
            sum(each.is_located for each in alike),
        )


def _fits_list(each: PossiblePaper, alike: _Tally) -> bool:
    """Under a heading of papers, a weak entry counts if it looks like most of the others."""
    if each.certainty not in (Certainty.TITLE, Certainty.WEAK):
        return each.certainty >= Certainty.CLEAR
    if any(piece.shown_title for piece in each.entry) and 2 * alike.clear >= alike.entries:
        return True
    return each.certainty is Certainty.WEAK and alike.brief >= max(LEAST_ALIKE, alike.entries / 2)


def _stands_alone(each: PossiblePaper, alike: _Tally, is_owners: bool) -> bool:
    """Elsewhere, an entry must name the owner, or be one of several that name nobody."""
    if not each.authors.people:
        opens_with_title = each.title[:20] in each.reference.text[:40]
        return opens_with_title and each.is_located and alike.located >= LEAST_ALIKE
    enough = Certainty.CLEAR if alike.full >= LEAST_ALIKE else Certainty.FULL
    # Among news, a sole author with a title and a meeting is usually giving a talk.
    is_talk = each.section.topic is SectionKind.UNRELATED and len(each.authors.people) == 1
    return each.certainty >= enough and is_owners and (each.is_located or not is_talk)

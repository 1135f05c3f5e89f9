"""Divide a page by its headings into sections of papers, of other things, and of unknown kind."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum

from byline.html.lines import PLAIN_HEADING, PageLine
from byline.names.folding import fold
from byline.records import Kind


class SectionKind(Enum):
    PAPERS = "papers"
    OTHER = "other"
    """It lists things that can look like papers, such as talks or other people's work."""
    UNRELATED = "unrelated"
    """It is about something else, but may cite the owner's papers."""
    UNKNOWN = "unknown"


_PAPERS = re.compile(
    r"\b(?:publications?|papers|preprints?|articles|books?|chapters|monographs|proceedings(?! of)"
    r"|bibliography|manuscripts|patents|(?:technical|tech) reports|writings|published works?"
    r"|(?:selected|recent|representative) works?|selected research$|research outputs?"
    r"|pubblicazioni|publikationen"
    r"|publicaciones|publicacoes|publicaties|publikacje|veroffentlichungen|aufsatze|articoli"
    r"|articulos|artigos|ouvrages?|libri|libros|livros|monografie|monographien|publikatsii"
    r"|herausgeberschaften|schriften\w*|publikationer|publikasjoner|julkaisut|yayinlar\w*)\b|lunwen"
)
_NEVER_PAPERS = re.compile(
    r"\b(?:call for|readings?|to read|text ?books?|required|recommended|suggested|favou?rite"
    r"|accepted papers|in preparation|in progress|reviewer|reviewing|media|press coverage"
    r"|supervis\w+|advised|student (?:papers|theses)|encadre\w*|dirigid[ao]s|betreute\w*"
    r"|cit(?:ing|ed by))\b"
)
_OTHER = re.compile(
    r"\b(?:teaching|courses?|classes|talks?|presentations?|lectures|seminars?|tutorials|posters"
    r"|students|advisees|alumni|awards?|honou?rs|grants?|funding|services?|activities|committees?"
    r"|events|schedule|didattica|lehre|vortrage|enseignements?|docencia)\b"
)
_ENDS_A_LIST = re.compile(
    r"\b(?:members|people|collaborators|education|degrees?|experience|employment|positions"
    r"|appointments|memberships?|affiliations|software|code|contact|links|hobbies|skills|biography"
    r"|bio|about|interests|references|updates|news|personal|misc\w*|projects|projekte|progetti"
    r"|proyectos|projets)\b"
)
_SUBDIVISION = re.compile(
    r"(?:(?:before|until|pre|in) )?(?P<year>(?:19|20)\d\d)(?P<span> .*)?"
    r"|(?:(?:international|refereed|peer reviewed) )*(?:journals?|conferences?|workshops?|thes[ei]s"
    r"|dissertation|submitted|under review|forthcoming|others?|refereed|peer reviewed)"
    r"(?: (?!o[fn] )\w+){0,2}"
)
_DISTINCTION = re.compile(
    r"\b(?:best|outstanding|distinguished)\b.*\b(?:paper|poster|award)\b|\bhonou?rable mention"
    r"|\b(?:oral|spotlight|poster) presentation\b|\bfinalist\b",
    re.I,
)
"""A remark on one paper, which is often a bold line of its own."""
_QUALIFIERS = re.compile(
    r"\b(?:and|in|of|journals?|conferences?|workshops?|refereed|peer|reviewed|selected|recent"
    r"|international|other|edited|published|\d+)\b"
)
_KINDS = {
    "journal": Kind.ARTICLE,
    "conference": Kind.CONFERENCE,
    "chapter": Kind.CHAPTER,
    "book review": Kind.OTHER,
    "books": Kind.BOOK,
    "monogra": Kind.BOOK,
    "preprint": Kind.PREPRINT,
    "working paper": Kind.PREPRINT,
    "submitted": Kind.PREPRINT,
    "under review": Kind.PREPRINT,
    "patent": Kind.PATENT,
    "report": Kind.REPORT,
}
_LONGEST_HEADING = 7
_LONGEST_PLAIN_HEADING = 4


@dataclass(frozen=True, slots=True)
class PageSection:
    topic: SectionKind = SectionKind.UNKNOWN
    rank: int = PLAIN_HEADING
    """The rank of the heading that set the topic."""
    year: int | None = None
    kind: Kind = Kind.UNKNOWN
    lines: list[PageLine] = field(default_factory=list)


def sections_of(
    lines: Sequence[PageLine], page_title: str, is_title: Callable[[PageLine], bool]
) -> Iterator[PageSection]:
    """`is_title` says whether a line has the style of the page's titles, which may be headings."""
    about_papers = _topic(fold(page_title)) is SectionKind.PAPERS
    section = PageSection(SectionKind.PAPERS, 0) if about_papers else PageSection()
    for line in lines:
        opened = _opened_by(line, section)
        if opened and not (_may_be_title(line, opened) and is_title(line)):
            yield section
            section = opened
        else:
            section.lines.append(line)
    yield section


def _may_be_title(line: PageLine, opened: PageSection) -> bool:
    if opened.topic is SectionKind.PAPERS:
        return _is_title(fold(line.text))
    return opened.topic is SectionKind.UNKNOWN or len(line.text.split()) > 3


def _topic(heading: str) -> SectionKind:
    if _NEVER_PAPERS.search(heading):
        return SectionKind.OTHER
    if _PAPERS.search(heading) and "news" not in heading:
        return SectionKind.PAPERS
    if _OTHER.search(heading):
        return SectionKind.OTHER
    return SectionKind.UNRELATED if _ENDS_A_LIST.search(heading) else SectionKind.UNKNOWN


def _opened_by(line: PageLine, current: PageSection) -> PageSection | None:
    """Return the section that a line opens, or None if the line is not a heading."""
    if len(line.text) > 200 or _DISTINCTION.search(line.text) or not _may_be_heading(line):
        return None
    heading = fold(re.sub(r"\(.*|\[.*", "", line.text))
    rank = line.rank or PLAIN_HEADING
    kinds = [kind for word, kind in _KINDS.items() if word in heading]
    kind = kinds[0] if len(kinds) == 1 else Kind.UNKNOWN
    topic, size = _topic(heading), len(heading.split())
    keeps_topic = topic in (SectionKind.UNKNOWN, current.topic)
    if (part := _SUBDIVISION.fullmatch(heading)) and keeps_topic:
        if not part["year"]:
            return replace(current, year=None, kind=kind, lines=[]) if line.rank else None
        dated = heading == part["year"] and (line.rank or not line.listed)
        return replace(current, year=int(heading), lines=[]) if dated else _undated(line, current)
    if size > (_LONGEST_HEADING if line.rank else _LONGEST_PLAIN_HEADING):
        return None
    if not line.rank and re.search(r"\d", heading):
        return None
    if topic is SectionKind.PAPERS:
        if current.topic is SectionKind.PAPERS and rank > current.rank and _is_title(heading):
            return None
        inherited = current.topic is SectionKind.PAPERS and current.rank
        return PageSection(topic, min(rank, current.rank) if inherited else rank, kind=kind)
    inside = current.topic is SectionKind.PAPERS and rank > current.rank
    if topic is not SectionKind.UNKNOWN and (size <= 3 or not inside) and (line.rank or size <= 2):
        return PageSection(topic, rank)
    ends = size <= 3 or current.topic is not SectionKind.PAPERS
    if line.rank and rank <= current.rank and rank < PLAIN_HEADING and ends:
        return PageSection(rank=rank)
    return None


def _is_title(heading: str) -> bool:
    """Whether a line such as "Ranking scientific papers by readers" is a title, not a heading."""
    return len(_QUALIFIERS.sub("", _PAPERS.sub("", heading)).split()) > 2


def _undated(line: PageLine, current: PageSection) -> PageSection | None:
    return replace(current, year=None, lines=[]) if line.rank else None


def _may_be_heading(line: PageLine) -> bool:
    """Rule out menu items and labels such as "[code]", which use heading words but are links."""
    if line.rank and line.rank < PLAIN_HEADING:
        return True
    linked = sum(len(stretch.text) for stretch in line.stretches if stretch.href)
    return linked < len(line.text) / 2 and (
        bool(line.rank) or not line.listed or line.text.isdigit()
    )

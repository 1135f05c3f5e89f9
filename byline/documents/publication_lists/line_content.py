"""Decide what one line of a publication list holds: a title, people, a venue, or several."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, takewhile

from byline.documents.references import Reference, parse_reference
from byline.documents.references.people import read_printed
from byline.html.lines import PageLine
from byline.names.author_lists.asides import FOLDED
from byline.names.author_lists.languages import OMISSION
from byline.names.likeness import name_likeness
from byline.names.parsing import PARTICLES, Name, in_east_asian_script, parse_name

_LINK_WORDS = (
    r"pdf|ps|postscript|html?|bib(?:tex)?|doi|arxiv|eprint|abs(?:tract)?|code|slides?|poster|video"
    r"|talk|demo|data(?:set)?|link|paper|preprint|project(?: page)?|website|supp\w*|cite"
    r"|press|awarded|blog|here|download(?: \w+)?"
    r"|(?:full|long|extended|journal) (?:text|version|paper)|presentation|github"
)
_LINK_LABEL = re.compile(rf"\W*(?:{_LINK_WORDS})\W*", re.I)
_REMARK = re.compile(
    r"[(\[][^()\[\]]*\b(?:award|acceptance|accepted in|oral|spotlight|nominee|impact factor"
    r"|equal|contribut\w+|[KM]B|bytes)\b[^()\[\]]*[)\]]|[(\[][\s,|/;]*[)\]]|(?: [|/,](?= |$)){2,}"
    r"|(?:^|(?<=\. ))(?:(?:media |press )?coverage|media|featured in):.*",
    re.I,
)
_NUMBERING = re.compile(
    r"^(?:[•·*▪►–-]|o |(?i:new!|(?:recommended )?citation:|cite as:)"
    r"|\[(?!R[ep]\])[^\[\]]{1,20}\]|\(?[A-Z]?\d{1,3}[.)](?!\d))\s*"
)
_JOINTLY = (
    r"(?:(?:joint(?:ly)?(?: work)?|co-?authored|together|gemeinsam|zus(?:ammen|\.)|samen|junto"
    r"|(?:in|en|em) (?:col+abora\w+|co-?autoria)) )"
)
_WITH = re.compile(
    rf"[(\[]{_JOINTLY}?(?:with|w/|avec|con|com|mit|met) (?P<bracketed>[^()\[\]]+)[)\]]"
    rf"|(?:^|(?<=[,.;”\"]) )(?:{_JOINTLY}(?:avec|con|com|mit|met)|{_JOINTLY}?with) (?P<bare>.+)",
    re.I,
)
_AFTER_WITH = re.compile(r"^(?:[ ,.;:]|\((?:eds?|Hrsg|Hg|dir)\.?\))+")
_SLASHED_NAMES = re.compile(r"^(?:[\w' -]{2,30}, [\w. -]{1,30}/)+")
_FIELD_END = re.compile(r" ?\[[JCMD]\](?:\.|//) ?| // ")
"""How the Chinese and Russian standards close a title."""
_END_OF_NAMES = re.compile(r"(?<=\w\w)\.(?: |$)|[;(:]|$")
VENUE = re.compile(
    r"^(?:in|to appear|appeared|accepted|submitted|published|presented)\b"
    r"|\b(?:proc(?:eedings)?|conference|conf|symposium|workshop|journal|transactions|trans|press"
    r"|arxiv|preprint|vol|pp|thesis|dissertation|(?:technical|tech\.?) report|ieee|acm|springer)\b",
    re.I,
)
_MEETING = re.compile(r"\b(?:Conference|Symposium|Workshop|Proceedings|Journal of)\b")
_YEAR = re.compile(r"(?<![\d/.-])(?:19|20)\d\d(?![\d/])|[A-Z]{2} ?['’]\d\d\b|[A-Z]{3}-\d\d\)")
_PROSE = re.compile(
    r"\b(?:[Ww]e|[Oo]ur|I (?:am|was|have|will)|[Mm]y|[Tt]his (?:paper|work|page)|[Hh]is|[Hh]er"
    r"|[Ss]he|[Hh]e|[Pp]lease|[Cc]lick)\b|©|[Cc]opyright|[Ll]ast (?:updated|modified)|@\w+\."
)
_LOWER_CASE_PROSE = re.compile(r"\b(?:is|are|was|were|has|have|can|will|be|which|that|you)\b")
_BIBTEX = re.compile(r"^@\w+ ?\{|\b(?:title|author|journal|booktitle|year) ?= ?[{\"]")
_LONGEST = 50_000


@dataclass(frozen=True)
class LineContent:
    line: PageLine
    text: str
    """The line without its number, link labels, remarks and "with ..."."""
    coauthors: str | None

    @cached_property
    def parsed(self) -> Reference:
        return parse_reference(self.text)

    @cached_property
    def dated(self) -> bool:
        return _YEAR.search(self.text) is not None

    @cached_property
    def is_people(self) -> bool:
        return are_people(self.text)

    @cached_property
    def is_prose(self) -> bool:
        """Whether it is an abstract, a remark or news. A title may also have a verb or two."""
        if len(self.text) > _LONGEST or _BIBTEX.search(self.text) or _is_teaser(self.text):
            return True
        signs = 2 * len(_PROSE.findall(self.text)) + len(_LOWER_CASE_PROSE.findall(self.text))
        undated_paragraph = len(self.text) > 300 and not self.dated and not self.is_people
        return (
            signs > 2
            or undated_paragraph
            or (signs == 2 and not self.line.stretches and not self.dated)
        )

    @cached_property
    def has_people(self) -> bool:
        if self.is_prose or len(self.text) < 5:
            return False
        return self.is_people or bool(self.coauthors) or has_credible_authors(self.parsed)

    @cached_property
    def has_title(self) -> bool:
        if self.is_prose or self.is_people or len(self.text.split()) < 2:
            return False
        if self.line.rank and self.text.endswith(":"):
            return False
        if self.is_bare_title:
            return len(self.text.split()) > 2 or bool(self.line.stretches)
        title = self.parsed.title or ""
        if self.has_people:
            return bool(title) and not (_MEETING.search(title) and not self.parsed.venue)
        return len(title.split()) > 2 and not VENUE.search(title)

    @cached_property
    def is_bare_title(self) -> bool:
        """Whether nothing in the line suggests a venue, a date or people."""
        whole = any(each.text == self.text for each in self.line.stretches if each.href)
        cues = len(VENUE.findall(self.text)) + self.dated
        return (
            cues <= (whole and not self.dated)
            and "://" not in self.text
            and not (
                self.is_people or (has_credible_authors(self.parsed) and bool(self.parsed.title))
            )
        )


def line_content(line: PageLine) -> LineContent:
    text = _with_commas_between_names(line)[: _LONGEST + 1].replace("``", "“").replace("''", "”")
    for stretch in line.stretches[:40]:
        if stretch.href and stretch.text and _is_link_label(stretch.text, text):
            label = re.escape(stretch.text)
            text = re.sub(rf"(?<![\w/.]){label}(?![\w:/])(?! [a-z]{{2}}| \d)", "", text, count=1)
    text = _SLASHED_NAMES.sub(
        lambda names: names[0].replace("/", "; "), _FIELD_END.sub(". ", _NUMBERING.sub("", text))
    )
    text, coauthors = _REMARK.sub("", _normalise_omission(text)), None
    if match := _WITH.search(text):
        names = match["bracketed"] or _leading_names(match["bare"])
        if names and (are_people(names) or (match["bracketed"] and names.istitle())):
            end = match.end() if match["bracketed"] else match.start("bare") + len(names)
            text, coauthors = (
                f"{text[: match.start()].rstrip(' ,.')}. {_AFTER_WITH.sub('', text[end:])}",
                names,
            )
    return LineContent(line, " ".join(text.split()).strip(" |/,;").lstrip(". "), coauthors)


def _normalise_omission(text: str) -> str:
    """Rewrite "и др." or "& 12 others", which the parser would take for part of the title."""
    if (fold := FOLDED.search(text)) and are_people(names := text[: fold.start()].rstrip(" ,;")):
        rest = text[fold.end() :].lstrip(" ,;.")
        return f"{names}{', ' if text[fold.end() :].startswith(',') else '. '}{rest}"
    cut = next((sign for sign in OMISSION.finditer(text) if any(map(str.isalpha, sign[0]))), None)
    if cut and are_people(names := text[: cut.start()].rstrip(" ,;，")):
        return f"{names} et al.{text[cut.end() :].lstrip('.')}"
    return text


def _is_teaser(text: str) -> bool:
    """Whether the text is the shortened start of an abstract."""
    return len(text) > 80 and text.endswith(("…", "...")) and not _YEAR.search(text)


def _with_commas_between_names(line: PageLine) -> str:
    """Add commas between names that each have an element, where a style sheet prints them."""
    names = [name for name, _ in groupby(each.text for each in line.stretches) if name]
    if len(names) > 1 and "".join(names).replace(" ", "") == line.text.replace(" ", ""):
        return ", ".join(names) if all(map(are_people, names)) else line.text
    return line.text


def _is_link_label(label: str, text: str) -> bool:
    bracketed = label.startswith("[") or f"[{label}]" in text
    return _LINK_LABEL.fullmatch(label) is not None or (bracketed and len(label) < 30)


def _leading_names(text: str) -> str:
    """Return the names that open a text such as "A Bruni and C Dalla, Nature 5"."""
    end = _END_OF_NAMES.search(text)
    parts = text[: end.start() if end else None].split(",")[:30]
    parts = list(takewhile(lambda part: not re.search(r"\d", part), parts))
    whole = [count for count, part in enumerate(parts, 1) if " " in part.strip() or "." in part]
    runs = (",".join(parts[:count]) for count in reversed(whole))
    return next(filter(are_people, runs), "")


def _likeness(name: Name) -> float:
    """Score a name. An initial with a full stop raises the score of an unfamiliar name."""
    if in_east_asian_script(str(name)):
        return name_likeness(str(name))
    lower = any(word.islower() and word not in PARTICLES for word in str(name).split())
    if lower or not name.given or len(str(name)) > 40:
        return -9
    return name_likeness(str(name)) + 3 * name.given.endswith(".")


def are_people(text: str) -> bool:
    if re.search(r'\d\d|[“"?]|\w: ', text.removeprefix("Authors:")) or VENUE.search(text):
        return False
    printed = read_printed(FOLDED.sub(",", text.rstrip(".")))
    pieces = (*printed.names, *(piece for piece in printed.unexplained if len(piece) > 3))
    odds = [_likeness(parse_name(piece)) for piece in pieces]
    return bool(odds) and sum(odds) > 1.5 * len(odds) and min(odds) > (-5 if len(odds) < 4 else -10)


def has_credible_authors(reference: Reference) -> bool:
    """Whether the parser's authors look like people, and not like a title's first words."""
    odds = [
        _likeness(name)
        for name in reference.authors
        if name.given or in_east_asian_script(str(name))
    ]
    return bool(odds) and sum(odds) > 0.5 * len(odds)

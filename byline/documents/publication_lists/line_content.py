"""Decide what one line of a publication list holds: a title, people, a venue, or several."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby, takewhile

from byline.documents.references import Reference, parse_reference
from byline.documents.references.people import read_printed
from byline.html.lines import PageLine
from byline.names.author_lists.asides import FOLDED
from byline.names.author_lists.languages import OMISSION
from byline.names.east_asian import in_east_asian_script
from byline.names.folding import fold
from byline.names.likeness import name_likeness
from byline.names.parsing import PARTICLES, Name, parse_name

LINK_WORDS = (
    r"pdf|ps|postscript|html?|bib(?:tex)?|doi|arxiv|eprint|abs(?:tract)?|code|slides?|poster|video"
    r"|talk|demo|data(?:set)?|link|paper|preprint|project(?: page)?|website|supp\w*|cite"
    r"|article|(?:bio|med)rxiv|ssrn|hal|url|publisher|appendix|replication(?: \w+)?"
    r"|press|awarded|blog|here|download(?: \w+)?"
    r"|(?:full|long|extended|journal) (?:text|version|paper)|presentation|github"
)
_LINK_LABEL = re.compile(rf"\W*(?:{LINK_WORDS})\W*", re.I)
_REMARK = re.compile(
    r"[(\[][^()\[\]]*\b(?:award|acceptance|accepted in|oral|spotlight|nominee|impact factor"
    r"|equal|contribut\w+|[KM]B|bytes)\b[^()\[\]]*[)\]]|[(\[][\s,|/;]*[)\]]|(?: [|/,](?= |$)){2,}"
    r"|(?:^|(?<=\. ))(?:(?:media |press )?coverage|media|featured in):.*",
    re.I,
)
_NUMBERING = re.compile(
    r"^(?:[•·*▪►–-]|o |(?i:new!|(?:recommended )?citation:|cite as:|title:)"
    r"|\[(?!R[ep]\])[^\[\]]{1,20}\]|\(?[A-Z]?\d{1,3}[.)](?!\d))\s*"
)
_FIELD_LABEL = re.compile(
    r"(?P<authors>(?:co-?)?aut(?:h?or|eur)\w{0,3}(?:\(s\))? ?: ?)"
    r"|(?:journal|venue|conference|revue|revista|publisher|abstract|keywords|status) ?:",
    re.I,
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
_SENTENCE_END = re.compile(r"(?<=\w\w)\. ")
_AFTER_YEAR = re.compile(r"\((?:19|20)\d\d[a-z]?\)[.:,]? ([^.]+ [^.]+)\. ")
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
    r"|[Ss]he|[Hh]e|[Pp]lease|[Cc]lick)\b|©|[Cc]opyright|[Ll]ast (?:updated?|modified)"
    r"|^Updated\b|@\w+\."
)
_LOWER_CASE_PROSE = re.compile(r"\b(?:is|are|was|were|has|have|can|will|be|which|that|you)\b")
_LOWER_CASE_RUN = re.compile(r"(?: [a-z-]{4,}){3}")
_FIRST_PERSON = re.compile(r"(?:I|We|My|Our)(?:'\w+)? [a-z]{2}")
_BIBTEX = re.compile(r"^@\w+ ?\{|\b(?:title|author|journal|booktitle|year) ?= ?[{\"]")
_GROUP = re.compile(r"(?:The )?\S+(?: \S+)? (?:Collaboration|Consortium)\.?")
_SURNAME = rf"(?:(?:{'|'.join(sorted(PARTICLES))}) ){{0,2}}[^\W\d_a-z][^\W\d_A-Z][\w'’-]*"
_SURNAMES = re.compile(
    rf"(?:^|(?<=[;:”\"(] )|(?<=\w\w[.?] )|(?<=[”\"][,.] )|(?<=\())"
    rf"{_SURNAME}(?:\*?(?:, |,? and |,? & ){_SURNAME}){{0,60}}"
    r"(?=\*?(?:[;.:)]|,? [(\d“\"]|,? et al|, in |$))"
)
NO_INITIAL = "X."
"""Is put before a surname that stands alone, since the parser expects a given name."""
EDGES = ' .,;:"“”–-'
_LONGEST = 50_000


@dataclass(frozen=True)
class LineContent:
    line: PageLine
    text: str
    """The line without its number, link labels, remarks and "with ..."."""
    coauthors: str | None
    has_bare_surnames: bool = False
    shown_title: str | None = None
    """The title, if the page's layout or a "with ..." after it shows where it is."""
    is_detail: bool = False
    """Whether a label or the page's layout shows that the line holds no title."""

    @cached_property
    def parsed(self) -> Reference:
        return parse_once(self.text)

    @cached_property
    def dated(self) -> bool:
        return _YEAR.search(self.text) is not None

    @cached_property
    def is_people(self) -> bool:
        is_group = _GROUP.fullmatch(self.text) is not None and not self.text.istitle()
        return is_group or (not self.shown_title and are_people(self.text))

    @cached_property
    def is_prose(self) -> bool:
        """Whether it is an abstract, a remark or news. A title may also have a verb or two."""
        if len(self.text) > _LONGEST or _BIBTEX.search(self.text) or _is_teaser(self.text):
            return True
        if self.shown_title:
            return False
        if _FIRST_PERSON.match(self.text):
            return True
        if self.coauthors and self.line.stretches and len(self.text) < 150:
            return False
        signs = 2 * len(_PROSE.findall(self.text)) + len(_LOWER_CASE_PROSE.findall(self.text))
        undated_paragraph = len(self.text) > 300 and not self.dated and not self.is_people
        # A whole reference opens with its authors, and its title may be any sentence.
        if signs and self.dated and len(self.text) < 400 and are_people(_opening_of(self.text)):
            return False
        return (
            signs > 2
            or undated_paragraph
            or (signs == 2 and not self.line.stretches and not self.dated)
        )

    @cached_property
    def has_people(self) -> bool:
        if self.is_prose or len(self.text) < 5:
            return False
        if self.shown_title and not self.coauthors:
            before, _, after = (part.strip(EDGES) for part in self.text.partition(self.shown_title))
            if are_people(before) or opening_people(after)[0]:
                return True
            return len(before + after) > 5 and has_credible_authors(self.parsed)
        return self.is_people or bool(self.coauthors) or has_credible_authors(self.parsed)

    @cached_property
    def has_title(self) -> bool:
        if self.is_detail or self.is_prose or self.is_people or len(self.text.split()) < 2:
            return False
        if self.shown_title or self.unparsed_title:
            return True
        if self.text.endswith(":") and len(self.text.split()) < 6:
            return False
        if self.is_bare_title:
            return len(self.text.split()) > 2 or bool(self.line.stretches)
        title = self.parsed.title or ""
        if self.has_people:
            return bool(title) and not (_MEETING.search(title) and not self.parsed.venue)
        return len(title.split()) > 2 and not VENUE.search(title)

    @cached_property
    def unparsed_title(self) -> str | None:
        """Return the title of a reference in which the parser found none, or took names for it."""
        read = self.parsed.title
        if not (self.dated or "arXiv" in self.text) or (read and not are_people(read)):
            return None
        # It is the line's first long link, or else the sentence between the names and the venue.
        for each in self.line.stretches[:40]:
            text = each.text.strip(EDGES)
            if each.href and text.count(" ") > 2 and text in self.text and not are_people(text):
                return None if VENUE.search(text) or _YEAR.search(text) else text
        if read and (after_year := _AFTER_YEAR.search(self.text)):
            return after_year[1]
        parts = _SENTENCE_END.split(self.text, 2)
        if len(parts) < 3 or not are_people(parts[0]) or not VENUE.search(parts[2]):
            return None
        title: str = parts[1]
        return title if " " in title and not (VENUE.search(title) or _YEAR.search(title)) else None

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


parse_once = lru_cache(maxsize=1 << 10)(parse_reference)
"""A page's entries are read twice, the second time with its layout known."""


def line_content(line: PageLine, owner: Name | None = None) -> LineContent:
    text = _with_commas_between_names(line)[: _LONGEST + 1].replace("``", "“").replace("''", "”")
    for stretch in line.stretches[:40]:
        if stretch.href and stretch.text and _is_link_label(stretch.text, text):
            label = re.escape(stretch.text)
            text = re.sub(rf"(?<![\w/.]){label}(?![\w:/])(?! [a-z]{{2}}| \d)", "", text, count=1)
    text = _SLASHED_NAMES.sub(
        lambda names: names[0].replace("/", "; "), _FIELD_END.sub(". ", _NUMBERING.sub("", text))
    )
    text, coauthors = _REMARK.sub("", _normalise_omission(text)), None
    title = None
    if match := _WITH.search(text):
        names = match["bracketed"] or _leading_names(match["bare"])
        if names and (are_people(names) or (match["bracketed"] and names.istitle())):
            end = match.end() if match["bracketed"] else match.start("bare") + len(names)
            lead = " ".join(text[: match.start()].split()).strip(EDGES)
            if " " in lead and not re.search(r'[.,“"]|\d{4}', lead) and not VENUE.search(lead):
                title = None if _PROSE.search(lead) or are_people(lead) else lead
            text, coauthors = (
                f"{text[: match.start()].rstrip(' ,.')}. {_AFTER_WITH.sub('', text[end:])}",
                names,
            )
    text = " ".join(text.split()).strip(" |/,;").lstrip(". ")
    field = _FIELD_LABEL.match(text)
    if field and field["authors"] and not field["authors"].lower().startswith("co"):
        text = text[field.end() :]
    named = _with_initials(text, owner) if owner else text
    return LineContent(line, named, coauthors, named != text, title, is_detail=bool(field))


def _with_initials(text: str, owner: Name) -> str:
    """Rewrite a list of bare surnames that has the owner's, such as "Chen, Rossi and Novak"."""
    family, given = fold(owner.family), fold(owner.given)
    for run in _SURNAMES.finditer(text) if family in fold(text) else ():
        names = [name.strip("*") for name in re.split(r",? (?:and|&) |, ", run[0])]
        folded = list(map(fold, names))
        if family not in folded:
            continue
        # "Rossi, Maria" is one person.
        after = "".join(folded[folded.index(family) + 1 :][:1])
        if not (given and after.startswith(given.split()[0][:2])):
            listed = ", ".join(f"{NO_INITIAL} {name}" for name in names)
            return f"{text[: run.start()]}{listed}{text[run.end() :]}"
    return text


def _normalise_omission(text: str) -> str:
    """Rewrite "и др." or "& 12 others", which the parser would take for part of the title."""
    if (more := FOLDED.search(text)) and are_people(names := text[: more.start()].rstrip(" ,;")):
        rest = text[more.end() :].lstrip(" ,;.")
        return f"{names}{', ' if text[more.end() :].startswith(',') else '. '}{rest}"
    cut = next((sign for sign in OMISSION.finditer(text) if any(map(str.isalpha, sign[0]))), None)
    if cut and are_people(names := text[: cut.start()].rstrip(" ,;，")):
        return f"{names} et al.{text[cut.end() :].lstrip('.')}"
    return text


def _opening_of(text: str) -> str:
    return re.split(r'(?<=\w\w)\. |\. (?=[A-Z][a-z]+ [a-z]+ )| \(|,? [“"]|: ', text, maxsplit=1)[0]


def _is_teaser(text: str) -> bool:
    """Whether the text is the shortened start of an abstract."""
    return len(text) > 80 and text.endswith(("…", "...")) and not _YEAR.search(text)


def _with_commas_between_names(line: PageLine) -> str:
    """Add commas between names that each have an element, where a style sheet prints them."""
    names = [name for name, _ in groupby(each.text for each in line.stretches) if name]
    if len(names) > 1 and "".join(names).replace(" ", "") == line.text.replace(" ", ""):
        return ", ".join(names) if sum(map(are_people, names)) > 0.7 * len(names) else line.text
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


def opening_people(text: str) -> tuple[str, str]:
    """Return the longest run of names that opens the text, and what follows it."""
    text = text.removeprefix("by ")
    for end in reversed([m.start() for m in re.finditer(r"[,.;(]|$", text)][:60]):
        if are_people(text[:end]):
            return text[:end], text[end:].lstrip(EDGES)
    return "", text


@lru_cache(maxsize=1 << 12)
def are_people(text: str) -> bool:
    if re.search(r'\d\d|[“"?]|\w: ', text) or VENUE.search(text) or _LOWER_CASE_RUN.search(text):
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

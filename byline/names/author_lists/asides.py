"""Take out of a printed list what stands beside the names: labels, counts, brackets, addresses."""

import re
from dataclasses import dataclass, field

from byline.names.affixes import is_degree
from byline.names.author_lists.items import is_organisation
from byline.names.author_lists.languages import (
    AUTHOR_WORDS,
    COMPANIONS,
    CONJUNCTIONS,
    OMISSION,
    OTHERS,
    any_of,
)
from byline.names.east_asian import in_east_asian_script
from byline.names.groups import is_group, names_institution
from byline.names.name_parts import is_family, is_given
from byline.patterns import lazy_pattern

_AUTHORS = any_of(AUTHOR_WORDS)
_OTHERS = any_of(word for word in OTHERS if not word.endswith("."))
_AND = any_of(CONJUNCTIONS | COMPANIONS | {"plus"})
_NUMBER = r"(?:\d{1,2},\d{3}|\d{1,5})(?!\d)"
_LABEL = lazy_pattern(
    rf"\s*(?:(?i:(?:edited |written )?by\b:?|(?:{_AUTHORS}|autor\w*|auteur|автор)(?:\(s\))? ?:)"
    r"|(?:a cura di|sous la direction de|[Hh]rsg\. von|par|por)\b)\s*"
)
_COMPANION = re.compile(
    rf"[(\[]?(?:{any_of(COMPANIONS)}|(?i:{any_of(w for w in COMPANIONS if 'with' in w)})):? "
)
_TOTAL = lazy_pattern(
    rf"[(\[](?:total:? )?({_NUMBER}) (?!co){_AUTHORS}(?: in total| total)?[)\]]"
    rf"|\b({_NUMBER}) {_AUTHORS} in total|[等共] ?({_NUMBER}) ?[人名位]",
    re.I,
)
_MORE = lazy_pattern(
    rf"(?:(?<!\w){_AND} |\+ ?)?(?<![\w,-])({_NUMBER}) {_OTHERS}(?: {_AUTHORS})?(?!\w)"
    rf"|\+ ?({_NUMBER})(?: {_AUTHORS})?(?= ?[)\]]|\.?$)"
    rf"|(?<!\w){_AND} (?:altri|otros|outros|mais|ещё|еще) ({_NUMBER})(?: {_AUTHORS})?$"
    rf"|(?:외|他|ほか) ?({_NUMBER}) ?[인명名人]",
    re.I,
)
FOLDED = lazy_pattern(
    rf"[(\[]?(?:(?:(?:and |& )?\+ ?\d{{1,4}}\b|(?:(?<!\w){_AND} )?\d{{1,4}}(?= (?:more|others?)\b))"
    rf"(?: {_OTHERS})?|(?:and |& |\w+ of )?\d{{1,4}}(?= {_AUTHORS}\b)"
    rf"|\b(?:show|see|view) (?:all|more)\b)(?: {_AUTHORS})?[)\]]?|(?<=, )(?:\.\.|[-–—]+)(?=,? )",
    re.I,
)
"""Finds "& 12 others", "+4" or "Show all authors" in a longer text, such as a whole reference."""
_ADDRESS = re.compile(
    r"<?(?<![\w.+-])[\w.+-]{1,64}@[\w.-]+>?|(?:https?://)?orcid\.org/[\dX-]+"
    r"|(?:ORCID:? ?)?\b(?:\d{4}-){3}\d{3}[\dX]"
    r"|(?:(?:Student|Senior|Life|Graduate) ){0,2}(?:Member|Fellow),? (?:IEEE|ACM)"
)
_BRACKETS = re.compile(r"\(((?:[^()]|\([^()]*\))*+)\)|\[([^\[\]]*+)\]")
EDITOR_ROLE = (
    r"(?:[Ee]ditors?|(?:eds|ed(?! \w)|edd|Eds|EDS|[Hh]rsg|Hgg?|dirs?|coords?|orgs?|red|ред)\b\.?"
    r"|Ed\.)"
)
_EDITORS_AT_END = lazy_pattern(
    rf",? {EDITOR_ROLE}\.?$|(?<=[\u3400-\u9fff]{{2}}) ?(?:[编編]?著|主编|編)$"
)
_HARMLESS = re.compile(rf"\W*|{EDITOR_ROLE}|Ed|a cura di|(?:19|20)\d\d[a-z]?|\d{{6,}}")
_FOOTNOTE = re.compile(r"(?:\d\d?|[a-z])(?:, ?(?:\d\d?|[a-z]))*[,* ]*")
_ROLE = re.compile(
    r"(?:co-?)?(?:corresponding|presenting|first|lead|senior|contact)(?: author)?|presenter|speaker"
    r"|(?:co-?)?pi|equal contribution",
    re.I,
)
_NICKNAME = re.compile(
    r'(?<=[^\W\d] )(?:\([A-Z][a-z]+\)|["“][A-Z][a-z]+["”]) (?=[A-Z]\w+(?:[,;]| and |$))'
)
_MAY_HOLD_ASIDE = re.compile(r"[\d@(\[\"“]|IEEE|ACM")


@dataclass(slots=True)
class Asides:
    """What stood beside the names, and the text that is left."""

    rest: str
    companion: bool = False
    """Whether the list begins with "with", and so leaves out one author."""
    total: int | None = None
    more: int = 0
    affiliations: list[str] = field(default_factory=list)
    roles: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    """What stood in brackets and is of no known kind."""

    def unexplained(self, people: int) -> list[str]:
        """Return the asides that may speak of further authors.

        A remark after each of several names is an affiliation. A "first author" implies others.
        """
        after_each = len(self.remarks) + len(self.affiliations) >= people > 1
        unknown = [text for text in self.remarks if not after_each or _may_be_people(text)]
        return unknown + (self.roles if people < 2 else [])

    def _take_total(self, found: re.Match[str]) -> str:
        self.total = _number(found)
        return ","

    def _take_more(self, found: re.Match[str]) -> str:
        self.more += _number(found)
        return ", …,"

    def _take_brackets(self, found: re.Match[str]) -> str:
        text = _ADDRESS.sub("", found[1] or found[2] or "").strip(" ,;")
        if OMISSION.match(text) or _COMPANION.match(text) or _FOOTNOTE.fullmatch(text):
            return f", {text},"
        if text.lower().startswith(("on behalf of", "for the")) or (
            is_group(text) and not names_institution(text)
        ):
            return f", {text},"
        if _ROLE.fullmatch(text):
            self.roles.append(text)
        elif is_organisation(text) or names_institution(text):
            self.affiliations.append(text)
        elif not (
            _HARMLESS.fullmatch(text)
            or is_degree(text, after_whole_name=True)
            or (in_east_asian_script(text) and len(text) < 5 and found.string[0] < "\u0370")
        ):
            self.remarks.append(text)
        return ","


def take_asides(text: str) -> Asides:
    """Return the asides of a list. Each leaves a comma behind, because it may separate names."""
    asides = Asides(text)
    if label := _LABEL.match(text):
        text = text[label.end() :]
    if companion := _COMPANION.match(text):
        text, asides.companion = text[companion.end() :], True
        text = text.rstrip(")].") if companion[0][0] in "([" else text
    if editors := _EDITORS_AT_END.search(text, max(0, len(text) - 12)):
        text = text[: editors.start()]
    if _MAY_HOLD_ASIDE.search(text):
        text = _MORE.sub(asides._take_more, _TOTAL.sub(asides._take_total, text))
        text = _BRACKETS.sub(asides._take_brackets, _NICKNAME.sub("", text))
        text = _ADDRESS.sub(",", text)
    if text.islower() and text < "\u10a0":
        text = _with_capitals(text)
    asides.rest = text
    return asides


def _may_be_people(remark: str) -> bool:
    words = remark.split()
    return remark.islower() or (len(words) > 1 and is_given(words[0]) and is_family(words[-1]))


def _number(found: re.Match[str]) -> int:
    return int(next(filter(None, found.groups())).replace(",", ""))


def _with_capitals(text: str) -> str:
    text = OMISSION.sub("…", text)
    return " ".join(w if len(w) > 1 and w in CONJUNCTIONS else w.title() for w in text.split())

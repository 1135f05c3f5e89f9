"""Decide which of the institutions on a homepage is where its owner works now.

Pages also name where people studied, used to work and gave talks. So a name counts only for the
place in which it stands, and a page without clear evidence gives no answer.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from byline.documents.homepages.owner import line_around
from byline.documents.homepages.page import WebPage
from byline.documents.profiles.institution_names import (
    InstitutionName,
    fits_host,
    institution_names,
    lacks_campus,
)
from byline.documents.profiles.tokens import tokenise
from byline.identity.affiliations import same_institution
from byline.names.folding import fold, words


class Sign(Enum):
    STATEMENT = auto()
    """A sentence says that the owner has a post there now."""
    CARD = auto()
    """The name stands in a short line near the owner's name, rank or contact details."""
    RANK = auto()
    """The name is the first that follows a rank on such a card."""
    ONGOING = auto()
    """A line of a CV runs to the present, or the owner is said to have joined."""
    TITLE = auto()
    FRAME = auto()
    """The name is in the site's header or footer."""
    HOST = auto()
    MAIL = auto()
    MENTION = auto()
    """The name is given with no sign that it is past."""


_WEIGHTS = {
    Sign.STATEMENT: 4,
    Sign.CARD: 3,
    Sign.ONGOING: 3,
    Sign.TITLE: 3,
    Sign.HOST: 3,
    Sign.MAIL: 3,
    Sign.FRAME: 2,
    Sign.RANK: 2,
    Sign.MENTION: 0,
}
_CARD_ALONE = frozenset({Sign.CARD, Sign.RANK, Sign.MENTION})
_ENOUGH, _MARGIN = 3, 2
_MOST_TEXT, _MOST_NAMES, _FOOTER, _OPENING = 12_000, 40, 800, 700
_MENU = 200
_CARD_LINE, _CARD_REACH, _LONGEST_STATEMENT = 160, 3, 300

_SENTENCE_END = re.compile(r"(?<=[\w)]{2}[.!?])(?<!Prof\.)(?<![DM]r\.)(?<!Ph\.)(?<!St\.) (?=[A-Z])")
_DEGREE = (
    r"\b(?:Ph\.? ?D|PHD|D\.?Phil|[BM]\.? ?(?:Sc?|A|E|Eng|Tech|Phil|BA)|Bachelor|Master|Diplom\w*)\b"
    r"(?!(?:\.|['’]?s)?\)? (?i:\w+ )?(?i:student|candidate|researcher|fellow|scholar))"
)
_PAST = re.compile(
    r"(?i:\b(?:was|were|had|did|got|received?|obtained|earned|completed|finished|graduated|studied"
    r"|defended|previous(?:ly)?|former(?:ly)?|prior|before|earlier|past|worked|spent|served|taught"
    r"|held|until|from|degrees?|doctorate|alumn\w+|intern\w{0,4}|visit\w*|sabbatical|will|incoming"
    r"|adjunct|honorary|guest|talks?|seminar|workshop|conference|collaborat\w+|awards?)\b)"
    rf"|{_DEGREE}"
)
_NOW = re.compile(
    r"\b(?:I(?: am|['’]m)|[Aa]m (?:now|currently)|is(?= an? | the | now| currently| [A-Z])"
    r"|(?:I|[Hh]e|[Ss]he|[Nn]ow|[Cc]urrently) (?:work|teach|serve|lead|direct)(?:s|es|ing)?"
    r"|(?:[Cc]urrently|[Nn]ow|[Pp]resently),? (?:an?|at|with)|(?:have|has|['’]ve) (?:been|moved)"
    r"|[Ii]ch bin|bin ich|[Jj]e suis|[Ss]ono|[Ss]oy|[Ss]ou)\b"
)
_WORKS = re.compile(
    r"\b(?:work|teach|lead|direct|pursu|study|moved|faculty|employ)|(?:am|ly|ow) (?:at|with)"
)
_ENDED = re.compile(r"[^.;]{0,40}(?:\d{4} ?(?:[-–]|to) ?\d{4}|\buntil\b)")
_HONOUR = re.compile(
    r"\b(?:member|fellows?) of (?:(?!the |at |in |faculty)\w+ ){0,3}(?:the )?$", re.I
)
_ACADEMIC_HOST = re.compile(r"//[^/]*\.(?:edu|ac)(?:\.\w\w)?(?:[:/]|$)")
_AT_EMPLOYER = re.compile(r"(?:\bat|\bwork\w* for|\b(?:now|currently) with) (?:the )?$")
_AT_ONCE = re.compile(r"\b(?:work\w*|now|currently|employed) \w+ (?:the )?$", re.I)
_OF_ANOTHER = re.compile(r"\b(?:who|which|advis[eo]r|supervisor|wife|husband|[Ii]t|[Tt]his)\W+$")
_JOINED = re.compile(r"\b(?:join(?:ed|ing)|(?:coming|came) to)\b[^,]*$")
_YEAR = re.compile(r"(?<![\d-])(?:19|20)\d\d(?!\d|-\d{3}\b| [A-Z]\w+ (?:Hall|St))")
_TO_PRESENT = re.compile(r"\d ?(?:[-–—~]+|to) ?(?:present|now|current|today|\)|$)|\bsince ", re.I)
_CONTACT = re.compile(
    r"@|\b(?:e-?mail|phone|tel|fax|office|room|address)\b|\b[A-Z]{2},? \d{5}", re.I
)
_MAIL_HOST = re.compile(r"(?:@|[ (\[]at[ )\]]) ?((?:[\w-]+\.)+[a-z]{2,3})\b", re.I)
_OTHER_SECTION = re.compile(
    r"(?:\w+ ){0,2}(?:education|experiences?|employment|background|history|degrees|publications"
    r"|papers|talks|news|awards|honou?rs|teaching|courses|students|alumni|collaborators|links"
    r"|services?|members|people|positions|career|cv|vitae)(?: \w+){0,2}"
)
_OWN_SECTION = re.compile(r"(?:\w+ )?(?:contact|address|about|bio|biography|office)(?: \w+){0,2}")
_EMPLOYER = re.compile(
    r"\b(?:at|with|for) (?:the )?"
    r"(?P<name>[A-Z][\w&-]*(?: (?:(?:of|for|de) )?(?!I\b)[A-Z][\w&-]*){0,7})"
)


class Employer(NamedTuple):
    name: str
    source: str
    is_stated: bool
    """Whether a sentence says that the owner works there now."""


@dataclass(slots=True)
class _Candidate:
    """One institution, with each name that the page gives it and the line where that stands."""

    names: dict[str, str] = field(default_factory=dict)
    evidence: set[Sign] = field(default_factory=set)

    @property
    def score(self) -> int:
        return sum(_WEIGHTS[each] for each in self.evidence)

    def goes_by(self, name: str, url: str) -> bool:
        """Whether this is another of its names. One without a campus cannot join two campuses."""
        full = [each for each in self.names if not lacks_campus(each)] or list(self.names)
        at_host = fits_host(name, url) and any(fits_host(each, url) for each in full)
        return at_host or any(name_one_institution(name, each) for each in full)


class _Mention(NamedTuple):
    name: str
    source: str
    evidence: Sign | None
    """None for a past post, a degree or someone else's institution."""


def find_employer(page: WebPage, url: str, owner: str | None) -> Employer | None:
    own = frozenset(words(owner or ""))
    lines = page.text[:_MOST_TEXT].split("\n")
    if len(page.text) > _MOST_TEXT:
        lines += page.text[-_FOOTER:].split("\n")
    candidates = _grouped([*_in_text(lines, own), *_in_frame(page, own)], url)
    mails = [f"//{host}" for host in _MAIL_HOST.findall("\n".join(lines))[:1]]
    for each in candidates:
        for evidence, addresses in ((Sign.HOST, [url]), (Sign.MAIL, mails)):
            if each.evidence and any(fits_host(n, at) for n in each.names for at in addresses):
                each.evidence.add(evidence)
    best = _best(candidates)
    if best is None:
        return None
    # A card alone may be a link or part of a CV, if the site belongs to another institution.
    if best.evidence <= _CARD_ALONE and (
        any(fits_host(name, url) for each in candidates for name in each.names)
        or (_ACADEMIC_HOST.search(url) and Sign.RANK not in best.evidence)
    ):
        return None
    name = fullest_name(list(best.names))
    # The other systems have a main campus, which the name alone means.
    if fold(name).endswith("of california"):
        return None
    return Employer(name, best.names[name], Sign.STATEMENT in best.evidence)


def fullest_name(names: Sequence[str]) -> str:
    """Return the first of an institution's names that is spelled out and has its campus."""
    spelled = list(filter(_is_spelled_out, dict.fromkeys(names))) or list(names)
    # A longer name that ends with another has usually taken in the word before it.
    return max(
        spelled,
        key=lambda name: (
            not lacks_campus(name),
            "Univ." not in name and not name.isupper(),
            not any(name.endswith(f" {other}") for other in spelled),
        ),
    )


def _is_spelled_out(name: str) -> bool:
    return not set("UGI").isdisjoint(tokenise(name).classes)


def _may_be_unit(name: str) -> bool:
    if name.endswith(" College"):
        return True
    is_unit = not set("DVLI").isdisjoint(tokenise(name).classes) or name.count(" ") > 2
    return name.isupper() or (is_unit and not institution_names(name))


def _best(candidates: Sequence[_Candidate]) -> _Candidate | None:
    """Return the institution of the first statement, or else one that clearly leads."""
    ranked = sorted(candidates, key=lambda each: -each.score)
    if stated := next((each for each in candidates if Sign.STATEMENT in each.evidence), None):
        # An institute or an acronym may be a part of the university that the page also gives.
        may_be_part = all(map(_may_be_unit, stated.names))
        rival = next((each for each in ranked if each is not stated), None)
        if not (may_be_part and rival and rival.score >= _ENOUGH):
            return stated
        return rival if rival.score > stated.score else None
    scores = [*(each.score for each in ranked), 0, 0]
    return ranked[0] if scores[0] >= max(_ENOUGH, scores[1] + _MARGIN) else None


def _grouped(mentions: Sequence[_Mention], url: str) -> list[_Candidate]:
    """Group the names of one institution. Those in statements come first, in the page's order."""
    candidates: list[_Candidate] = []
    ordered = sorted(mentions, key=lambda m: (m.evidence is not Sign.STATEMENT, not m.evidence))
    for name, source, evidence in ordered[:_MOST_NAMES]:
        group = next((each for each in candidates if each.goes_by(name, url)), None)
        if group is None:
            candidates.append(group := _Candidate())
        group.names.setdefault(name, source)
        group.evidence.update(filter(None, [evidence]))
    return candidates


def name_one_institution(a: str, b: str) -> bool:
    """Whether two names are one institution's. One of them may leave out the campus."""
    short, long = sorted((fold(a), fold(b)), key=len)
    is_cut = (lacks_campus(a) or lacks_campus(b)) and long.startswith(short)
    return short == long or is_cut or same_institution(a, b)


def _in_frame(page: WebPage, owner: frozenset[str]) -> Iterator[_Mention]:
    for name in institution_names(page.title, owner):
        yield _Mention(name.text, page.title, Sign.TITLE)
    content = set(page.text.split("\n"))
    frame = [line for line in dict.fromkeys(page.whole_text.split("\n")) if line not in content]
    for line in frame[:100] + frame[100:][-100:]:
        for name in institution_names(line[:_CARD_LINE], owner):
            yield _Mention(name.text, line_around(line, name.start, name.end), Sign.FRAME)


def _in_text(lines: Sequence[str], owner: frozenset[str]) -> Iterator[_Mention]:
    offset, elsewhere, had_rank = 0, False, False
    for at, line in enumerate(lines):
        heading = fold(line) if len(line) < 50 else ""
        # A menu's items look like headings, so the owner's name or rank opens the page again.
        is_name = bool(heading) and owner.issuperset(heading.split())
        if (offset < _MENU and _is_rank(line)) or is_name or _OWN_SECTION.fullmatch(heading):
            elsewhere = False
        elif _OTHER_SECTION.fullmatch(heading):
            elsewhere = True
        near = lines[max(0, at - _CARD_REACH) : at + _CARD_REACH + 1]
        for sentence in _SENTENCE_END.split(line):
            # Further down, "she is now at" is usually said of a former student.
            is_own = offset < _OPENING or not {"i", *owner}.isdisjoint(words(sentence)[:8])
            for name in _names_in(sentence, owner):
                source = line_around(sentence, name.start, name.end)
                if is_statement(sentence, name.start, name.end, owner):
                    yield _Mention(name.text, source, Sign.STATEMENT if is_own else None)
                    continue
                has_contact = any(len(each) < _CARD_LINE and _CONTACT.search(each) for each in near)
                on_card = has_contact or (offset < _OPENING and not elsewhere)
                beside = lines[max(0, at - 2) : at + 2]
                evidence = _other_evidence(sentence, name, beside, on_card, elsewhere)
                yield _Mention(name.text, source, evidence)
                above = [*lines[max(0, at - _CARD_REACH) : at], sentence[: name.start]]
                if evidence is Sign.CARD and not had_rank and any(map(_is_rank, above)):
                    had_rank = True
                    yield _Mention(name.text, source, Sign.RANK)
        offset += len(line)


def _is_rank(line: str) -> bool:
    return len(line) < _CARD_LINE and "P" in tokenise(line).classes[:6] and not _PAST.search(line)


def is_statement(text: str, start: int, end: int, owner: frozenset[str]) -> bool:
    """Whether the words before a name say that the owner has a post there now."""
    before = text[max(0, start - _LONGEST_STATEMENT) : start]
    before = _SENTENCE_END.split(before.rpartition("\n")[2])[-1]
    if _ENDED.match(text, end) or _HONOUR.search(before):
        return False
    for verb in reversed(list(_NOW.finditer(before))):
        subject, said = before[: verb.start()], before[verb.start() :]
        if _OF_ANOTHER.search(subject):
            continue
        persons, has_subject = owner | {"he", "she", "i"}, verb[0].startswith(("is", "ha"))
        if has_subject and persons.isdisjoint(words(subject)[-4:]):
            continue
        if verb[0].endswith("been") and "since" not in f"{before}{text[end : end + 80]}".lower():
            continue
        has_post = "P" in tokenise(said).classes or _WORKS.search(said)
        pursued = re.sub(
            r"(?:pursuing|doing|towards?|for) (?:an?|my|his|her) \S+( degree)?", "", said
        )
        if has_post and not _PAST.search(pursued):
            return True
    return False


def _other_evidence(
    sentence: str, name: InstitutionName, beside: Sequence[str], on_card: bool, elsewhere: bool
) -> Sign | None:
    before = sentence[: name.start]
    joined = _JOINED.search(before)
    if joined and "will" not in before and not _PAST.search(joined[0]):
        return Sign.ONGOING
    is_short = len(sentence) < _CARD_LINE
    if is_short and _TO_PRESENT.search(sentence) and not _PAST.search(sentence):
        return Sign.ONGOING
    if "©" in before or "copyright" in before.lower():
        return Sign.FRAME
    if _HONOUR.search(before) or _PAST.search(sentence if is_short else before[-_CARD_LINE:]):
        return None
    if is_short and _YEAR.search(sentence) and not _CONTACT.search(sentence):
        return None
    # In a CV, the degree or the years often have a line of their own.
    in_cv = any(
        len(line) < _CARD_LINE
        and (re.search(_DEGREE, line) or _YEAR.search(line))
        and not (_CONTACT.search(line) or _TO_PRESENT.search(line))
        for line in beside
    )
    is_prose = tokenise(sentence).classes.count("w") > 3 and not _CONTACT.search(sentence)
    if on_card and is_short and not is_prose and not in_cv:
        return Sign.CARD
    return None if elsewhere and in_cv else Sign.MENTION


def _names_in(sentence: str, owner: frozenset[str]) -> list[InstitutionName]:
    """Return the institutions. A statement that names no university may name any employer."""
    known = institution_names(sentence, owner)
    spelled = [name for name in known if _is_spelled_out(name.text)]
    if any(is_statement(sentence, name.start, name.end, owner) for name in spelled):
        return known
    for match in _EMPLOYER.finditer(sentence):
        name = InstitutionName(*match.span("name"), match["name"])
        before, classes = sentence[: name.start], tokenise(name.text).classes
        is_unit = classes[0] in "DVLGISRPBM" or classes[-1] == "D" or set(classes) & set("9H")
        has_post = _AT_ONCE.search(before) or "P" in tokenise(before[-_CARD_LINE:]).classes
        apart = [each for each in known if each.end <= name.start or name.end <= each.start]
        is_whole = all(
            each in apart or (each.end <= name.end and each not in spelled) for each in known
        )
        is_employer = has_post and is_whole and not is_unit and _AT_EMPLOYER.search(before)
        # "MIT CSAIL" is a part of MIT, and "Université" is the start of a name.
        is_part = classes == "U" or any(x.text.isupper() and x not in apart for x in known)
        if is_employer and not is_part and is_statement(sentence, name.start, name.end, owner):
            return sorted([*apart, name])
    # Outside a statement, "Google" is usually a link.
    return [name for name in known if name.text != "Google"]

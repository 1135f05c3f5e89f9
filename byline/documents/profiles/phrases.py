"""Find phrases that look like a rank, a unit, a university, an e-mail address or a number.

The tagger then decides whether each one is the owner's, and whether it is current.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from enum import StrEnum
from itertools import accumulate
from typing import NamedTuple

from byline.documents.profiles.tokens import Tokens
from byline.sources.identifiers import EMAIL


class PhraseKind(StrEnum):
    EMAIL = "email"
    NUMBER = "number"
    UNIVERSITY = "university"
    UNIT = "unit"
    RANK = "rank"
    SUBJECT = "subject"


# These are matched on the tokens in lower case, each followed by one space.
_OPEN, _CLOSE = r"(?:[(\[{<'\"_-] ){0,2}", r"(?:[)\]}>'\"_-] ){0,2}"
_AT = rf"{_OPEN}(?:@|at|_at_|ät) (?:sign )?{_CLOSE}"
_DOT = rf"{_OPEN}(?:\.|dot|_dot_|period) {_CLOSE}"
_ENDING = r"(?:edu\w*|com|org|net|gov|mil|info|int|(?!to|of|on|he|my|we|an|or|ph|as|am)[a-z]{2}) "
_DOMAIN = rf"(?:\w+ (?:- \w+ ){{0,2}}{_DOT}){{1,5}}{_ENDING}"
_DESCRIBED = r"(?:my )?(?:first|last|family) (?:- )?name "
_LOCAL = r"(?!mail |\w \. \w \. )\w+ (?:(?:[.+-]|dot|[(\[] dot [)\]]) \w+ ){0,3}"
_SPELLED = (
    (PhraseKind.EMAIL, rf"(?:[(\[<] (?:{_DESCRIBED}|\w+ )[)\]>] (?:\d+ )?){_AT}{_DOMAIN}"),
    (PhraseKind.EMAIL, rf"(?:{_DESCRIBED}|{_LOCAL}){_AT}(?!www ){_DOMAIN}|\w+_at_{_DOMAIN}"),
    (PhraseKind.EMAIL, r"\w+ (?:@|at) (?:\w+ ){1,3}(?:edu|com) "),
    # An "@" drawn as a picture leaves a gap, or nothing.
    (
        PhraseKind.EMAIL,
        r"(?<=mail : )(?:\w+ (?:\. )?){1,5}(?:edu|com|org|de|uk|fr|it|ca|ch|nl) (?!\. \w\w )",
    ),
    (
        PhraseKind.NUMBER,
        r"(?:\( )?(?:\+ ){0,2}(?:\( )?\d+ (?:(?:[-./()–] ){0,2}\d+ ){0,7}"
        r"(?:(?:, )?(?:x|ext|extension) (?:\. )?\d+ |x\d+ )?",
    ),
    (
        PhraseKind.RANK,
        r"(?:(?:ph (?:\. )?d|phd) (?:\. )?(?:student|candidate|researcher|fellow)|faculty member"
        r"|post - doc(?! fellow| research)|professor of (?:the )?practice|ceo|cto"
        r"|(?:senior |principal |staff )?(?:software|data|computer|project|applied)"
        r" (?:engineer|developer|scientist)|(?:department|lab|program) (?:head|chair|director)"
        r"|(?:chargée?|directeur|directrice) de recherches?|maîtres?s?e? de conférences?) ",
    ),
    (
        PhraseKind.UNIVERSITY,
        r"(?:u(?:c| \. c \.) (?:berkeley|irvine|davis|san diego|santa \w+|riverside|merced)"
        r"|(?:tu|ku|eth|umass) \w+|mit|cmu|ucla|ucs[bcd]|uci|usc|nyu|epfl|kth|nus|ucl|kaist|inria"
        r"|cnrs|cern|caltech|(?:georgia|virginia) tech|(?:microsoft|ibm|google|intel) research"
        r"|google(?! scholar)) ",
    ),
)
_BY_SPELLING = [(form, re.compile(rf"(?<!\S)(?:{pattern})")) for form, pattern in _SPELLED]
NOT_A_NUMBER = re.compile(
    r"(?:\D*(?:1[6-9]|20)\d\d(?!\d))+\D*|\d{5} - \d{4} |\d{1,5} - \d{1,5} (?<!\d{4} )"
)
"""Matches years, a postcode or a range of pages, which are not phone numbers."""

# These are matched on the class letters of tokens.py, within a line, in this order.
_PLACE = r"(?:[NCK](?:-[NC]|'w)?|iai|A)"
_CAMPUS = r"(?:(?:z|,|--?)(?:K[NC]|N(?:-N)?)(?!,?A9|[NC]?H)|(?:K[NC]|N(?![NC.iH]))(?!,?A9))"
_TOPIC = r"[SCRA](?:(?:,?at?|[,-])?[SCRAs]){0,7}?"
_FIELD = r"(?:[CRN](?:,?a|[,-])?){0,2}S(?:(?:,?a|[,-])?(?:[CR]-?)?S|at?C[CS]?(?![NSCDVLUI])){0,6}"
_CLASSED = (
    # National University of Singapore; University of California, San Diego
    (PhraseKind.UNIVERSITY, rf"T?Y{{0,2}}U\.?o{{1,3}}t?[YK]{{0,2}}{_PLACE}{_CAMPUS}?"),
    # Georgia Institute of Technology; Worcester Polytechnic Institute
    (PhraseKind.UNIVERSITY, r"T?K?[NY]Y?IoS(?:aS)?(?![Sa])|T?K?NYI"),
    # University College London; Iowa State University; Graz University of Technology
    (PhraseKind.UNIVERSITY, r"U[Gz]N"),
    (
        PhraseKind.UNIVERSITY,
        rf"T?(?:KN?|Y|N(?=[NC]U))?{_PLACE}(?:Y{{1,2}}|iai|K)?U(?:oS(?:aS)?)?(?!C*H)",
    ),
    # Universität Bonn; Swarthmore College
    (PhraseKind.UNIVERSITY, r"Y?UN|K?NY?G(?![oS])"),
    # Computer Science Department, just before another unit
    (PhraseKind.UNIT, r"S(?:a?S){1,4}D(?=[DVG])"),
    # Donald Bren School of Information and Computer Sciences
    (
        PhraseKind.UNIT,
        r"(?:N(?:i\.)?[NCA]?(?=[VG]o)|N(?=Io))?[DVIGL]\.?[on]t?"
        rf"(?:Y?{_FIELD}R?|[CRANY](?:a?[CRA]){{0,3}}|s{{1,3}})",
    ),
    # Multimedia Analysis (MA) Group; Laboratoire Hubert Curien
    (
        PhraseKind.UNIT,
        rf"(?:[AN]{{0,2}}{_TOPIC}|N{{1,2}}R?|s{{1,2}}(?=D))(?:\(A\))?[DVLI]|DN{{1,2}}",
    ),
    # Chancellor's Professor Emeritus; Professor of Teaching; Research Associate
    (PhraseKind.RANK, r"(?:[MBR](?:-|'w|\.(?=[MBRP]))?){0,4}(?:EP|PE?)(?:oR(?![SCa]))?|[MR]{1,3}B"),
    # Electrical Engineering & Computer Science
    (PhraseKind.SUBJECT, _FIELD),
)
_BY_CLASS = [(form, re.compile(pattern)) for form, pattern in _CLASSED]


_JOINING = frozenset({",", "at", "of", "the", "in", "-", "'", "s", "."})


class ProfilePhrase(NamedTuple):
    start: int
    end: int
    form: PhraseKind


def phrases_in(tokens: Tokens) -> list[ProfilePhrase]:
    """Return the phrases in order. Where two overlap, the more reliable kind is kept."""
    free, found = [True] * len(tokens), []

    def take(start: int, end: int, form: PhraseKind) -> None:
        if start < end and all(free[start:end]):
            free[start:end] = [False] * (end - start)
            found.append(ProfilePhrase(start, end, form))

    for phrase in _by_spelling(tokens):
        take(*phrase)
    places = [at for at, opens in enumerate(tokens.opens_line) for _ in range(1 + opens)]
    for form, pattern in _BY_CLASS:
        letters = zip(tokens.classes, tokens.opens_line, free, strict=True)
        line = "".join("\n" * opens + (c if is_free else "#") for c, opens, is_free in letters)
        for match in pattern.finditer(line):
            end = places[match.end() - 1] + 1
            take(
                places[match.start()],
                end + (tokens.folded[end - 1 : end + 1] == ["dept", "."]),
                form,
            )
    return sorted(found)


def are_joined(tokens: Tokens, end: int, start: int) -> bool:
    """Whether only a word or two such as "at the" lie between two phrases."""
    return start - end < 3 and _JOINING.issuperset(tokens.folded[end:start])


def institutions(tokens: Tokens, phrases: list[ProfilePhrase]) -> list[list[ProfilePhrase]]:
    """Group adjacent phrases that name one institution: a lab, its school, its university."""
    runs: list[list[ProfilePhrase]] = []
    for phrase in phrases:
        is_ranks_subject = (
            phrase.form is PhraseKind.SUBJECT and tokens.folded[phrase.start - 1] == "of"
        )
        if (
            phrase.form not in (PhraseKind.UNIT, PhraseKind.SUBJECT, PhraseKind.UNIVERSITY)
            or is_ranks_subject
        ):
            continue
        if runs and are_joined(tokens, runs[-1][-1].end, phrase.start):
            runs[-1].append(phrase)
        else:
            runs.append([phrase])
    return [run for run in runs if any(phrase.form is not PhraseKind.SUBJECT for phrase in run)]


def _by_spelling(tokens: Tokens) -> Iterator[ProfilePhrase]:
    for match in EMAIL.finditer(tokens.text):
        start, end = (bisect_left(tokens.starts, offset) for offset in match.span())
        if tokens.folded[start] != "name":
            yield ProfilePhrase(start, end, PhraseKind.EMAIL)
    lowered = [word.lower() + " " for word in tokens.printed]
    spaced, offsets = "".join(lowered), [0, *accumulate(map(len, lowered))]
    for form, pattern in _BY_SPELLING:
        for match in pattern.finditer(spaced):
            start, end = (bisect_left(offsets, offset) for offset in match.span())
            if form is PhraseKind.NUMBER:
                yield from _numbers(tokens, start, end)
            else:
                yield ProfilePhrase(start, end, form)


def _numbers(tokens: Tokens, start: int, end: int) -> Iterator[ProfilePhrase]:
    """Split a run of digits into phone numbers, at line ends and before a whole US number."""
    cuts = [
        at for at in range(start + 1, end) if tokens.opens_line[at] or _starts_us_number(tokens, at)
    ]
    for low, high in zip([start, *cuts], [*cuts, end], strict=True):
        spelled = " ".join(tokens.printed[low:high]) + " "
        if 7 <= sum(map(str.isdigit, spelled)) <= 20 and not NOT_A_NUMBER.fullmatch(spelled):
            yield ProfilePhrase(
                low + (spelled[0] == "(" and ")" not in spelled), high, PhraseKind.NUMBER
            )


def _starts_us_number(tokens: Tokens, at: int) -> bool:
    before, after = tokens.printed[at - 1], " ".join(tokens.printed[at : at + 7])
    is_whole = re.match(r"(?:\( \d{3} \)|\d{3} [-.]) (?:- )?\d{3} [-.] \d{4}\b", after)
    return before.isdigit() and len(before) > 2 and is_whole is not None

"""Find the sentences that cite each reference."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from byline.documents.pdf.lines import LOWERED, RAISED, SUPERSCRIPT, PdfLine, joined
from byline.documents.references import Reference
from byline.names.comparing import family_key
from byline.names.folding import words

_LONGEST_CONTEXT = 1000
_SENTENCE_END = re.compile(
    rf"(?<!\b[A-Z])(?<!\bal)(?<!\be\.g)(?<!\bi\.e)(?<!\bcf)(?<!\bvs)(?<!\bFig)(?<!\bRef)(?<!\bEq)"
    rf"[.?!][”\")]?(?:{RAISED}[^{LOWERED}]*{LOWERED})? (?=[A-Z“\"À-Þ])"
)
_NUMBERS = r"(\d{1,3}(?: ?[,;–-] ?\d{1,3})*)"
_BRACKETS = re.compile(r"\[([^\[\]]{1,200})\]")
_NUMBER_STYLES = (
    re.compile(rf"(?<=[a-z]{{2}}|[a-z)][.,;]){RAISED}{_NUMBERS}{LOWERED}"),
    re.compile(rf"(?<=[a-z.] )\({_NUMBERS}\)"),
)
_RANGE = re.compile(r"(\d{1,4}) ?[–-]+ ?(\d{1,4})")
_YEAR = re.compile(r"\b((?:1[6-9]|20)\d\d)([a-z](?:, ?[a-z]\b)*)?\b")
_NAMES_BEFORE = 90


def citing_sentences(
    body: Sequence[PdfLine], labels: Sequence[str | None], references: Sequence[Reference]
) -> list[tuple[str, ...]]:
    """For each reference, in order, the sentences that cite it."""
    sentences = list(_sentences(body))
    found = max(
        _by_label(sentences, labels),
        _by_author_and_year(sentences, references),
        key=len,
    )
    shown = [_shown(sentence) for sentence in sentences]
    return [tuple(dict.fromkeys(shown[at] for at in found[n])) for n in range(len(references))]


def _sentences(body: Sequence[PdfLine]) -> Iterator[str]:
    """A change of size parts headings, captions and footnotes from the text around them."""
    breaks = [at for at, (a, b) in enumerate(pairwise(body), 1) if _is_break(a, b)]
    for start, end in pairwise([0, *breaks, len(body)]):
        text = joined(line.marked for line in body[start:end])
        ends = [match.end() for match in _SENTENCE_END.finditer(text)]
        for first, last in pairwise([0, *ends, len(text)]):
            for at in range(first, last, _LONGEST_CONTEXT):
                yield text[at : min(last, at + _LONGEST_CONTEXT)].strip()


def _is_break(line: PdfLine, following: PdfLine) -> bool:
    return abs(line.size - following.size) > 0.09 * line.size or (
        line.bold and not following.bold and len(line.text) < 50
    )


def _shown(sentence: str) -> str:
    return SUPERSCRIPT.sub(r"^\1", sentence).replace(RAISED, "").replace(LOWERED, "")


def _by_label(sentences: Sequence[str], labels: Sequence[str | None]) -> dict[int, list[int]]:
    """A paper has one style. Numbers in other brackets are equations, and raised ones notes."""
    places = {_squeezed(label): at for at, label in enumerate(labels) if label}
    styles = []
    for pattern in (_BRACKETS, *_NUMBER_STYLES):
        found: dict[int, list[int]] = defaultdict(list)
        for at, sentence in enumerate(sentences):
            for inside in pattern.findall(sentence):
                for label in _labels_in(inside):
                    if label in places:
                        found[places[label]].append(at)
        styles.append(found)
    return next((found for found in styles if 3 * len(found) >= len(places)), styles[0])


def _squeezed(label: str) -> str:
    return re.sub(rf"[\s+{RAISED}{LOWERED}]", "", label)


def _labels_in(inside: str) -> Iterator[str]:
    parts = [part.strip() for part in re.split("[,;]", inside)]
    if "0" in parts:  # The interval [0, 1].
        return
    yield _squeezed(inside)
    for part in parts:
        if (span := _RANGE.fullmatch(part)) and int(span[2]) - int(span[1]) < 50:
            yield from map(str, range(int(span[1]), int(span[2]) + 1))
        else:
            yield _squeezed(part)


def _by_author_and_year(
    sentences: Sequence[str], references: Sequence[Reference]
) -> dict[int, list[int]]:
    by_year: dict[int | None, list[int]] = defaultdict(list)
    for number, reference in enumerate(references):
        by_year[reference.year].append(number)
    found: dict[int, list[int]] = defaultdict(list)
    for at, sentence in enumerate(sentences):
        for year in _YEAR.finditer(sentence):
            # In "Bruni 1999, 2004" the names stand before the first year of the run.
            before = sentence[max(0, year.start() - _NAMES_BEFORE) : year.start()]
            before = re.sub(r"(?:\d{4}[a-z]?[,; ]+)+$", "", before)
            named = words(re.sub(r"['’]s\b", "", re.split(r"\d{4}|;", before)[-1]))[-8:]
            fits = {n: _fit(references[n], named) for n in by_year[int(year[1])]}
            best = [n for n, fit in fits.items() if fit and fit == max(fits.values())]
            for number in _lettered(best, year[2] or "", references):
                found[number].append(at)
    return found


def _fit(reference: Reference, named: list[str]) -> int:
    """0 unless the first author is named; higher as the rest of the citation agrees."""
    families = [family_key(name) for name in reference.authors]
    families = families or words(reference.text)[:1]
    if not families or families[0] not in named:
        return 0
    rest = named[len(named) - named[::-1].index(families[0]) :]
    shortened = "al" in rest or "colleagues" in rest
    others = sum(family in rest for family in families[1:])
    agrees = len(families) > 2 if shortened else others == len(families) - 1
    return 1 + 2 * others + 2 * agrees + (not rest or shortened or others > 0)


def _lettered(tied: list[int], letters: str, references: Sequence[Reference]) -> list[int]:
    """ "2004b" is the entry that prints that letter, or else the second of its year."""
    if len(tied) < 2:
        return tied
    chosen = []
    for letter in re.findall("[a-z]", letters):
        marked = [n for n in tied if f"{references[n].year}{letter}" in references[n].text]
        place = ord(letter) - ord("a")
        chosen += marked or tied[place : place + 1]
    return chosen

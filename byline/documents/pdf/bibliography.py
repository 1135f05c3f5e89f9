"""Find a document's list of references, and the sentences that cite each one."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from byline.documents.pdf.lines import (
    LOWERED,
    RAISED,
    SUPERSCRIPT,
    PdfLine,
    PdfPage,
    join_lines,
    merge_row,
    usual_size,
)
from byline.documents.references import Reference
from byline.names.comparing import family_key
from byline.names.folding import words

_NUMBER = re.compile(
    rf"\[ ?(\d{{1,4}}) ?\]|\((\d{{1,3}})\)|(\d{{1,3}})(?:\.(?!\d)|\)|\s)|{RAISED}(\d+){LOWERED}"
)
_KEY = re.compile(r"\[([^\[\]]{1,40})\]")
CAPTION = re.compile(r"(?:Fig(?:ure|\.)|Table) \d+[.:]", re.I)
YEAR = re.compile(r"\b(?:1[6-9]|20)\d\d[a-z]?\b")
_LONGEST_ENTRY = 20_000


@dataclass(frozen=True, slots=True)
class ReferenceEntry:
    label: str | None
    """The number or key by which the text cites it: "12", "Knu84"."""
    text: str


def number_of(line: PdfLine) -> int | None:
    match = _NUMBER.match(line.marked)
    return int(match[match.lastindex or 0]) if match else None


def split_entries(lines: Sequence[PdfLine], headed: bool) -> list[ReferenceEntry]:
    size = usual_size(lines[:8])
    lines = [line for line in _without_floats(lines) if abs(line.size - size) < 0.16 * size]
    if not lines:
        return []
    starts = _numbered_starts(lines)
    pattern: re.Pattern[str] | None = _NUMBER
    if not starts and headed:
        pattern = _KEY if _KEY.match(lines[0].text) else None
        keyed = [at for at, line in enumerate(lines) if _KEY.match(line.text)]
        starts = keyed if pattern else _unlabelled_starts(lines)
    found = (_entry(lines[a:b], pattern) for a, b in pairwise([*starts, len(lines)]))
    return [entry for entry in found if 12 < len(entry.text) < _LONGEST_ENTRY]


def _without_floats(lines: Sequence[PdfLine]) -> Iterator[PdfLine]:
    """Drop tables and figures. Each runs from its caption to the first words after a wide gap."""
    floating = False
    for last, line in pairwise([*lines[:1], *lines]):
        if CAPTION.match(line.text):
            floating = True
        elif not 0 < line.y - last.y < 2.5 * line.size or _KEY.match(line.text):
            floating = floating and len(re.findall("[A-Za-z]{3,}", line.text)) < 3
        if not floating:
            yield line


def _numbered_starts(lines: Sequence[PdfLine]) -> list[int]:
    """Return the lines that open with the next number. One missing number is tolerated."""
    first = next((at for at, line in enumerate(lines[:3]) if number_of(line) in (0, 1)), None)
    if first is None:
        return []
    starts, last = [first], number_of(lines[first]) or 0
    opening = lines[first].marked[0]
    for at in range(first + 1, len(lines)):
        number, mark = number_of(lines[at]), lines[at].marked[0]
        if number and 0 < number - last <= 2 and (mark == opening or (mark + opening).isdigit()):
            starts.append(at)
            last = number
    return starts


def _unlabelled_starts(lines: Sequence[PdfLine]) -> list[int]:
    """Find where entries start: by hanging indent, else by spacing, else by short last lines."""
    size = lines[0].size
    steps = [b.left - a.left for a, b in pairwise(lines) if 0 < b.y - a.y < 3 * size]
    shifts = [step for step in steps if 0.4 * size < abs(step) < 5 * size]
    if len(shifts) >= max(1, len(lines) // 8):
        return _starts_by_indent(lines, hanging=shifts[0] > 0)
    gaps = [b.y - a.y for a, b in pairwise(lines) if b.y - a.y > 0.7 * size] or [size]
    tight = sorted(gaps)[len(gaps) // 5]
    spaced = sum(gap > 1.2 * tight for gap in gaps) >= len(gaps) / 8
    full = median(line.width for line in lines)
    starts = [0]
    for at, (last, line) in enumerate(pairwise(lines), 1):
        if spaced and 0 < line.y - last.y < 5 * size:
            opens = line.y - last.y > 1.2 * tight
        else:
            ended = last.text.endswith(".") or last.width < 0.9 * full
            opens = ended and line.text[0].isupper()
        starts += [at] * opens
    return starts


def _starts_by_indent(lines: Sequence[PdfLine], hanging: bool) -> list[int]:
    """Compare each line's indent within its own column, since each column has its own margin."""
    columns = [[0]]
    for at, (last, line) in enumerate(pairwise(lines), 1):
        if line.y < last.y - line.size:
            columns.append([])
        columns[-1].append(at)
    starts = {0}
    for column in columns:
        lefts = [lines[at].left for at in column]
        margin, slack = min(lefts), 0.4 * lines[column[0]].size
        if max(lefts) - margin < slack:
            starts.update(
                at
                for at in column
                if YEAR.search(lines[at].text)
                and at - 1 >= 0
                and lines[at - 1].text.endswith(".")
                and lines[at].text[0].isupper()
            )
        else:
            starts.update(at for at in column if (lines[at].left - margin < slack) == hanging)
    return sorted(starts)


def _entry(lines: Sequence[PdfLine], pattern: re.Pattern[str] | None) -> ReferenceEntry:
    """Join an entry's lines up to a wide gap, after which a figure or a biography may follow."""
    kept = [lines[0]]
    for line in lines[1:]:
        turned = line.y < kept[-1].y and kept[-1].text.endswith(".") and len(lines) - len(kept) > 6
        if line.y - kept[-1].y > 2.8 * line.size or turned:
            break
        kept.append(line)
    text = join_lines(line.marked.replace(RAISED, "").replace(LOWERED, "") for line in kept)
    opening = lines[0].marked if pattern is _NUMBER else text
    if not pattern or not (match := pattern.match(opening)):
        return ReferenceEntry(None, text)
    label = match[match.lastindex or 0]
    return ReferenceEntry(label, text.partition(label)[2].lstrip("].) "))


_HEADING = re.compile(
    r"(?:\d{1,2}|[ivx]{1,4})?(?:references?(?:cited|andnotes|list)?|(?:selected)?bibliogra(?:phy|phie|fia|fía)"
    r"|(?:literature|works)cited|literatur(?:e|verzeichnis)?|références(?:bibliographiques)?"
    r"|refer[eê]ncias(?:bibliográficas)?|riferimentibibliografici|(?:список)?литератур[аы]|参考文献)"
)
_AFTER = re.compile(
    r"(?:[A-Z\d]\.? )?(?:A ?ppendi(?:x|ces)|A ?PPENDI|Supplementa\w+ [MmIi]|Acknowledge?ments?$"
    r"|About the [Aa]uthor|Received:? \w+ \w+[;,])"
)


def split_document(pages: Sequence[PdfPage]) -> tuple[list[PdfLine], list[ReferenceEntry]]:
    """Return the lines of the body text, and the entries of the reference list."""
    lines = _running_text(pages)
    starts = [at + 1 for at, line in enumerate(lines) if _is_heading(line)]
    # Physics journals print no heading: the list is where the numbers start again from 1.
    ones = [at for at, line in enumerate(lines) if number_of(line) == 1 and at not in starts]
    best: tuple[int, list[PdfLine], list[ReferenceEntry]] = (0, lines, [])
    for start in starts[-30:] + ones[-12:]:
        end = _end_of_list(lines, start)
        headed = _is_heading(lines[start - 1])
        entries = split_entries(lines[start:end], headed)
        dated = sum(YEAR.search(entry.text) is not None for entry in entries)
        if dated > best[0] and (headed or dated >= max(3, 0.7 * len(entries))):
            best = dated, lines[: max(0, start - headed)] + lines[end:], entries
    return best[1], best[2]


def _running_text(pages: Sequence[PdfPage]) -> list[PdfLine]:
    """Return the lines without page headers and page numbers, and with split rows joined."""

    def marginal(line: PdfLine, page: PdfPage) -> str | None:
        inner = 0.16 * page.height < line.y < 0.84 * page.height
        return None if inner else f"{re.sub('[0-9]+', '0', line.text)} {line.y // 8}"

    seen = Counter(key for page in pages for key in {marginal(line, page) for line in page.lines})
    repeats = 2 if len(pages) < 7 else 3
    kept: list[PdfLine] = []
    for page in pages:
        row: list[PdfLine] = []
        for line in page.lines:
            if (key := marginal(line, page)) and seen[key] >= repeats and not _is_heading(line):
                continue
            if row and not _continues_row(row[-1], line):
                kept.append(merge_row(row))
                row = []
            row.append(line)
        kept += [merge_row(row)] if row else []
    return kept


def _continues_row(last: PdfLine, line: PdfLine) -> bool:
    return abs(line.y - last.y) < 0.6 * line.size and line.left > last.left


def _is_heading(line: PdfLine) -> bool:
    squeezed = re.sub(r"[\s.:]", "", line.text)
    return not line.text[:1].islower() and _HEADING.fullmatch(squeezed.lower()) is not None


def _end_of_list(lines: Sequence[PdfLine], start: int) -> int:
    size = usual_size(lines[start : start + 8])
    for at in range(start + 1, len(lines)):
        line, last = lines[at], lines[at - 1]
        apart = not 0 < line.y - last.y < 1.7 * size
        larger = line.size > 1.12 * size or (line.bold and not lines[start].bold)
        titled = larger and len(line.text) > 4 and not YEAR.search(line.text)
        if apart and (_AFTER.match(line.text) or titled) and not CAPTION.match(line.text):
            return at
    return len(lines)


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
    shown = [_plain_sentence(sentence) for sentence in sentences]
    return [tuple(dict.fromkeys(shown[at] for at in found[n])) for n in range(len(references))]


def _sentences(body: Sequence[PdfLine]) -> Iterator[str]:
    """Yield the sentences. A change of font size ends one, as at a heading, caption or footnote."""
    breaks = [at for at, (a, b) in enumerate(pairwise(body), 1) if _is_break(a, b)]
    for start, end in pairwise([0, *breaks, len(body)]):
        text = join_lines(line.marked for line in body[start:end])
        ends = [match.end() for match in _SENTENCE_END.finditer(text)]
        for first, last in pairwise([0, *ends, len(text)]):
            for at in range(first, last, _LONGEST_CONTEXT):
                yield text[at : min(last, at + _LONGEST_CONTEXT)].strip()


def _is_break(line: PdfLine, following: PdfLine) -> bool:
    return abs(line.size - following.size) > 0.09 * line.size or (
        line.bold and not following.bold and len(line.text) < 50
    )


def _plain_sentence(sentence: str) -> str:
    return SUPERSCRIPT.sub(r"^\1", sentence).replace(RAISED, "").replace(LOWERED, "")


def _by_label(sentences: Sequence[str], labels: Sequence[str | None]) -> dict[int, list[int]]:
    """Match citations in the paper's one style. Numbers in other styles are equations or notes."""
    places = {_label_key(label): at for at, label in enumerate(labels) if label}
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


def _label_key(label: str) -> str:
    return re.sub(rf"[\s+{RAISED}{LOWERED}]", "", label)


def _labels_in(inside: str) -> Iterator[str]:
    parts = [part.strip() for part in re.split("[,;]", inside)]
    if "0" in parts:  # The interval [0, 1].
        return
    yield _label_key(inside)
    for part in parts:
        if (span := _RANGE.fullmatch(part)) and int(span[2]) - int(span[1]) < 50:
            yield from map(str, range(int(span[1]), int(span[2]) + 1))
        else:
            yield _label_key(part)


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
            fits = {n: _match_score(references[n], named) for n in by_year[int(year[1])]}
            best = [n for n, fit in fits.items() if fit and fit == max(fits.values())]
            for number in _choose_by_letter(best, year[2] or "", references):
                found[number].append(at)
    return found


def _match_score(reference: Reference, named: list[str]) -> int:
    """Return 0 unless the first author is named, and more the better the other names agree."""
    families = [family_key(name) for name in reference.authors]
    families = families or words(reference.text)[:1]
    if not families or families[0] not in named:
        return 0
    rest = named[len(named) - named[::-1].index(families[0]) :]
    shortened = "al" in rest or "colleagues" in rest
    others = sum(family in rest for family in families[1:])
    agrees = len(families) > 2 if shortened else others == len(families) - 1
    return 1 + 2 * others + 2 * agrees + (not rest or shortened or others > 0)


def _choose_by_letter(tied: list[int], letters: str, references: Sequence[Reference]) -> list[int]:
    """Resolve "2004b" to the entry that prints that letter, or else to the second of its year."""
    if len(tied) < 2:
        return tied
    chosen = []
    for letter in re.findall("[a-z]", letters):
        marked = [n for n in tied if f"{references[n].year}{letter}" in references[n].text]
        place = ord(letter) - ord("a")
        chosen += marked or tied[place : place + 1]
    return chosen

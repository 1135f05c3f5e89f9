"""Text Node Resolution: read a byline that is a run of text.

After Cauteruccio and Ianni (2013), Algorithms 2 and 3. A seed's printing gives the EREG, and names
and glue are matched in turn. Unlike the paper's, this works from one seed anywhere in the list,
reads across inline markup, and ends the list where its items stop looking like names.
"""

import re
from functools import partial
from itertools import pairwise

from byline.authors.candidates import BylineLocation, CandidateList, Doubt
from byline.authors.extraction import Evidence
from byline.authors.seeds import Seed
from byline.authors.text.normalise import tidy
from byline.authors.text.patterns import (
    EREGS,
    GLUE,
    NameStyle,
    Separator,
    Span,
    Window,
    element_regex,
    glue_regex,
    read_glue,
    widened_regex,
)
from byline.authors.tnr.run import TextRun
from byline.authors.wording import items
from byline.authors.wording.omissions import Omission, sign_before
from byline.html.page import BLOCK, HtmlPage, path_to
from byline.html.titles import TextSpan
from byline.names.east_asian import in_east_asian_script

_FIRST_WINDOW = 700
_LONGEST_LINE = 40_000
_MARGIN = 200
_LETTERS = re.compile("[A-Za-z]{2}")
_JOINED_BEFORE = re.compile(
    r"\b([A-Z](?:[a-z`]+|[A-Z`]{4,}))(?:, (?:[A-Z]\. ?){1,3})?\**(?:,|;|,? ?and|,? ?&)[ *]+\Z"
)
_WORD_START = re.compile(r"(?<![A-Za-z'`-])[A-Za-z']")
_NOT_OF_A_NAME = re.compile(r"[^A-Za-z.'` ()\"-](?=[A-Za-z.'` ()\"-]*+\Z)")
_GLUE_BEFORE = re.compile(r"[,;&|\n]|\b(?:and|und)\b")


def resolve_text(location: BylineLocation) -> CandidateList | None:
    """Read the list around a seed's mention, widening the window until the list fits in it."""
    page, mention, bounds = location.page, location.mention, location.bounds
    line_end = page.shape.find(BLOCK, mention.end, mention.end + _LONGEST_LINE)
    back, ahead = _FIRST_WINDOW // 2, _FIRST_WINDOW + max(0, line_end - mention.end)
    while True:
        low, high = max(bounds.start, mention.start - back), min(bounds.end, mention.end + ahead)
        window = Window(tidy(page.shape[low:high]), page.text[low:high], location.own_page)
        run = compute_pattern(
            window, TextSpan(mention.start - low, mention.end - low), location.seed
        )
        if run is None:
            return None
        if len(run.spans) > 1 and run.spans[0][0] < _MARGIN and low > bounds.start:
            back *= 6
        elif max(window.seen_to, run.spans[-1][1]) + _MARGIN > high - low and high < bounds.end:
            ahead *= 6
        else:
            break
    candidate = run.candidate
    candidate.start, candidate.end = low + run.spans[0][0], low + run.spans[-1][1]
    candidate.starts, candidate.has_and = [low + at for at, _ in run.spans], run.style.closed
    holder_end = page.end(page.around(candidate.start, candidate.end))
    fills_holder = holder_end <= high and not _LETTERS.search(
        window.text, run.spans[-1][1], holder_end - low
    )
    candidate.closed = run.style.closed or (fills_holder and run.is_punctuated)
    candidate.evidence = partial(_evidence, page, low, window.text, run.spans, run.style.form)
    return candidate


def compute_pattern(window: Window, family: TextSpan, seed: Seed) -> TextRun | None:
    """Read the list that has the seed's family name at `family`."""
    found = _seed_printing(window, family, seed)
    if found is None:
        return None
    form, span = found
    window.learn_label(span[0])
    run = _read_run(window, span, form)
    first = _first_name_before(run, form)
    if first != span and len((longer := _read_run(window, first, form)).spans) > len(run.spans):
        run = longer
    start = run.spans[0][0]
    if before := _JOINED_BEFORE.search(window.text, max(0, start - 120), start):
        inverted = EREGS[NameStyle.INVERTED_INITIALS].match(window.text, before.start())
        other = inverted and _read_run(window, inverted.span(), NameStyle.INVERTED_INITIALS)
        if other and len(other.spans) > len(run.spans):
            return other
        if items.likeness(f"A {before[1]}") > 4:
            run.candidate.doubt(Doubt.MISSED_NAME)
    if sign_before(window.text, start):
        run.candidate.omission = Omission.DOTS
    return run


def _read_run(window: Window, first: Span, form: NameStyle) -> TextRun:
    """Read from a first name. Some styles invert only that one: "Rossi, Ada, and Carlo Dalla"."""
    run = TextRun(window, first, form)
    inverted = form in (NameStyle.INVERTED, NameStyle.INVERTED_INITIALS)
    if not inverted or run.style.separator not in (None, Separator.COMMA):
        return run
    other = TextRun(window, first, NameStyle.GIVEN_FIRST)
    names = other.candidate.names
    if len(other.spans) < 2 or not all(" " in name or "." in name[:-1] for name in names):
        return run
    reach = other.spans[-1][1] - run.spans[-1][1]
    is_neat = other.style.closed and not other.style.has_skipped_text
    return other if reach > 0 or (reach == 0 and is_neat) else run


def _seed_printing(window: Window, family: TextSpan, seed: Seed) -> tuple[NameStyle, Span] | None:
    """Return the likeliest style and span of the seed's name that the EREGs allow."""
    text, low = window.text, max(0, family.start - 90)
    if boundary := _NOT_OF_A_NAME.search(text, low, family.start):
        low = boundary.end()
    starts = [word.start() for word in _WORD_START.finditer(text, low, family.start + 1)]
    options = []
    unspaced = seed.is_unspaced and seed.matches(window.raw[family.start : family.end])
    forms = [NameStyle.UNSPACED] if unspaced else element_regex(text, family.end)
    if in_east_asian_script(window.raw[family.start]):  # Its shape only looks like initials.
        forms = [form for form in forms if form is not NameStyle.INITIALS_LAST]
    for rank, form in enumerate(forms):
        for start in starts[-8:]:
            found = EREGS[form].match(text, start)
            if found is None or found.end() < family.end:
                continue
            name = window.name(found.span())
            opens = _opens_name(text[start : found.end()], form, seed)
            words_before = start != starts[0] or " " in name.partition(",")[0].strip()
            agrees = seed.is_spelled_in(name) and not (words_before and _may_be_two(name, seed))
            score = 12 * agrees + 4 * opens + 3 * (start == starts[0]) - 3 * rank
            total = score + max(-6, min(items.likeness(name), 3))
            options.append((total, -start, form, found.span()))
    if not options:
        return None
    return max(options, key=lambda option: option[:2])[2:]


def _opens_name(name: str, form: NameStyle, seed: Seed) -> bool:
    """Whether the name starts where the seed says: with its initial, or its whole family name."""
    if form is NameStyle.GIVEN_FIRST:
        return name[0].lower() == seed.initial
    given = name.rpartition(",")[2].strip().lower()
    return name[:2].lower() == seed.family[0][:2] and ("," not in name or given[:1] == seed.initial)


def _may_be_two(name: str, seed: Seed) -> bool:
    """Whether this may be two people: "Wei Liu, Rong Lin" has L Liu's family name and initial."""
    _, comma, given = name.partition(",")
    return bool(comma) and given.strip()[:1].lower() != seed.initial


def _first_name_before(run: TextRun, form: NameStyle) -> Span:
    """Step back over names, for a seed from the middle of its list."""
    first, text = run.spans[0], run.window.text
    while earlier := _name_before(text, first[0], form):
        glue = read_glue(text[earlier.end() : first[0]])
        joined = glue.conjunction or glue.separator == run.style.separator
        if not joined and glue.separator < Separator.COMMA:
            break
        least = -1 if joined and glue.separator != Separator.LINE else items.STRONG
        if run.window.likeness(earlier.span()) < least:
            break
        first = earlier.span()
    return first


def _name_before(text: str, start: int, form: NameStyle) -> re.Match[str] | None:
    low = max(0, start - 120)
    if not _GLUE_BEFORE.search(text, low, start):
        return None
    for word in _WORD_START.finditer(text, low, start):
        found = EREGS[form].match(text, word.start(), start)
        if found and GLUE.fullmatch(text[found.end() : start] + " "):
            return found
    return None


def _evidence(page: HtmlPage, base: int, text: str, spans: list[Span], form: NameStyle) -> Evidence:
    start, end = base + spans[0][0], base + spans[-1][1]
    gaps = [text[left[1] : right[0]] for left, right in pairwise(spans)]
    return Evidence(
        xpath=path_to(page.around(start, end)),
        ereg=widened_regex(form, text, spans),
        greg=glue_regex(gaps) if gaps else None,
        text=page.shown(start, end),
    )

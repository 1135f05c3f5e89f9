"""Find a paper's title on a page, however it is punctuated, marked up or slightly misspelled."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from html import unescape
from itertools import accumulate, islice

from rapidfuzz import fuzz

from byline.html.ascii_shape import to_ascii_shape
from byline.html.page import BLOCK, EDGES, NOT_LETTERS, HtmlPage, collapse
from byline.names.folding import words

LEAST_SIMILARITY = 90
MOST_OCCURRENCES = 40

_STEM = 5
_FEWEST_WORDS = 4
_SMALL_WORDS = frozenset(words("a an the of and for with from in on to by at its between using"))
_CHUNK = 256
_SHINGLE = 12
_LETTER = re.compile(rb"[a-z0-9]")
_MARKUP = re.compile(r"</?[A-Za-z][^<>]{0,80}>")
_TEX = re.compile(r"\\+[a-zA-Z]*")
_SERIAL = re.compile(r"\b(?:[0-9]+|[ivx]{1,4})\b")
_RUNS_ON = re.compile(r"[ \n\t]+(?!(?:by|in|von|par|et al)\b)[a-z]{2}")
_RUNS_IN = re.compile(r"\b(?!titled|title|of|and)[a-z]{2,}[ \n\t-]+\Z")
_SUBTITLE = re.compile(r"[:?.] | [–—-] ")
_TWO_WORDS = re.compile(r"[A-Za-z][\w'-]* [A-Za-z]")
_GOES_ON = re.compile(r" ?[:~-]? +[A-Za-z]|\. +(?:Part|[IVX]+\b)")
_TITLE_PARTS = re.compile(r"\s[|:–—-]+\s|::")
_NOTICE = (
    r"repl(?:y|ies)|response|comments?|commentary|correction|errat(?:um|a)|corrigendum|addendum"
    r"|retraction(?: not\w+)?|expression of concern"
)
_NOTICE_BEFORE = re.compile(
    rf"\b(?:(?:{_NOTICE})(?: (?:to|on|for|of)(?: the \w+)?\W*|\W*:\W*)"
    r"|(?:data(?: ?set)?|code|review|supplement\w+(?: \w+)?) (?:from|for|of|to)\W*[:\"']\W*"
    r"|\bre:\W*)\Z",
    re.IGNORECASE,
)
_NOTICE_AFTER = re.compile(rf"[\"'?. ]*[:~(\[-] ?(?:\w+'?s?'? )?(?:{_NOTICE})[)\]]?(?! ?\w)", re.I)
_LATER_PART = re.compile(
    r"[.:,~ (-]*(?:[Pp]art (?:[2-9]|I[IV]|V|[Tt]wo|[Tt]hree)|II|III|IV)\b(?![.,]? ?\d)"
)
_EDGE = re.compile(f"[{EDGES}]")


@dataclass(frozen=True, slots=True)
class TextSpan:
    start: int
    end: int


def letters_and_digits(text: str) -> bytes:
    return to_ascii_shape(text).encode("ascii", "replace").lower().translate(None, NOT_LETTERS)


class TitleFinder:
    """Finds one title. A title that ends in an ellipsis matches any title that starts with it."""

    def __init__(self, text: str) -> None:
        self.text = _MARKUP.sub("", unescape(text[:2000]))
        self.key = letters_and_digits(self.text)
        self._without_tex = TitleFinder(_TEX.sub("", self.text)) if _TEX.search(self.text) else None
        self._shortened = self.text.rstrip().endswith(("...", "…"))

    @classmethod
    def of(cls, text: str | None) -> "TitleFinder | None":
        title = cls(text or "")
        return title if title.key else None

    def matches(self, other: str) -> bool:
        """Whether a title that a page declares is this one, perhaps with a site's name added."""
        other = _MARKUP.sub("", unescape(other[:2000]))
        key = letters_and_digits(other)
        if self._without_tex and self._without_tex.matches(other):
            return True
        if len(key) >= 25 and key == letters_and_digits(main := _SUBTITLE.split(self.text)[0]):
            return part_numbers(main) == part_numbers(self.text)
        if self.key in key:
            if self._is_subject_of(other):
                return False
            parts = map(letters_and_digits, _TITLE_PARTS.split(other))
            return len(self.key) >= 25 or self._shortened or self.key in (key, *parts)
        close = fuzz.ratio(self.key, key) >= LEAST_SIMILARITY
        return close and part_numbers(other) == part_numbers(self.text)

    def is_main_title_of(self, other: str) -> bool:
        """Whether another title is this one with a subtitle of several words."""
        return not self._shortened and any(
            letters_and_digits(other[: mark.start()]) == self.key
            and _TWO_WORDS.match(to_ascii_shape(other), mark.end())
            for mark in _SUBTITLE.finditer(other[:2000])
        )

    def is_reworded_as(self, other: str) -> bool:
        """Whether words were only moved, inflected or dropped.

        A replaced word means another paper.
        """
        fewer, more = sorted((_stems(self.text), _stems(other)), key=len)
        enough = len(fewer) >= max(_FEWEST_WORDS, 0.7 * len(more))
        same_part = sorted(part_numbers(self.text)) == sorted(part_numbers(other))
        is_notice = self.key in letters_and_digits(other)
        return enough and fewer <= more and same_part and not is_notice

    def _is_subject_of(self, other: str) -> bool:
        shape = to_ascii_shape(other)
        index = _LetterIndex(shape.encode("ascii", "replace").lower())
        at = index.letters.find(self.key)
        return _is_in_notice(shape, index.stretch(at, at + len(self.key)))

    def extent_in(self, letters: bytes) -> TextSpan | None:
        """Return the part of a lower-case text from the first exact match to the last."""
        index = _LetterIndex(letters)
        places = list(index.find_all(self.key))
        return index.stretch(places[0], places[-1] + len(self.key)) if places else None

    def find(self, page: HtmlPage) -> list[TextSpan]:
        """Return where the page prints the title. If there are exact matches, return only those."""
        index = _LetterIndex(page.letters)
        exact = [index.stretch(at, at + len(self.key)) for at in index.find_all(self.key)]
        exact = [found for found in exact if self._is_word_aligned(page, found)]
        if exact and not (exact := [f for f in exact if not _is_in_notice(page.shape, f)]):
            return []
        whole = [found for found in exact if self._is_whole(page, found)]
        whole = [f for f in whole if not _GOES_ON.match(page.shape, f.end)] or whole
        if whole or (exact and len(self.key) >= 40):
            return (whole or exact)[:MOST_OCCURRENCES]
        if self._without_tex and (rendered := self._without_tex.find(page)):
            return rendered
        return [found for found in self._near(page, index) if self._is_whole(page, found)]

    def _is_word_aligned(self, page: HtmlPage, found: TextSpan) -> bool:
        before, after = page.shape[found.start - 1], page.shape[found.end : found.end + 1]
        return not before.isalpha() and (self._shortened or not after.isalpha())

    def _is_whole(self, page: HtmlPage, found: TextSpan) -> bool:
        """Whether the match is a whole title, and not part of a sentence or of a longer title."""
        if _RUNS_IN.search(page.shape, max(0, found.start - 20), found.start):
            return len(self.key) >= 25 and page.shape[found.start].isupper()
        return self._shortened or not _RUNS_ON.match(page.shape, found.end)

    def _near(self, page: HtmlPage, index: "_LetterIndex") -> Iterator[TextSpan]:
        """Yield matches that differ by a typo or a formula, but not by the number of a part."""
        size, starts = len(self.key), set[int]()
        for offset in range(0, size - _SHINGLE + 1, _SHINGLE):
            piece = self.key[offset : offset + _SHINGLE]
            starts.update(at - offset for at in islice(index.find_all(piece), 20))
        done = 0
        for guess in sorted(starts):
            low = max(done, guess - 20)
            near = index.letters[low : max(low, guess + size + 20)]
            best = fuzz.partial_ratio_alignment(self.key, near, score_cutoff=LEAST_SIMILARITY)
            if best and best.dest_end - best.dest_start > size * 0.8:
                done = low + best.dest_end
                found = _whole_words(page, index.stretch(low + best.dest_start, done))
                printed = _EDGE.sub("", page.text[found.start : found.end].replace(BLOCK, " "))
                if part_numbers(printed) == part_numbers(self.text):
                    yield found


def _is_in_notice(shape: str, found: TextSpan) -> bool:
    """Whether the title is quoted by a reply, erratum, data set or sequel with its own authors."""
    before = shape[max(0, found.start - 60) : found.start].rpartition(BLOCK)[2]
    after = shape[found.end : found.end + 40].partition(BLOCK)[0]
    is_sequel = _LATER_PART.match(after)
    return bool(
        is_sequel or _NOTICE_BEFORE.search(collapse(before)) or _NOTICE_AFTER.match(collapse(after))
    )


def _stems(title: str) -> set[str]:
    return {word[:_STEM] for word in words(title) if word not in _SMALL_WORDS}


def part_numbers(title: str) -> list[str]:
    return _SERIAL.findall(to_ascii_shape(title).lower())


def _whole_words(page: HtmlPage, found: TextSpan) -> TextSpan:
    """Widen an approximate match to whole words, and drop any letters of other lines."""
    shape, start, end = page.shape, found.start, found.end
    slack = (end - start) // 6
    start = max(start, shape.rfind(BLOCK, start, start + slack) + 1)
    if (line_end := shape.find(BLOCK, end - slack, end)) > 0:
        end = line_end
    while start and shape[start - 1].isalnum():
        start -= 1
    while shape[end : end + 1].isalnum():
        end += 1
    return TextSpan(start, end)


class _LetterIndex:
    """A page's letters and digits, with a mapping back to offsets in its text."""

    def __init__(self, text: bytes) -> None:
        self._text = text
        chunks = [
            text[at : at + _CHUNK].translate(None, NOT_LETTERS)
            for at in range(0, len(text), _CHUNK)
        ]
        self._before = [0, *accumulate(map(len, chunks))]
        self.letters = b"".join(chunks)

    def find_all(self, key: bytes) -> Iterator[int]:
        at = -len(key)
        for _ in range(10 * MOST_OCCURRENCES):
            if (at := self.letters.find(key, at + len(key))) < 0:
                return
            yield at

    def stretch(self, start: int, end: int) -> TextSpan:
        return TextSpan(self._offset(start), self._offset(end - 1) + 1)

    def _offset(self, place: int) -> int:
        chunk = bisect_right(self._before, place) - 1
        letters = _LETTER.finditer(self._text, chunk * _CHUNK)
        return next(islice(letters, place - self._before[chunk], None)).start()

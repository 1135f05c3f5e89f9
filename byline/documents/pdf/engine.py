"""The program that runs PDFium in a child process. `engine_process` starts it.

It is started by its path and imports nothing from Byline. It reads requests, each a file and the
pages wanted, from standard input, and replies with plain lists.
"""

import ctypes
import marshal
import re
import sys
from collections.abc import Iterator
from itertools import islice
from math import hypot
from typing import Any
from unicodedata import normalize

import pypdfium2 as pdfium  # type: ignore[import-untyped]
import pypdfium2.raw as raw  # type: ignore[import-untyped]

MAX_MEMORY = 2 << 30
MAX_PAGE_CHARACTERS = 60_000

# PDFium joins a word that is broken over two lines, and leaves one of these for the hyphen.
_WORD = re.compile(r"[^\s\0\x02\ufffe]+[\x02\ufffe]?")
_ACCENTS = {mark: normalize("NFKD", mark)[1] for mark in "´¨˜˘˚˙¯˝¸˛"}
_ACCENTS |= {"`": "\u0300", "ˆ": "\u0302", "ˇ": "\u030c"}
_ACCENT = re.compile(f"[{''.join(_ACCENTS)}]")
_ACCENTS_A_PAGE = 400
_SUBSET = re.compile(r"^[A-Z]{6}\+")

Piece = tuple[str, float, float, float, float, str, bool]
"""Text, left, right, baseline from the top, size, font, and whether it may continue a word."""


class _Page:
    def __init__(self, page: Any) -> None:
        self._page, self._text = page, page.get_textpage()
        self._handle = self._text.raw
        self._box, self._matrix = raw.FS_RECTF(), raw.FS_MATRIX()
        self._font = ctypes.create_string_buffer(128)
        self._turns = page.get_rotation() // 90
        left, bottom, right, top = page.get_cropbox()
        corners = self._upright(left, bottom), self._upright(right, top)
        self._left, self._top = min(x for x, _ in corners), max(y for _, y in corners)
        self._count = min(self._text.count_chars(), MAX_PAGE_CHARACTERS)

    def text(self) -> str:
        return str(self._text.get_text_range(0, self._count)) if self._count > 0 else ""

    def pieces(self) -> Iterator[Piece]:
        """Yield the upright words, split where the size changes, as it does at a footnote mark."""
        text = self.text()
        if len(text) != self._count:
            codes = (raw.FPDFText_GetUnicode(self._handle, at) for at in range(self._count))
            text = "".join(chr(code if 0 < code < 0x110000 else 32) for code in codes)
        text, end = self._with_accents_placed(text), 0
        for word in _WORD.finditer(text):
            joined = "\0" in text[end : word.start()]
            start, end = word.span()
            first = self._place(start)
            if first is None:
                continue
            if end - start > 1 and not _same_run(first, self._place(end - 1)):
                for at in range(start + 1, end):
                    if (place := self._place(at)) and not _same_run(first, place):
                        yield self._piece(text, start, at, first, joined)
                        start, first, joined = at, place, True
            yield self._piece(text, start, end, first, joined)

    def _with_accents_placed(self, text: str) -> str:
        """Join accents to their letters. TeX draws them apart, and PDFium may list them later."""
        letters = list(text)
        for accent in islice(_ACCENT.finditer(text), _ACCENTS_A_PAGE):
            at = accent.start()
            left, right, bottom, top = self._glyph_box(at)
            middle, reach = (left + right) / 2, 4 * (right - left) + top - bottom
            for near in (at + 1, at + 2, *range(at - 1, at - 120, -1)):
                if not 0 <= near < len(text) or not text[near].isalpha() or text[near] in _ACCENTS:
                    continue
                start, end, foot, _ = self._glyph_box(near)
                if start - 0.5 <= middle <= end + 0.5 and -reach / 2 < bottom - foot < reach:
                    whole = normalize("NFC", text[near].replace("ı", "i") + _ACCENTS[accent[0]])
                    letters[near], letters[at] = whole[0], "\0"
                    break
        return "".join(letters)

    def _glyph_box(self, at: int) -> tuple[float, float, float, float]:
        left, right, bottom, top = edges = [ctypes.c_double() for _ in range(4)]
        raw.FPDFText_GetCharBox(self._handle, at, *edges)
        return left.value, right.value, bottom.value, top.value

    def _upright(self, x: float, y: float) -> tuple[float, float]:
        for _ in range(self._turns):
            x, y = y, -x
        return x, y

    def _place(self, at: int) -> tuple[float, float] | None:
        """A character's baseline and size; None if it does not run from left to right."""
        matrix = self._matrix
        raw.FPDFText_GetMatrix(self._handle, at, matrix)
        size = raw.FPDFText_GetFontSize(self._handle, at)
        along, across = self._upright(matrix.a * size, matrix.b * size)
        if abs(across) > 0.2 * along:
            return None
        return self._upright(matrix.e, matrix.f)[1], abs(size) * hypot(matrix.c, matrix.d)

    def _piece(
        self, text: str, start: int, end: int, place: tuple[float, float], joined: bool
    ) -> Piece:
        box = self._box
        edges: list[float] = []
        for at in (start, end - 1):
            raw.FPDFText_GetLooseCharBox(self._handle, at, box)
            edges += self._upright(box.left, box.top)[0], self._upright(box.right, box.bottom)[0]
        baseline, size = place
        if size < 2.5 or size > 150:
            # Bitmap fonts state no true size, so the height of their box stands for it.
            size = abs(box.top - box.bottom)
        self._font.value = b""
        raw.FPDFText_GetFontInfo(self._handle, start, self._font, len(self._font), None)
        font = _SUBSET.sub("", self._font.value.decode("latin-1"))
        left, right = min(edges) - self._left, max(edges) - self._left
        return text[start:end], left, right, self._top - baseline, size, font, joined


def _same_run(one: tuple[float, float], other: tuple[float, float] | None) -> bool:
    return other is None or abs(one[0] - other[0]) + abs(one[1] - other[1]) < 0.08 * one[1]


def sample(count: int, most: int) -> list[int]:
    """Choose up to `most` of `count` pages, from the start, the middle and the end."""
    preferred = (0, 1, count - 1, count - 2, count // 2, count * 3 // 4, *range(most))
    return sorted([n for n in dict.fromkeys(preferred) if 0 <= n < count][:most])


def read(data: bytes, first: int, placed: int, texts: int) -> dict[str, Any]:
    """Return the words of `placed` pages from `first` on, and the text of up to `texts` pages."""
    with pdfium.PdfDocument(data) as document:
        count = len(document)
        reply: dict[str, Any] = {"count": count, "pages": [], "texts": []}
        reply["title"] = document.get_metadata_value("Title")
        with_words = range(first, min(count, first + placed))
        with_text = sample(count, texts)
        for number in sorted({*with_words, *with_text}):
            page = document[number]
            content = _Page(page)
            if number in with_words:
                reply["pages"].append((*page.get_size(), list(content.pieces())))
            if number in with_text:
                reply["texts"].append(content.text())
            page.close()
        return reply


def serve() -> None:
    if sys.platform == "linux":
        import resource

        _, ceiling = resource.getrlimit(resource.RLIMIT_AS)
        if not 0 <= ceiling <= MAX_MEMORY:
            resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, ceiling))
    requests, replies = sys.stdin.buffer, sys.stdout.buffer
    while size := int.from_bytes(requests.read(8)):
        try:
            reply = read(*marshal.loads(requests.read(size)))
        except (pdfium.PdfiumError, UnicodeError) as error:
            locked = (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
            reply = {"encrypted": getattr(error, "err_code", None) in locked}
        packed = marshal.dumps(reply)
        replies.write(len(packed).to_bytes(8) + packed)
        replies.flush()


if __name__ == "__main__":
    serve()

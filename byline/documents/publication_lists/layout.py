"""Learn from a page's clear entries how it marks titles, so that the unclear ones can be read.

A list is made from one template. If its clear entries all have the title in a bold first line,
then every such line is a title, whatever its words look like, and the lines below it are not.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from rapidfuzz import fuzz

from byline.documents.publication_lists.entries import Entry
from byline.documents.publication_lists.evidence import may_be_title
from byline.documents.publication_lists.line_content import EDGES, LineContent, are_people
from byline.html.lines import PageLine
from byline.names.folding import fold

_LEAST_ENTRIES = 2
_ODDS, _ODDS_UNMARKED = 3, 20
"""How many times as often a style must have a role as not, where titles are marked or are not."""
_LONGEST_TITLE = 300


def line_style(line: PageLine) -> str:
    """Describe a line's place in the page's template, and the markup around all of it."""
    around = {each.style for each in line.stretches if len(each.text) > 0.8 * len(line.text)}
    return f"{line.place} {' '.join(sorted(around))}"


def _marked_texts(piece: LineContent) -> Iterator[tuple[str, str]]:
    """Yield the style and text of the line, and of the first long text in each kind of markup."""
    whole, seen = piece.text.strip(EDGES), set()
    if " " in whole:
        yield line_style(piece.line), whole
    for each in piece.line.stretches[:40]:
        text = each.text.strip(EDGES)
        if each.style in seen or " " not in text or text not in whole:
            continue
        # Without a class, the same tag also marks authors and the labels of links.
        if not each.style.endswith(".") or (text.count(" ") > 1 and not are_people(text)):
            seen.add(each.style)
            yield f"{piece.line.place} <{each.style}> {whole.startswith(text)}", text


@dataclass(frozen=True, slots=True)
class ListTemplate:
    titles: frozenset[str]
    """The styles of the lines and the inline elements that are a title."""
    details: frozenset[str]
    """The styles of the lines that belong to an entry and never hold its title."""

    @classmethod
    def of(cls, clear: Iterable[tuple[Entry, str]]) -> "ListTemplate":
        """Learn from entries that are surely papers, each with its title."""
        marks: Counter[tuple[str, bool]] = Counter()
        lines: Counter[tuple[str, bool]] = Counter()
        for entry, title in clear:
            folded = fold(title)
            for piece in entry:
                holds_title = folded in fold(piece.text)
                # A title that reads like a remark is first taken for the end of the entry before.
                if not holds_title and piece is entry[-1] and (piece.is_prose or piece.line.rank):
                    continue
                lines[line_style(piece.line), holds_title] += 1
                for style, text in _marked_texts(piece):
                    marks[style, fuzz.ratio(fold(text), folded) > 90] += 1
        titles = _usually(marks, True, _ODDS)
        return cls(titles, _usually(lines, False, _ODDS if titles else _ODDS_UNMARKED))

    def title_in(self, piece: LineContent) -> str | None:
        marked = (text for style, text in _marked_texts(piece) if style in self.titles)
        title = min(marked, key=len, default=None) if self.titles else None
        return title if title and len(title) < _LONGEST_TITLE and may_be_title(title) else None

    def applied_to(self, piece: LineContent) -> LineContent:
        # A line of the same style may still be a whole reference, a list of names or a remark.
        is_reference = piece.has_people and not piece.is_people
        if title := self.title_in(piece):
            is_marked = piece.line.rank or any(title in each.text for each in piece.line.stretches)
            is_one_phrase = piece.is_bare_title and piece.text.count(". ") < 2
            has_class = not piece.line.place.rpartition(" ")[0].endswith(".")
            is_title = is_marked or is_one_phrase or (has_class and not is_reference)
            return replace(piece, shown_title=title) if is_title else piece
        stands_alone = is_reference and piece.dated and not self.titles
        if line_style(piece.line) in self.details and piece.has_title and not stands_alone:
            return replace(piece, is_detail=True)
        return piece


def _usually(counts: Counter[tuple[str, bool]], role: bool, odds: int) -> frozenset[str]:
    return frozenset(
        style
        for (style, had), count in counts.items()
        if had == role and count >= max(_LEAST_ENTRIES, odds * counts[style, not role])
    )

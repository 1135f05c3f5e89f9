"""Turn an element tree into one string, and remember where each element lies in it.

Readers differ in which elements they leave out, and in the mark that each tag leaves in the text.
They pass those choices in, because their models were trained on text with those marks.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import accumulate, count
from typing import TypeAlias

from lxml import etree

from byline.html.parser import Element

Event: TypeAlias = tuple[str, Element]
"""An element with "start" or "end", or with "skip" for a start whose content is not read."""

_BLOCK_TAGS = """
    address article blockquote caption center dd details div dl dt fieldset figcaption figure
    h1 h2 h3 h4 h5 h6 header hr li main ol p pre section summary table td th tr ul
    """
BLOCK_TAGS = frozenset(_BLOCK_TAGS.split())
"""The tags that start a new line for every reader."""


def walk(tops: Iterable[Element], skip: Callable[[Element], bool] | None = None) -> Iterator[Event]:
    """Yield the start and end of each element, without the content of those that `skip` accepts."""
    for top in tops:
        events = etree.iterwalk(top, events=("start", "end"))
        if skip is None:
            yield from events
            continue
        for event, element in events:
            if event == "start" and skip(element):
                events.skip_subtree()
                yield "skip", element
            else:
                yield event, element


class FlatText:
    """The text of the elements in `events`, with a mark wherever one opens or closes.

    `opening` and `closing` give the marks by tag. Every other tag leaves `default`.
    """

    def __init__(
        self,
        events: Iterable[Event],
        opening: Mapping[object, str],
        closing: Mapping[object, str],
        default: str = "",
    ) -> None:
        self._elements: list[Element] = []
        self.parts: list[str] = []
        """For each event, its mark and the text that follows it."""
        # The loop runs twice for every element of a page, so its methods are looked up once.
        add, note = self.parts.append, self._elements.append
        opening_mark, closing_mark = opening.get, closing.get
        for event, element in events:
            note(element)
            if event == "end":
                add(closing_mark(element.tag, default) + (element.tail or ""))
            else:
                text = element.text if event == "start" else None
                add(opening_mark(element.tag, default) + (text or ""))
        self._offsets = [0, *accumulate(map(len, self.parts))]
        self.text = "".join(self.parts)

    @cached_property
    def _opens(self) -> dict[Element, int]:
        return dict(zip(reversed(self._elements), count(len(self._elements) - 1, -1), strict=False))

    @cached_property
    def _closes(self) -> dict[Element, int]:
        return dict(zip(self._elements, count(), strict=False))

    def start(self, element: Element) -> int:
        """Return the offset of the element's opening mark."""
        return self._offsets[self._opens.get(element, -1)]

    def content_end(self, element: Element) -> int:
        """Return the offset of its closing mark, or the text's length if it is never closed."""
        place = self._closes.get(element, -1)
        return self._offsets[-1 if place == self._opens.get(element) else place]

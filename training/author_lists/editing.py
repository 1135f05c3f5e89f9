"""Edit a real page around its byline, by the offsets of the page's text."""

import re
from html import escape

from lxml import etree

from byline.authors.buttons import end_of_last_entry
from byline.authors.entries import block_around
from byline.authors.extract import ALL_METHODS
from byline.authors.search import PageSearch
from byline.authors.seeds import Seeds
from byline.html.page import EDGES, HtmlDocument
from byline.html.parser import parse_to_end

KEPT_BEFORE, KEPT_AFTER = 2500, 5000
"""How many characters are kept on each side of the byline. Small pages make training quick."""
_MARKS = re.compile(r"(?:[ ,]*\x03[^\x05]*\x05)*")
_EMPTY_TAGS = ("br", "hr", "img", "input", "link", "meta", "wbr")


class WholePageSearch(PageSearch):
    def _read_top(self):
        return False

    _read_entry = _read_top


def search_page(html, seeds, title, search=PageSearch):
    root, left_open = parse_to_end(html)
    if root is None:
        return None
    return search(HtmlDocument(root, left_open), Seeds(seeds), title, ALL_METHODS)


class EditablePage:
    """A page and one printed list on it. An edit is (start, end, the HTML to put there)."""

    def __init__(self, search, group, byline):
        self.page = page = byline.location.page
        self.byline, self.title, self.own_page = byline, byline.title, search.own_page
        self.start, self.starts = byline.start, byline.starts
        self.end = end_of_last_entry(page, byline, page.around(byline.start, byline.end))
        self.end = _MARKS.match(page.text, self.end).end()
        block = block_around(page, byline)
        self.block = page.start(block), page.end(block)
        self.copies = [
            (copy.start, copy.end, "") for copy in group.printed if copy.is_independent_of(byline)
        ]
        """The edits that remove the other printings of the list."""
        self.window_title = self.text(self.title.start, self.title.end) * search.own_page
        self.low = max(0, min(self.start, self.title.start) - KEPT_BEFORE)
        self.high = min(len(page.text), max(self.end, self.title.end) + KEPT_AFTER)
        self._tags = {}
        for element in search.document.root.iter(etree.Element):
            start, end = page.start(element), page.end(element) - 1
            if page.has(element) and end >= self.low and start < self.high:
                attributes = "".join(f' {k}="{escape(v[:600])}"' for k, v in element.items())
                tag = "i" if element.tag == "meta" else element.tag
                self._tags[start] = f"<{tag}{attributes}>", end
                self._tags[end] = "" if tag in _EMPTY_TAGS else f"</{tag}>", start

    def text(self, start, end):
        return self.page.shown(start, end)

    def glue_before(self, number):
        """Return where the punctuation and markup before a name begin."""
        lead = self.page.text[self.starts[number - 1] : self.starts[number]]
        lead = lead.rstrip(f"{EDGES} \n\t\r\xa0").removesuffix("and")
        return self.starts[number - 1] + len(lead.rstrip(f"{EDGES} \n\t\r\xa0,;&，、|·"))

    def end_of_name(self, number):
        last_word = self.byline.names[number].split()[-1]
        return max(self.starts[number], self.page.text.find(last_word, self.starts[number])) + len(
            last_word
        )

    def cut(self, kept, html=""):
        """Return the edit that leaves only the first names."""
        return self.glue_before(kept) if kept < len(self.starts) else self.end, self.end, html

    def markup(self, low, high, edits=()):
        """Return the HTML of a part of the page. An element goes only if an edit covers it all."""
        parts, done = [], low
        for start, end, html in [*sorted(edits, key=lambda edit: edit[:2]), (high, high, "")]:
            if done <= start <= high:
                parts += [self._character(at) for at in range(done, start)]
                done = min(end, high)
                tags = (self._tags[at] for at in range(start, done) if at in self._tags)
                parts += [*(tag for tag, other in tags if not start <= other < end), html]
        return "".join(parts)

    def html(self, edits=(), head=""):
        opened = (tag for at, (tag, _) in sorted(self._tags.items()) if at < self.low)
        closed = (tag for at, (tag, _) in sorted(self._tags.items()) if at >= self.high)
        body = "".join([*opened, self.markup(self.low, self.high, edits), *closed])
        return f"<html><head><title>{escape(self.window_title)}</title>{head}</head>{body}</html>"

    def _character(self, at):
        character = self.page.text[at]
        if character in EDGES:
            return self._tags.get(at, ("",))[0]
        return {"<": "&lt;", "&": "&amp;", "\u2028": "\n"}.get(character, character)

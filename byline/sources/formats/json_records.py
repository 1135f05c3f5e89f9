"""Read the JSON of Publish or Perish and of HAL, and OpenAlex's works as JSON Lines.

The keys of the first two are the headings of those programs' tables.
"""

import re
from typing import Any

from byline.errors import BylineError
from byline.records import PublicationList
from byline.sources.formats.records import ListBuilder
from byline.sources.formats.tabular.layouts import layouts
from byline.sources.formats.tabular.reader import read_records

# HAL gives these in each of the record's languages, with the main one first.
_FIRST_ONLY = frozenset({"title_s", "abstract_s", "language_s", "isbn_s"})
_LINE = re.compile(r"^.*", re.MULTILINE)
_OBJECT_ON_EACH_LINE = re.compile(r'\s*+\{"(?=.*https:\\?/\\?/openalex\.org).*\}[ \t]*\n\s*\{')


def recognises_lines(text: str) -> bool:
    return _OBJECT_ON_EACH_LINE.match(text) is not None


def read_lines(text: str, filename: str) -> list[PublicationList]:
    """Read a work, or a page of works, from each line."""
    from byline.sources.apis import openalex  # It is slow to import, and few files need it.

    builder = ListBuilder(filename, "openalex")
    for number, match in enumerate(_LINE.finditer(text), 1):
        if not (line := match[0].strip()):
            continue
        # A work is read as an item of a list, since it may have come in one with its authors cut.
        body = line if '"results"' in line[:2000] else f"[{line}]"
        try:
            reply = openalex.read_works(body.encode())
        except BylineError:
            reply = None
        if reply is None or reply.skipped:
            builder.reject(f"line {number}", "it is not a whole record of OpenAlex's")
        builder.add_listings(reply.listings if reply else ())
    return [builder.finish()]


def recognises_json(data: object) -> bool:
    return _layout(data) is not None


def read_json(data: Any, filename: str) -> list[PublicationList]:
    layout = _layout(data) or ""
    builder = ListBuilder(filename, layouts()[layout].source)
    items = _items(data)
    if isinstance(data, dict) and isinstance(total := data["response"].get("numFound"), int):
        builder.expect(total, len(items))
    records = []
    for number, item in enumerate(items, 1):
        if isinstance(item, dict):
            records.append((f"item {number}", {key: _as_cell(key, item[key]) for key in item}))
        else:
            builder.reject(f"item {number}", "it is not a paper")
    return read_records(records, layout, builder)


def _items(data: object) -> list[Any]:
    if isinstance(data, dict) and isinstance(data.get("response"), dict):
        data = data["response"].get("docs")
    return data if isinstance(data, list) else []


def _layout(data: object) -> str | None:
    keys = {key for item in _items(data)[:50] if isinstance(item, dict) for key in item}
    return "publish_or_perish" if "cites" in keys else "hal" if "title_s" in keys else None


def _as_cell(key: str, value: object) -> str:
    if isinstance(value, list):
        texts = (item.get("name", "") if isinstance(item, dict) else item for item in value)
        items = [text for text in texts if isinstance(text, str)]
        return "".join(items[:1] if key in _FIRST_ONLY else [f"{item};" for item in items])
    if isinstance(value, bool):
        return str(int(value))
    return "" if value is None else str(value)

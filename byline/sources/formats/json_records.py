"""Read the JSON of Publish or Perish and of HAL, whose keys are the headings of their tables."""

from typing import Any

from byline.records import PublicationList
from byline.sources.formats.records import ListBuilder
from byline.sources.formats.tabular.layouts import layouts
from byline.sources.formats.tabular.reader import read_records

# HAL gives these in each of the record's languages, with the main one first.
_FIRST_ONLY = frozenset({"title_s", "abstract_s", "language_s", "isbn_s"})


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

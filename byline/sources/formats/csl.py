"""Read CSL-JSON files from Zotero, Pandoc and other reference managers."""

from dataclasses import replace
from typing import Any

from byline.names.parsing import Name
from byline.records import HOMEPAGE_SOURCE, Author, AuthorList, PublicationList
from byline.sources.author_lists import author_list, authors_in_cell
from byline.sources.fields import plain_text
from byline.sources.formats import note_fields
from byline.sources.formats.records import FileRecord, ListBuilder

HOMEPAGE = "read-from-homepage"
"""The key that names the web page from which the items were read. Such a list is never whole."""

_OWN_KEYS = frozenset({"issued", "container-title", "DOI", "author"})


def recognises_json(data: object) -> bool:
    return any(_is_item(item) for item in _items(data)[:50])


def read_json(data: object, filename: str) -> list[PublicationList]:
    homepage = _text(data.get(HOMEPAGE)) if isinstance(data, dict) else ""
    builder = ListBuilder(filename, HOMEPAGE_SOURCE if homepage else "csl")
    records = []
    for number, item in enumerate(_items(data), 1):
        if isinstance(item, dict):
            records.append((_record(f"item {number}", item), _text(item.get("note"))))
        else:
            builder.reject(f"item {number}", "it is not a paper")
    lists = note_fields.list_with_noted_counts(builder, records)
    return [replace(each, whole=False) for each in lists] if homepage else lists


def _items(data: object) -> list[Any]:
    if isinstance(data, dict):
        data = data.get("items", [data])
    return data if isinstance(data, list) else []


def _is_item(item: object) -> bool:
    if not isinstance(item, dict) or "title" not in item:
        return False
    return not _OWN_KEYS.isdisjoint(item) or {"id", "type"} <= item.keys()


def _text(value: object) -> str:
    """Return a value as text. Programs write a string, a number or a list for the same key."""
    if isinstance(value, list) and value:
        value = value[0]
    return str(value) if isinstance(value, str | int | float) else ""


def _record(place: str, item: dict[str, Any]) -> FileRecord:
    def text(key: str) -> str:
        return _text(item.get(key) or item.get(key.lower()))

    custom = item.get("custom")
    marks = _text(custom.get(note_fields.FIELD)) if isinstance(custom, dict) else ""
    # In CSL a bare "article" is one that no journal has published.
    kind = "preprint" if text("type") == "article" and not text("container-title") else text("type")
    return FileRecord(
        place,
        text("title"),
        note_fields.with_marks(_authors(item.get("author")), marks),
        year=_date(item.get("issued")),
        venue=text("container-title") or text("event-title"),
        kind=f"{text('genre')};{kind}",
        names_editors=bool(item.get("editor")),
        doi=text("DOI"),
        url=text("URL"),
        volume=text("volume"),
        pages=text("page"),
        issn=str(item.get("ISSN", "")),
        abstract=text("abstract"),
        pmid=text("PMID"),
        arxiv=text("number") if text("number").lower().startswith("arxiv") else "",
    )


def _date(issued: object) -> str:
    if not isinstance(issued, dict):
        return _text(issued)
    parts = issued.get("date-parts")
    year = _text(parts[0]) if isinstance(parts, list) and parts else ""
    return year or _text(issued.get("raw") or issued.get("literal"))


def _authors(names: object) -> AuthorList:
    if not isinstance(names, list):
        return authors_in_cell(_text(names))
    items: list[str | Author] = []
    groups = []
    for name in names:
        if not isinstance(name, dict):
            items.append(_text(name) or "unknown")
        elif name.get("family") or name.get("given"):
            given = _joined(name, "given")
            family = _joined(name, "dropping-particle", "non-dropping-particle", "family")
            items.append(Author(Name(given, family, _joined(name, "suffix"))))
        elif literal := _joined(name, "literal", "name"):
            groups.append(literal)
        else:
            items.append("unknown")
    return author_list(items, groups=groups)


def _joined(name: dict[str, Any], *keys: str) -> str:
    return plain_text(" ".join([_text(name[key]) for key in keys if key in name]))

"""What all services' readers share: a page of results, the errors, and JSON and XML parsing."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from types import UnionType
from typing import Annotated, Any, Union, dataclass_transform, get_args, get_origin

import msgspec
from lxml import etree

from byline.errors import BylineError
from byline.records import Listing
from byline.sources.fields import plain_text

_BOT_CHECK = re.compile(
    rb"/\.within\.website/|anubis_challenge|not a bot|g-recaptcha|h-captcha|cf[-_]chl", re.I
)
_NOT_FOUND = re.compile(r"\b404\b|\bnot found\b", re.I)
_TITLE = re.compile(r"<title[^<>]*>([^<]*)", re.I)
_KEY = re.compile(r"((?:api[-_]?key|token)=)[^\s&\"']+", re.I)


@dataclass(frozen=True, slots=True)
class Reply:
    """One page of a list of works."""

    listings: tuple[Listing, ...]
    next: str | None = None
    """The cursor, offset or URL of the following page, or None on the last page."""
    total: int | None = None
    """The length of the whole list, where the service states it."""
    owner: str | None = None
    """The person whose list this is, where the reply names them."""
    skipped: int = 0
    """How many records on this page could not be read. Any such record makes the list partial."""
    start: int = 0
    """How many records come before this page, where the reply says so."""

    @classmethod
    def of(
        cls,
        records: Iterable[Listing | None],
        *,
        next: str | None = None,
        total: int | None = None,
        owner: str | None = None,
        start: int = 0,
    ) -> "Reply":
        """Build a page from its records. None stands for a record that could not be read."""
        read = list(records)
        listings = tuple(filter(None, read))
        return cls(listings, next, total, owner, len(read) - len(listings), start)

    @property
    def whole(self) -> bool:
        """Whether this page alone is the entire list, as a saved file must be."""
        if self.skipped or self.start:
            return False
        return self.next is None if self.total is None else len(self.listings) >= self.total


class BadReply(BylineError):
    """The body is the service's error message, or is not in the service's format."""


class BotCheck(BylineError):
    """The service showed a captcha or a similar check. Requests to it must stop."""


class NotFound(BylineError):
    """The service has no such person or work, or shows it only after signing in."""


def service_error(service: str, message: str, *, not_found: bool = False) -> BylineError:
    """Build the error for a message that the service sent instead of data."""
    # Services repeat the request, with its API key, and errors are copied to logs and reports.
    said = _KEY.sub(r"\1…", plain_text(message))[:300]
    if not_found:
        return NotFound(f'{service} has no such record: "{said}". Check the identifier.')
    return BadReply(f'{service} sent an error in place of data: "{said}".')


def failure(service: str, body: bytes, message: str | None, *, not_found: bool) -> BylineError:
    """Build the error for a reply without data, using the service's message if it has one."""
    if message:
        return service_error(service, message, not_found=not_found)
    return unexpected_body(service, body)


def unexpected_body(service: str, body: bytes) -> BylineError:
    """Build the error for a body in another format, such as a gateway's page or a captcha."""
    text = body[:8000].decode("utf-8-sig", "replace").strip()
    if not text:
        return BadReply(f"{service} sent an empty reply. Try again later.")
    if text.startswith(("{", "[")) or (text.startswith("<?xml") and "<html" not in text):
        if "<error" not in text.lower():
            return BadReply(
                f"This is not the reply expected from {service}, or it is cut short. "
                "Fetch or save it again."
            )
    elif _BOT_CHECK.search(body):
        return BotCheck(
            f"{service} asked for proof of a human. Open the address in a browser, save the "
            "reply and give Byline the file."
        )
    title = _TITLE.search(text)
    message = title[1] if title else re.sub(r"<[^<>]*>", " ", text)
    return service_error(service, message, not_found=bool(_NOT_FOUND.search(message[:100])))


def next_offset(start: int, sent: int, total: int | None) -> str | None:
    """Return the offset of the following page, for services that page by position."""
    return str(start + sent) if total is not None and start + sent < total else None


Unsigned = Annotated[int, msgspec.Meta(ge=0, lt=2**31)]
Year = Annotated[int, msgspec.Meta(ge=1000, le=2200)]

# The keys that identify a service's reply always come within this many bytes.
_HEAD_BYTES = 1 << 16


@dataclass_transform(frozen_default=True, field_specifiers=(msgspec.field,))
class Schema(msgspec.Struct, frozen=True, gc=False):
    """The fields of a JSON object that Byline reads. Every field must have a default."""


def decode_json(service: str, body: bytes, schema: Any) -> Any:
    """Decode `body` as a Schema, a list or dict of them, or a union. Bad fields are dropped."""
    try:
        return _decoder(schema).decode(body)
    except (ValueError, RecursionError, msgspec.MsgspecError):
        pass
    try:
        # The standard decoder also takes byte-order marks, UTF-16 and lone surrogates.
        value = json.loads(body.decode(json.detect_encoding(body), "replace"), strict=False)
    except (ValueError, RecursionError):
        raise unexpected_body(service, body) from None
    if not isinstance(value, dict | list) or (result := convert_leniently(value, schema)) is None:
        raise unexpected_body(service, body)
    return result


def convert_leniently(value: Any, schema: Any) -> Any:
    """Convert as much of `value` as fits `schema`. Return None if nothing fits.

    A field that does not fit takes its default. An unreadable object in a list becomes an empty
    one, so that the reader knows that an author or a record is missing.
    """
    if schema is msgspec.Raw:
        return msgspec.Raw(json.dumps(value))
    if value is None:
        return None
    try:
        return msgspec.convert(value, schema, strict=False)
    except (ValueError, msgspec.MsgspecError):
        pass
    options = get_args(schema) if get_origin(schema) in (Union, UnionType) else (schema,)
    for option in options:
        if _is_schema(option) and isinstance(value, dict):
            parts = {
                name: convert_leniently(value.get(key), kind) for name, key, kind in _fields(option)
            }
            return option(**{name: part for name, part in parts.items() if part is not None})
        if get_origin(option) is dict and isinstance(value, dict):
            parts = {
                key: convert_leniently(part, get_args(option)[1]) for key, part in value.items()
            }
            return {key: part for key, part in parts.items() if part is not None}
    for option in options:
        if get_origin(option) in (list, tuple):
            return _convert_items(value, option)
    return str(value) if str in options and type(value) is int else None


def _convert_items(value: Any, schema: Any) -> Any:
    kind = get_args(schema)[0]
    if not isinstance(value, list):
        # Some services write a list of one as the item alone.
        unreadable = kind is msgspec.Raw and not isinstance(value, dict)
        alone = None if unreadable else convert_leniently(value, kind)
        return None if alone is None else get_origin(schema)([alone])
    items = (convert_leniently(item, kind) for item in value)
    if _is_schema(kind):
        return get_origin(schema)(kind() if item is None else item for item in items)
    return get_origin(schema)(item for item in items if item is not None)


def json_start_matches(data: bytes, pattern: str) -> bool:
    """Whether `data` is JSON whose beginning matches `pattern`, without decoding it all."""
    head = data[:_HEAD_BYTES].decode(json.detect_encoding(data), "replace").lstrip()
    return head.startswith(("{", "[")) and re.search(pattern, head) is not None


def _is_schema(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, Schema)


@cache
def _decoder(schema: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(schema, strict=False)


@cache
def _fields(schema: type[Schema]) -> list[tuple[str, str, Any]]:
    return [(field.name, field.encode_name, field.type) for field in msgspec.structs.fields(schema)]


Element = etree._Element

_FIRST_TAG = re.compile(r"<(?![?!])(?:[\w-]+:)?([\w-]+)")


def root_name(data: bytes) -> str | None:
    """Return the name of the root element without its prefix, or None if this is not markup."""
    head = data[:4096].decode(json.detect_encoding(data), "replace").lstrip()
    match = _FIRST_TAG.search(head) if head.startswith("<") else None
    return match[1] if match else None


def parse_xml(service: str, body: bytes, *roots: str) -> Element:
    """Return the root element, which must have one of these names. Entities are not expanded."""
    if root_name(body) not in roots:
        raise unexpected_body(service, body)
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, load_dtd=False, remove_comments=True
    )
    try:
        return etree.fromstring(body.lstrip(), parser)
    except etree.XMLSyntaxError:
        raise unexpected_body(service, body) from None


def text_of(element: Element | None, path: str = ".") -> str:
    """Return the plain text of the first element at `path`, including that of its children."""
    found = element if element is None or path == "." else element.find(path)
    if found is None:
        return ""
    return plain_text("".join(found.itertext()) if len(found) else found.text)


def as_json(element: Element) -> Any:
    """Convert an element to the form that it has in JSON. Repeated children become a list."""
    if not len(element) and not element.attrib:
        return element.text
    parts: dict[str, list[Any]] = {}
    for child in element.iterchildren("*"):
        parts.setdefault(etree.QName(child).localname, []).append(as_json(child))
    value = {name: items if len(items) > 1 else items[0] for name, items in parts.items()}
    return {**dict(element.items()), **value}

"""Decode a JSON reply into declared shapes, so that a malformed field costs only that field."""

import json
import re
from functools import cache
from types import UnionType
from typing import Annotated, Any, Union, dataclass_transform, get_args, get_origin

import msgspec

from byline.sources.replies import foreign_body

Tally = Annotated[int, msgspec.Meta(ge=0, lt=2**31)]
Year = Annotated[int, msgspec.Meta(ge=1000, le=2200)]

# Enough to get past the longest preamble before a reply's first telling key.
_GLANCE = 1 << 16


@dataclass_transform(frozen_default=True, field_specifiers=(msgspec.field,))
class Shape(msgspec.Struct, frozen=True, gc=False):
    """The part of a JSON object that Byline reads. Every field must have a default."""


def decode(service: str, body: bytes, shape: Any) -> Any:
    """`body` as `shape`: a Shape, a list or dict of them, or a union of those."""
    try:
        return _decoder(shape).decode(body)
    except (ValueError, RecursionError, msgspec.MsgspecError):
        pass
    try:
        # The standard decoder also takes byte-order marks, UTF-16 and lone surrogates.
        value = json.loads(body.decode(json.detect_encoding(body), "replace"), strict=False)
    except (ValueError, RecursionError):
        raise foreign_body(service, body) from None
    if not isinstance(value, dict | list) or (result := salvage(value, shape)) is None:
        raise foreign_body(service, body)
    return result


def salvage(value: Any, shape: Any) -> Any:
    """As much of `value` as fits `shape`, or None.

    A field that does not fit takes its default. An unreadable object in a list stays as an empty
    one, so that the reader knows that an author or a record is missing.
    """
    if value is None:
        return None
    try:
        return msgspec.convert(value, shape, strict=False)
    except (ValueError, msgspec.MsgspecError):
        pass
    options = get_args(shape) if get_origin(shape) in (Union, UnionType) else (shape,)
    for option in options:
        if _is_shape(option) and isinstance(value, dict):
            parts = {name: salvage(value.get(key), kind) for name, key, kind in _fields(option)}
            return option(**{name: part for name, part in parts.items() if part is not None})
        if get_origin(option) is dict and isinstance(value, dict):
            parts = {key: salvage(part, get_args(option)[1]) for key, part in value.items()}
            return {key: part for key, part in parts.items() if part is not None}
    for option in options:
        if get_origin(option) in (list, tuple):
            return _salvage_items(value, option)
    return str(value) if str in options and type(value) is int else None


def _salvage_items(value: Any, shape: Any) -> Any:
    kind = get_args(shape)[0]
    if not isinstance(value, list):
        # Some services write a list of one as the item alone.
        alone = salvage(value, kind)
        return None if alone is None else get_origin(shape)([alone])
    items = (salvage(item, kind) for item in value)
    if _is_shape(kind):
        return get_origin(shape)(kind() if item is None else item for item in items)
    return get_origin(shape)(item for item in items if item is not None)


def opens_with_keys(data: bytes, pattern: str) -> bool:
    """Whether `data` is JSON whose beginning matches `pattern`, without decoding it all."""
    head = data[:_GLANCE].decode(json.detect_encoding(data), "replace").lstrip()
    return head.startswith(("{", "[")) and re.search(pattern, head) is not None


def _is_shape(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, Shape)


@cache
def _decoder(shape: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(shape, strict=False)


@cache
def _fields(shape: type[Shape]) -> list[tuple[str, str, Any]]:
    return [(field.name, field.encode_name, field.type) for field in msgspec.structs.fields(shape)]

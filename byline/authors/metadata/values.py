"""Make a list of the values that metadata gives, which may be repeated, cut short or all in one."""

import re
from collections.abc import Iterable
from html import unescape
from itertools import starmap

from byline.authors.candidates import CandidateList
from byline.authors.extraction import ExtractionMethod
from byline.authors.wording import items
from byline.authors.wording.omissions import OMISSION, Omission
from byline.names.comparing import compatible
from byline.names.parsing import parse_name

_SEPARATED = re.compile(r"\s*(?:[;|\n、，；]|,? (?:and|&) )\s*")
_DEBRIS = re.compile(
    r"<[^<>]{0,200}>|(?<!\S)[^\s@]++@\S+|https?:\S+|,? \(?\b1[89]\d\d-(?:\d{4})?\)?|[*†‡]"
)
_MARKS = re.compile(r"(?<=[^\W\d])[\d, ]{0,40}\d$| ?[(\[][^()\[\]]*[)\]]$")
_PLAIN = re.compile(r"[A-Z][a-z]+,?(?: [A-Z]\.?)* [A-Z][a-z]+")
_TEMPLATE = re.compile(r"[{}$=<>]|^\W*$|^(?:null|none|undefined|unknown|n/a)$", re.IGNORECASE)


def read_values(values: Iterable[str], source: str) -> CandidateList:
    reading = CandidateList(ExtractionMethod.METADATA, source=source)
    values = [_DEBRIS.sub("", unescape(unescape(value))).strip() for value in values]
    alone = len(set(values)) == 1
    for item in _without_repeats([part for value in values for part in _parts(value, alone)]):
        if _PLAIN.fullmatch(item) and items.likeness(item) > items.STRONG:
            reading.names.append(item)
            continue
        text = " ".join(OMISSION.sub("", item).split()).strip(" ,;")
        if OMISSION.search(item) or item == "others":
            reading.omission = Omission.WORDS
        if _TEMPLATE.search(text) or item == "others":
            continue
        bare = text if text[-1].isalpha() else _MARKS.sub("", text)
        if items.likeness(bare) > 0:
            reading.names.append(items.person(bare))
        elif group := items.group(text):
            reading.groups.append(group)
        elif items.is_body(text, among_capitals=values[0].isupper()):
            reading.groups.append(text)
        else:
            name = items.person(bare)
            if items.likeness(name) < -6 or len(name) > 70:
                reading.distrust(f'"{name[:70]}" may not be a person')
            reading.names.append(name)
    half = len(reading.names) // 2
    pairs = zip(reading.names[:half], reading.names[half:], strict=False)
    if half > 1 and 2 * half == len(reading.names) and all(starmap(_are_one_person, pairs)):
        del reading.names[half:]  # The list again, in another style.
    return reading


def _are_one_person(a: str, b: str) -> bool:
    return compatible(parse_name(a), parse_name(b))


def _parts(value: str, alone: bool) -> list[str]:
    """A value's items. Commas part whole names, or pair a family name with its given names."""
    if ";" in value:
        parts = [part.strip() for part in value.split(";")]
        return [
            n for part in parts for n in ([part] if items.group(part) else _SEPARATED.split(part))
        ]
    commas = value.count(",")
    if not alone and commas < 3:
        return [value]
    if items.group(value) and not (alone and commas > 1):
        return [value]
    return [name for part in _SEPARATED.split(value) for name in _at_commas(part)]


def _at_commas(text: str) -> list[str]:
    pieces = [piece.strip() for piece in re.split(r",(?! *(?:[JS]r\b|II))", text) if piece.strip()]
    pieces = [p for p in pieces if not items.are_degrees(p, others_have_some=False) or len(p) < 5]
    whole = sum(" " in piece and not re.fullmatch(r"(?:\w\W+)+\w?", piece) for piece in pieces)
    if whole == len(pieces) or (len(pieces) > 2 and whole > len(pieces) * 0.7):
        return pieces
    if len(pieces) % 2:
        return [text]
    return [f"{family}, {given}" for family, given in zip(pieces[::2], pieces[1::2], strict=True)]


def _without_repeats(values: list[str]) -> list[str]:
    """Templates print the whole list twice, or each name twice."""
    for times in (4, 3, 2):
        size = len(values) // times
        if size and values[:size] * times == values:
            return values[:size]
    return values[::2] if values[::2] == values[1::2] else values

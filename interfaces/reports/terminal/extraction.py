"""Show the author list that was read from one page, with its evidence."""

from collections.abc import Iterator

import msgspec

from byline.authors.extraction import Evidence, Extraction
from interfaces.reports.figures import figure
from interfaces.reports.files.json_result import range_fields


def extraction_json(found: Extraction) -> bytes:
    count = range_fields(found.as_author_list().count) if found.authors else None
    entry = msgspec.to_builtins(found) | {"authors": list(map(str, found.authors))}
    return msgspec.json.encode(entry | {"author_count": count}) + b"\n"


def extraction_lines(found: Extraction) -> Iterator[str]:
    if not found.authors and not found.groups:
        yield f"No author list was found. {found.evidence.note}"
        return
    yield from (f"{place:>4}  {name}" for place, name in enumerate(found.authors, 1))
    yield from (f"      {group} (a group)" for group in found.groups)
    yield ""
    unlisted = found.groups and not found.members_listed
    remark = ", since a group's members are not listed" if unlisted else ""
    yield f"Authors:  {figure(found.as_author_list().count)}{remark}"
    # Rounding up would show a certainty that no model has.
    chance = f" (confidence {min(found.confidence, 0.999):.1%})" if found.confidence else ""
    yield f"Complete: {'yes' if found.complete else 'no'}{chance}"
    yield f"Method:   {found.method}"
    yield from (f"{label + ':':<10}{text}" for label, text in labelled_evidence(found.evidence))


def labelled_evidence(evidence: Evidence) -> list[tuple[str, str]]:
    parts = {"XPath": evidence.xpath, "EREG": evidence.ereg, "GREG": evidence.greg}
    parts |= {"Text": evidence.text, "Note": evidence.note}
    return [(label, text) for label, text in parts.items() if text]

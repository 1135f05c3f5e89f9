"""Are oversize files refused quickly, and does reading grow with the file?

Each file is simulated, just past its limit, and read under a cap of 5 CPU seconds and 512 MB.
"""

import asyncio
import io
import zipfile
from types import SimpleNamespace

from benchmarks.inputs import simulated
from benchmarks.inputs.files import listings, members
from benchmarks.rig import costs
from byline.sources.formats import bibtex_syntax
from byline.sources.replies import Reply
from byline.sources.tables import delimited, reader, sheets
from crawler.spiders import service as paging


def packed(size):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(size))
    return out.getvalue()


def nested(depth):
    return f"@article{{k, title={'{' * depth}Tides{'}' * depth}}}".encode()


def doubling_macros():
    doubled = "".join(f"@string{{m{n + 1} = m{n} # m{n}}}\n" for n in range(18))
    return f"@string{{m0 = {{abc}}}}\n{doubled}{'@article{k, title = m18}' * 100}".encode()


def list_that_states(total):
    async def fetch(*_, **__):
        return SimpleNamespace(body=b"")

    service = SimpleNamespace(label="A service", fetch=fetch, read=lambda _: Reply((), "2", total))
    asyncio.run(paging.whole_list(service, "/works", lambda _: {}, 100))


def export(label):
    return lambda size: next(data for name, data in simulated.exports(size) if name == label)


def measure():
    rows, broken, wide = reader.MAX_ROWS, delimited.MAX_BROKEN_ROWS, sheets.MAX_CELLS // 100_000
    for limit, make in {
        f"A file over {reader.MAX_BYTES // 10**6} MB": lambda: bytes(reader.MAX_BYTES + 1),
        f"Over {rows:,} rows": lambda: b"name\n" + b"Ada Bruni\n" * rows,
        f"Over {sheets.MAX_CELLS:,} cells": lambda: b"name" + b",x" * wide + b"\nAda" * 100_000,
        f"Over {reader.TITLE_ROWS} rows above the header": lambda: b"x\n" * rows + b"name\nAda",
        f"Over {broken:,} rows with an unclosed quote": lambda: b"name,id\n" + b'"a,"b"\n' * 9999,
        f"A workbook that unpacks to over {sheets.MAX_PACKING_RATIO} times its size": lambda: (
            packed(50_000_000)
        ),
    }.items():
        yield costs.refusal(limit, make, members)
    depth = bibtex_syntax.MAX_NESTING
    yield costs.refusal(f"BibTeX braces over {depth} deep", lambda: nested(depth + 2), listings)
    yield costs.refusal("BibTeX macros that grow the file tenfold", doubling_macros, listings)
    most = paging.MOST_WORKS
    yield costs.refusal(f"A service's list of over {most:,}", lambda: most + 1, list_that_states)

    def roster(size):
        return simulated.table(simulated.roster(size))

    yield costs.growth("Roster of {}", roster, members, 6000)
    for label in ("Scopus CSV", "BibTeX"):
        yield costs.growth(f"{{}} papers, {label}", export(label), listings, 1000)

"""Are untidy BibTeX and RIS files read rightly?

A simulated file is changed in one way at a time, and must give each title and number of authors, or
report the damaged record. We chose the changes, so this is a fit.
"""

import io
import logging
import re

import bibtexparser
import rispy
from bibtexparser.middlewares.names import split_multiple_persons_names

from benchmarks.inputs import simulated
from benchmarks.rig import Figure
from byline.sources.files import read_files

PAPERS = 20
ANY_TEXT = {
    "Windows line ends": lambda text: text.replace("\n", "\r\n"),
    "old Mac line ends": lambda text: text.replace("\n", "\r"),
    "a title above": lambda text: "My papers, 2026\n\n" + text,
    "two files joined": lambda text: re.sub(r"\n(?=@article\{k9|TY)", "\n\ufeff", text, count=1),
    "a download that broke off": lambda text: text[:-20],
}
BIBTEX = {
    "a repeated key": lambda text: text.replace("{k1,", "{k0,"),
    "a repeated field": lambda text: text.replace("  year=", "  note={a}, note={b}, year=", 1),
    "fields in capitals": lambda text: text.replace("title=", "TITLE="),
    "authors parted by semicolons": lambda text: text.replace(" and ", "; "),
    "a lost closing brace": lambda text: text.replace("\n}\n", "\n", 1),
}
RIS = {
    "one space after tags": lambda text: text.replace("  - ", " - "),
    "older tags": lambda text: text.replace("TI  -", "T1  -").replace("AU  -", "A1  -"),
    "indented lines": lambda text: text.replace("\n", "\n "),
    "authors on one line": lambda text: re.sub(r"(?<=\w)\nAU  - (?=.*\n)", _joined, text),
    "a lost end of record": lambda text: text.replace("ER  - \n", "", 1),
}


def _joined(match):
    line = match.string[: match.start()].rpartition("\n")[2]
    return "; " if line.startswith("AU") else match[0]


def ours(text):
    (found,) = read_files([("file", text.encode())])
    return [(each.title, len(each.authors.people)) for each in found.listings], found.whole


def as_opened(text):
    """Give a peer the text as `open` would, with every kind of line end made a newline."""
    return io.StringIO(text, newline=None).read()


def by_bibtexparser(text):
    """It sets aside an entry with a repeated key or field, but still reads it, so that counts."""
    papers, whole = [], True
    for block in bibtexparser.parse_string(as_opened(text)).blocks:
        entry = getattr(block, "ignore_error_block", block)
        whole &= entry is not None
        if fields := {f.key.lower(): f.value for f in getattr(entry, "fields", ())}:
            title, authors = (re.sub(r"^\{(.*)\}$", r"\1", fields[k]) for k in ("title", "author"))
            papers.append((title, len(split_multiple_persons_names(authors))))
    return papers, whole


def by_rispy(text):
    def paper(record):
        authors = record.get("authors") or record.get("first_authors", ())
        return record.get("title") or record.get("primary_title"), len(authors)

    return list(map(paper, rispy.loads(as_opened(text)))), True


def failures(read, text, changes):
    clean, _ = read(text)
    assert len(clean) == PAPERS
    for name, change in changes.items():
        try:
            papers, whole = read(change(text))
        except Exception:
            papers, whole = [], True
        damaged = "lost" in name or "broke off" in name
        told = damaged and not whole and len(papers) == len(clean) - 1 and set(papers) < set(clean)
        if papers != clean and not told:
            yield name


def measure():
    logging.disable()  # bibtexparser logs each damaged entry.
    files = dict(simulated.exports(PAPERS))
    for label, own, name, peer in (
        ("BibTeX", BIBTEX, "bibtexparser", by_bibtexparser),
        ("RIS", RIS, "rispy", by_rispy),
    ):
        changes = ANY_TEXT | own
        mine, theirs = (
            list(failures(read, files[label].decode(), changes)) for read in (ours, peer)
        )
        yield Figure(
            f"{label}, of {len(changes)} changes",
            f"{len(changes) - len(mine)} right",
            f"{name} {len(changes) - len(theirs)} right",
        )

"""How well are PDFs classified, and their headers read?

Classification is cross-validated, but its features were revised after one such validation, so it is
partly a fit. Headers are from test articles, mostly in computing, and are right at a similarity of
0.8. Some labels are model-labelled. The accuracy of PDFs' reference lists is unknown.
"""

import os
import re
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import pypdfium2
from rapidfuzz.distance import Levenshtein
from sklearn.metrics import f1_score
from sklearn.model_selection import GroupKFold

from benchmarks.rig import Figure, data
from byline.documents.pdf import extract_authors_from_pdf, read_document
from byline.documents.pdf.article import is_article
from byline.documents.pdf.engine_process import load, stop_engine
from byline.names.comparing import family_key
from byline.names.folding import fold
from byline.names.parsing import parse_name
from byline.sources.formats.bibtex_syntax import from_latex
from training.articles import features_of, fit, records

Record = dict[str, Any]


def fuzzy(found: str | None, true: str) -> bool:
    return Levenshtein.normalized_similarity(fold(found or ""), fold(true)) >= 0.8


def true_names(record: Record) -> list[str]:
    return [from_latex(name) for name in record["authors"]]


def surnames(names: Sequence[object]) -> list[str]:
    return [family_key(parse_name(str(name))) for name in names]


def same_people(found: Sequence[object], record: Record) -> bool:
    """As many people, each with the right surname in the right place."""
    true = surnames(true_names(record))
    return len(found) == len(true) and all(map(fuzzy, surnames(found), true))


def whole_text(pdf: bytes) -> str:
    with pypdfium2.PdfDocument(pdf) as document:
        return "\n".join(page.get_textpage().get_text_range() for page in document)


def largest_type(pdf: bytes) -> str:
    page = load(pdf).pages[0]
    lines = [line for line in page.lines if line.y < 0.6 * page.height and len(line.text) > 3]
    size = max((line.size for line in lines), default=0)
    return " ".join(line.text for line in lines if line.size > size - 0.3)


def classification(every: list[Record]) -> Figure:
    rows, labels = [features_of(r["pdf"]) for r in every], [r["article"] for r in every]
    found = [False] * len(every)
    for train, test in GroupKFold(5).split(rows, labels, [r["repo"] for r in every]):
        weights = fit([rows[at] for at in train], [labels[at] for at in train])
        for at in test:
            found[at] = is_article(rows[at], weights)
    rule = [bool(re.search("references|bibliography", whole_text(r["pdf"]), re.I)) for r in every]
    return Figure(
        f"Article or not, F1 on {len(every)} files",
        f"{f1_score(labels, found):.3f}",
        f"a keyword {f1_score(labels, rule):.3f}; target 0.96",
    )


def headers(articles: list[Record]) -> Iterator[Figure]:
    right: Counter[str] = Counter()
    for record in articles:
        document = read_document(record["pdf"])
        right["title"] += fuzzy(document.title, record["title"])
        right["largest"] += fuzzy(largest_type(record["pdf"]), record["title"])
        found, true = surnames(document.authors), surnames(true_names(record))
        right["authors"] += fuzzy(" ".join(found), " ".join(true))
        if record["abstract"]:
            right["with abstract"] += 1
            right["abstract"] += fuzzy(document.abstract, record["abstract"])
    of_all, largest = f"of {len(articles)}", f"largest type {right['largest']}"
    yield Figure("Titles right", f"{right['title']} {of_all}", f"{largest}; target 98%")
    yield Figure("Authors' surnames right", f"{right['authors']} {of_all}", "target 96%")
    abstracts = f"{right['abstract']} of {right['with abstract']}"
    yield Figure("Abstracts right", abstracts, "target 90%")


def completion(articles: list[Record], every: list[Record]) -> Iterator[Figure]:
    """The first author is the only seed, which is the least that a source gives."""
    complete = wrong = strangers = 0
    for at, record in enumerate(articles):
        seeds, title = true_names(record)[:1], record["title"]
        found = extract_authors_from_pdf(record["pdf"], seeds, title=title)
        complete += found.complete
        wrong += found.complete and not same_people(found.authors, record)
        other = [r for r in every if r["repo"] == record["repo"] and r is not record] or every[:1]
        pdf = other[at % len(other)]["pdf"]
        strangers += extract_authors_from_pdf(pdf, seeds, title=title).complete
    count = len(articles)
    given = "Author lists called complete"
    yield Figure(given, f"{complete} of {count}, {wrong} wrongly")
    yield Figure("The same, from another paper's PDF", f"{strangers} of {count}")


def a_second(job: Callable[[bytes], object], some: list[Record]) -> float:
    """In CPU time. PDFium's process counts once it has ended."""

    def cpu_seconds() -> float:
        stop_engine()
        return time.process_time() + sum(os.times()[2:4])

    start = cpu_seconds()
    for record in some:
        job(record["pdf"])
    return len(some) / (cpu_seconds() - start)


def measure():
    data("pdf-documents")
    every = records()
    tested = [record for record in every if record["split"] == "test"]
    articles = [record for record in tested if record["article"]]
    yield classification(every)
    yield from headers(articles)
    yield from completion(articles, every)
    ours, bare = a_second(read_document, tested), a_second(whole_text, tested)
    beside = f"PDFium's text {bare:.0f}; target 20"
    yield Figure("PDFs a second", f"{ours:.0f}", beside)
    whole = a_second(lambda pdf: read_document(pdf).references, tested[::4])
    yield Figure("The same, with references", f"{whole:.0f}")

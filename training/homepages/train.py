"""Rebuild the homepage classifier and link scorer: python -m training.homepages

`train(without="texas")` gives a model that has seen no page of that WebKB university.
Only dev splits are read. Each view is fitted on the labelled pages; the verdict is fitted on what
the views say of sites that they have not seen.
"""

import gzip
import html
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from byline.documents.homepages import HomepageModel
from byline.documents.homepages.classify import (
    CONSTANT,
    CONTENT_VIEW,
    MODEL_FILE,
    URL_VIEW,
    Views,
    verdict_inputs,
    views_of,
)
from byline.documents.homepages.content_features import HomepageSign
from byline.documents.homepages.page import WebPage
from byline.documents.homepages.url_features import split_address, url_features
from byline.learning.hashing import hash32
from byline.learning.linear import SLOTS, Weights, slot_of, slots_of
from training.data import DATA, rows
from training.homepages.data import belongs_to, host_of, pages
from training.homepages.links import directory_links, train_links
from training.homepages.regression import Example, fit

FOLDS = 5
URL_C, CONTENT_C = 0.5, 1.0
WEIGHTS = {
    "webkb": 0.2,
    "modern": 1.5,
    "modern as text": 0.7,
    "faculty": 1.2,
    "menus": 0.5,
    "papers": 0.4,
    "linked": 0.3,
}
NEGATIVE_SIGNS = list(HomepageSign)[list(HomepageSign).index(HomepageSign.NAMELESS_TITLE) :]
"""Their weights are kept negative and the others positive, so each can be shown as a reason."""
MOST_PER_SITE = 12
"""A site's pages of one class share a template, and together weigh no more than this many."""


class Labelled(NamedTuple):
    url: str
    views: Views
    label: bool
    source: str
    site: str
    weight: float = 1.0


def as_page(text: str) -> str:
    return html.escape(text, quote=False)


def site_name(url: str) -> str:
    address = split_address(url)
    return "/".join([address.host, *(step for step in address.steps[:1] if step[0] == "~")])


def sources() -> Iterator[tuple[str, str, str | bytes, bool]]:
    # WebKB's "staff" are researchers and secretaries alike, and so are neither class.
    for row in pages("webkb"):
        if row["category"] != "staff":
            yield "webkb", row["url"], row["html"], row["homepage"]
    for place, row in enumerate(pages("faculty-text", "dev")):
        # These have lost their titles, and some universities give every profile the same one.
        title = "" if place % 10 else "<title>Faculty profile</title>"
        yield "faculty", row["url"], title + as_page(row["text"]), True
    for row in pages("modern", "dev"):
        yield "modern", row["url"], row["html"], row["homepage"]
        # The faculty pages are bare text with their menus; neither may become a sign of a homepage.
        page = WebPage(row["html"])
        yield "modern as text", row["url"], as_page(page.whole_text), row["homepage"]
        if row["kind"] == "directory":
            menus = " ".join(anchor.text for anchor in page.anchors if anchor.in_menu)
            yield "menus", row["url"], as_page(menus), False
    cases = {case["page"]: case for case in rows("author-pages/cases.jsonl")}
    for name, case in cases.items():
        if case["url"] and not case["many_papers"]:
            saved = (DATA / "author-pages" / "pages" / f"{name}.html.gz").read_bytes()
            yield "papers", case["url"], gzip.decompress(saved), False


@cache
def labelled_pages() -> list[Labelled]:
    found = [
        Labelled(url, views_of(url, WebPage(markup)), label, source, site_name(url))
        for source, url, markup, label in sources()
    ]
    sizes = Counter((page.source, page.site, page.label) for page in found)
    weighed = []
    for page in found:
        size = 1 if page.source == "webkb" else sizes[page.source, page.site, page.label]
        weighed.append(page._replace(weight=WEIGHTS[page.source] * min(1, MOST_PER_SITE / size)))
    return weighed


@cache
def linked_addresses() -> list[Example]:
    """What today's directories link to shows the URL view today's addresses, of both classes."""
    links = {link.url: link for link in directory_links()}.values()
    return [
        Example(slots_of(url_features(x.url)), x.to_homepage, WEIGHTS["linked"] * x.weight, x.site)
        for x in links
    ]


def fit_views(known: Sequence[Labelled]) -> tuple[Weights, Weights]:
    urls = [Example(page.views.url, page.label, page.weight, page.site) for page in known]
    texts = [Example(p.views.content, p.label, p.weight, host_of(p.url)) for p in known]
    return fit(urls + linked_addresses(), URL_C), fit(texts, CONTENT_C)


def fold_of(page: Labelled) -> int:
    return hash32(page.site) % FOLDS


def unseen_inputs(known: Sequence[Labelled]) -> list[dict[str, float]]:
    """The verdict's inputs for each page, from views that were fitted without its site."""
    fitted = [fit_views([p for p in known if fold_of(p) != fold]) for fold in range(FOLDS)]
    inputs = []
    for page in known:
        (url, content), views = fitted[fold_of(page)], page.views
        inputs.append(
            verdict_inputs(url.log_odds(views.url), content.log_odds(views.content), views)
        )
    return inputs


def fit_verdict(known: Sequence[Labelled], inputs: list[dict[str, float]]) -> Weights:
    names = [CONSTANT, URL_VIEW, CONTENT_VIEW, *HomepageSign]
    values = np.array([[row.get(name, 0.0) for name in names] for row in inputs])
    labels = np.array([page.label for page in known])
    shares = np.array([page.weight for page in known])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = values @ weights
        total = shares @ (np.logaddexp(0, odds) - labels * odds) + weights @ weights / 2
        return total, values.T @ (shares * (expit(odds) - labels)) + weights

    bounds = [(None, None)] + [
        (None, 0) if name in NEGATIVE_SIGNS else (0, None) for name in names[1:]
    ]
    fitted = minimize(loss, np.zeros(len(names)), jac=True, bounds=bounds).x
    weights = np.zeros(SLOTS)
    for name, weight in zip(names, fitted, strict=True):
        weights[slot_of(name)] = weight
    return Weights.rounded(weights.tolist())


def train(without: str | None = None) -> HomepageModel:
    """`without` is cornell, texas, washington or wisconsin."""
    known = [p for p in labelled_pages() if not belongs_to(p.url, without)]
    verdict = fit_verdict(known, unseen_inputs(known))
    return HomepageModel(*fit_views(known), verdict, *train_links(without))


def main() -> None:
    path = MODEL_FILE.path
    print(f"Wrote {path.write_bytes(train().to_bytes()):,} bytes to {path.name}")

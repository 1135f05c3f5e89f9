"""The link scorer's training, which training/homepages/train.py runs.

WebKB's links are labelled by the pages that they lead to. Today's sites are known only by their
lists of people (dev split), whose links are model-labelled by rule: a name in the body leads to a
homepage, a menu entry does not, and one that announces people leads to a directory.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from byline.documents.homepages.addresses import page_key
from byline.documents.homepages.links import LinkContext, followable_links, link_features
from byline.documents.homepages.page import WebPage
from byline.documents.homepages.url_features import split_address
from byline.documents.homepages.vocabulary import CUES, Cue
from byline.learning.linear import Weights, slots_of
from byline.names.folding import words
from training.data import Row
from training.homepages.data import UNIVERSITIES, Site, belongs_to, host_of, pages, site_of
from training.homepages.regression import Example, fit

FEWEST_LISTED = 8
"""A page that links to this many homepages is a directory."""
DIRECTORY_WEIGHT = 10.0
INVERSE_PENALTY = 0.3


class LabelledLink(NamedTuple):
    url: str
    slots: set[int]
    to_homepage: bool | None
    to_directory: float | None
    """From 0 to 1: a page that links to a few homepages is partly a directory."""
    weight: float
    site: str


def train_links(without: str | None = None) -> tuple[Weights, Weights]:
    links = [*directory_links(), *department_links(without)]
    for university in UNIVERSITIES:
        if university != without:
            links += _links_of(university)
    return fit_links(links)


@cache
def _links_of(university: str) -> list[LabelledLink]:
    return list(site_links(site_of(university)))


def fit_links(links: list[LabelledLink]) -> tuple[Weights, Weights]:
    homepages = [Example(x.slots, x.to_homepage, x.weight, x.site) for x in links]
    directories = [
        Example(x.slots, label, x.weight * share, x.site)
        for x in links
        if x.to_directory is not None
        for label, share in ((True, DIRECTORY_WEIGHT * x.to_directory), (False, 1 - x.to_directory))
        if share
    ]
    return fit([e for e in homepages if e.label is not None], INVERSE_PENALTY), fit(
        directories, INVERSE_PENALTY
    )


def described(row: Row) -> list[tuple[LinkContext, set[int]]]:
    page = WebPage(row["html"])
    seen = followable_links(row["url"], page)
    features = link_features(row["url"], page, seen, row["homepage"])
    return list(zip(seen, map(slots_of, features), strict=True))


def site_links(site: Site) -> Iterator[LabelledLink]:
    links = {
        key: [pair for pair in described(row) if belongs_to(pair[0].url, site.university)]
        for key, row in site.pages.items()
    }
    targets = {key: {page_key(link.url) for link, _ in pairs} for key, pairs in links.items()}
    homepages = {key for key, row in site.pages.items() if row["homepage"]}
    listed = {key: len(targets[key] & homepages) for key in targets}
    lists = {key: min(1.0, count / FEWEST_LISTED) ** 2 for key, count in listed.items()}
    # A link in every footer is one fact, not a thousand.
    copies = Counter(page_key(link.url) for pairs in links.values() for link, _ in pairs)
    for source, pairs in links.items():
        for link, slots in pairs:
            key = page_key(link.url)
            # Many homepages were not saved, so a name's dead link is no counter-example.
            is_home = None if key not in site.pages and link.name else key in homepages
            is_list = lists.get(key, None if announces_people(link) else 0.0)
            group = "/".join(source.split("/")[:3])
            yield LabelledLink(link.url, slots, is_home, is_list, copies[key] ** -0.5, group)


def department_links(without: str | None) -> Iterator[LabelledLink]:
    """Other departments' front pages, whose links to people are known only by their words."""
    for row in pages("webkb"):
        is_other = row["university"] == "misc" and not belongs_to(row["url"], without)
        for link, slots in described(row) if is_other and row["category"] == "department" else ():
            if not link.name:
                yield LabelledLink(
                    link.url, slots, False, announces_people(link), 0.3, host_of(row["url"])
                )


def directory_links() -> Iterator[LabelledLink]:
    for row in pages("modern", "dev"):
        if row["kind"] != "directory":
            continue
        pairs, site = described(row), host_of(row["url"])
        named = {link.url for link, _ in pairs if link.name and not link.anchor.in_menu}
        if len(named) < FEWEST_LISTED:
            continue
        menu = [pair for pair in pairs if pair[0].anchor.in_menu and not pair[0].name]
        for link, slots in pairs:
            if link.url in named and split_address(link.url).steps:
                yield LabelledLink(link.url, slots, True, False, min(1, 15 / len(named)), site)
        for link, slots in menu:
            is_list = announces_people(link)
            yield LabelledLink(link.url, slots, False, is_list, min(1, 30 / len(menu)), site)


def announces_people(link: LinkContext) -> bool:
    """A short label that ends in a word for people, such as "Academic staff"."""
    said = words(link.anchor.text)
    if not 0 < len(said) < 5 or "for" in said or said in (["students"], ["current", "students"]):
        return False
    return CUES.get(said[-1]) is Cue.PEOPLE

"""Read one page of a focused crawl: classify it, and score its links by where they may lead."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache
from math import sqrt

from byline.documents.homepages.addresses import canonical, page_key
from byline.documents.homepages.classify import (
    THRESHOLD,
    HomepageModel,
    Views,
    judge,
    shipped_model,
    views_of,
)
from byline.documents.homepages.owner import names_in, spells_name
from byline.documents.homepages.page import Anchor, WebPage
from byline.documents.homepages.url_features import split_address, step_pattern, url_features
from byline.documents.homepages.vocabulary import CUES, Cue, is_common_word
from byline.learning.linear import probability, slots_of
from byline.names.folding import words
from byline.sources.identifiers import guess_person_id


@dataclass(frozen=True, slots=True)
class LinkContext:
    url: str
    anchor: Anchor
    name: str
    """The person whom the link's text names, if the text is little more than a name."""


def link_contexts(url: str, page: WebPage) -> list[LinkContext]:
    """The page's links to other web pages and files, with their canonical addresses."""
    own = canonical(url) or url
    base = (page.base and canonical(page.base, own)) or own
    targets = {href: canonical(href, base) for href in {anchor.href for anchor in page.anchors}}
    own_key = page_key(own)
    return [
        LinkContext(target, anchor, name_in_label(anchor.text))
        for anchor in page.anchors
        if (target := targets[anchor.href]) and page_key(target) != own_key
    ]


@lru_cache(maxsize=1 << 14)
def name_in_label(text: str) -> str:
    """The name in "Ada Bruni", "Bruni, Ada" or "Prof. Dr. Ada Bruni, Lecturer"."""
    found = next(names_in(text[:80].replace(",", "", 1)), None)
    return found.text if found and found.start < 25 and found.likeness > 1 else ""


def link_features(
    url: str, page: WebPage, links: list[LinkContext], is_homepage: bool
) -> Iterator[list[str]]:
    """Yield each link's features, from its URL, its text and the page that it is on."""
    source = split_address(url)
    named = len({link.url for link in links if link.name})
    kind = "home" if is_homepage else "list" if named > max(4, len(links) / 5) else "other"
    of_page = [f"from {kind}", f"from depth {min(len(source.steps), 4)}"]
    of_page += _word_features("title", page.title, 8, classes_only=True)
    families = [_link_template(link.url) for link in links]
    sizes = Counter(families)
    named_in = Counter(family for family, link in zip(families, links, strict=True) if link.name)
    for link, family in zip(links, families, strict=True):
        anchor, target = link.anchor, split_address(link.url)
        shape = "name" if link.name else f"{min(len(anchor.text.split()), 5)} words"
        relation = _relation(source.host, source.steps, target.host, target.steps)
        siblings = f"{min(sizes[family].bit_length(), 5)} {3 * named_in[family] // sizes[family]}"
        features = [*of_page, *_address_features(link.url), f"siblings {siblings}"]
        features += [shape, f"{kind} {shape}", relation, f"{kind} {relation}"]
        features += _word_features("text", anchor.text, 8) + _word_features(
            "heading", anchor.heading, 6
        )
        features += _word_features("around", anchor.around, 12, classes_only=True)
        name = link.name or name_in_label(anchor.around)
        if name and target.steps and spells_name(target.query or target.steps[-1], name):
            features.append("spells the name")
        if anchor.in_menu:
            features.append("in menu")
        yield features


@lru_cache(maxsize=1 << 13)
def _address_features(url: str) -> list[str]:
    return url_features(url)


def _word_features(label: str, text: str, most: int, *, classes_only: bool = False) -> list[str]:
    parts = words(text)[:most]
    features = [f"{label} {CUES[word]}" for word in parts if word in CUES]
    if classes_only:
        return features
    if 0 < len(parts) < 4:
        features.append(f"{label} ends {CUES.get(parts[-1])}")
    return features + [f"{label} {w}" for w in parts if w in CUES or is_common_word(w)]


def _link_template(url: str) -> tuple[object, ...]:
    """Return a key that links made from one template, such as a directory's entries, share."""
    address = split_address(url)
    is_tilde = bool(address.steps) and step_pattern(address.steps[-1]).startswith("TILDE")
    return address.host, address.steps[:-1], is_tilde, address.query.partition("=")[0]


def _relation(host: str, steps: tuple[str, ...], to_host: str, to_steps: tuple[str, ...]) -> str:
    if host != to_host:
        return "other host"
    if to_steps == steps[: len(to_steps)]:
        return "upwards"
    if steps == to_steps[: len(steps)]:
        return "downwards"
    return "beside" if steps[:-1] == to_steps[:-1] else "across"


DIRECTORY_WEIGHT = 0.5
"""How much a list of people is worth beside a homepage.

The list's probability counts by its square root. So a certain homepage comes before a certain list,
but an unlikely list comes before an unlikely homepage.
"""

_PDF = re.compile(r"\.pdf$|/pdf/[^/]+$", re.I)
_NOT_A_PAGE = re.compile(
    r"\.(?:ps|eps|dvi|tex|bib|ris|txt|rtf|docx?|pptx?|xlsx?|od[tps]|csv|json|xml|rss|ics|vcf|css|js"
    r"|gif|jpe?g|png|svg|webp|bmp|tiff?|ico|xbm|mp[34g]|mpeg|mov|avi|wmv|webm|wav|au|zip|gz|tgz|tar"
    r"|bz2|xz|7z|rar|z|jar|exe|dmg|iso|java|class|cpp|py|ipynb)$",
    re.I,
)
_FULL_LIST = frozenset({"all", "full", "complete", "list", "more", "here"})


class LinkTarget(StrEnum):
    PAGE = "page"
    PUBLICATIONS = "publications"
    """A link from a homepage to its owner's list of publications."""
    PDF = "pdf"


@dataclass(frozen=True, slots=True)
class ScoredLink:
    url: str
    text: str
    priority: float
    """From 0 to 1: how soon a search for homepages should follow it."""
    leads: LinkTarget = LinkTarget.PAGE


@dataclass(frozen=True, slots=True)
class PageVisit:
    probability: float
    evidence: tuple[str, ...]
    links: tuple[ScoredLink, ...]
    """Each canonical link once, the best first. Images, archives and the like are left out."""
    views: Views = field(repr=False)

    @property
    def is_homepage(self) -> bool:
        return self.probability >= THRESHOLD

    @property
    def owner(self) -> str | None:
        """The name of a homepage's owner."""
        return self.views.owner.name if self.views.owner and self.is_homepage else None

    @property
    def publication_lists(self) -> tuple[ScoredLink, ...]:
        return tuple(link for link in self.links if link.leads is LinkTarget.PUBLICATIONS)

    @property
    def pdfs(self) -> tuple[ScoredLink, ...]:
        return tuple(link for link in self.links if link.leads is LinkTarget.PDF)


def visit(
    url: str, html: str | bytes, model: HomepageModel | None = None, *, charset: str | None = None
) -> PageVisit:
    """Classify a page and score its links. `url` is its address after any redirects."""
    model, page = model or shipped_model(), WebPage(html, charset)
    views = views_of(url, page)
    verdict = judge(views, model)
    seen = followable_links(url, page)
    best: dict[str, ScoredLink] = {}
    described = link_features(url, page, seen, verdict.is_homepage)
    for link, features in zip(seen, described, strict=True):
        leads = LinkTarget.PAGE
        if _is_pdf(link):
            leads = LinkTarget.PDF
        elif verdict.is_homepage and _lists_publications(url, link):
            leads = LinkTarget.PUBLICATIONS
        priority = 0.0 if leads is LinkTarget.PDF else _priority(features, model)
        if link.anchor.is_embedded and leads is not LinkTarget.PDF:
            priority = max(priority, probability(model.url.log_odds(views.url)))
        text = link.anchor.text
        if earlier := best.get(link.url):
            priority, text = max(priority, earlier.priority), earlier.text or text
            leads = earlier.leads if leads is LinkTarget.PAGE else leads
        best[link.url] = ScoredLink(link.url, text, priority, leads)
    links = tuple(sorted(best.values(), key=lambda link: -link.priority))
    return PageVisit(verdict.probability, verdict.reasons, links, views)


def followable_links(url: str, page: WebPage) -> list[LinkContext]:
    return [link for link in link_contexts(url, page) if not _NOT_A_PAGE.search(_path(link.url))]


def _priority(features: list[str], model: HomepageModel) -> float:
    slots = slots_of(features)
    homepage = probability(model.to_homepage.log_odds(slots))
    directory = probability(model.to_directory.log_odds(slots))
    return (homepage + DIRECTORY_WEIGHT * sqrt(directory)) / (1 + DIRECTORY_WEIGHT)


def _path(url: str) -> str:
    return url.partition("?")[0].split("/", 3)[-1]


def _is_pdf(link: LinkContext) -> bool:
    if _PDF.search(f"/{_path(link.url)}") or link.url.lower().endswith(".pdf"):
        return True
    return words(link.anchor.text) == ["pdf"]


def _announces_papers(label: list[str]) -> bool:
    """Whether these words are a heading such as "Selected publications", and not a book's title."""
    is_title = "books" in label and len(label) > 3
    return len(label) < 7 and not is_title and Cue.PAPERS in map(CUES.get, label)


def _lists_publications(url: str, link: LinkContext) -> bool:
    """Whether a link leads to the owner's own publications, and not to the department's."""
    home, target = split_address(url), split_address(link.url)
    said = words(link.anchor.text)
    if said and _FULL_LIST.issuperset(said):
        said = words(link.anchor.heading)[-3:] + words(link.anchor.around)[-3:]
    named = words(target.steps[-1]) if target.steps else []
    if not (_announces_papers(said) or _announces_papers(named)) or guess_person_id(link.url):
        return False
    folder = home.steps
    if home.extension and folder and any(step.startswith("~") for step in folder[:-1]):
        folder = folder[:-1]
    is_inside = target.host == home.host and target.steps[: len(folder)] == folder
    if is_inside and (not home.query or home.query in target.query):
        return True
    own = [word for word in words(home.query or "".join(home.steps[-1:])) if len(word) > 2]
    if own and own[-1] in words(link.url):
        return True
    is_sites_own = target.host == home.host and len(target.steps) <= len(home.steps)
    return not link.anchor.in_menu and not is_sites_own

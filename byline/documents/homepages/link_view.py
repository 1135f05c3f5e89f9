"""What is known of a link before it is followed: its address, its words and the page it is on."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from byline.documents.homepages.addresses import canonical, page_key
from byline.documents.homepages.owner import names_in, spells_name
from byline.documents.homepages.page import Anchor, WebPage
from byline.documents.homepages.url_view import split_address, step_pattern, url_features
from byline.documents.homepages.vocabulary import CUES, is_common_word
from byline.names.folding import words


@dataclass(frozen=True, slots=True)
class LinkContext:
    url: str
    anchor: Anchor
    name: str
    """The person that the link's text names, if it is little more than a name."""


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
    source = split_address(url)
    named = len({link.url for link in links if link.name})
    kind = "home" if is_homepage else "list" if named > max(4, len(links) / 5) else "other"
    of_page = [f"from {kind}", f"from depth {min(len(source.steps), 4)}"]
    of_page += _labelled("title", page.title, 8, classes_only=True)
    families = [_family(link.url) for link in links]
    sizes = Counter(families)
    named_in = Counter(family for family, link in zip(families, links, strict=True) if link.name)
    for link, family in zip(links, families, strict=True):
        anchor, target = link.anchor, split_address(link.url)
        shape = "name" if link.name else f"{min(len(anchor.text.split()), 5)} words"
        relation = _relation(source.host, source.steps, target.host, target.steps)
        siblings = f"{min(sizes[family].bit_length(), 5)} {3 * named_in[family] // sizes[family]}"
        features = [*of_page, *_address_features(link.url), f"siblings {siblings}"]
        features += [shape, f"{kind} {shape}", relation, f"{kind} {relation}"]
        features += _labelled("text", anchor.text, 8) + _labelled("heading", anchor.heading, 6)
        features += _labelled("around", anchor.around, 12, classes_only=True)
        name = link.name or name_in_label(anchor.around)
        if name and target.steps and spells_name(target.query or target.steps[-1], name):
            features.append("spells the name")
        if anchor.in_menu:
            features.append("in menu")
        yield features


@lru_cache(maxsize=1 << 13)
def _address_features(url: str) -> list[str]:
    return url_features(url)


def _labelled(label: str, text: str, most: int, *, classes_only: bool = False) -> list[str]:
    parts = words(text)[:most]
    features = [f"{label} {CUES[word]}" for word in parts if word in CUES]
    if classes_only:
        return features
    if 0 < len(parts) < 4:
        features.append(f"{label} ends {CUES.get(parts[-1])}")
    return features + [f"{label} {w}" for w in parts if w in CUES or is_common_word(w)]


def _family(url: str) -> tuple[object, ...]:
    """Links made from one template, such as a directory's entries, share this."""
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

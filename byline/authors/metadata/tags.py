"""Author lists that a page states for machines: meta tags, microdata and COinS."""

from collections.abc import Iterator
from functools import partial
from urllib.parse import parse_qsl

from byline.authors.candidates import CandidateList
from byline.authors.extraction import Evidence
from byline.authors.metadata.values import read_values
from byline.authors.page import HtmlDocument
from byline.authors.seeds import Seeds
from byline.html.parser import Element

# Each standard's author tags. Highwire: Google Scholar's inclusion guidelines; dc and dcterms: the
# DCMI metadata terms; the others are the repository programs' own.
AUTHOR_TAGS = {
    "citation_author": "Highwire",
    "citation_authors": "Highwire",
    "bepress_citation_author": "bepress",
    "eprints.creators_name": "EPrints",
    "wkhealth_authors": "Highwire",
    "dc.creator": "Dublin Core",
    "dc.creator.personalname": "Dublin Core",
    "dcterms.creator": "Dublin Core",
    "dc.contributor.author": "Dublin Core",
    "dc.contributor": "Dublin Core",
    "dcterms.contributor": "Dublin Core",
    "prism.author": "PRISM",
    "author": "HTML",
    "authors": "HTML",
    "article.author": "Open Graph",
    "name": "microdata",
}
_NEED_SEEDS = ("HTML", "Open Graph")
"""These as often name the site's maker."""
_IN_AUTHOR = "parent::*[@itemprop='author' or @itemprop='creator']"
TITLE_TAGS = (
    "citation_title",
    "bepress_citation_title",
    "eprints.title",
    "dc.title",
    "dcterms.title",
    "dc.title.alternative",
    "og.title",
    "twitter.title",
    "title",
)
_COINS = "//span[@class='Z3988']"


class Tags:
    """A page's meta tags by name, with "DC:Creator" and "dc.creator" as one."""

    def __init__(self, page: HtmlDocument) -> None:
        self._tags: dict[str, list[Element]] = {}
        for tag in page.root.getroottree().iter("meta"):
            name = tag.get("name") or tag.get("property") or tag.get("itemprop") or ""
            self._tags.setdefault(name.lower().replace(":", "."), []).append(tag)

    @property
    def names_a_paper(self) -> bool:
        return any(name in self._tags for name in TITLE_TAGS[:3])

    def paper_titles(self) -> list[str]:
        """The titles in bibliographic tags, which a site's own name is not put in."""
        return self.titles(TITLE_TAGS[:6])

    def titles(self, names: tuple[str, ...] = TITLE_TAGS) -> list[str]:
        """The titles that the page declares, the most specific first."""
        tags = (tag for name in names for tag in self._tags.get(name, ()))
        return [title for tag in tags if (title := tag.get("content", "").strip())]

    def readings(self, seeds: Seeds) -> Iterator[CandidateList]:
        for name, standard in AUTHOR_TAGS.items():
            tags = self._tags.get(name, [])
            if standard == "microdata":
                tags = [tag for tag in tags if tag.xpath(_IN_AUTHOR)]
            if tags and (seeds.people or standard not in _NEED_SEEDS):
                reading = read_values(_tag_values(tags), standard)
                if len(reading.names) == 2 == len(tags) + 1 and seeds.people:
                    _rejoin_unless(reading, seeds.people[0].is_spelled_in(reading.names[0]))
                if standard in _NEED_SEEDS and len(reading.names) == 1:
                    reading.distrust("its one source is a tag that often names the site's maker")
                reading.holder = tags[-1]
                reading.evidence = partial(_tag_evidence, tags, standard, reading.names)
                yield reading


def _rejoin_unless(reading: CandidateList, first_is_whole: bool) -> None:
    """Only a seed tells "García López, Juan Carlos" from "Ada Bruni, Carlo Dalla"."""
    if not first_is_whole and not any("," in name for name in reading.names):
        reading.names = [", ".join(reading.names)]


def read_selected(nodes: list[Element], people: int) -> CandidateList:
    """The list in the nodes that a metadata reading's XPath selects."""
    if nodes and nodes[0].tag != "meta":
        return _context_object(nodes[0])[1]
    reading = read_values(_tag_values(nodes), "")
    _rejoin_unless(reading, people > 1)
    return reading


def _tag_values(tags: list[Element]) -> list[str]:
    """A person with two institutions may get two tags, each followed by one institution."""
    values: list[str] = []
    for place, tag in enumerate(tags):
        value = tag.get("content", "")
        if not (values and value == values[-1] and _one_person(tags[place - 1], tag)):
            values.append(value)
    return values


def _one_person(first: Element, second: Element) -> bool:
    ours, theirs = _details(first), _details(second)
    return bool(ours) and ours != theirs and ours.get("orcid") == theirs.get("orcid")


def _details(tag: Element) -> dict[str, str]:
    details = {}
    for other in tag.itersiblings():
        name = other.get("name", "")
        if not name.startswith("citation_author_"):
            break
        details[name.removeprefix("citation_author_")] = other.get("content", "")
    return details


def _tag_evidence(tags: list[Element], standard: str, names: list[str]) -> Evidence:
    key = next(key for key in ("name", "property", "itemprop") if tags[0].get(key))
    tests = " or ".join(f"@{key}='{name}'" for name in sorted({t.get(key, "") for t in tags}))
    tests += f"][{_IN_AUTHOR}" * (standard == "microdata")
    return Evidence(xpath=f"//meta[{tests}]", text="; ".join(names[:200]))


def coins(document: HtmlDocument) -> Iterator[tuple[list[str], CandidateList]]:
    """The title and list in each OpenURL context object."""
    for place, span in enumerate(document.root.xpath(_COINS)[:2000], 1):
        title, reading = _context_object(span)
        quote = "; ".join(reading.names[:200])
        reading.evidence = partial(Evidence, xpath=f"({_COINS})[{place}]", text=quote)
        yield [title], reading


def _context_object(span: Element) -> tuple[str, CandidateList]:
    fields = parse_qsl(span.get("title", ""))
    known = dict(fields)
    names = [name for key, name in fields if key in ("rft.au", "rft.creator")]
    family = known.get("rft.aulast", "")
    if family and not any(family in name for name in names[:1]):
        names.insert(0, f"{family}, {known.get('rft.aufirst', '')}")
    reading = read_values(names, "COinS")
    if "rft.au" not in known and "rft.creator" not in known:
        reading.distrust("its one source has a field for the first author only")
    titles = (known.get(key) for key in ("rft.atitle", "rft.title", "rft.btitle"))
    return next(filter(None, titles), ""), reading

"""Order pages, such as a search's results, by how likely each is a named person's homepage."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from math import log

from byline.documents.homepages.classify import HomepageModel, judge, shipped_model, views_of
from byline.documents.homepages.owner import spells_name
from byline.documents.homepages.page import WebPage
from byline.documents.homepages.url_features import split_address
from byline.errors import BylineError
from byline.learning.linear import probability
from byline.learning.model_file import ModelFile
from byline.names.comparing import compatible, family_key
from byline.names.folding import words
from byline.names.parsing import parse_name

RANKING_FILE = ModelFile(__file__, "ranking.json")


@dataclass(frozen=True, slots=True)
class RankedPage:
    url: str
    score: float
    """From 0 to 1. It orders the pages for one name, but cannot tell namesakes apart."""
    owner: str | None


def rank_homepages(
    name: str, pages: Sequence[tuple[str, str | bytes]], model: HomepageModel | None = None
) -> list[RankedPage]:
    """Rank (url, html) pages, the best first. A title and a snippet can stand for the HTML."""
    if not words(name):
        raise BylineError("Give the name of the person whose homepage you want to find.")
    ranked, weights = [], _weights()
    for url, html in pages:
        features, owner = ranking_features(name, url, html, model or shipped_model())
        odds = sum(weights[feature] * value for feature, value in features.items())
        ranked.append(RankedPage(url, probability(odds), owner))
    return sorted(ranked, key=lambda page: (-page.score, len(page.url), page.url))


def ranking_features(
    name: str, url: str, html: str | bytes, model: HomepageModel
) -> tuple[dict[str, float], str | None]:
    """The page's features for this name, and the name of its owner."""
    page, sought, places = WebPage(html), parse_name(name), split_address(url).places
    views = views_of(url, page)
    chance = min(max(judge(views, model).probability, 0.002), 0.998)
    owner = views.owner.name if views.owner else None
    is_theirs = owner is not None and compatible(parse_name(owner), sought)
    spelled = [spells_name(place, str(sought)) for place in places]
    family = family_key(sought)
    features = {
        "constant": 1.0,
        "homepage odds": log(chance / (1 - chance)) / 4,
        "their page": is_theirs,
        "their homepage": is_theirs * chance,
        "another's page": owner is not None and not is_theirs,
        "name in title": family in words(page.title),
        "name opens text": family in words(page.text[:300]),
        "name in address": any(spelled),
        "name ends address": spelled[-1],
        "own site": len(places) == 1 or (len(places) == 2 and places[1].startswith("~")),
        "depth": min(len(places), 6) / 3,
    }
    return {feature: float(value) for feature, value in features.items()}, owner


@cache
def _weights() -> dict[str, float]:
    return dict(RANKING_FILE.read_json())

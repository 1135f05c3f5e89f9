"""Tell researchers' homepages from other pages, and steer a crawl towards them."""

from byline.documents.homepages.addresses import Trap, Traps, canonical, page_key
from byline.documents.homepages.classify import (
    HomepageModel,
    HomepageVerdict,
    homepage_probability,
    is_homepage,
    judge_page,
    shipped_model,
)
from byline.documents.homepages.co_training import co_train
from byline.documents.homepages.links import LinkTarget, PageVisit, ScoredLink, visit
from byline.documents.homepages.ranking import RankedPage, rank_homepages

__all__ = [
    "HomepageModel",
    "HomepageVerdict",
    "LinkTarget",
    "PageVisit",
    "RankedPage",
    "ScoredLink",
    "Trap",
    "Traps",
    "canonical",
    "co_train",
    "homepage_probability",
    "is_homepage",
    "judge_page",
    "page_key",
    "rank_homepages",
    "shipped_model",
    "visit",
]

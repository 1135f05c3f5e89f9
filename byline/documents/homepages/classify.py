"""Decide whether a page is one researcher's homepage, and give the reasons.

Two linear models, called views, score the URL and the content. A third combines their scores with
the signs in `content_features`.
"""

from dataclasses import dataclass
from functools import cache

from byline.documents.homepages.addresses import canonical
from byline.documents.homepages.content_features import HomepageSign, content_features, signs_of
from byline.documents.homepages.owner import OPENING_LENGTH, Owner, find_owner, names_in
from byline.documents.homepages.page import WebPage
from byline.documents.homepages.url_features import url_features
from byline.learning.linear import Weights, pack_weights, probability, slots_of, unpack_weights
from byline.learning.model_file import ModelFile

MODEL_FILE = ModelFile(__file__, "model.bin")
_LABEL = b"byline homepages 1\n"


@dataclass(frozen=True, slots=True)
class HomepageModel:
    url: Weights
    content: Weights
    verdict: Weights
    """Combines the scores of the two views with the page's signs."""
    to_homepage: Weights
    """Whether a link leads to a homepage."""
    to_directory: Weights
    """Whether a link leads to a list of people."""

    def to_bytes(self) -> bytes:
        tables = (self.url, self.content, self.verdict, self.to_homepage, self.to_directory)
        return pack_weights(_LABEL, tables)

    @classmethod
    def from_bytes(cls, data: bytes) -> "HomepageModel":
        return cls(*unpack_weights(_LABEL, data, 5))


@cache
def shipped_model() -> HomepageModel:
    """The model that training/homepages/train.py builds."""
    return HomepageModel.from_bytes(MODEL_FILE.read_bytes())


THRESHOLD = 0.5
URL_VIEW, CONTENT_VIEW, CONSTANT = "url view", "content view", "constant"
MAX_VIEW_LOG_ODDS = 6.0
"""Each view's score is capped at this, so that one view cannot outweigh all other evidence."""

_VIEW_PHRASES = {
    URL_VIEW: ("its address is unlike a homepage's", "its address is like a homepage's"),
    CONTENT_VIEW: ("its wording is unlike a homepage's", "its wording is like a homepage's"),
}
_MAX_REASONS = 4


@dataclass(frozen=True, slots=True)
class HomepageVerdict:
    probability: float
    reasons: tuple[str, ...]
    """The strongest facts that support the verdict, as phrases for the user."""

    @property
    def is_homepage(self) -> bool:
        return self.probability >= THRESHOLD


@dataclass(frozen=True, slots=True)
class Views:
    """The features of a page. They are all that the classifier needs to keep of it."""

    url: tuple[int, ...]
    content: tuple[int, ...]
    signs: tuple[HomepageSign, ...]
    owner: Owner | None


def is_homepage(url: str, html: str | bytes) -> bool:
    """Whether this is the front page of one researcher's site, or their profile in a directory."""
    return judge_page(url, html).is_homepage


def homepage_probability(url: str, html: str | bytes, model: HomepageModel | None = None) -> float:
    return judge_page(url, html, model).probability


def judge_page(
    url: str, html: str | bytes, model: HomepageModel | None = None, *, charset: str | None = None
) -> HomepageVerdict:
    """Return the probability that the page is a homepage, with the reasons."""
    return judge(views_of(url, WebPage(html, charset)), model or shipped_model())


def views_of(url: str, page: WebPage) -> Views:
    url = canonical(url) or url
    mentions = list(names_in(page.text[:OPENING_LENGTH]))
    owner = find_owner(page, url, mentions)
    return Views(
        tuple(slots_of(url_features(url))) if url else (),
        tuple(slots_of(content_features(page, mentions))),
        tuple(signs_of(page, url, owner, mentions)),
        owner,
    )


def verdict_inputs(url_odds: float, content_odds: float, views: Views) -> dict[str, float]:
    odds = {URL_VIEW: url_odds, CONTENT_VIEW: content_odds}
    capped = {
        view: max(-MAX_VIEW_LOG_ODDS, min(MAX_VIEW_LOG_ODDS, value)) for view, value in odds.items()
    }
    return capped | dict.fromkeys((CONSTANT, *views.signs), 1.0)


def judge(views: Views, model: HomepageModel) -> HomepageVerdict:
    content = model.content.log_odds(views.content)
    # A saved page may come without its address, and then its content is used for both views.
    url = model.url.log_odds(views.url) if views.url else content
    inputs = verdict_inputs(url, content, views)
    shares = {name: value * model.verdict.of(name) for name, value in inputs.items()}
    chance = probability(sum(shares.values()))
    del shares[CONSTANT]
    if not views.url:
        del shares[URL_VIEW]
    is_for = chance >= THRESHOLD
    agreeing = [name for name, share in shares.items() if share and (share > 0) == is_for]
    agreeing.sort(key=lambda name: -abs(shares[name]))
    reasons = [_VIEW_PHRASES[n][is_for] if n in _VIEW_PHRASES else str(n) for n in agreeing]
    return HomepageVerdict(chance, tuple(reasons[:_MAX_REASONS]))

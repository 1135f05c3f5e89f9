"""Adapt the homepage model to unlabelled pages by co-training.

Each view labels the pages that it is most confident about, and the other view learns from them. The
original training pages are not needed, because each weight is kept close to its starting value.
"""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random

from byline.documents.homepages.classify import HomepageModel, Views, judge, shipped_model, views_of
from byline.documents.homepages.page import WebPage
from byline.learning.linear import STEPS_PER_UNIT, Weights, feature_scale, probability

MOST_PAGES = 20_000
"""A larger crawl is sampled down to this many pages."""

_ROUNDS = 4
_SURE_ODDS = 2.0
_EPOCHS = 3
_STEP = 0.004
_MAX_SHIFT = 0.5

_Example = tuple[Sequence[int], bool]


def co_train(
    unlabelled: Iterable[tuple[str, str | bytes]], model: HomepageModel | None = None
) -> HomepageModel:
    """Return a model adapted to these (url, html) pages. Their order does not matter."""
    pool: dict[tuple[float, str], Views] = {}
    for url, html in unlabelled:
        pool[Random(url.encode(errors="replace")).random(), url] = views_of(url, WebPage(html))
        if len(pool) > 2 * MOST_PAGES:
            pool = {key: pool[key] for key in sorted(pool)[:MOST_PAGES]}
    return co_train_views(
        [pool[key] for key in sorted(pool)[:MOST_PAGES]], model or shipped_model()
    )


def co_train_views(pool: Sequence[Views], start: HomepageModel) -> HomepageModel:
    model = start
    # A view's label is used only if the first verdict agrees, so that its errors do not spread.
    verdicts = [judge(page, start).is_homepage for page in pool]
    for done in range(1, _ROUNDS + 1):
        share = done / _ROUNDS
        by_url = _most_confident([model.url.log_odds(page.url) for page in pool], verdicts, share)
        by_content = _most_confident(
            [model.content.log_odds(p.content) for p in pool], verdicts, share
        )
        model = replace(
            model,
            url=_retrain(start.url, [(pool[at].url, verdicts[at]) for at in by_content]),
            content=_retrain(start.content, [(pool[at].content, verdicts[at]) for at in by_url]),
        )
    return model


def _most_confident(odds: list[float], verdicts: list[bool], share: float) -> list[int]:
    """Return the indexes of the most confidently scored `share` of each class."""
    chosen: list[int] = []
    for side in (True, False):
        sign = 1 if side else -1
        sure = [at for at, v in enumerate(verdicts) if v == side and sign * odds[at] > _SURE_ODDS]
        sure.sort(key=lambda at: -sign * odds[at])
        chosen += sure[: round(share * len(sure))]
    return sorted(chosen)


def _retrain(prior: Weights, examples: list[_Example]) -> Weights:
    """Fit a logistic regression by gradient steps from `prior`, with both classes weighed alike."""
    positives = sum(label for _, label in examples)
    if not 0 < positives < len(examples):
        return prior
    class_weight = {True: len(examples) / positives, False: 1 / (1 - positives / len(examples))}
    shifts: dict[int, float] = {}
    first_odds = [prior.log_odds(slots) for slots, _ in examples]
    for _ in range(_EPOCHS):
        for (slots, label), first in zip(examples, first_odds, strict=True):
            scale = feature_scale(len(slots))
            odds = first + scale * sum([shifts.get(slot, 0.0) for slot in slots])
            step = _STEP * min(class_weight[label], 10.0) * scale * (label - probability(odds))
            if abs(step) > _STEP / 100:
                for slot in slots:
                    shifts[slot] = shifts.get(slot, 0.0) + step
    steps = array("h", prior.steps)
    for slot, shift in shifts.items():
        moved = steps[slot] + round(max(-_MAX_SHIFT, min(_MAX_SHIFT, shift)) * STEPS_PER_UNIT)
        steps[slot] = max(-(2**15), min(2**15 - 1, moved))
    return Weights(steps)

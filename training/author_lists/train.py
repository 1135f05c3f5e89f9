"""Rebuild the model that judges author lists: `python -m training.author_lists`.

The threshold comes from models that never saw the site or the template that they judge.
"""

import json
from collections import Counter

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.model_selection import GroupKFold

from byline.authors.judging.features import FEATURES, UNLESS_CONFIRMED
from byline.authors.judging.judge import MODEL_FILE, share_out
from training.author_lists.trials import all_trials, proposals

FOLDS = 5
MADE_WEIGHT = 0.2
"""What a changed or generated page counts for in fitting, beside a real one."""
MADE_SHARE = 0.03
"""Their share of all trials when the threshold is set, since real pages are seldom so hard."""
MOST_FALSE = 0.003
LEAST_THRESHOLD = 0.75
"""The readers were developed on these pages, so the pages alone would allow too low a threshold."""
PENALTY = 0.03
PRIOR = dict.fromkeys(
    ("page_owner", "repeated_names", "marked_as_other", "weak_source", "other_order"), -6.0
)
"""These risks are too rare in the pages to be learned, so they count unless the pages disagree."""
NOT_FITTED = (*UNLESS_CONFIRMED, "added_subtitle", "two_titled_entries")
"""These are narrow cases of wider risks, whose weights would shrink if these were fitted too."""
DECISIVE = (*NOT_FITTED, "other_entry", "button")
"""These weigh at least enough to leave open a list that has a label and an "and" in its favour."""
DECISIVE_WEIGHT = -8.0
PARTS = ("right", "whole")
_BOUNDS = {1: (0, None), -1: (None, 0), 0: (None, None)}
_COMMON_RISKS = ("weakest_name", "weakest_of_last", "odd_gap", "odd_markup")


def feature_names(part):
    return [name for name, feature in FEATURES.items() if getattr(feature, part) is not None]


def table(part, found):
    names = feature_names(part)
    return np.array([[1, *(one.features.get(n, 0) for n in names)] for one in found], dtype=float)


def shows_a_fault(proposal):
    """A change that leaves no trace would only teach the model to doubt every list."""
    risks = (name for name, value in proposal.features.items() if value and FEATURES[name].warning)
    is_weak = proposal.features.get("weakest_name", 0) > 2
    return is_weak or any(name not in _COMMON_RISKS for name in risks)


def fit(part, examples):
    """Return the bias and weights of one chance. Wholeness is learned from the right lists."""
    rows = [
        (one, getattr(one, f"is_{part}"), 1.0 if trial.is_real else MADE_WEIGHT)
        for trial, found in examples
        for one in found
        if part == "right" or (one.is_right and not one.is_ruled_out)
        if trial.is_real or getattr(one, f"is_{part}") or shows_a_fault(one)
    ]
    found, labels, counts = zip(*rows, strict=True)
    values, labels, counts = table(part, found), np.array(labels, dtype=float), np.array(counts)
    prior = np.array([0, *(PRIOR.get(name, 0) for name in feature_names(part))])

    def loss(weights):
        odds, moved = values @ weights, weights - prior
        error = counts @ (np.logaddexp(0, odds) - labels * odds) + PENALTY * moved @ moved
        return error, values.T @ (counts * (expit(odds) - labels)) + 2 * PENALTY * moved

    # scikit-learn cannot fix the sign of a weight, and a rare risk must never count as support.
    bounds = [_BOUNDS[0]] + [
        (0, 0) if name in NOT_FITTED else _BOUNDS[getattr(FEATURES[name], part)]
        for name in feature_names(part)
    ]
    fitted = minimize(loss, np.zeros(len(bounds)), jac=True, method="L-BFGS-B", bounds=bounds).x
    # As bounds of the fit, these would make the other weights shrink to make up for them.
    most = [DECISIVE_WEIGHT if name in DECISIVE else np.inf for name in feature_names(part)]
    return np.minimum(fitted, [np.inf, *most])


def left_out_answers(examples):
    """For each trial, return the best list's confidence and whether that list is the byline."""
    answers = [(0.0, False)] * len(examples)
    templates = [trial.template for trial, _ in examples]
    for seen, unseen in GroupKFold(FOLDS).split(templates, groups=templates):
        found = [one for at in unseen for one in examples[at][1]]
        chances = np.array([not one.is_ruled_out for one in found], dtype=float)
        for part in PARTS:
            chances *= expit(table(part, found) @ fit(part, [examples[at] for at in seen]))
        remaining = iter(chances)
        for at in unseen:
            lists = examples[at][1]
            shares = share_out([next(remaining) for _ in lists])
            pairs = zip(shares, (one.is_whole for one in lists), strict=True)
            answers[at] = max(pairs, default=answers[at])
    return answers


def choose_threshold(examples, answers):
    """Return the lowest threshold at which few enough trials are falsely complete."""
    sizes = Counter(trial.is_real for trial, _ in examples)
    shares, allowed = {True: 1 - MADE_SHARE, False: MADE_SHARE}, MOST_FALSE
    wrong = [
        (confidence, shares[trial.is_real] / sizes[trial.is_real])
        for (trial, _), (confidence, is_whole) in zip(examples, answers, strict=True)
        if not is_whole
    ]
    for confidence, share in sorted(wrong, reverse=True):
        if (allowed := allowed - share) < 0:
            return max(LEAST_THRESHOLD, round(confidence + 0.0005, 3))
    return LEAST_THRESHOLD


def read_examples():
    return [(trial, proposals(trial)) for trial in all_trials()]


def write_model(examples, threshold):
    model = {"threshold": threshold}
    for part in PARTS:
        bias, *weights = (round(float(weight), 2) for weight in fit(part, examples))
        model[part] = {
            "bias": bias,
            "weights": dict(zip(feature_names(part), weights, strict=True)),
        }
    MODEL_FILE.path.write_text(json.dumps(model, indent=1) + "\n", encoding="utf-8")


def main():
    examples = read_examples()
    threshold = choose_threshold(examples, left_out_answers(examples))
    write_model(examples, threshold)
    print(f"Threshold {threshold}, from {dict(Counter(trial.kind for trial, _ in examples))}")

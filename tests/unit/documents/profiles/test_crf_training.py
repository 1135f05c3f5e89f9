from itertools import product

import numpy as np
import pytest

from byline.documents.profiles.tagger import STATES, ProfileTagger, allowed_moves, shipped_tagger
from training.profiles.expectation import Chains, Expectation


@pytest.fixture
def field():
    random = np.random.default_rng(0)
    return random.normal(size=(5, STATES)), random.normal(size=(STATES, STATES))


def path_weights(scores, moves):
    moved = np.exp(moves) * allowed_moves()
    return {
        path: np.prod(moved[(0, *path[:-1]), path] * np.exp(scores[range(len(path)), path]))
        for path in product(range(STATES), repeat=len(scores))
    }


def test_forward_backward_agrees_with_a_sum_over_all_paths(field):
    scores, moves = field
    short, long = path_weights(scores[:2], moves), path_weights(scores[2:], moves)
    expected = Chains([2, 3]).expect(scores, moves)
    assert expected.log_partition == pytest.approx(np.log(sum(short.values()) * sum(long.values())))
    share = sum(weight for path, weight in long.items() if path[1] == 2) / sum(long.values())
    assert expected.states[3, 2] == pytest.approx(share)


def test_a_spans_probability_agrees_with_a_sum_over_all_paths(field, monkeypatch):
    monkeypatch.setattr("byline.documents.profiles.tagger.MIN_PROBABILITY", 1e-9)
    scores, moves = field
    paths = path_weights(scores[:3], moves)
    tagger = ProfileTagger(np.array([1]), np.zeros((1, STATES)), moves)
    found = {span: chance for chance, span in tagger._likely_spans(scores[:3])}
    exact = sum(weight for path, weight in paths.items() if path[:2] == (1, 2) and path[2] != 2)
    assert found[0, 2, "POS"] == pytest.approx(exact / sum(paths.values()))


def test_the_expectations_gradient_is_the_slope_of_its_value(field):
    scores, moves = field
    pages = [[["word professor"], []], [["word university"], ["word professor"], []]]
    expectation = Expectation(pages, joined=False)
    value, by_scores, by_moves = expectation.penalty(scores, moves)
    step = 1e-6
    moved = expectation.penalty(scores + step * scores**2, moves + step * moves**2)[0]
    slope = (by_scores * scores**2).sum() + (by_moves * moves**2).sum()
    assert (moved - value) / step == pytest.approx(slope, rel=1e-3)


def test_a_tagger_survives_its_bytes():
    again = ProfileTagger.from_bytes(shipped_tagger().to_bytes())
    assert np.array_equal(again.weights, shipped_tagger().weights)
    assert np.array_equal(again.slots, shipped_tagger().slots)

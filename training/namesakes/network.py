"""Fit the namesake model's network to a table of features, targets and weights."""

import numpy as np

from byline.identity.namesakes.model import NamesakeModel

NETWORKS, UNITS, STEPS, BATCH, RATE = 2, 10, 2500, 512, 0.01


def fit(tables: list[np.ndarray], decay: float) -> NamesakeModel:
    """Fit several small networks, and return their mean as one wider network."""
    table = np.vstack(tables)
    x, y, share = table[:, :-2], table[:, -2], table[:, -1].astype(float)
    mean, spread = x.mean(axis=0), x.std(axis=0) + 1e-6
    fitted = [
        _descend((x - mean) / spread, y, share / share.sum(), decay, s) for s in range(NETWORKS)
    ]
    hidden = np.hstack([one[0] for one in fitted]) / spread[:, None]
    biases = np.concatenate([one[1] for one in fitted]) - mean @ hidden
    output = np.concatenate([one[2] for one in fitted]) / NETWORKS
    bias = float(np.mean([one[3] for one in fitted]))
    return NamesakeModel(*(a.round(4).tolist() for a in (hidden.T, biases, output)), round(bias, 4))


def _descend(
    x: np.ndarray, y: np.ndarray, share: np.ndarray, decay: float, seed: int
) -> list[np.ndarray]:
    """Minimise the log loss with Adam. The targets are shares from 0 to 1, not classes."""
    draw = np.random.default_rng(seed)
    weights = [draw.normal(0, 0.1, size) for size in ((x.shape[1], UNITS), UNITS, UNITS, 1)]
    first, second = ([np.zeros_like(w) for w in weights] for _ in range(2))
    for step, batch in enumerate(draw.choice(len(y), (STEPS, BATCH), p=share), 1):
        inputs = x[batch]
        active = np.maximum(inputs @ weights[0] + weights[1], 0)
        error = (1 / (1 + np.exp(-active @ weights[2] - weights[3])) - y[batch]) / BATCH
        back = np.outer(error, weights[2]) * (active > 0)
        slopes = (
            inputs.T @ back + decay * weights[0],
            back.sum(axis=0),
            active.T @ error + decay * weights[2],
            error.sum(),
        )
        for w, m, v, slope in zip(weights, first, second, slopes, strict=True):
            m += 0.1 * (slope - m)
            v += 0.01 * (slope * slope - v)
            w -= RATE * (1 - step / STEPS) * m / (np.sqrt(v / (1 - 0.99**step)) + 1e-8)
    return weights

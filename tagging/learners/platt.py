"""Platt's (1999) sigmoid from a score to a probability, for all tags at once.

In place of Platt's softened labels, Gaussian priors steady a tag with few examples. The tables are
held-out clips by tags, and only `known` cells count.
"""

import numpy as np
from scipy.special import expit, logit

# The mean and precision of a loose prior on slopes, under which the tags' common slope is found.
LOOSE_PRIOR = (3.0, 1.0)
# The precision of the prior at the common slope, which a tag with few positives mostly keeps.
PULL = 30.0
OFFSET_PULL = 0.01
# A sigmoid that fell, or lay flat, would undo the ranking.
LEAST_SLOPE = 0.1
NEWTON_STEPS = 30

# For the slope, and for the offset.
Pair = tuple[float, float]


class Sigmoids:
    """For scores on any scale.

    Each tag is held near a slope of one for each standard deviation, and near the log-odds of its
    `frequencies`.
    """

    def __init__(
        self, scores: np.ndarray, positive: np.ndarray, known: np.ndarray, frequencies: np.ndarray
    ) -> None:
        self.means, spreads = scores.mean(axis=0), scores.std(axis=0)
        self.spreads = np.where(spreads > 1e-6, spreads, 1)
        tags = _by_tag((scores - self.means) / self.spreads, positive, known)
        priors = [(1, odds) for odds in logit(frequencies)]
        fits = [_fit(*tag, prior, (1, 1)) for tag, prior in zip(tags, priors, strict=True)]
        self.slopes, self.offsets = np.transpose(fits)

    def __call__(self, scores: np.ndarray) -> np.ndarray:
        return expit(self.slopes * (scores - self.means) / self.spreads + self.offsets)


def pooled_sigmoids(scores: np.ndarray, positive: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Slopes and offsets, as two rows, for scores on one scale: tags share a prior on the slope."""
    tags = _by_tag(scores, positive, known)

    def fit(slope: float, pull: float) -> np.ndarray:
        return np.transpose(
            [_fit(x, y, (slope, logit(y.mean())), (pull, OFFSET_PULL)) for x, y in tags]
        )

    return fit(fit(*LOOSE_PRIOR)[0].mean(), PULL)


def _by_tag(
    scores: np.ndarray, positive: np.ndarray, known: np.ndarray
) -> list[tuple[np.ndarray, np.ndarray]]:
    return [(x[use], y[use]) for x, y, use in zip(scores.T, positive.T, known.T, strict=True)]


def _fit(scores: np.ndarray, positive: np.ndarray, prior: Pair, pull: Pair) -> np.ndarray:
    """One tag's slope and offset, by Newton's method. `pull` is the prior's precision."""
    design = np.stack([scores, np.ones(len(scores))])
    found = np.array([0.0, prior[1]])
    for _ in range(NEWTON_STEPS):
        p = expit(found @ design)
        gradient = design @ (positive - p) + np.subtract(prior, found) * pull
        step = np.linalg.solve((design * (p * (1 - p))) @ design.T + np.diag(pull), gradient)
        found += step / max(1.0, np.abs(step).max())  # a full step can overshoot
        if np.abs(step).max() < 1e-3:
            break
    return np.maximum(found, [LEAST_SLOPE, -np.inf])

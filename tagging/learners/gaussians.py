"""Mixtures of diagonal Gaussians, fitted to points or to other mixtures' components.

A diagonal Gaussian's log density is linear in (x, x², 1), and EM needs only sums of those. So with
one table of such *moments*, each half of an EM step is a single matrix product. Moments are
float32: standardise the values first.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from jobs.batching import blocks

# scikit-learn's defaults: stop when the mean log likelihood gains less than this, or at the limit.
TOLERANCE = 1e-3
MOST_STEPS = 100
K_MEANS_STEPS = 3
# Anything less likely counts as this, since arithmetic on subnormal floats is very slow.
LEAST_LOG_SHARE = -40.0
# Densities worked out at once: few enough to stay in the processor's cache.
DENSITIES_PER_BLOCK = 2**18


class Mixture(NamedTuple):
    weights: np.ndarray
    # Components by values.
    means: np.ndarray
    variances: np.ndarray

    def coefficients(self) -> np.ndarray:
        """Components by moments: times a point's moments, they give its log densities."""
        slopes = self.means / self.variances
        costs = self.means * slopes + np.log(2 * np.pi * self.variances)
        parts = slopes, -0.5 / self.variances, -0.5 * costs.sum(axis=1, keepdims=True)
        return np.concatenate(parts, axis=1, dtype=np.float32)


def moments_of(means: np.ndarray, variances: np.ndarray | None = None) -> np.ndarray:
    """Rows of (x, x², 1) for points, and their expected values for Gaussians."""
    size = means.shape[1]
    moments = np.ones((len(means), 2 * size + 1), np.float32)
    moments[:, :size] = means
    moments[:, size:-1] = np.square(means) if variances is None else np.square(means) + variances
    return moments


def k_means_start(
    moments: np.ndarray,
    components: int,
    rng: np.random.Generator,
    *,
    floor: float,
    masses: np.ndarray | None = None,
) -> Mixture:
    """A few steps of k-means from k-means++ seeds. Too few distinct rows give fewer components."""
    points = np.ascontiguousarray(moments[:, : moments.shape[1] // 2])
    masses = np.ones(len(points), np.float32) if masses is None else masses
    centres = _seeds(points, masses, components, rng)
    for _ in range(K_MEANS_STEPS):
        nearest = (points @ centres.T - np.square(centres).sum(axis=1) / 2).argmax(axis=1)
        members = nearest == np.flatnonzero(np.bincount(nearest))[:, None]
        sums = (members * masses) @ moments
        centres = sums[:, : points.shape[1]] / sums[:, -1:]
    return _from_sums(sums, sums[:, -1], floor)


def fit_points(
    moments: np.ndarray, mixture: Mixture, *, floor: float, steps: int = MOST_STEPS
) -> Mixture:
    """EM as in scikit-learn's `GaussianMixture`; `floor` is its `reg_covar`."""
    before = -np.inf
    for _ in range(steps):
        coefficients = mixture.coefficients()
        coefficients[:, -1] += np.log(mixture.weights)
        shares, likelihoods = _softmax(coefficients @ moments.T)
        sums = shares @ moments
        mixture = _from_sums(sums, sums[:, -1], floor)
        if abs((now := likelihoods.sum() / len(moments)) - before) < TOLERANCE:
            break
        before = now
    return mixture


def fit_components(
    moments: np.ndarray,
    mixture: Mixture,
    *,
    samples: np.ndarray,
    votes: np.ndarray,
    floor: float,
    steps: int = MOST_STEPS,
) -> Mixture:
    """Weighted mixture-hierarchies EM (Vasconcelos 2001; Turnbull et al. 2008).

    Each row is a Gaussian that stands for `samples` virtual points, which must all join one
    component. `votes` says how much each row counts.
    """
    totals = moments * samples[:, None]
    votes = votes / votes.sum()
    before = -np.inf
    for _ in range(steps):
        densities = mixture.coefficients() @ totals.T
        densities += np.log(mixture.weights, dtype=np.float32)[:, None]
        shares, likelihoods = _softmax(densities)
        shares *= votes
        mixture = _from_sums(shares @ totals, shares.sum(axis=1), floor)
        if abs((now := likelihoods @ votes) - before) < TOLERANCE:
            break
        before = now
    return mixture


class MixtureBank:
    """Many mixtures, arranged so that one matrix product scores a point under them all."""

    def __init__(self, mixtures: Sequence[Mixture]) -> None:
        most = max(len(mixture.weights) for mixture in mixtures)
        moments = 2 * mixtures[0].means.shape[1] + 1
        self.coefficients = np.zeros((most, len(mixtures), moments), np.float32)
        # Smaller mixtures are filled out with components that no point could come from.
        self.coefficients[..., -1] = -1e30
        for column, mixture in enumerate(mixtures):
            own = self.coefficients[: len(mixture.weights), column]
            own[:] = mixture.coefficients()
            own[:, -1] += np.log(mixture.weights)

    def log_likelihoods(self, points: np.ndarray) -> np.ndarray:
        """Points by mixtures."""
        components, mixtures, moments = self.coefficients.shape
        flat = self.coefficients.reshape(-1, moments)
        likelihoods = np.empty((len(points), mixtures), np.float32)
        step = max(DENSITIES_PER_BLOCK // len(flat), 128)
        for block in blocks(len(points), step):
            densities = flat @ moments_of(points[block]).T
            densities = densities.reshape(components, mixtures, -1)
            peaks = _exponentiate(densities)
            likelihoods[block] = (peaks + np.log(densities.sum(axis=0))).T
        return likelihoods


def _seeds(
    points: np.ndarray, masses: np.ndarray, count: int, rng: np.random.Generator
) -> np.ndarray:
    """scikit-learn's `kmeans_plusplus` takes longer to check its input than this takes to run."""
    lengths = np.einsum("ij,ij->i", points, points)
    chances, gaps, chosen = masses, np.inf, []
    for draw in rng.random(min(count, len(points))):
        running = chances.cumsum(dtype=np.float64)
        chosen.append(seed := running.searchsorted(draw * running[-1]))
        gaps = np.minimum(gaps, lengths - 2 * (points @ points[seed]) + lengths[seed])
        chances = masses * np.maximum(gaps, 0)
    return points[chosen]


def _from_sums(sums: np.ndarray, weights: np.ndarray, floor: float) -> Mixture:
    averages = sums / sums[:, -1:]
    size = sums.shape[1] // 2
    means = averages[:, :size]
    variances = np.maximum(averages[:, size:-1] - means**2, 0) + floor
    return Mixture(weights / weights.sum(), means, variances)


def _softmax(densities: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """In place, down the columns. Also gives the logarithm of each column's total."""
    peaks = _exponentiate(densities)
    totals = densities.sum(axis=0)
    densities /= totals
    return densities, peaks + np.log(totals)


def _exponentiate(densities: np.ndarray) -> np.ndarray:
    """In place, as a share of the largest along the first axis, whose logarithm is returned."""
    peaks = densities.max(axis=0)
    densities -= peaks
    np.exp(np.maximum(densities, LEAST_LOG_SHARE, out=densities), out=densities)
    return peaks

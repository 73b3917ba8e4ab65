"""Kernel ridge regression in bounded memory, by Nyström's method (Williams and Seeger 2001)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from jobs.batching import blocks
from tagging.learners.auto_ridge import ROWS_AT_ONCE, Goal, fit_ridge, principal_axes

# Clips times basis functions: a gigabyte.
MOST_CELLS = 250_000_000

Kernel = Callable[[np.ndarray, np.ndarray], np.ndarray]


@dataclass(frozen=True)
class KernelRidge:
    kernel: Kernel
    landmarks: np.ndarray
    weights: np.ndarray
    strength: float

    def __call__(self, points: np.ndarray) -> np.ndarray:
        return self.kernel(points, self.landmarks) @ self.weights


def fit_kernel_ridge(
    kernel: Kernel,
    points_of: Callable[[np.ndarray], np.ndarray],
    landmark_rows: np.ndarray,
    goal: Goal,
    strengths: Sequence[float],
) -> tuple[KernelRidge, np.ndarray]:
    """The model and its left-out scores. It is exact when every clip is a landmark."""
    clips, landmarks = len(goal.targets), points_of(landmark_rows)
    values, vectors = principal_axes(kernel(landmarks, landmarks))
    projection = np.ascontiguousarray((vectors / np.sqrt(values))[:, : MOST_CELLS // clips])
    basis = np.empty((clips, projection.shape[1]), np.float32)
    basis[landmark_rows] = projection * values[: projection.shape[1]]
    others = np.setdiff1d(np.arange(clips), landmark_rows)
    for block in blocks(len(others), ROWS_AT_ONCE):
        rows = others[block]
        basis[rows] = kernel(points_of(rows), landmarks) @ projection
    fit = fit_ridge(basis, goal, strengths)
    return KernelRidge(kernel, landmarks, projection @ fit.weights, fit.strength), fit.left_out


def smooth(points: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    """Matérn's kernel of order 3/2, plus 1 for an intercept."""
    scaled = _distances(points, landmarks) * 3**0.5
    return (1 + scaled) * np.exp(-scaled) + 1


def rough(points: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    """Matérn's kernel of order 1/2, plus 1 for an intercept."""
    return np.exp(-_distances(points, landmarks)) + 1


def _distances(points: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    """In single precision throughout, which is twice as fast as scikit-learn's."""
    squares = points @ landmarks.T
    squares *= -2
    squares += np.einsum("ij,ij->i", points, points)[:, None]
    squares += np.einsum("ij,ij->i", landmarks, landmarks)
    return np.sqrt(squares.clip(min=0, out=squares), out=squares)

"""Ridge regression that also gives each clip's scores as if its group had been left out.

Leaving out a group needs no new fit: its residuals are `inv(I - H) @ residuals`, where H is the
group's block of the hat matrix (Pahikkala, Boberg and Salakoski 2006).
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh

from jobs.batching import blocks, blocks_of_cells

# The strength is chosen on about this many clips, from at most this many patterns of known cells.
TRIAL_CLIPS = 4000
TRIAL_PATTERNS = 24
ROWS_AT_ONCE = 4096
# Multiplications that all the patterns may spend on their Gram matrices.
WORK = 6e11
NEGLIGIBLE = 1e-6


class Goal(NamedTuple):
    # Clips by tags, centred.
    targets: np.ndarray
    known: np.ndarray
    groups: np.ndarray


class Fit(NamedTuple):
    strength: float
    # Scores are `basis @ weights`.
    weights: np.ndarray
    # Clips by tags. A known cell's score owes nothing to its group's labels.
    left_out: np.ndarray


def fit_ridge(basis: np.ndarray, goal: Goal, strengths: Sequence[float]) -> Fit:
    """`basis` is clips by functions, the most useful first."""
    targets, known, groups = goal
    patterns = _patterns(known)
    width = _affordable(np.array([len(rows) for rows, _ in patterns]), basis.shape[1])
    problems = (_Problem(basis[:, :width], targets, groups, *pattern) for pattern in patterns)
    trials = list(islice(problems, TRIAL_PATTERNS))
    strength = strengths[int(np.argmin(sum(problem.errors(strengths) for problem in trials)))]

    weights = np.zeros((basis.shape[1], targets.shape[1]), np.float32)
    left_out = np.zeros(targets.shape, np.float32)
    for problem in chain(trials, problems):
        weights[:width, problem.tags] = problem.weights(strength)
        for rows, (scores,) in problem.left_out(problem.rows, [strength]):
            left_out[np.ix_(rows, problem.tags)] = scores
    return Fit(strength, weights, np.where(known, left_out, basis @ weights))


def principal_axes(gram: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Eigenvalues from the largest down, and their vectors, without those lost in rounding."""
    values, vectors = eigh(gram, driver="evd", check_finite=False)
    kept = np.flatnonzero(values > NEGLIGIBLE * values[-1])[::-1]
    return values[kept], np.ascontiguousarray(vectors[:, kept])


class _Problem:
    """The tags that are known on the same clips, which share one eigendecomposition."""

    def __init__(
        self,
        basis: np.ndarray,
        targets: np.ndarray,
        groups: np.ndarray,
        rows: np.ndarray,
        tags: np.ndarray,
    ) -> None:
        self.basis, self.groups, self.rows, self.tags = basis, groups, rows, tags
        # The last column shows what a fit makes of a constant.
        self.targets = np.column_stack([targets[:, tags], np.ones(len(targets), np.float32)])
        if len(rows) < basis.shape[1]:
            own = basis[rows]
            self.values, vectors = principal_axes(own @ own.T)
            self.axes = own.T @ vectors / np.sqrt(self.values)
            moments = own.T @ self.targets[rows]
        else:
            gram = np.zeros((basis.shape[1],) * 2, np.float32)
            moments = np.zeros((basis.shape[1], len(tags) + 1), np.float32)
            for block in blocks(len(rows), ROWS_AT_ONCE):
                own = basis[some := rows[block]]
                gram += own.T @ own
                moments += own.T @ self.targets[some]
            self.values, self.axes = principal_axes(gram)
        self.moments = self.axes.T @ moments

    def weights(self, strength: float) -> np.ndarray:
        return self.axes @ (self.moments[:, :-1] / (self.values + strength)[:, None])

    def errors(self, strengths: Sequence[float]) -> np.ndarray:
        """For each strength, the squared error of left-out scores, summed over tags."""
        every = -(-len(self.rows) // TRIAL_CLIPS)
        places = np.unique(self.groups[self.rows], return_inverse=True)[1]
        tried = self.left_out(self.rows[places % every == 0], strengths)
        misses = (scores - self.targets[rows, :-1] for rows, scores in tried)
        return np.sum([np.square(miss).sum(axis=(1, 2)) for miss in misses], axis=0)

    def left_out(
        self, rows: np.ndarray, strengths: Sequence[float]
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Whole groups' rows, with their left-out scores as strengths by rows by tags."""
        for members in _same_sized(rows, self.groups[rows]):
            flat, size = members.ravel(), members.shape[1]
            turned, targets = self.basis[flat] @ self.axes, self.targets[members]
            blocks = turned.reshape(*members.shape, -1)
            # Without a group, the other targets lean away from its own. Centring them again keeps
            # that out of the scores, where it would pass for a (reversed) signal.
            lean = -targets[..., :-1].sum(axis=1, keepdims=True) / max(len(self.rows) - size, 1)
            found = []
            for strength in strengths:
                shrunk = turned / (self.values + strength)
                residuals = targets - (shrunk @ self.moments).reshape(targets.shape)
                hat = shrunk.reshape(blocks.shape) @ blocks.mT
                scores = targets - np.linalg.inv(np.eye(size, dtype=np.float32) - hat) @ residuals
                found.append(scores[..., :-1] - lean * scores[..., -1:])
            yield flat, np.reshape(found, (len(found), len(flat), -1))


def _patterns(known: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """Each distinct set of known clips with its tags, those with the most cells first."""
    tags = defaultdict(list)
    for tag, column in enumerate(known.T):
        tags[np.packbits(column).tobytes()].append(tag)
    patterns = [(np.flatnonzero(known[:, same[0]]), np.array(same)) for same in tags.values()]
    return sorted(patterns, key=lambda pattern: -len(pattern[0]) * len(pattern[1]))


def _affordable(sizes: np.ndarray, width: int) -> int:
    """How many basis functions fit in `WORK`, for patterns with these numbers of clips."""
    while True:
        rank = np.minimum(sizes, width).astype(float)
        # An eigendecomposition takes about as long as this many products of its size.
        if (sizes * rank * width + 6 * rank**3).sum() <= WORK or width <= 64:
            return width
        width = int(width * 0.9)


def _same_sized(rows: np.ndarray, groups: np.ndarray) -> Iterator[np.ndarray]:
    """Tables of groups by their rows, so that many groups are solved in one call."""
    order = np.argsort(groups, kind="stable")
    _, sizes = np.unique(groups, return_counts=True)
    size_of = np.repeat(sizes, sizes)
    for size in np.unique(sizes):
        members = rows[order[size_of == size]].reshape(-1, size)
        yield from (members[some] for some in blocks_of_cells(len(members), size, ROWS_AT_ONCE))

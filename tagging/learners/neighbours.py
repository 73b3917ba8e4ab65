"""For each tag, the nearest training clips among those whose cell for that tag is known."""

import numpy as np
from sklearn.preprocessing import StandardScaler

from jobs.batching import blocks
from tagging.learners.compiling import compiled
from tagging.learners.shared_kernel import FARTHEST

# Each has a distance and a rank for every training clip.
CLIPS_AT_ONCE = 256


class Neighbours:
    """By Euclidean distance between standardised clips. `values` and `known` are clips by tags."""

    def __init__(self, X: np.ndarray, values: np.ndarray, known: np.ndarray, k: int) -> None:
        self.scaler = StandardScaler().fit(X)
        self.clips = self._scaled(X)
        self.values = np.ascontiguousarray(values.T, dtype=np.float32)
        self.known = np.ascontiguousarray(known.T)
        self.k = min(k, len(X))

    def sums(self, X: np.ndarray, groups: np.ndarray | None = None) -> np.ndarray:
        """Clips by tags: the sum of the values of `k` neighbours, or of as many as are known.

        With `groups`, `X` is the training clips. Then none is its own neighbour, and the clips of
        its group are the last resort.
        """
        sums = np.zeros((len(X), len(self.values)))
        halves = np.square(self.clips).sum(axis=1) / 2
        for block in blocks(len(X), CLIPS_AT_ONCE):
            rows = np.arange(block.start, block.stop)
            # In the order of the distances, as a clip's own length adds the same to all of them.
            remoteness = halves - self._scaled(X[rows]) @ self.clips.T
            if groups is not None:
                remoteness[groups[rows, None] == groups] += np.ptp(remoteness) + 1
                remoteness[rows - block.start, rows] = remoteness.max() + 1
            order = np.argsort(remoteness, axis=1)
            depth = len(self.clips) - (groups is not None)
            sums[rows] = _sum_nearest(order, depth, self.values, self.known, self.k)
        return sums

    def means(self, X: np.ndarray) -> np.ndarray:
        """Clips by tags; zero for a tag that is known for no clip."""
        return self.sums(X) / self.known.sum(axis=1).clip(1, self.k)

    def _scaled(self, X: np.ndarray) -> np.ndarray:
        return ((X - self.scaler.mean_) / self.scaler.scale_).clip(-FARTHEST, FARTHEST)


@compiled()
def _sum_nearest(
    order: np.ndarray, depth: int, values: np.ndarray, known: np.ndarray, k: int
) -> np.ndarray:
    sums = np.zeros((len(order), len(values)))
    for clip in range(len(order)):
        for tag in range(len(values)):
            found = 0
            for place in range(depth):
                if known[tag, order[clip, place]]:
                    sums[clip, tag] += values[tag, order[clip, place]]
                    found += 1
                    if found == k:
                        break
    return sums

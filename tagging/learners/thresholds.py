"""From affinities to yes or no: a tag applies where its affinity is at least its threshold.

Each tag's threshold maximises F1 on held-out clips (Bertin-Mahieux et al., MIREX 2008).
"""

import numpy as np

# For a tag with no held-out positive, where every threshold has an F1 of zero.
UNINFORMED = 0.5


def best_f1_thresholds(affinities: np.ndarray, truth: np.ndarray, known: np.ndarray) -> np.ndarray:
    """One finite threshold to a tag. The arguments are clips by tags; NaN counts as unknown."""
    affinities = np.asarray(affinities, dtype=np.float64)
    usable = np.asarray(known, dtype=bool) & np.isfinite(affinities)
    columns = zip(affinities.T, np.asarray(truth, dtype=bool).T, usable.T, strict=True)
    return np.array([_best_threshold(scores[use], true[use]) for scores, true, use in columns])


def expected_f1_thresholds(probabilities: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Each tag's cut with the best F1 if its probabilities are right.

    That is far steadier than the cut with the best F1 on a few actual labels. The best cut is half
    of the F1 that it reaches (Lipton, Elkan and Narayanaswamy 2014).
    """
    ranked = (np.sort(tag[k])[::-1] for tag, k in zip(probabilities.T, known.T, strict=True))
    return np.array([(p.cumsum() / (np.arange(1, len(p) + 1) + p.sum())).max() for p in ranked])


def _best_threshold(scores: np.ndarray, true: np.ndarray) -> float:
    if not true.any():
        return UNINFORMED
    # Clips with equal scores get the same decision, so cut only between distinct levels.
    levels, level_of = np.unique(scores, return_inverse=True)
    chosen = np.bincount(level_of)[::-1].cumsum()[::-1]
    hits = np.bincount(level_of, weights=true)[::-1].cumsum()[::-1]
    best = int(np.argmax(2 * hits / (chosen + true.sum())))
    # Halfway to the next level down, so that a small change in a score changes no decision.
    below = levels[best - 1] if best else min(levels[0], 0.0)
    halfway = (below + levels[best]) / 2
    return float(halfway if halfway > below else levels[best])

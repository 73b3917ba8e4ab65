"""The site's own tagger: two layers of kernel ridge regression, calibrated on left-out artists.

The first layer hears the features. The second reads the first's scores for all tags, so that tags
help each other (Wolpert 1992). Whatever is tuned, is tuned on scores for left-out groups.
"""

from collections.abc import Sequence
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
from scipy.special import expit
from sklearn.preprocessing import normalize
from sklearn.utils import check_random_state
from sklearn.utils._param_validation import Interval

from tagging.learners.auto_kernel import fit_kernel_ridge, rough, smooth
from tagging.learners.auto_metric import Metric
from tagging.learners.auto_ridge import Goal
from tagging.learners.base import TagLearner
from tagging.learners.labels import TrainingLabels
from tagging.learners.platt import pooled_sigmoids
from tagging.learners.thresholds import expected_f1_thresholds

STRENGTHS = (0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0)
# Leaving a clip out shifts its scores a little away from its labels. With a weaker penalty, the
# second layer learns to read that shift, which new clips do not have.
SECOND_STRENGTHS = (1.0, 3.0, 10.0, 30.0)
METRIC_CLIPS = 6000
# Scores vary in far fewer ways than features do.
SECOND_LANDMARKS = 1500
# Leaving out a group takes time with the cube of its size.
LARGEST_GROUP = 500
# Added to a tag's spread, so that one with a single positive does not outweigh the rest.
LEAST_SPREAD = 0.05
# Left-out scores promise a little more F1 than new clips give, and a cut too high costs the most.
LENIENCY = 0.85
# Below this many clips, the second layer gradually gives way to the tags' plain correlations.
FEW_CLIPS = 250
MOST_BORROWED = 0.4


class AutoTagger(TagLearner):
    """`part_sizes` gives the widths of joined feature sets, which then count equally.

    The kernel is exact for up to `landmarks` clips. After `fit`, `first_.strength` and
    `second_.strength` are the ridge penalties that were chosen.
    """

    chooses_thresholds = True
    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "landmarks": [Interval(Integral, 2, 10_000, closed="both")],
        "part_sizes": ["array-like", None],
        "random_state": ["random_state"],
    }

    def __init__(
        self,
        landmarks: int = 3000,
        part_sizes: Sequence[int] | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.landmarks = landmarks
        self.part_sizes = part_sizes
        self.random_state = random_state

    def _learn(self, X: np.ndarray, labels: TrainingLabels) -> np.ndarray:
        sizes = [X.shape[1]] if self.part_sizes is None else self.part_sizes
        if sum(sizes) != X.shape[1]:
            raise ValueError(f"part_sizes must add up to {X.shape[1]}, the width of X.")
        labelled = np.flatnonzero(labels.known.any(axis=1))
        labels = labels.rows(labelled)
        goal = Goal(_standardised(labels), labels.known, _divided(labels.groups))
        shuffled = check_random_state(self.random_state).permutation(len(labelled))

        sample = shuffled[:METRIC_CLIPS]
        self.metric_ = Metric(X[labelled[sample]], goal.targets[sample], sizes)
        self.first_, first = fit_kernel_ridge(
            smooth,
            lambda rows: self.metric_(X[labelled[rows]]),
            shuffled[: self.landmarks],
            goal,
            STRENGTHS,
        )
        self.score_spread_ = np.sqrt(2 * first.var(axis=0).sum()) or np.float32(1)
        self.second_, second = fit_kernel_ridge(
            rough,
            lambda rows: first[rows] / self.score_spread_,
            shuffled[: min(self.landmarks, SECOND_LANDMARKS)],
            goal,
            SECOND_STRENGTHS,
        )
        scarcity = max(1 - len(labelled) / FEW_CLIPS, 0)
        self.second_share_ = 0.5 - scarcity / 4
        self.borrowing_: np.ndarray | None = None
        scores = self._blended(first, second)
        if scarcity:
            self.borrowing_ = _borrowing(goal.targets, scores, MOST_BORROWED * scarcity)
            scores = scores @ self.borrowing_
        self.slopes_, self.offsets_ = pooled_sigmoids(scores, labels.positive, goal.known)
        return LENIENCY * expected_f1_thresholds(self._probabilities(scores), goal.known)

    def _affinities(self, X: np.ndarray) -> np.ndarray:
        first = self.first_(self.metric_(X))
        second = self.second_(first / self.score_spread_)
        return self._probabilities(self._blended(first, second))

    def _blended(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        scores = (1 - self.second_share_) * first + self.second_share_ * second
        return scores if self.borrowing_ is None else scores @ self.borrowing_

    def _probabilities(self, scores: np.ndarray) -> np.ndarray:
        return expit(scores * self.slopes_ + self.offsets_)


def _standardised(labels: TrainingLabels) -> np.ndarray:
    """Each tag's targets with a mean of 0 and a spread near 1, and 0 in unknown cells."""
    targets, known = labels.targets, labels.known
    centred = (targets - targets.mean(axis=0, where=known)) * known
    return centred / (centred.std(axis=0, where=known) + LEAST_SPREAD)


def _borrowing(targets: np.ndarray, scores: np.ndarray, share: float) -> np.ndarray:
    """Tags by tags: adds to each tag's scores those of correlated tags, and keeps their spread."""
    units = normalize(targets, axis=0)
    mixing = (1 - share) * np.eye(targets.shape[1], dtype=np.float32) + share * units.T @ units
    before, after = scores.std(axis=0), (scores @ mixing).std(axis=0)
    return mixing * np.divide(before, after, out=np.ones_like(after), where=after > 0)


def _divided(groups: np.ndarray) -> np.ndarray:
    """The groups, with any that is too large to leave out cut into runs of clips."""
    largest = np.clip(len(groups) // 3, 1, LARGEST_GROUP)
    order = np.argsort(groups, kind="stable")
    place = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    divided = np.empty_like(groups)
    divided[order] = np.cumsum(place % largest == 0)
    return divided

"""Measures and their intervals, from arrays."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from evaluation.measures.evaluating import evaluate
from evaluation.measures.per_tag import Answers
from evaluation.measures.results import Results
from evaluation.measures.similarity import Similarity, compare_neighbours, likeness
from evaluation.statistics.differences import Difference, paired_difference
from jobs.errors import Refusal
from tagging.learners.labels import TrainingLabels
from tagging.learners.thresholds import UNINFORMED
from tagging.similarity import artist_means


def score(
    truth: ArrayLike,
    affinities: ArrayLike,
    *,
    decisions: ArrayLike | None = None,
    known: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    tags: Sequence[str] | None = None,
) -> Results:
    """Every direct measure. The tables are clips by tags, and `groups` has each clip's artist."""
    labels = TrainingLabels.of(truth, known, groups=groups)
    scores = np.asarray(affinities, float)
    if decisions is None:
        if ((scores < 0) | (scores > 1)).any():
            raise ValueError("Affinities that are not from 0 to 1 need decisions beside them.")
        decisions = scores >= UNINFORMED
    if not np.isin(decisions, (0, 1)).all():
        raise ValueError("decisions must hold booleans, or 0 and 1.")
    answers = Answers(
        labels.positive, labels.known, scores, np.asarray(decisions, bool), labels.groups
    )
    names = range(labels.positive.shape[1]) if tags is None else tags
    return evaluate(answers, [str(name) for name in names])


def difference(one: Results, other: Results, measure: str = "roc_auc") -> Difference:
    """`one` minus `other`, which were scored on the same clips, truth and groups."""
    if measure not in one.overall:
        raise Refusal(f"There is no measure {measure!r}; try {', '.join(one.overall)}.")
    if _truth_of(one) != _truth_of(other):
        raise ValueError("Both must be scored on the same clips, truth and groups.")
    replicates = (results.replicates.get(measure, ()) for results in (one, other))
    if one.missing or not (gap := paired_difference(*replicates)):
        reason = one.missing or one.overall[measure].reason or other.overall[measure].reason
        raise Refusal(f"The difference in {measure} has no interval ({reason}).")
    return gap


def _truth_of(results: Results) -> object:
    return results.n, [(tag.positives, tag.negatives) for tag in results.per_tag]


def score_neighbours(affinities: ArrayLike, groups: ArrayLike, reference: ArrayLike) -> Similarity:
    """`reference` is artists by artists, in the order of `numpy.unique(groups)`; more is closer."""
    _, vectors = artist_means(np.asarray(affinities, float), np.asarray(groups))
    return compare_neighbours(likeness(vectors), np.asarray(reference, float))

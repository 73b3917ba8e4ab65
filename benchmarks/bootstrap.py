"""Bootstrapped ROC-AUC and PR-AUC beside a loop over scikit-learn: python -m benchmarks bootstrap

Both sides measure a MediaEval 2019 entry (4,231 tracks x 56 tags) on one batch of `resample`'s
draws. The set names no artists, so each track is a group. One core, CPU time.
"""

from time import process_time
from typing import Any

import numpy as np
from sklearn.metrics import average_precision_score, roc_auc_score

from benchmarks.public_sets import DATA
from evaluation.measures.per_tag import Answers, measure_weighted
from evaluation.statistics.bootstrap import draw_weights

FOLDER = DATA / "mediaeval2019"
ENTRY = "CP-JKU_3_avg_ensemble"
TOLERANCE = 1e-9


def compare() -> dict[str, Any]:
    """Earmark's time also covers precision, recall and F1."""
    truth = np.load(FOLDER / "groundtruth.npy").astype(bool)
    affinities = np.load(FOLDER / ENTRY / "predictions.npy").astype(float)
    decisions = np.load(FOLDER / ENTRY / "decisions.npy").astype(bool)
    tracks = np.arange(len(truth))
    answers = Answers(truth, np.ones_like(truth), affinities, decisions, tracks)
    weights = next(draw_weights(len(tracks)))
    measure_weighted(answers, weights[:, :1])  # loads SciPy

    start = process_time()
    ours = measure_weighted(answers, weights)[:2]
    seconds = process_time() - start

    start = process_time()
    theirs = np.full_like(ours, np.nan)
    for draw, counts in enumerate(weights.T.astype(int)):
        rows = np.repeat(tracks, counts)
        tags = truth[rows].any(axis=0)  # a draw can miss every positive of a rare tag
        drawn = truth[rows][:, tags], affinities[rows][:, tags]
        theirs[0, tags, draw] = roc_auc_score(*drawn, average=None)
        theirs[1, tags, draw] = average_precision_score(*drawn, average=None)
    peer_seconds = process_time() - start
    return {
        "entry": ENTRY,
        "tracks": truth.shape[0],
        "tags": truth.shape[1],
        "draws": weights.shape[1],
        "earmark_seconds": seconds,
        "peer_seconds": peer_seconds,
        "ratio": peer_seconds / seconds,
        "same_answer": bool(np.allclose(ours, theirs, rtol=0, atol=TOLERANCE, equal_nan=True)),
        "largest_difference": float(np.nanmax(np.abs(ours - theirs))),
    }

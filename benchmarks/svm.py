"""`svm` beside scikit-learn's `OneVsRestClassifier(SVC)`: python -m benchmarks svm"""

from collections.abc import Callable
from time import perf_counter
from typing import Any

import numpy as np
from joblib import cpu_count
from sklearn.metrics import roc_auc_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from tagging.learners.svm import SvmTagger

FEATURES = 466
CAUSES = 60
NEW_CLIPS = 500
# Each solver stops within 1e-3 of the optimum, by a path of its own.
TOLERANCE = 3e-3


def music_like(clips: int, tags: int) -> tuple[np.ndarray, np.ndarray]:
    """Correlated, skewed features, and noisy tags that 2% to 40% of the clips have."""
    rng = np.random.default_rng(0)
    causes = rng.normal(size=(clips, CAUSES)) / np.sqrt(np.arange(1, CAUSES + 1))
    X = causes @ rng.normal(size=(CAUSES, FEATURES)) + rng.normal(size=(clips, FEATURES))
    X[:, ::3] = np.exp(X[:, ::3] / 4)
    strengths = np.tanh(causes @ rng.normal(size=(CAUSES, 20)) / 2) @ rng.normal(size=(20, tags))
    strengths = strengths / strengths.std(axis=0) + rng.normal(size=(clips, tags))
    shares = strengths.argsort(axis=0).argsort(axis=0) / clips
    return X, shares >= 1 - np.geomspace(0.02, 0.4, tags)


def compare(clips: int = 2000, tags: int = 40) -> dict[str, Any]:
    """Seconds to train, on all cores, and how far the answers for new clips differ."""
    X, Y = music_like(clips + NEW_CLIPS, tags)
    (X, new), (Y, truth) = np.split(X, [clips]), np.split(Y, [clips])
    machine = SVC(gamma="auto", class_weight="balanced", cache_size=1000)
    peer = make_pipeline(StandardScaler(), OneVsRestClassifier(machine, n_jobs=cpu_count()))
    ours = SvmTagger()
    for model in (peer, ours):  # starts the peer's processes, and loads our compiled solver
        model.fit(X[:, :2], Y[:, -4:])
    peer_seconds, seconds = _seconds(lambda: peer.fit(X, Y)), _seconds(lambda: ours.fit(X, Y))
    expected, decisions = peer.decision_function(new), ours.decision_function(new)
    difference = float(np.abs(decisions - expected).max())
    return {
        "clips": clips,
        "features": FEATURES,
        "tags": tags,
        "cores": cpu_count(),
        "earmark_seconds": seconds,
        "peer_seconds": peer_seconds,
        "ratio": peer_seconds / seconds,
        "same_answer": difference < TOLERANCE,
        "largest_difference": difference,
        "equal_decisions": float(np.mean((decisions > 0) == (expected > 0))),
        "roc_auc": roc_auc_score(truth, decisions),
    }


def _seconds(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return perf_counter() - start

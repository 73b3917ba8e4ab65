"""`hgmm`'s word models against scikit-learn's `GaussianMixture` on each word's frames.

Both train on two of Emotify's three folds by artist, and are scored on the third in the same way.
Run with `python -m benchmarks hgmm`.
"""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

from benchmarks.public_sets import arrays
from evaluation.statistics.folds import grouped_folds
from tagging.learners.bags import Features, select
from tagging.learners.hgmm import VARIANCE_FLOOR, HgmmTagger, evidence_for_words

# How far behind the peer `hgmm` may be on held-out clips and still give the same answer.
AUC_MARGIN = 0.02
NATS_PER_VALUE_MARGIN = 0.02


def compare() -> dict[str, Any]:
    """Both sides get one core."""
    with threadpool_limits(1):
        return _side_by_side()


def _side_by_side() -> dict[str, Any]:
    bags, table = arrays("emotify", "delta-mfcc")
    tested = grouped_folds(table.truth, table.groups, 3, seed=0) == 0
    train, labels = select(bags, ~tested), table.truth[~tested]
    test, truth = select(bags, tested), table.truth[tested]

    model, weights = HgmmTagger(), labels.astype(np.float32)
    seconds = _quickest(lambda: model.fit(train, labels))
    songs = model.song_mixtures(train)
    word_seconds = _quickest(lambda: [model.word_mixture(songs, word) for word in weights.T])

    def standardised(clips: Features) -> list[np.ndarray]:
        return [((bag - model.centre_) / model.scale_).astype(np.float32) for bag in clips]

    train, test = standardised(train), standardised(test)
    started = time.perf_counter()
    peers = [_peer(model).fit(np.concatenate(select(train, word))) for word in labels.T]
    peer_seconds = time.perf_counter() - started

    ours = _scores([model.words_.log_likelihoods(bag).mean(axis=0) for bag in test], truth)
    theirs = _scores([[peer.score(bag) for peer in peers] for bag in test], truth)
    behind = {measure: theirs[measure] - ours[measure] for measure in ours}
    return {
        "words": labels.shape[1],
        "clips": len(train),
        "frames": sum(map(len, train)),
        "seconds": seconds,
        "seconds_without_song_mixtures": word_seconds,
        "peer_seconds": peer_seconds,
        "ratio": peer_seconds / seconds,
        "ratio_without_song_mixtures": peer_seconds / word_seconds,
        "held_out": ours,
        "peer_held_out": theirs,
        "same_answer": behind["roc_auc"] <= AUC_MARGIN
        and behind["nats_per_frame"] <= NATS_PER_VALUE_MARGIN * len(model.centre_),
    }


def _peer(model: HgmmTagger) -> GaussianMixture:
    """With its quickest start, and the same tolerance as `hgmm`. Its input is float32."""
    return GaussianMixture(
        model.word_components,
        covariance_type="diag",
        reg_covar=VARIANCE_FLOOR,
        init_params="random_from_data",
        random_state=0,
    )


def _scores(per_clip: list, truth: np.ndarray) -> dict[str, float]:
    """From each clip's mean log likelihood under each word."""
    likelihoods = np.array(per_clip, np.float64)
    return {
        "roc_auc": float(roc_auc_score(truth, evidence_for_words(likelihoods))),
        "nats_per_frame": float(likelihoods[truth].mean()),
    }


def _quickest(work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)

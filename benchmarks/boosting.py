"""Boosted stumps beside LightGBM's and scikit-learn's: `python -m benchmarks boosting`.

Every time is by the clock, on all cores, from raw features to fitted models.
"""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import lightgbm
import numpy as np
from joblib import cpu_count
from sklearn.ensemble import AdaBoostClassifier
from sklearn.metrics import roc_auc_score
from sklearn.tree import DecisionTreeClassifier

from benchmarks.boosting_reference import reference_scores
from tagging.learners.adaboost import AdaBoostTagger

CLIPS, HELD_OUT, VALUES, TAGS = 10_000, 4000, 466, 40
ROUNDS, BINS = 100, 64
CORES = cpu_count()
# scikit-learn would take many minutes on the whole task, so its time is scaled up from this much.
SKLEARN_TAGS, SKLEARN_ROUNDS = CORES, 25
AUC_MARGIN = 0.015
# LightGBM is timed with whichever of these is fastest in a short trial.
LAYOUTS = [
    {"num_threads": threads, way: True, "use_quantized_grad": quantised}
    for threads in {1, CORES}
    for way in ("force_row_wise", "force_col_wise")
    for quantised in (False, True)
]
STUMPS = {
    "objective": "binary",
    "num_leaves": 2,
    "max_bin": BINS,
    "learning_rate": 0.5,
    "verbose": -1,
}


def problem() -> tuple[np.ndarray, np.ndarray]:
    """Simulated features that share 24 causes, and tags on 5% to 40% of clips."""
    rng, clips = np.random.default_rng(0), CLIPS + HELD_OUT
    causes = rng.normal(size=(clips, 24))
    X = causes @ (rng.normal(size=(24, VALUES)) * (rng.random((24, VALUES)) < 0.15))
    X += rng.normal(size=X.shape)
    strengths = causes @ (rng.normal(size=(24, TAGS)) * (rng.random((24, TAGS)) < 0.3))
    strengths += rng.normal(0, 1.5, strengths.shape)
    ranks = strengths.argsort(axis=0).argsort(axis=0) / clips
    return X.astype(np.float32), ranks < rng.uniform(0.05, 0.4, TAGS)


def lightgbm_datasets(X: np.ndarray, layout: dict) -> list[lightgbm.Dataset]:
    """Binned once, with a copy for each tag that is fitted at the same time."""
    data = lightgbm.Dataset(X, np.zeros(len(X)), params=STUMPS | layout | {"num_threads": CORES})
    copies = CORES // layout["num_threads"] - 1
    return [
        data.construct(),
        *(data.subset(list(range(len(X)))).construct() for _ in range(copies)),
    ]


def fit_lightgbm(datasets: list, Y: np.ndarray, layout: dict, rounds: int) -> list:
    def fit(data: lightgbm.Dataset, tags: np.ndarray) -> list[lightgbm.Booster]:
        return [lightgbm.train(STUMPS | layout, data.set_label(y), rounds) for y in tags]

    with ThreadPoolExecutor(len(datasets)) as pool:
        parts = pool.map(fit, datasets, np.array_split(Y.T, len(datasets)))
        return [booster for part in parts for booster in part]


def fastest_layout(X: np.ndarray, Y: np.ndarray) -> dict:
    def seconds(layout: dict) -> float:
        return timed(fit_lightgbm, lightgbm_datasets(X, layout), Y[:, :CORES], layout, ROUNDS)[0]

    return min(LAYOUTS, key=seconds)


def fit_sklearn(X: np.ndarray, Y: np.ndarray) -> list:
    def fit(y: np.ndarray) -> AdaBoostClassifier:
        stump = DecisionTreeClassifier(max_depth=1)
        return AdaBoostClassifier(stump, n_estimators=SKLEARN_ROUNDS, random_state=0).fit(X, y)

    # Its trees release the interpreter's lock.
    with ThreadPoolExecutor(CORES) as pool:
        return list(pool.map(fit, Y.T))


def difference_from_reference(X: np.ndarray, Y: np.ndarray) -> float:
    """The largest in any decision value, on features rounded so that they fit the bins."""
    X, Y = np.clip(np.round(X[:1000, :60] * 4), -31, 31), Y[:1000]
    ours = AdaBoostTagger(ROUNDS, 1.0, BINS).fit(X, Y).decision_function(X)
    theirs = [reference_scores(X, np.where(y, 1, -1)[None], ROUNDS)[0] for y in Y.T]
    return float(np.abs(ours - np.transpose(theirs)).max())


def timed(work: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - start, result


def compare() -> dict[str, Any]:
    (X, new), (Y, truth) = (np.split(table, [CLIPS]) for table in problem())
    difference = difference_from_reference(X, Y)  # which also compiles our loops
    model = AdaBoostTagger(ROUNDS, 1.0, BINS)
    seconds = float(np.median([timed(model.fit, X, Y)[0] for _ in range(3)]))
    layout = fastest_layout(X, Y)
    lightgbm_seconds, boosters = timed(
        lambda: fit_lightgbm(lightgbm_datasets(X, layout), Y, layout, ROUNDS)
    )
    sklearn_seconds, classifiers = timed(fit_sklearn, X, Y[:, :SKLEARN_TAGS])

    def beside(measured: float, rounds: int, theirs: list[np.ndarray]) -> dict[str, Any]:
        tags = len(theirs)
        scaled = measured * TAGS / tags * ROUNDS / rounds
        ours = AdaBoostTagger(rounds, 1.0, BINS).fit(X, Y[:, :tags]).decision_function(new)
        return {
            "tags_timed": tags,
            "rounds_timed": rounds,
            "seconds": scaled,
            "ratio": scaled / seconds,
            "roc_auc": roc_auc_score(truth[:, :tags], np.transpose(theirs)),
            "our_roc_auc": roc_auc_score(truth[:, :tags], ours),
        }

    peers = {
        "lightgbm": beside(lightgbm_seconds, ROUNDS, [each.predict(new) for each in boosters]),
        "sklearn": beside(
            sklearn_seconds, SKLEARN_ROUNDS, [each.decision_function(new) for each in classifiers]
        ),
    }
    gap = max(peer["roc_auc"] - peer["our_roc_auc"] for peer in peers.values())
    return {
        "cores": CORES,
        "rounds": ROUNDS,
        "seconds": seconds,
        "ratio": peers["lightgbm"]["ratio"],
        **peers,
        "lightgbm_layout": layout,
        "difference_from_reference": difference,
        "roc_auc_margin": AUC_MARGIN,
        "same_answer": bool(difference < 1e-9 and gap <= AUC_MARGIN),
    }

"""Fitted models. Each is only a cache: its method and dataset can make it again."""

import hashlib
import os
import pickle
import platform
import time
import uuid
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from django.conf import settings

from jobs.errors import Refusal
from jobs.parts import Part, in_parts, packed, unpacked, workers_for
from jobs.runs import Run
from jobs.versions import VERSION
from jobs.whole_files import replacing
from tagging.cleaning.table import LabelTable
from tagging.feature_cache import cache_features, clip_features
from tagging.features.registry import is_given, version_of
from tagging.learners.bags import Features
from tagging.learners.labels import TrainingLabels
from tagging.methods import Method
from tagging.models import Dataset, Split
from tagging.usable import usable_table

if TYPE_CHECKING:
    from tagging.learners.base import TagLearner
    from tagging.learners.stumps.tagger import StumpTagger

# The site retrains for as long as people play, and old models are seldom wanted again.
MODELS_KEPT = 20

PART = "fit-tags"
IDLE_SECONDS = 30 * 24 * 3600


def fit_to(model: "TagLearner", features: Features, table: LabelTable) -> "TagLearner":
    return model.fit(features, table.truth, table.known, targets=table.targets, groups=table.groups)


def hard_to_learn(table: LabelTable, trainings: Sequence[np.ndarray]) -> dict[str, list[str]]:
    """The tags that have no positive or no negative in some training set, and those with one."""
    labels, tags = TrainingLabels.of(table.truth, table.known), np.array(table.tags, object)
    fewest = np.min([labels.rows(rows).fewest_examples for rows in trainings], axis=0)
    return {"unlearned": tags[fewest == 0].tolist(), "scarce": tags[fewest == 1].tolist()}


def fitted_model(run: Run, method: Method, dataset: Dataset) -> "TagLearner":
    """The method fitted on the dataset's train split. Its columns are the dataset's tags."""
    model = method.learner()
    train = usable_table(dataset).part(Split.TRAIN)
    if not len(train.clip_ids):
        raise Refusal(f"{dataset} has no clips in its train split.")
    path = _cache_path(model, method, dataset)
    # A file that is absent or will not load, as after a power cut, is made again.
    with suppress(Exception):
        os.utime(path)  # so that a model in use outlives any number of trials
        return pickle.loads(path.read_bytes())
    if (workers := workers_for(run)) == 1 or not _fit_in_parts(
        run, model, method, dataset, workers
    ):
        fit_to(model, _training_features(run, method, train), train)
    _keep(model, path)
    return model


def fit_part(
    run: Run, *, method: dict[str, Any], dataset_id: int, blocks: list[int], inputs: str
) -> dict[str, Any]:
    """The stumps for some blocks of tags, as plain arrays."""
    asked, dataset = Method(**method), Dataset.objects.get(pk=dataset_id)
    model = cast("StumpTagger", asked.learner())
    train = usable_table(dataset).part(Split.TRAIN)
    if _inputs(model, asked, dataset, train) != inputs:
        raise RuntimeError("This worker's clips, features or libraries are not the training's.")
    features = _training_features(run, asked, train)
    return {"stumps": packed(**model.fit_blocks(features, _labels(train), blocks)._asdict())}


def _fit_in_parts(
    run: Run, model: "TagLearner", method: Method, dataset: Dataset, workers: int
) -> bool:
    """Says whether it could. Only the boosted learners share next to no work between tags."""
    if not hasattr(model, "fit_blocks"):
        return False
    # These bring numba, and the web process imports this module.
    from tagging.learners.stumps.committee import Committee
    from tagging.learners.stumps.tagger import tag_blocks

    train = usable_table(dataset).part(Split.TRAIN)
    labels = _labels(train)
    if len(blocks := tag_blocks(int(labels.learnable.sum()))) == 1:
        return False
    cache_features(run, train.clip_ids.tolist(), method.features)
    inputs = _inputs(model, method, dataset, train)
    common = {"method": asdict(method), "dataset_id": dataset.pk, "inputs": inputs}
    # One part to a worker, since each must read and bin all the features.
    parts = [
        Part({"blocks": numbers.tolist(), **common}, sum(len(blocks[n]) for n in numbers))
        for numbers in np.array_split(np.arange(len(blocks)), min(workers, len(blocks)))
    ]
    results = in_parts(run, f"Fitting {method.algorithm}", PART, parts)
    stumps = [Committee(**unpacked(result["stumps"])) for result in results]
    cast("StumpTagger", model).fit_from(_training_features(run, method, train), labels, stumps)
    return True


def _training_features(run: Run, method: Method, train: LabelTable) -> Features:
    features = clip_features(run, train.clip_ids.tolist(), method.features)
    run.progress(f"Fitting {method.algorithm}")
    return features


def _labels(table: LabelTable) -> TrainingLabels:
    return TrainingLabels.of(table.truth, table.known, targets=table.targets, groups=table.groups)


def _inputs(model: "TagLearner", method: Method, dataset: Dataset, train: LabelTable) -> str:
    """Stumps can be joined only if this was the same for all. An upgrade may be under way."""
    identity = _cache_path(model, method, dataset).name.encode()
    return hashlib.sha256(identity + train.clip_ids.tobytes()).hexdigest()


def _cache_path(model: "TagLearner", method: Method, dataset: Dataset) -> Path:
    """On this machine's own disk, never in shared storage: only our own pickles are loaded."""
    identity = (
        model.get_params(),  # the seed is among them, where it matters
        _features_version(method.features, dataset),
        dataset.table.name,
        dataset.created_at.isoformat(),
        _code_version(),
    )
    digest = hashlib.sha256(repr(identity).encode()).hexdigest()
    return _cache_folder() / f"{method.algorithm}-{digest}.pickle"


@cache
def _code_version() -> list[str]:
    """All that a pickle depends on. In a checkout, the learners change between releases."""
    sources = sorted(Path(__file__).with_name("learners").rglob("*.py"))
    learners = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
    libraries = map(version, ("numpy", "scipy", "scikit-learn"))
    return [VERSION, learners, platform.python_version(), *libraries]


def _cache_folder() -> Path:
    return settings.EARMARK_HOME / "cache" / "models"


def _features_version(features: str, dataset: Dataset) -> str:
    """A source's features have no version, and another import can replace them."""
    if not is_given(features):
        return version_of(features)
    clip_ids = usable_table(dataset).part(Split.TRAIN).clip_ids.tolist()
    values = np.ascontiguousarray(clip_features(Run(), clip_ids, features))
    return hashlib.sha256(values.data).hexdigest()


def _keep(model: "TagLearner", path: Path) -> None:
    partial = path.with_name(uuid.uuid4().hex)
    with suppress(OSError):  # on a full disk it is only fitted again
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path, partial), partial.open("wb") as file:
            pickle.dump(model, file)
    delete_old_models()


def delete_old_models() -> int:
    deleted = 0
    with suppress(FileNotFoundError):  # there are none, or another process is tidying too
        dates = sorted((path.stat().st_mtime, path) for path in _cache_folder().iterdir())
        for newer, (used, path) in enumerate(reversed(dates)):
            if newer >= MODELS_KEPT or time.time() - used > IDLE_SECONDS:
                path.unlink()
                deleted += 1
    return deleted

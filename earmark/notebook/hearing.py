"""Features of audio that is in no collection."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed

from jobs.errors import Refusal
from tagging.analysis import joined, rates_of, stored_values
from tagging.feature_needs import supplied
from tagging.features.feature_set import FeatureSet
from tagging.features.registry import FEATURE_SETS, parts_of
from tagging.features.sound import Sound
from tagging.learners.bags import Features

# A file, or mono samples and their rate.
Recording = str | os.PathLike[str] | tuple[np.ndarray, int]


def features(
    recordings: Iterable[Recording | None], name: str, *, n_jobs: int | None = None
) -> Features:
    """Recordings by values, or a list of bags. `name` may join several sets with "+"."""
    if isinstance(recordings, str | os.PathLike):
        raise Refusal("Give a list of recordings, even if there is only one.")
    if not (parts := parts_of(name)):
        raise Refusal(f"{name!r} is not computed from audio; try {', '.join(FEATURE_SETS)}.")
    sets = [supplied(part) for part in parts]
    # Unlike the site's own pool, joblib's does not run the caller's script again in each child.
    rows = Parallel(n_jobs)(delayed(_heard)(one, at, sets) for at, one in enumerate(recordings))
    if sets[0].bag:
        return rows
    return np.array(rows, np.float32).reshape(len(rows), sum(part.size for part in sets))


def _heard(recording: Recording | None, place: int, sets: Sequence[FeatureSet]) -> np.ndarray:
    try:
        return joined(stored_values(sets, _sound(recording, sets)))
    except Refusal as refusal:
        name = recording if isinstance(recording, str | os.PathLike) else f"Recording {place}"
        raise Refusal(f"{name} cannot be used: {refusal}") from None


def _sound(recording: Recording | None, sets: Sequence[FeatureSet]) -> Sound:
    match recording:
        case None:
            raise Refusal("It has no audio.")
        case str() | os.PathLike():
            return Sound.decoded(Path(recording).expanduser(), rates_of(sets))
        case (samples, rate) if np.ndim(samples) == 1 and len(samples) and rate > 0:
            # Whole numbers would be taken as many thousand times full scale.
            if np.asarray(samples).dtype.kind == "f":
                return Sound(samples, int(rate))
    raise Refusal("Give a path, or a pair of mono floating-point samples and their rate.")

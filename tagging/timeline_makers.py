"""From audio to a tagger's timeline, a window at a time. Child processes import this module."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from jobs.batching import batches
from tagging.analysis import finite, joined, rates_of, stored_values
from tagging.audio.decoding import blocks_at_rates
from tagging.audio.windows import windows_of
from tagging.features.feature_set import FeatureSet
from tagging.features.sound import Sound
from tagging.learners.musicnn.joint import joint_taggram
from tagging.learners.musicnn.patches import PATCH_SECONDS, RATE, patches_along
from tagging.learners.musicnn.vocabulary import JOINT_TAGS

if TYPE_CHECKING:
    from tagging.learners.base import TagLearner

PATCHES_AT_ONCE = 10


class Timeline(NamedTuple):
    """What a tagger hears in one recording. Tags are in the order of its vocabulary."""

    # For the whole recording: the mean of `values`, with each moment counted once.
    affinities: np.ndarray
    # When each window begins, in seconds. The last may overlap the one before it.
    starts: np.ndarray
    # How long each window is.
    seconds: float
    # Windows by tags.
    values: np.ndarray


def musicnn_timeline(wheel: Path, source: Path | bytes) -> Timeline:
    patches = patches_along(block[RATE] for block in blocks_at_rates(source, [RATE]))

    def taggram() -> np.ndarray:
        rows = bytearray()  # grows in place
        for batch in batches(patches, PATCHES_AT_ONCE):
            rows += joint_taggram(wheel, np.array(batch)).tobytes()
        return np.frombuffer(rows, np.float32).reshape(-1, len(JOINT_TAGS))

    values = finite(taggram)
    starts = np.arange(len(values)) * PATCH_SECONDS
    return Timeline(values.mean(axis=0, dtype=float), starts, PATCH_SECONDS, values)


@dataclass(frozen=True)
class ClipByClip:
    """A model that learned from clips, and so is given nothing much longer than they were."""

    model: "TagLearner"
    sets: Sequence[FeatureSet]
    clip_seconds: float
    # A recording up to this long could be a clip on the site, so it is heard as one.
    whole_seconds: float

    def __call__(self, source: Path | bytes) -> Timeline:
        blocks = blocks_at_rates(source, rates_of(self.sets))
        starts, ends, rows = [], [], []
        for window in windows_of(blocks, seconds=self.clip_seconds, whole=self.whole_seconds):
            features = joined(stored_values(self.sets, Sound.at_rates(window.samples)))
            rows.append(self.model.predict_proba([features])[0])
            starts.append(window.start)
            ends.append(window.end)
        values = np.array(rows)
        # By the time that each window adds. A lone one may be too short to measure.
        weights = np.diff(ends, prepend=0) / ends[-1] if len(ends) > 1 else np.ones(1)
        return Timeline(weights @ values, np.array(starts), ends[0], values)

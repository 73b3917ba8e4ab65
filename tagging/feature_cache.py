"""Clips' features, computed once for each piece of audio and each feature set."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from jobs.batching import batches
from jobs.errors import Refusal
from jobs.parallel import giving_way, is_giving_way
from jobs.parts import Part, in_parts, workers_for
from jobs.runs import Run
from tagging.analysis import Outcome, Request, extract, joined
from tagging.feature_needs import supplied
from tagging.features.feature_set import FeatureSet
from tagging.features.registry import GIVEN, is_given, parts_of, version_of
from tagging.features.selections import selected_columns
from tagging.given_features import given_features
from tagging.learners.bags import Features
from tagging.models import FeatureVector, Track
from tagging.stored_audio import ClipAudio, StoredAudio, audio_of

CLIPS_PER_WRITE = 50
CLIPS_PER_READ = 250

PART = "compute-features"
COMPUTING = "Computing features"
# Each part starts processes, so a smaller one would not pay. A larger one would finish alone.
SMALLEST_PART, LARGEST_PART = 32, 512
PARTS_PER_WORKER = 2


def clip_features(run: Run, clip_ids: Sequence[int], feature_set: str) -> Features:
    """Clips by values, or a list of bags, in the order asked. Refuses if any cannot be had."""
    if not (parts := parts_of(feature_set)):
        return _unheard(clip_ids, feature_set)
    width = sum(part.size for part in parts)
    features: Any = (
        [None] * len(clip_ids) if parts[0].bag else np.empty((len(clip_ids), width), np.float32)
    )
    for row, outcome in enumerate(_outcomes(run, clip_ids, feature_set)):
        if isinstance(outcome, Refusal):
            track = Track.objects.get(clips=clip_ids[row])
            raise Refusal(f"The clip of {track.file_name} cannot be used: {outcome}")
        features[row] = outcome
    return features


def feature_outcomes(run: Run, clip_ids: Sequence[int], feature_set: str) -> list[Outcome]:
    """Each clip's features, or the reason why it has none."""
    if not parts_of(feature_set):
        return list(_unheard(clip_ids, feature_set))
    return list(_outcomes(run, clip_ids, feature_set))


def cache_features(run: Run, clip_ids: Sequence[int], feature_set: str) -> None:
    """Compute what is missing, and read nothing back."""
    _fill_cache(run, audio_of(clip_ids), feature_set)


def compute_part(
    run: Run, *, clips: list[list[str]], feature_set: str, version: str, gives_way: bool
) -> dict[str, Any]:
    """The features go to the cache. The result has the reason for each checksum that failed."""
    if version_of(feature_set) != version:
        raise RuntimeError(f"This worker has another version of {feature_set}.")
    audio = [ClipAudio(*clip) for clip in clips]
    missing = _missing([clip.checksum for clip in audio], parts_of(feature_set))
    with giving_way(gives_way):
        refusals = _compute(run, [clip for clip in audio if clip.checksum in missing], missing)
    return {checksum: str(refusal) for checksum, refusal in refusals.items()}


def _unheard(clip_ids: Sequence[int], feature_set: str) -> np.ndarray:
    if not is_given(feature_set):
        return np.empty((len(clip_ids), 0), np.float32)
    given = given_features(clip_ids)
    if feature_set != GIVEN:
        columns = selected_columns(feature_set, given.columns if given else [])
        assert given
        return given.values[:, columns]
    if not given:
        raise Refusal("These clips do not all have one set of features from a source.")
    return given.values


def _outcomes(run: Run, clip_ids: Sequence[int], feature_set: str) -> Iterator[Outcome]:
    """Everything is read back from the cache, so only a batch is in memory here at a time."""
    clips, parts = audio_of(clip_ids), parts_of(feature_set)
    refusals = _fill_cache(run, clips, feature_set)
    for batch in batches([clip.checksum for clip in clips], CLIPS_PER_READ):
        stored = [
            dict(_rows(part, batch).values_list("audio_checksum", "values")) for part in parts
        ]
        for checksum in batch:
            if checksum in refusals:
                yield refusals[checksum]
            else:
                pairs = zip(parts, stored, strict=True)
                yield joined([part.read(values[checksum]) for part, values in pairs])


def _rows(part: FeatureSet, checksums: Sequence[str]) -> Any:
    return FeatureVector.objects.filter(feature_set=part.version, audio_checksum__in=checksums)


def _fill_cache(run: Run, clips: list[ClipAudio], feature_set: str) -> dict[str, Refusal]:
    """Compute and store whatever is missing. Returns why, for each checksum that failed."""
    distinct = {clip.checksum: clip for clip in clips}
    missing = _missing(list(distinct), parts_of(feature_set))
    lacking = [distinct[checksum] for checksum in missing]
    if len(lacking) < 2 * SMALLEST_PART or (workers := workers_for(run)) == 1:
        return _compute(run, lacking, missing)
    size = min(max(-(-len(lacking) // (workers * PARTS_PER_WORKER)), SMALLEST_PART), LARGEST_PART)
    version = version_of(feature_set)
    common = {"feature_set": feature_set, "version": version, "gives_way": is_giving_way()}
    parts = [Part({"clips": batch, **common}, len(batch)) for batch in batches(lacking, size)]
    results = in_parts(run, COMPUTING, PART, parts)
    return {checksum: Refusal(why) for result in results for checksum, why in result.items()}


def _compute(
    run: Run, clips: list[ClipAudio], missing: dict[str, list[FeatureSet]]
) -> dict[str, Refusal]:
    refusals: dict[str, Refusal] = {}
    for batch in map(dict, batches(_computed(run, clips, missing), CLIPS_PER_WRITE)):
        vectors = []
        # Another job may be saving the same audio. In one order, neither can deadlock the other.
        for checksum, outcome in sorted(batch.items()):
            if isinstance(outcome, Refusal):
                refusals[checksum] = outcome
                continue
            vectors += [
                FeatureVector(audio_checksum=checksum, feature_set=part.version, values=v.tobytes())
                for part, v in zip(missing[checksum], outcome, strict=True)
            ]
        with run.writing():
            FeatureVector.objects.bulk_create(vectors, ignore_conflicts=True)
    return refusals


def _missing(checksums: list[str], parts: list[FeatureSet]) -> dict[str, list[FeatureSet]]:
    """The sets that each checksum lacks. Weights are fetched only for a set that some clip does."""
    missing = defaultdict(list)
    # They are saved in this order, which must not depend on how a job spelled the join.
    for part in sorted(parts, key=lambda part: part.version):
        cached = {
            checksum
            for batch in batches(checksums)
            for checksum in _rows(part, batch).values_list("audio_checksum", flat=True)
        }
        if lacking := [checksum for checksum in checksums if checksum not in cached]:
            ready = supplied(part)
            for checksum in lacking:
                missing[checksum].append(ready)
    return missing


def _computed(
    run: Run, clips: list[ClipAudio], sets: dict[str, list[FeatureSet]]
) -> Iterator[tuple[str, list[np.ndarray] | Refusal]]:
    outcomes = extract(_Requests(clips, sets))
    for done, (clip, outcome) in enumerate(zip(clips, outcomes, strict=True), start=1):
        run.progress(COMPUTING, done, len(clips))
        yield clip.checksum, outcome


class _Requests(Sequence[Request]):
    """Each clip's audio, read only when its turn comes, with the sets that it lacks."""

    def __init__(self, clips: list[ClipAudio], sets: dict[str, list[FeatureSet]]) -> None:
        self.audio, self.sets = StoredAudio(clips), sets

    def __len__(self) -> int:
        return len(self.audio)

    def __getitem__(self, index: Any) -> Any:
        return self.audio[index], self.sets[self.audio.clips[index].checksum]

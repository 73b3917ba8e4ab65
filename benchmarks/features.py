"""A clip's frame features, against one librosa call for each: python -m benchmarks features

Run by itself, this module rewrites the librosa values that the tests compare with.
"""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from tagging.features import filters
from tagging.features.frames import frames_of
from tagging.features.sound import Sound
from tagging.features.spectrogram import FRAME, HOP, RATE

CHECKOUT = Path(__file__).parents[1]
STARTER = CHECKOUT / "tagging/starter"
REFERENCES = CHECKOUT / "tests/tagging/features/librosa_frames.npz"
CLIPS, SECONDS, REPEATS = 5, 30, 5
# The largest difference allowed, as a share of the feature's largest value in the clip.
TOLERANCE = 1e-4
# Rounding can tip a roll-off into the next bin, and Earmark's autocorrelation is circular.
TOLERANCES = {"roll_off": 5e-3, "autocorrelation": 1e-3}

Values = dict[str, np.ndarray]


def ours(samples: np.ndarray) -> Values:
    return frames_of(Sound(samples, RATE))._asdict()


def librosas(samples: np.ndarray, *, sharing: bool = False) -> Values:
    """With `sharing`, every call that can take a spectrogram is handed the same one."""
    import librosa
    from librosa import feature

    of_magnitudes: dict[str, Any] = {"y": samples}
    of_power = of_mel = of_magnitudes
    if sharing:
        of_magnitudes = {"S": np.abs(librosa.stft(samples))}
        of_power = {"S": of_magnitudes["S"] ** 2}
        of_mel = {"S": librosa.power_to_db(feature.melspectrogram(**of_power))}
    mfcc = feature.mfcc(**of_mel)
    delta = feature.delta(mfcc, mode="nearest")
    centroid = feature.spectral_centroid(**of_magnitudes)
    framed = librosa.util.frame(
        np.pad(samples, FRAME // 2), frame_length=FRAME, hop_length=HOP, axis=0
    )
    window = librosa.filters.get_window("hann", FRAME).astype(np.float32)
    lagged = librosa.autocorrelate(framed * window, max_size=filters.LAGS[-1] + 1).T
    values = {
        "mfcc": mfcc,
        "delta": delta,
        "second_delta": feature.delta(delta, mode="nearest"),
        # Estimating the tuning, as it does by default, would take longer.
        "chroma": feature.chroma_stft(**of_power, tuning=0),
        "constant_q": np.abs(
            librosa.pseudo_cqt(samples, fmin=librosa.note_to_hz("G2"), n_bins=72, filter_scale=0.5)
        ),
        "autocorrelation": lagged[filters.LAGS] / np.maximum(lagged[0], librosa.util.tiny(lagged)),
        "zero_crossing_rate": feature.zero_crossing_rate(samples)[0],
        "centroid": centroid[0],
        "bandwidth": feature.spectral_bandwidth(**of_magnitudes, centroid=centroid)[0],
        "roll_off": feature.spectral_rolloff(**of_magnitudes)[0],
        "flatness": feature.spectral_flatness(**of_magnitudes)[0],
        "contrast": feature.spectral_contrast(**of_magnitudes),
        "flux": librosa.onset.onset_strength(**of_mel),
        "rms": feature.rms(y=samples)[0],
    }
    return {name: value.T for name, value in values.items()}


def differences(actual: Values, expected: Values) -> dict[str, float]:
    return {
        name: float(np.abs(actual[name] - value).max() / np.abs(value).max())
        for name, value in expected.items()
    }


def too_different(found: dict[str, float]) -> list[str]:
    return [name for name, gap in found.items() if not gap <= TOLERANCES.get(name, TOLERANCE)]


def reference_samples() -> np.ndarray:
    """Half a second of a sweep, noise, a gap and a burst, the same with any decoder or seed."""
    steps = np.arange(RATE // 2)
    noise = (steps.astype(np.int64) ** 3 % 10_007) / 10_007 - 0.5
    sweep = np.sin(2 * np.pi * (110 + steps / 8) * steps / RATE)
    level = np.select([steps < 5000, steps < 8000], [0.3, 0], 1)
    return (level * (0.6 * sweep + 0.2 * noise)).astype(np.float32)


def compare() -> dict[str, Any]:
    files = sorted(STARTER.rglob("*.opus"))
    music = [Sound.decoded(file).samples(RATE) for file in files[:: len(files) // CLIPS][:CLIPS]]
    clips = [np.resize(samples, SECONDS * RATE) for samples in music]
    # This also warms both sides up: librosa compiles its loops on first use.
    found = [differences(ours(clip), librosas(clip)) for clip in clips]
    worst = {name: max(gaps[name] for gaps in found) for name in found[0]}
    sides = (ours, librosas, partial(librosas, sharing=True))
    rounds = [[_seconds_each(side, clips) for side in sides] for _ in range(REPEATS)]
    earmark, separate, sharing = np.median(rounds, axis=0).tolist()
    return {
        "clip_seconds": SECONDS,
        "earmark_seconds": earmark,
        "peer_seconds": separate,
        "ratio": separate / earmark,
        "ratio_to_librosa_sharing_a_spectrogram": sharing / earmark,
        "same_answer": not too_different(worst),
        "largest_differences": worst,
    }


def _seconds_each(side: Callable[[np.ndarray], Values], clips: list[np.ndarray]) -> float:
    from threadpoolctl import threadpool_limits

    # One thread, as in the processes that compute features: there is one of those to a core.
    with threadpool_limits(1):
        start = time.process_time()
        for clip in clips:
            side(clip)
        return (time.process_time() - start) / len(clips)


if __name__ == "__main__":
    references: dict[str, Any] = librosas(reference_samples())
    np.savez_compressed(REFERENCES, **{k: v.astype(np.float32) for k, v in references.items()})

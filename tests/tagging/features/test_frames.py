import numpy as np
import pytest

from benchmarks.features import REFERENCES, differences, ours, reference_samples, too_different
from tagging.features import filters
from tagging.features.frames import Frames
from tagging.features.spectrogram import RATE


def tone(hz):
    return np.sin(2 * np.pi * hz / RATE * np.arange(RATE // 2)) / 2


def test_every_frame_feature_equals_librosas():
    # `python -m benchmarks features` compares with librosa itself, on music.
    with np.load(REFERENCES) as expected:
        assert {*expected, "mel_decibels"} == set(Frames._fields)
        actual = ours(reference_samples())
        assert all(actual[name].shape == expected[name].shape for name in expected)
        assert too_different(differences(actual, dict(expected))) == []


def test_a_tone_is_found_at_its_pitch_and_period():
    frame = {name: values[10] for name, values in ours(tone(441)).items()}
    assert frame["chroma"].argmax() == 9  # A
    assert filters.CONSTANT_Q_HZ[frame["constant_q"].argmax()] == 440
    assert filters.LAGS[10 + frame["autocorrelation"][10:].argmax()] == RATE / 441
    assert frame["centroid"] == pytest.approx(441, abs=2)
    assert frame["zero_crossing_rate"] == pytest.approx(2 * 441 / RATE, rel=0.02)
    assert frame["rms"] == pytest.approx(0.5 / 2**0.5, rel=0.01)

from threading import Event
from unittest.mock import Mock

import pytest

from jobs.errors import Refusal
from tagging import fallback_features, methods
from tagging.feature_needs import NEEDS
from tagging.learners.registry import ALGORITHMS
from tagging.methods import Method


@pytest.fixture(autouse=True)
def wheel(monkeypatch):
    monkeypatch.setattr(methods, "goes_by_given_features", lambda _: False)
    monkeypatch.setattr(methods, "already_heard", lambda _: [])
    monkeypatch.setattr(fallback_features, "SECONDS_BETWEEN_TRIES", 1e12)
    monkeypatch.setitem(NEEDS, "wheel", fetch := Mock())
    fallback_features._attempt.cache_clear()
    yield fetch
    fallback_features._attempt.cache_clear()


def chosen(features=""):
    return Method("auto", features).suited_to(None).features


def test_with_weights_auto_reads_its_usual_features():
    assert chosen() == ALGORITHMS["auto"].features


def test_without_weights_it_says_so_and_does_not_try_again_at_once(wheel, caplog):
    wheel.side_effect = Refusal("No network.")
    assert chosen() == chosen() == "spectral"
    assert "spectral features alone, which are less accurate. No network." in caplog.text
    assert wheel.call_count == 1
    assert chosen("musicnn-msd") == "musicnn-msd"


def test_a_download_that_hangs_is_not_waited_for(wheel, monkeypatch, caplog):
    monkeypatch.setattr(fallback_features, "PATIENCE_SECONDS", 0)
    wheel.side_effect = (arrived := Event()).wait
    assert chosen() == "spectral"
    assert "still being fetched" in caplog.text
    arrived.set()


def test_only_the_features_set_a_learners_part_sizes():
    assert Method("auto", "mfcc+musicnn-msd").learner().part_sizes == [100, 1756]
    assert Method("auto", "given").learner().part_sizes is None
    assert Method("auto", "segments").learner().part_sizes is None
    with pytest.raises(Refusal, match="no setting 'part_sizes'; it has landmarks"):
        Method("auto", parameters={"part_sizes": [1]}).suited_to(None)

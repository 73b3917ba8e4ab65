import itertools

import pytest

from tagging import lagging
from tagging.models import Clip, Collection, Track
from tests.live import wait_for


@pytest.fixture
def count(monkeypatch):
    monkeypatch.setattr(lagging, "QUICK_SECONDS", 0)
    counts = itertools.count(1)
    return lagging.lagging(lambda *key: next(counts))


def test_a_small_site_counts_afresh(count, monkeypatch):
    monkeypatch.setattr(lagging, "is_large_site", lambda: False)
    assert [count(), count()] == [1, 2]


def test_a_large_site_gives_the_last_count_and_rests_before_the_next(count, monkeypatch):
    monkeypatch.setattr(lagging, "is_large_site", lambda: True)
    monkeypatch.setattr(lagging, "REST_TIMES", 10**12)
    assert [count("a"), count("a"), count("b"), count("a")] == [1, 1, 2, 1]
    monkeypatch.setattr(lagging, "REST_TIMES", 0)
    assert count("c") == 3
    assert wait_for(lambda: count("c") > 3)


def test_a_quick_count_is_made_afresh_even_on_a_large_site(count, monkeypatch):
    monkeypatch.setattr(lagging, "is_large_site", lambda: True)
    monkeypatch.setattr(lagging, "QUICK_SECONDS", 3600)
    assert [count(), count()] == [1, 2]


def test_a_transaction_counts_afresh_even_on_a_large_site(db, count):
    assert not lagging.is_large_site()
    track = Track.objects.create(collection=Collection.objects.create(name="large"))
    Clip.objects.create(pk=lagging.MANY_CLIPS + 1, track=track, start=0, end=1)
    assert lagging.is_large_site()
    assert [count(), count()] == [1, 2]

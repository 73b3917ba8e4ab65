import asyncio
import gc
import weakref

from earmark import collecting
from earmark.collecting import Collector


class Cycle:
    def __init__(self):
        self.itself = self


def test_in_a_crowd_young_garbage_goes_between_pages_and_old_garbage_rarely(monkeypatch):
    state, sleep = {"crowded": True, "pages": True}, asyncio.sleep
    monkeypatch.setattr(asyncio, "sleep", lambda seconds: sleep(0))
    monkeypatch.setattr(collecting, "MOST_SECONDS_BETWEEN_PASSES", 10**6)
    collector = Collector(lambda: state["crowded"], lambda: state["pages"])

    def look(**changes):
        state.update(changes)
        asyncio.run(collector.look())

    try:
        look()
        kept, young = Cycle(), weakref.ref(Cycle())
        old = weakref.ref(kept)
        look()
        assert young()
        look(pages=False)
        assert not young()
        for _ in range(collecting.PASSES_TO_GROW_OLD):
            look()
        del kept
        for _ in range(collecting.PASSES_TO_GROW_OLD):
            look()
        assert old()
        collector.fully_passed_at -= collecting.SECONDS_BETWEEN_FULL_PASSES + 1
        look()
        assert not old()
        kept = Cycle()
        old = weakref.ref(kept)
        gc.collect()
        del kept
        collector.blocks //= collecting.MOST_GROWTH + 1
        for _ in range(collecting.PASSES_TO_GROW_OLD):
            look()
        assert not old()
        look(crowded=False)
        assert gc.isenabled()
    finally:
        gc.enable()

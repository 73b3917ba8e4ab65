"""Collecting garbage in a crowded process, where a pass over every object would take a second.

Many reference cycles come from making a page. Short passes at moments when no page is being
made find those while they are young, so that a full pass can wait.
"""

import asyncio
import gc
import sys
import time
from collections.abc import Callable

LOOK_SECONDS = 0.03
# Pages may never stop.
MOST_SECONDS_BETWEEN_PASSES = 0.3
PASSES_TO_GROW_OLD = 10
# Sockets, games and requests last longer than that, so they are written to leave no cycles.
SECONDS_BETWEEN_FULL_PASSES = 3600
# Faults leave cycles all the same. This is well above what a growing crowd needs.
MOST_GROWTH = 3


class Collector:
    def __init__(self, is_crowded: Callable[[], bool], is_making_pages: Callable[[], bool]) -> None:
        self.is_crowded, self.is_making_pages = is_crowded, is_making_pages
        self.passed_at = self.fully_passed_at = time.monotonic()
        self.passes, self.blocks = 0, sys.getallocatedblocks()

    async def look(self) -> None:
        await asyncio.sleep(1 if gc.isenabled() else LOOK_SECONDS)
        now = time.monotonic()
        if not self.is_crowded():
            gc.enable()
            self.fully_passed_at, self.blocks = now, sys.getallocatedblocks()
            return
        gc.disable()
        is_last_young = self.passes % PASSES_TO_GROW_OLD == 0
        has_swollen = is_last_young and sys.getallocatedblocks() > MOST_GROWTH * self.blocks
        if has_swollen or now - self.fully_passed_at > SECONDS_BETWEEN_FULL_PASSES:
            gc.collect()
            self.fully_passed_at, self.blocks = now, sys.getallocatedblocks()
        elif now - self.passed_at > MOST_SECONDS_BETWEEN_PASSES or not self.is_making_pages():
            # What a pass over generation 1 finds in use, only a full one will look at again.
            gc.collect(generation=int(is_last_young))
            self.passes += 1
            self.passed_at = now

"""Group commits: whatever the games hand in between two commits shares the second."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from django.db import connection

from game.live.database import on_sound_connection
from game.recording import Entry, record
from jobs.turns import right_of_way

# A commit costs much the same for one tag as for ten. On a quiet site, nobody waits for this.
SECONDS_BETWEEN_COMMITS = 0.03


class Journal:
    def __init__(self) -> None:
        self._waiting: asyncio.Queue[tuple[Entry, asyncio.Future[None]]] = asyncio.Queue()
        # None unless the next commit has to wait.
        self._put_off: list[Callable[[], object]] | None = None

    def before_next_commit(self, work: Callable[[], object]) -> None:
        """Moves that are read one after another cost less than moves read as each comes."""
        if self._put_off is None:
            work()
        else:
            self._put_off.append(work)

    async def commit(self, entry: Entry) -> None:
        """Returns once the entry is on disk; raises if it may not be."""
        stored: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._waiting.put_nowait((entry, stored))
        await stored

    async def run(self) -> None:
        loop = asyncio.get_running_loop()
        # A thread and connection of its own: a tag never queues behind a page or a deal.
        writer = ThreadPoolExecutor(1, thread_name_prefix="journal")
        try:
            while True:
                batch = [await self._waiting.get()]
                batch += [self._waiting.get_nowait() for _ in range(self._waiting.qsize())]
                # On a timer of its own, so that a slow commit makes nobody's move late.
                self._put_off, rested = [], loop.create_future()
                loop.call_later(SECONDS_BETWEEN_COMMITS, self._catch_up, rested)
                entries = [entry for entry, _ in batch]
                failures = await loop.run_in_executor(writer, _write, entries)
                for (_, stored), failure in zip(batch, failures, strict=True):
                    if stored.cancelled():
                        continue
                    if failure:
                        stored.set_exception(failure)
                    else:
                        stored.set_result(None)
                await rested
                await asyncio.sleep(0)  # the games hand in those moves
        finally:
            writer.submit(lambda: connection.close())
            writer.shutdown()

    def _catch_up(self, rested: asyncio.Future[None]) -> None:
        put_off, self._put_off = self._put_off or [], None
        for work in put_off:
            rested.get_loop().call_soon(work)
        if not rested.cancelled():
            rested.set_result(None)


def _write(entries: list[Entry]) -> list[Exception | None]:
    try:
        with right_of_way():
            return on_sound_connection(partial(record, entries))
    except Exception as error:
        return [error] * len(entries)

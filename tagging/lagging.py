"""Counts that take too long on a large site to make while a page waits."""

import threading
import time
from collections.abc import Callable
from functools import lru_cache, partial, wraps
from typing import Any, Generic, ParamSpec, TypeVar

from django.db import connection
from django.db.models import QuerySet

from jobs.prepared import prepared
from tagging.models import Annotation, Clip

P = ParamSpec("P")
T = TypeVar("T")

MANY_CLIPS, MANY_ANNOTATIONS = 20_000, 400_000
# A count that is quicker than this is made afresh each time.
QUICK_SECONDS = 0.02
# So a count that a page keeps asking for takes a fiftieth of a core.
REST_TIMES = 50
ANSWERS_KEPT = 256


def is_large_site() -> bool:
    return bool(_beyond_the_many())


@prepared
def _beyond_the_many() -> QuerySet[Any, Any]:
    clips = Clip.objects.filter(pk__gt=MANY_CLIPS).values_list("pk")
    annotations = Annotation.objects.filter(pk__gt=MANY_ANNOTATIONS).values_list("pk")
    return clips.union(annotations, all=True)[:1]


def lagging(read: Callable[P, T]) -> Callable[P, T]:
    """On a large site, give `read`'s last answer at once, and have a thread make the next.

    Its arguments are positional and hashable. It must not decide what anyone may see.
    """
    latest = lru_cache(ANSWERS_KEPT)(lambda *arguments: _Latest(partial(read, *arguments)))

    @wraps(read)
    def answer(*arguments: Any) -> T:
        # A transaction must see its own writes, and nobody else may.
        if connection.in_atomic_block or not is_large_site():
            return read(*arguments)  # type: ignore[call-arg]
        return latest(*arguments).get()

    return answer  # type: ignore[return-value]


class _Latest(Generic[T]):
    _answer: T

    def __init__(self, read: Callable[[], T]) -> None:
        self._read, self._reading = read, threading.Lock()
        self._took = self._due_at = 0.0

    def get(self) -> T:
        if self._took <= QUICK_SECONDS:
            return self._renew()
        answer = self._answer
        if time.monotonic() >= self._due_at and self._reading.acquire(blocking=False):
            threading.Thread(target=self._renew_aside, name="lagging", daemon=True).start()
        return answer

    def _renew(self) -> T:
        began = time.monotonic()
        self._answer = answer = self._read()
        self._took = time.monotonic() - began
        self._due_at = began + REST_TIMES * self._took
        return answer

    def _renew_aside(self) -> None:
        try:
            self._renew()
        finally:
            self._reading.release()
            connection.close()

"""A real server on the open site, and what the cases share."""

import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import IntEnum, auto
from functools import cached_property
from pathlib import Path
from random import Random

import httpx
import psutil
from django.conf import settings
from django.db.models import Count

from benchmarks.interfaces import counting
from benchmarks.interfaces.sites.sizes import Size
from benchmarks.interfaces.timings import WrongAnswer
from evaluation.models import Submission
from jobs.models import OPEN, Job
from tagging.models import Listening, Track

# A server that uses less than this share of a core, over this long, has finished warming up.
IDLE_SHARE, IDLE_SECONDS = 0.05, 1.0
MOST_SECONDS_TO_WARM, SECONDS_TO_STOP = 300, 30


class Phase(IntEnum):
    """Cases run in this order, so that first visits find the site as it was built."""

    READING = auto()
    CHANGING = auto()
    COMMANDS = auto()
    # These would spoil the rest: a released benchmark takes no submission.
    FOR_GOOD = auto()


@dataclass
class Scene:
    size: Size
    long: bool
    http: httpx.Client
    # From the server's start to its first answer, and to the end of its warming up.
    ready_ms: float
    warm_ms: float
    rng: Random = field(default_factory=Random)

    @property
    def address(self) -> str:
        return str(self.http.base_url).rstrip("/")

    @property
    def folder(self) -> Path:
        return settings.EARMARK_HOME.parent

    @cached_property
    def keenest_player(self) -> int:
        return _commonest(Listening, "annotator")

    @cached_property
    def busiest_clip(self) -> int:
        return _commonest(Listening, "clip")

    @cached_property
    def largest_artist(self) -> int:
        return _commonest(Track, "artist")

    def clear_queues(self) -> None:
        """No worker runs, since its jobs would take the cores."""
        Submission.objects.unfinished().update(state=Submission.State.CANCELLED)
        Job.objects.filter(state__in=OPEN).delete()


@contextmanager
def staged(size: Size, *, long: bool) -> Iterator[Scene]:
    began = time.perf_counter()
    line = [sys.executable, "-m", counting.__name__, "serve", "--port=0", "--no-worker"]
    with (
        until_it_says(line, r"Earmark is at (\S+)/") as (server, found),
        httpx.Client(base_url=found[1], timeout=300) as http,
    ):
        http.get("/healthz").raise_for_status()
        ready = time.perf_counter()
        _wait_until_idle(psutil.Process(server.pid))
        warm = time.perf_counter() - IDLE_SECONDS
        yield Scene(size, long, http, 1000 * (ready - began), 1000 * (warm - began))


@contextmanager
def until_it_says(
    line: list[str], pattern: str, stream: str = "stdout"
) -> Iterator[tuple[subprocess.Popen[str], re.Match[str]]]:
    """Start a program that runs until it is stopped."""
    with subprocess.Popen(line, text=True, **{stream: subprocess.PIPE}) as process:
        try:
            matches = (re.search(pattern, said) for said in getattr(process, stream))
            if not (found := next(filter(None, matches), None)):
                raise WrongAnswer(f"It ended with status {process.wait()}.")
            yield process, found
        finally:
            process.terminate()
            try:
                process.communicate(timeout=SECONDS_TO_STOP)
            except subprocess.TimeoutExpired:
                process.kill()
                raise WrongAnswer("It did not stop when it was asked to.") from None


def _wait_until_idle(server: psutil.Process) -> None:
    deadline = time.monotonic() + MOST_SECONDS_TO_WARM
    while server.cpu_percent(IDLE_SECONDS) > 100 * IDLE_SHARE:
        if time.monotonic() > deadline:
            raise WrongAnswer("The server never came to rest.")


def _commonest(model: type[Listening | Track], column: str) -> int:
    return model.objects.values_list(column).annotate(n=Count("*")).order_by("-n")[0][0]

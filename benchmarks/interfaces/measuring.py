"""Running the cases on the site that this process has open."""

import re
from collections.abc import Sequence
from typing import Protocol

from benchmarks.interfaces.commands import COMMANDS
from benchmarks.interfaces.endpoints import ENDPOINTS
from benchmarks.interfaces.manage_pages import MANAGE_PAGES
from benchmarks.interfaces.pages import PAGES
from benchmarks.interfaces.scene import Phase, Scene, staged
from benchmarks.interfaces.sites.sizes import Size
from benchmarks.interfaces.sockets import Games
from benchmarks.interfaces.timings import Timing


class Case(Protocol):
    @property
    def phase(self) -> Phase: ...

    @property
    def names(self) -> Sequence[str]:
        """Of the timings that it gives."""

    @property
    def covers(self) -> Sequence[str]:
        """As the inventory names them."""

    def run(self, scene: Scene) -> list[Timing]: ...


CASES: list[Case] = [*PAGES, *MANAGE_PAGES, *ENDPOINTS, Games(), *COMMANDS]


def measure(size: Size, seed: int, only: re.Pattern[str], long: bool) -> list[Timing]:
    timings = []
    with staged(size, long=long) as scene:
        for case in sorted(CASES, key=lambda case: case.phase):
            if any(map(only.search, case.names)):
                # By its name, so that a case draws the same inputs when it is run alone.
                scene.rng.seed(f"{seed} {case.names[0]}")
                timings += case.run(scene)
                scene.clear_queues()
    return [timing for timing in timings if only.search(timing.name)]

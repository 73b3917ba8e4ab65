"""A case for a page or an endpoint."""

import json
import re
import time
from collections.abc import Mapping
from contextlib import closing
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import Any
from uuid import UUID

import httpx
from django.contrib import messages
from django.contrib.messages.storage.cookie import CookieStorage
from django.http import HttpRequest
from django.urls import resolve

from benchmarks.interfaces.counting import CPU, QUERIES
from benchmarks.interfaces.draws import Draw
from benchmarks.interfaces.scene import Phase, Scene
from benchmarks.interfaces.timings import Timing, WrongAnswer, insist

TRIES = 5
HASHING = "it hashes a password, which is slow on purpose"


@dataclass(frozen=True)
class Ask:
    """Its texts name inputs in braces, and its `viewer` too is an attribute of `Draw`."""

    line: str
    viewer: str = "stranger"
    _: KW_ONLY
    form: Mapping[str, Any] = field(default_factory=dict)
    body: Mapping[str, Any] | None = None
    # For each field, the input that is its file.
    files: Mapping[str, str] = field(default_factory=dict)
    # An input that only gets the site ready.
    after: str = ""
    # The intended answer: a status and some of its text, or how the address it leads to starts.
    status: int = 200
    holds: str = ""
    to: str = ""
    # Tells it from another case with the same line and viewer.
    note: str = ""
    tries: int = TRIES
    for_good: bool = False
    slow_on_purpose: str = ""

    @property
    def method(self) -> str:
        return self.line.split()[0]

    @property
    def address(self) -> str:
        return self.line.split(maxsplit=1)[1]

    @property
    def phase(self) -> Phase:
        if self.for_good:
            return Phase.FOR_GOOD
        return Phase.READING if self.method == "GET" else Phase.CHANGING

    @property
    def names(self) -> list[str]:
        return [f"{self.line} as {self.viewer}" + f" ({self.note})" * bool(self.note)]

    @property
    def covers(self) -> list[str]:
        return [f"{self.method} /{route_of(self.address)}"]

    def run(self, scene: Scene) -> list[Timing]:
        kind = "endpoint" if self.address.startswith("/api/") else "page"
        timing = Timing(kind, self.names[0], slow_on_purpose=self.slow_on_purpose)
        try:
            for _ in range(self.tries):
                self._try(Draw(scene), timing)
        except (WrongAnswer, httpx.HTTPError) as fault:
            timing.fault = f"{scene.size.name} site: {str(fault).splitlines()[0]}"
        return [timing]

    def _try(self, draw: Draw, timing: Timing) -> None:
        draw.browser = getattr(draw, self.viewer)
        if self.after:
            getattr(draw, self.after)
        paths: dict[str, Path] = {name: draw[source] for name, source in self.files.items()}
        request = draw.browser.request(
            self.method,
            draw.filled(self.address),
            data=draw.filled(self.form),
            json=draw.filled(self.body),
            files={name: (path.name, path.read_bytes()) for name, path in paths.items()},
        )
        began = time.perf_counter()
        with closing(draw.scene.http.send(request, stream=True)) as response:
            # A zip is made as it is sent, so it is timed to its start. `earmark export` goes on.
            is_zip = response.headers.get("Content-Type") == "application/zip"
            content = (
                response.headers["Content-Disposition"].encode() if is_zip else response.read()
            )
            timing.ms.append(1000 * (time.perf_counter() - began))
        if QUERIES in response.headers:
            timing.queries.append(int(response.headers[QUERIES]))
            timing.cpu_ms.append(float(response.headers[CPU]))
        self._check(draw, response, content.decode(errors="replace"))

    def _check(self, draw: Draw, response: httpx.Response, text: str) -> None:
        status, place = response.status_code, response.headers.get("Location", "")
        said = place or " ".join(text.rpartition("<main>")[2].split())[:200]
        insist(status == (302 if self.to else self.status), f"status {status}, {said}")
        insist(place.startswith(draw.filled(self.to)) and "?next=" not in place, f"led to {place}")
        insist(draw.filled(self.holds) in text, f"no {draw.filled(self.holds)!r} in the answer")
        # Many forms lead to one place whether or not they were refused.
        flashed = HttpRequest()
        flashed.COOKIES = dict(response.cookies)
        for message in CookieStorage(flashed):
            insist(message.level < messages.ERROR, json.dumps(message.message))


def route_of(address: str) -> str:
    """The URL pattern that serves an address, whatever fills its braces."""
    path = re.sub(r"\{[\w.]*token\}", str(UUID(int=0)), address.partition("?")[0])
    return resolve(re.sub(r"\{.*?\}", "12345678", path)).route

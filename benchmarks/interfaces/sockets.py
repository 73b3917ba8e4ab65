"""Whole games over real sockets. A message is timed until it is answered."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Self

from websockets import WebSocketException
from websockets.sync.client import connect

from accounts.guests import create_guest
from benchmarks.interfaces.browsers import Browser
from benchmarks.interfaces.inputs import Inputs
from benchmarks.interfaces.scene import Phase, Scene
from benchmarks.interfaces.timings import Timing, WrongAnswer, insist

GAMES = 3
PATIENCE_SECONDS = 60
TIMED = (
    "join (daily challenge, until dealt)",
    "join (chosen tagger, until dealt)",
    "join (with a friend, which waits 2 s for company)",
    "beat (and a ping after it)",
    "heard",
    "tag",
    "vote",
    "vote (which ends the round)",
    "linger",
    "continue",
    "continue (which deals)",
    "pick",
    "leave",
)

Message = dict[str, Any]


class Seat:
    def __init__(self, scene: Scene, browser: Browser) -> None:
        self.socket = connect(
            f"{scene.address.replace('http', 'ws')}/ws/play/",
            origin=scene.address,
            additional_headers=browser.cookie_header,
            max_queue=None,
        )
        self.state: Message = {}
        self.moves = 0

    def __enter__(self) -> Self:
        self.socket = self.socket.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        self.socket.close()

    def send(self, kind: str, **fields: Any) -> None:
        self.socket.send(json.dumps({"type": kind, **fields}))

    def join(self, **wishes: Any) -> None:
        self.send("join", **wishes)
        self.reach("loading")

    def move(self, kind: str, **fields: Any) -> None:
        self.moves += 1
        latest = self.state.get("round") or self.state.get("recap") or self.state["bonus"]
        self.send(kind, id=self.moves, round=latest["number"], **fields)
        answer = self._until(lambda message: message.get("id") == self.moves)
        insist(answer["type"] == "ack", f"{kind} was refused: {answer.get('reason')}")

    def reach(self, *phases: str) -> None:
        if self.state.get("phase") not in phases:
            self._until(lambda message: message.get("phase") in phases)

    def _until(self, is_wanted: Callable[[Message], bool]) -> Message:
        while True:
            message = json.loads(self.socket.recv(PATIENCE_SECONDS))
            if message["type"] == "state":
                self.state = message
            elif message["type"] == "beat":
                self.send("beat")
            if is_wanted(message):
                return message


class Games:
    phase = Phase.CHANGING
    names = [f"socket {name}" for name in TIMED]
    covers = [f"socket {name.split()[0]}" for name in TIMED]

    def run(self, scene: Scene) -> list[Timing]:
        self.timings = [Timing("socket", name) for name in self.names]
        fault = "it was never sent"
        try:
            for _ in range(GAMES):
                self._alone(Inputs(scene), "join (daily", daily=True)
                self._alone(inputs := Inputs(scene), "join (chosen", tagger=inputs.house.pk)
                self._with_a_friend(Inputs(scene))
        except (WrongAnswer, WebSocketException, TimeoutError) as error:
            fault = self.timings[0].fault = f"{scene.size.name} site: {error!r}"
        for timing in self.timings:
            timing.fault = timing.fault if timing.ms else fault
        return self.timings

    @contextmanager
    def _timed(self, start_of_name: str) -> Iterator[None]:
        began = time.perf_counter()
        yield
        timing = next(one for one in self.timings if one.name.startswith(f"socket {start_of_name}"))
        timing.ms.append(1000 * (time.perf_counter() - began))

    def _alone(self, inputs: Inputs, name: str, **wishes: Any) -> None:
        with Seat(inputs.scene, inputs.player) as seat:
            with self._timed(name):
                seat.join(**wishes)
            with self._timed("beat"):
                seat.send("beat")
                insist(seat.socket.ping().wait(PATIENCE_SECONDS), "No pong came.")
            with self._timed("leave"):
                seat.move("leave")

    def _with_a_friend(self, inputs: Inputs) -> None:
        """Simulated players are told their clips, so these two win their way to the bonus."""
        scene = inputs.scene
        first, second = (Browser(scene.http, create_guest(simulated=True)) for _ in range(2))
        with Seat(scene, first) as one, Seat(scene, second) as other:
            with self._timed("join (with a friend"):
                other.send("join", friend=inputs.word)
                one.join(friend=inputs.word)
            while one.state["phase"] != "bonus":
                self._round(one, other, inputs)
            with self._timed("pick"):
                one.move("pick", index=inputs.rng.randrange(3), heard_all=True)
            for seat in (one, other):
                seat.move("leave")

    def _round(self, one: Seat, other: Seat, inputs: Inputs) -> None:
        for seat in (one, other):
            seat.reach("loading")
            with self._timed("heard"):
                seat.move("heard")
        for seat in (one, other):
            seat.reach("playing")
            with self._timed("tag"):
                seat.move("tag", text=Inputs(inputs.scene).tag)
        is_same = one.state["round"]["file"] == other.state["round"]["file"]
        for seat, name in ((other, "vote"), (one, "vote (which")):
            with self._timed(name):
                seat.move("vote", choice="same" if is_same else "different")
        other.reach("recap")
        with self._timed("linger"):
            one.move("linger")
        for seat, name in ((other, "continue"), (one, "continue (which")):
            with self._timed(name):
                seat.move("continue")
        other.reach("loading", "bonus")

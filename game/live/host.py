"""Runs one game from memory. Nothing is told to a player before it is stored."""

import asyncio
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from random import SystemRandom
from typing import Any

from django.db import InterfaceError, OperationalError

from game import dealing, stand_ins
from game.leases import Lease
from game.listening import taken_down_among
from game.live.database import query
from game.live.journal import Journal
from game.live.messages import Address, Attach, Beat, Detach, Letter, Parcel
from game.live.meters import MESSAGE_DELAY
from game.recording import Entry
from game.rules import events, moves, state, timers
from game.rules.view import clocks, named_clips, view
from jobs.errors import Refusal

logger = logging.getLogger(__name__)

# A socket that has not answered a heartbeat for this long is dead, whatever the browser thinks.
SILENCE_SECONDS = 8
# A move and its answer do a heartbeat's work.
QUIET_SECONDS = 4


@dataclass
class Link:
    """The socket that holds a side."""

    address: Address
    tell_clip: bool
    heard_at: float = field(default_factory=time.monotonic)
    last_view: dict[str, Any] | None = None


def state_message(game_id: int, game: state.Game, seen: dict[str, Any], now: int) -> dict[str, Any]:
    return {"type": "state", "game": game_id, **seen, "clocks": clocks(game, now)}


async def gone_from(game: state.Game, *sides: int) -> set[int]:
    """The clips that these sides must no longer be told of. An open round costs no query."""
    named = {clip for side in sides for clip in named_clips(game, side)}
    return await query(taken_down_among, named) if named else set()


class Host:
    def __init__(self, lease: Lease, journal: Journal, send: Callable[[Parcel], None]) -> None:
        self.lease, self.journal, self.send = lease, journal, send
        self.game = state.rebuild(lease.history)
        self._next_step: timers.Step | None = None
        self.stored = len(lease.history)
        self.unstored: list[tuple[events.Event, state.Game]] = []
        self.answers: list[Parcel] = []
        self.links: dict[int, Link] = {}
        self.inbox: list[tuple[int, Letter]] = []
        self.woken = asyncio.Event()
        # Nobody may work out the answers from earlier deals.
        self.rng = SystemRandom()
        # Game time goes on from the last event, so an outage costs the players nothing.
        self.started = time.monotonic() - self.game.now / 1000 / self.game.speed

    @property
    def now(self) -> int:
        return max(self.game.now, round((time.monotonic() - self.started) * 1000 * self.game.speed))

    @property
    def next_step(self) -> timers.Step:
        self._next_step = self._next_step or timers.next_step(self.game)
        return self._next_step

    async def run(self) -> None:
        try:
            for side in self.game.present:
                if self.game.players[side].arrived:
                    self._happen(events.Dropped(at=self.game.now, side=side))
            while self.game.phase != "over":
                letters, now = await self._next_letters(), self.now
                # By the time of arrival, so that a slow commit makes nobody's move late.
                for arrived_at, letter in letters:
                    await self._catch_up(arrived_at)
                    self._read(letter, max(arrived_at, self.game.now))
                await self._catch_up(max(now, self.game.now))
                await self._store()
                await self._tell()
                for arrived_at, letter in letters:
                    if isinstance(letter.body, moves.RoundMove):
                        MESSAGE_DELAY.observe((self.now - arrived_at) / 1000 / self.game.speed)
        finally:
            # After a failure, the players reconnect to a host rebuilt from what was stored.
            for link in self.links.values():
                self.send(Parcel(to=link.address, message=None))

    def receive(self, letter: Letter) -> None:
        link = self.links.get(letter.side)
        if link and link.address == letter.sender:
            link.heard_at = time.monotonic()
        if not isinstance(letter.body, Beat):
            self.inbox.append((self.now - round(letter.waited * 1000 * self.game.speed), letter))
            self.woken.set()

    def beat(self) -> None:
        for side, link in self.links.items():
            if (silence := time.monotonic() - link.heard_at) >= SILENCE_SECONDS:
                game_id = self.lease.game_id
                self.receive(Letter(game=game_id, side=side, sender=link.address, body=Detach()))
            elif silence > QUIET_SECONDS:
                self.send(Parcel(to=link.address, message={"type": "beat"}))

    async def _next_letters(self) -> list[tuple[int, Letter]]:
        """Wait for a letter or for the next timer, whichever comes first."""
        wait = (self.next_step.at - self.now) / 1000 / self.game.speed
        alarm = asyncio.get_running_loop().call_later(wait, self.woken.set)
        await self.woken.wait()
        alarm.cancel()
        self.woken.clear()
        letters, self.inbox = self.inbox, []
        return letters

    async def _catch_up(self, now: int) -> None:
        while self.game.phase != "over" and (step := self.next_step).at <= now:
            match step:
                case timers.DealWanted():
                    self._happen(await self._deal(step) or events.Finished(at=step.at))
                case timers.VoteWanted():
                    self._happen(await query(stand_ins.vote, self.game.round, step.at, self.rng))
                case _:
                    self._happen(step)

    async def _deal(self, wanted: timers.DealWanted) -> events.Dealt | events.BonusDealt | None:
        terms = self.game, wanted.at, self.rng
        try:
            bonus = await query(dealing.deal_bonus, *terms) if wanted.bonus else None
            return bonus or await query(dealing.deal, *terms)
        except (OperationalError, InterfaceError):
            raise  # the database will be back, and the game with it
        except Exception:
            logger.exception("Game %s could not be dealt, and ends here", self.lease.game_id)
            return None

    def _read(self, letter: Letter, now: int) -> None:
        side, link = letter.side, self.links.get(letter.side)
        is_seated = self.game.phase != "over" and side in self.game.present
        if isinstance(letter.body, Attach):
            if link and link.address != letter.sender:
                self.answers.append(Parcel(to=link.address, message={"type": "replaced"}))
            self.links[side] = Link(letter.sender, letter.body.tell_clip)
            if is_seated and self.game.players[side].away_since is not None:
                self._happen(events.Arrived(at=now, side=side))
        elif not link or link.address != letter.sender or isinstance(letter.body, Beat):
            return
        elif isinstance(letter.body, Detach):
            self.answers.append(Parcel(to=self.links.pop(side).address, message=None))
            if is_seated:
                self._happen(events.Dropped(at=now, side=side))
        else:
            self.answers.append(Parcel(to=link.address, message=self._play(side, letter.body, now)))

    def _play(self, side: int, move: moves.Move, now: int) -> dict[str, Any]:
        try:
            if event := moves.decide(self.game, side, move, now):
                self._happen(event)
        except Refusal as refusal:
            return {"type": "refused", "id": move.id, "reason": str(refusal)}
        return {"type": "ack", "id": move.id}

    def _happen(self, event: events.Event) -> None:
        self.game = state.apply(self.game, event)
        self.unstored.append((event, self.game))
        self._next_step = None

    async def _store(self) -> None:
        steps, self.unstored = self.unstored, []
        if steps:
            await self.journal.commit(
                Entry(self.lease.game_id, self.lease.epoch, self.stored, steps)
            )
            self.stored += len(steps)

    async def _tell(self) -> None:
        gone = await gone_from(self.game, *self.links)
        for side, link in self.links.items():
            seen = view(self.game, side, tell_clip=link.tell_clip, gone=gone)
            # A message with nothing new would itself say something, such as that a person dropped.
            if seen != link.last_view:
                link.last_view = seen
                message = state_message(self.lease.game_id, self.game, seen, self.now)
                self.send(Parcel(to=link.address, message=message))
        # After the states, so that a pending tag is replaced on screen and never blinks off.
        for parcel in self.answers:
            self.send(parcel)
        self.answers = []

"""A player's websocket. It translates; the lobby seats them and the host plays the game.

It is no Channels consumer, since that starts a task and hops to a thread for each message.
"""

import asyncio
import itertools
import json
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.db import Error
from pydantic_core import to_json

from accounts.limits import allow_socket
from accounts.models import User
from accounts.sessions import session_key_of, user_of_session
from game import leases, seating
from game.live.asgi import WIRE, Application, Receive, Scope, Send, Wire
from game.live.capacity import Capacity
from game.live.database import query
from game.live.host import gone_from, state_message
from game.live.hub import Hub
from game.live.lobby import Elsewhere, find_seat
from game.live.messages import FROM_CLIENT, Address, Attach, Beat, Detach, Join, Letter
from game.live.tasks import cancel, repeating
from game.models import Seat
from game.rules.moves import Move, Numbered
from game.rules.state import rebuild
from game.rules.view import view

logger = logging.getLogger(__name__)

NOT_SIGNED_IN = 4401
TOO_MANY = 4429
TRY_AGAIN = 1013
SECONDS_TO_JOIN = 10
ATTACH_AGAIN_SECONDS = 0.5
REASSURE_SECONDS = 3
# After these the socket has no use.
LAST_WORDS = ("busy", "elsewhere", "replaced")

_serial = itertools.count()


def play_sockets(hub: Hub, capacity: Capacity) -> Application:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        await receive()
        # The socket may close under us.
        with suppress(OSError):
            await send({"type": "websocket.accept"})
            try:
                admitted = await query(_admit, session_key_of(scope))
            except Error:
                admitted = TRY_AGAIN
            if isinstance(admitted, User):
                await PlayConsumer(hub, capacity, admitted, scope["state"][WIRE]).run(receive, send)
            else:
                await send({"type": "websocket.close", "code": admitted})

    return serve


def _admit(session_key: str) -> User | int:
    """The user, or the code to close the socket with."""
    if not (user := user_of_session(session_key)):
        return NOT_SIGNED_IN
    return user if allow_socket(user) else TOO_MANY


class PlayConsumer:
    def __init__(self, hub: Hub, capacity: Capacity, user: User, wire: Wire) -> None:
        self.hub, self.capacity, self.user, self.wire = hub, capacity, user, wire
        self.address = Address(process=hub.name, socket=next(_serial))
        self.seat: Seat | None = None
        self.holder, self.is_stalled = "", False
        self.came_at, self.speed = time.monotonic(), 1.0
        self.attached = asyncio.Event()
        self.joiner: asyncio.Task[None] | None = None

    async def run(self, receive: Receive, send: Send) -> None:
        self.hub.sockets[self.address.socket] = self._deliver
        self.impatience = asyncio.get_running_loop().call_later(SECONDS_TO_JOIN, self._close)
        try:
            self.wire.listen(self._hear, self._in_time)
            await receive()
            with suppress(OSError, RuntimeError):
                await send({"type": "websocket.close"})
        finally:
            self._close()
            self.impatience.cancel()
            del self.hub.sockets[self.address.socket]
            self.capacity.leave(self.user.pk, self._close)
            joiner, self.joiner = self.joiner, None  # a cancelled task refers back to this
            await cancel([joiner] if joiner else [])
        if self.seat:
            self._post(Detach())
        elif joiner:
            with suppress(Error):  # a place in the queue lapses by itself
                await query(seating.leave_queue, self.user)

    def _in_time(self, read: Callable[[], object]) -> None:
        self.came_at = time.monotonic()
        # On a fast clock, a timer could overtake a move that waited.
        if self.holder == self.hub.name and self.speed == 1:
            self.hub.before_next_commit(read)
        else:
            read()

    def _hear(self, text: bytes) -> None:
        raw = None
        try:
            raw = json.loads(text.decode())
            message = FROM_CLIENT.validate_python(raw)
        except (ValueError, RecursionError):
            self._refuse(raw, "That could not be read as text or as a move.")
            return
        if not isinstance(message, Join):
            self._post(message, waited=time.monotonic() - self.came_at)
        elif (message.speed != 1 or message.alone) and not self.user.is_simulated:
            self._refuse(raw, "Only simulated players may choose a speed or a partner.")
        elif not self.joiner:
            self.impatience.cancel()
            self.speed = message.speed
            self.joiner = asyncio.create_task(self._join(message))

    async def _join(self, join: Join) -> None:
        try:
            if self.capacity.is_full() and not await query(self._is_seated, join):
                return self._deliver({"type": "busy"})
            self.capacity.arrive(self.user.pk, self._close)
            self._waiting(stalled=False)
            async with repeating(self._reassure):
                self.seat = await find_seat(self.user, join, self._waiting)
                await self._attach(self.seat)
        except Elsewhere as place:
            self._deliver({"type": "elsewhere", "url": str(place)})
        except Exception:
            logger.exception("A player could not be seated")
            self._close()

    def _is_seated(self, join: Join) -> bool:
        return bool(seating.seat_in_game(self.user, join.game))

    async def _attach(self, seat: Seat) -> None:
        """Ask until a host answers. After a crash that takes until the dead one's lease ends."""
        assert seat.game_id
        assert seat.side is not None
        while seat.active:
            # If this socket closes meanwhile, a lease just taken must still get its host.
            found = await asyncio.shield(self.hub.locate(seat.game_id))
            # When none is found, the one last asked may still answer, and must get the moves.
            self.holder = found or self.holder
            self._post(Attach(tell_clip=self.user.is_simulated))
            with suppress(TimeoutError):
                await asyncio.wait_for(self.attached.wait(), ATTACH_AGAIN_SECONDS)
                return
            await query(seat.refresh_from_db)
        game = rebuild(await query(leases.history, seat.game_id))
        seen = view(game, seat.side, gone=await gone_from(game, seat.side))
        self._deliver(state_message(seat.game_id, game, seen, game.now))
        self._close()

    def _post(self, body: Attach | Detach | Beat | Move, waited: float = 0.0) -> None:
        if self.seat and self.holder:
            game, side = self.seat.game_id or 0, self.seat.side or 0
            self.hub.post(self.holder, Letter(game, side, self.address, body, waited))

    async def _reassure(self) -> None:
        """In a rush, a browser that heard nothing would reconnect and add to it."""
        await asyncio.sleep(REASSURE_SECONDS)
        self._waiting(self.is_stalled)

    def _waiting(self, stalled: bool) -> None:
        self.is_stalled = stalled
        self._deliver({"type": "waiting", "stalled": stalled})

    def _refuse(self, raw: object, reason: str) -> None:
        number = 0
        with suppress(ValueError):
            number = Numbered.model_validate(raw).id
        self._deliver({"type": "refused", "id": number, "reason": reason})

    def _close(self) -> None:
        self.wire.hang_up()

    def _deliver(self, message: dict[str, Any] | None) -> None:
        if message:
            self.wire.tell(to_json(message))
        if not message or message["type"] in LAST_WORDS:
            self._close()
        elif message["type"] == "state":
            self.attached.set()

"""This process's part in live play: it joins the sockets that it holds to games, here or elsewhere.

There is one cure for every doubt about a socket's mail: the socket is closed. Its browser then
reconnects, gets the whole state, and resends what was not answered.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any

from django.conf import settings
from django.db import Error

from game.live.hosting import Hosting
from game.live.journal import Journal
from game.live.messages import Attach, Beat, Detach, Letter, Parcel
from game.live.post import Mail, PostOffice
from game.live.pulse import PULSE_SECONDS, Pulse
from game.live.tasks import repeating

logger = logging.getLogger(__name__)


class Hub:
    def __init__(self, name: str = "") -> None:
        self.name: str = name or settings.PROCESS_NAME
        self.sockets: dict[int, Callable[[dict[str, Any] | None], None]] = {}
        # For each socket in a game, the process that it last asked to host it.
        self._routes: dict[int, str] = {}
        self._journal = Journal()
        self.before_next_commit = self._journal.before_next_commit
        self._pulse = Pulse(self.name)
        self._hosting = Hosting(self.name, self._journal, self._send_parcel)
        self.hosts, self.locate = self._hosting.hosts, self._hosting.locate
        # None with one process, where every message is delivered by a plain call.
        self._office = (
            PostOffice(self.name, self._deliver, self._hang_up) if settings.REDIS_URL else None
        )

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        hosting = self._hosting
        await self._pulse.enrol(alone=not self._office)
        async with AsyncExitStack() as stack:
            await stack.enter_async_context(repeating(self._journal.run))
            if self._office:
                await stack.enter_async_context(self._office.running())
            stack.push_async_callback(self._hand_over)
            steps = [hosting.take_asked, hosting.sweep, hosting.beat]
            async with repeating(*steps, *([self._keep_lease] if self._office else [])):
                yield

    def post(self, process: str, mail: Mail) -> None:
        if isinstance(mail, Letter):
            if isinstance(mail.body, Attach):
                self._routes[mail.sender.socket] = process
            elif isinstance(mail.body, Detach):
                self._routes.pop(mail.sender.socket, None)
        if process == self.name:
            self._deliver(mail)
        elif self._office:
            self._office.post(process, mail)

    def _deliver(self, mail: Mail) -> None:
        if not isinstance(mail, Letter):
            if deliver := self.sockets.get(mail.to.socket):
                deliver(mail.message)
        elif host := self.hosts.get(mail.game):
            host.receive(mail)
        elif not isinstance(mail.body, Attach | Detach | Beat):
            self._send_parcel(Parcel(to=mail.sender, message=None))

    def _send_parcel(self, parcel: Parcel) -> None:
        self.post(parcel.to.process, parcel)

    def _hang_up(self, process: str) -> None:
        """Close the sockets whose games that process runs."""
        for socket, route in self._routes.items():
            if route == process and (deliver := self.sockets.get(socket)):
                deliver(None)

    async def _keep_lease(self) -> None:
        assert self._office
        living = await self._pulse.renew()
        if self.name not in living:
            logger.warning("This process lost its lease, and drops its games and sockets")
            for deliver in list(self.sockets.values()):
                deliver(None)
            await self._hosting.drop_all()
            await self._pulse.enrol()
        for process in self._office.living - living:
            self._hang_up(process)
        self._office.living = living
        await asyncio.sleep(PULSE_SECONDS)

    async def _hand_over(self) -> None:
        await self._hosting.drop_all()
        try:
            await self._pulse.release()
        except Error:
            logger.exception("The lease could not be given up, and will run out instead")

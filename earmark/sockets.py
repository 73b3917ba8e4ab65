"""A websocket that passes messages by plain calls, and is dropped if it floods or does not read.

ASGI's queues and tasks would cost more than the game itself does for each message.
"""

import socket
import time
from asyncio import BaseTransport
from collections.abc import Callable
from contextlib import suppress

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.exceptions import InvalidState
from websockets.http11 import Request

from game.live.asgi import WIRE, Timing

# A browser sends some hundreds. This also bounds frames that never reach the game, such as pings.
MOST_BYTES_A_SECOND = 32_768
# Well above a whole round's moves resent at once.
MOST_MESSAGES_A_SECOND = 100
# Left to itself, the system would hold megabytes for someone who never reads.
SEND_BUFFER_BYTES = 32_768


class GuardedSocket(WebSocketsSansIOProtocol):
    """The application finds it in its scope, as a `Wire`."""

    second_began, bytes_this_second, messages_this_second = 0.0, 0, 0
    # None once either end has hung up.
    listener: Callable[[bytes], object] | None = None
    timing: Timing | None = None
    unread = b""

    def listen(self, listener: Callable[[bytes], object], timing: Timing) -> None:
        if self.listener:
            self.listener, self.timing = listener, timing
        while self.listener and self.early:
            listener(self.early.pop(0))

    def tell(self, message: bytes) -> None:
        if self.listener and not self.transport.is_closing():
            with suppress(InvalidState):
                self.conn.send_text(message)
                if len(self.conn.writes) == 1:  # a state and its acknowledgement share a packet
                    self.loop.call_soon(self._write)

    def _write(self) -> None:
        if not self.transport.is_closing():
            self.transport.write(b"".join(self.conn.data_to_send()))

    def hang_up(self) -> None:
        self.listener = None
        self.queue.put_nowait({"type": "websocket.disconnect", "code": 1000})

    def connection_made(self, transport: BaseTransport) -> None:
        super().connection_made(transport)
        self.early: list[bytes] = []
        self.listener = self.early.append
        wire = transport.get_extra_info("socket")
        wire.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES)

    def handle_connect(self, event: Request) -> None:
        super().handle_connect(event)
        if not self.close_sent:
            self.scope["state"][WIRE] = self

    def data_received(self, data: bytes) -> None:
        if (now := time.monotonic()) - self.second_began > 1:
            self.second_began, self.bytes_this_second, self.messages_this_second = now, 0, 0
        self.bytes_this_second += len(data)
        if self.bytes_this_second > MOST_BYTES_A_SECOND:
            self.transport.abort()
            return
        is_first, self.unread = not self.unread, self.unread + data
        if not self.timing:
            self._read()
        elif is_first:
            self.timing(self._read)

    def _read(self) -> None:
        data, self.unread = self.unread, b""
        if data and not self.transport.is_closing():
            try:
                super().data_received(data)
            except Exception:
                self.transport.abort()  # the browser resends what this left unread
                raise

    def eof_received(self) -> None:
        self._read()  # someone's last move, as they closed the tab

    def send_receive_event_to_app(self) -> None:
        message, self.frames = b"".join(self.frames), []
        self.messages_this_second += 1
        if self.messages_this_second > MOST_MESSAGES_A_SECOND:
            self.transport.abort()
        elif self.listener:
            self.listener(message if self.curr_msg_data_type == "text" else b"")

    def pause_writing(self) -> None:
        """The system's buffer is full, and ours too. Closing politely would wait for them."""
        self.transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        # Each of these is a reference cycle, which a crowded process would keep.
        self.listener = self.timing = self.scope = None  # type: ignore[assignment]
        self.conn.parser.close()

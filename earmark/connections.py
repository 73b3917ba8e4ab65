"""Dropping an HTTP client that stops halfway. Uvicorn would wait for it for ever."""

import socket
from asyncio import TimerHandle, Transport

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

# With nothing taken of a reply, or nothing sent of a body.
MOST_SECONDS_STALLED = 60
# Longer than clients and proxies keep an idle connection. If the server closed it first, a request
# sent at that instant would be lost.
KEEP_ALIVE_SECONDS = 620
MOST_HEADER_BYTES = 10**6


def drop_those_who_do_not_read(listener: socket.socket) -> None:
    """Its connections inherit this. Only Linux has it."""
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        milliseconds = round(1000 * MOST_SECONDS_STALLED)
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, milliseconds)


class GuardedConnection(HttpToolsProtocol):
    """Uvicorn's own timer starts only after a reply, and stops at the first byte of a request."""

    giving_up: TimerHandle | None = None
    header_bytes = 0

    def connection_made(self, transport: Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._wait_for_headers()

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        if self.transport.get_protocol() is not self:
            # It is a websocket now, and uvicorn would leave this reference cycle behind.
            self.parser = None  # type: ignore[assignment]
        elif not self.cycle or self.cycle.response_complete:
            self.header_bytes += len(data)
            if self.header_bytes > MOST_HEADER_BYTES:
                self.send_400_response("The request's headers are too large.")
            self._wait_for_headers()

    def on_headers_complete(self) -> None:
        self._stop_waiting()
        super().on_headers_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_waiting()
        super().connection_lost(exc)

    def _wait_for_headers(self) -> None:
        if not self.giving_up:
            self.giving_up = self.loop.call_later(self.timeout_keep_alive, self.transport.close)

    def _stop_waiting(self) -> None:
        if self.giving_up:
            self.giving_up.cancel()
        self.giving_up, self.header_bytes = None, 0

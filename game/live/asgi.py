"""The shapes of ASGI, for what is served ahead of Django."""

from collections.abc import Awaitable, Callable
from typing import Any, Protocol

from django.http import HttpResponse

Scope = dict[str, Any]
Receive = Callable[[], Awaitable[Any]]
Send = Callable[[Any], Awaitable[None]]
Application = Callable[[Scope, Receive, Send], Awaitable[None]]
# It is given the work of reading what has come, and does it now or soon.
Timing = Callable[[Callable[[], object]], object]
WIRE = "wire"


class Wire(Protocol):
    """A websocket's messages as plain calls, at `scope["state"][WIRE]`.

    ASGI still accepts and closes the socket, and `receive` returns when either end has hung up.
    """

    def listen(self, listener: Callable[[bytes], object], timing: Timing) -> None:
        """It first gets what came earlier. A message that is not text comes empty."""

    def tell(self, message: bytes) -> None:
        """It never waits: the server drops a socket that falls behind."""

    def hang_up(self) -> None: ...


async def respond(send: Send, response: HttpResponse) -> None:
    body = response.content
    given = {"Content-Length": len(body), "X-Content-Type-Options": "nosniff", **response.headers}
    headers = [(name.encode(), str(value).encode()) for name, value in given.items()]
    await send({"type": "http.response.start", "status": response.status_code, "headers": headers})
    await send({"type": "http.response.body", "body": body})

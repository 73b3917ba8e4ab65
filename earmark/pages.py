"""Django's pages, served so that a rush of visitors cannot slow the games in the same process.

Django's own handler starts a thread and a database connection for each request, and goes between
that thread and the event loop twice for each middleware. This one runs them on a kept thread.
"""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

from asgiref.sync import ThreadSensitiveContext, sync_to_async
from django.core.handlers.asgi import ASGIHandler
from django.db import close_old_connections, connections
from django.http import HttpRequest, HttpResponseBase

from game.live.capacity import Capacity, busy_page
from game.live.database import query

THREADS = 16
# Threads share one interpreter, so more at once would only take it from the games.
AT_ONCE = 2
# A request that takes longer is probably waiting for something, and lets the next one start.
TURN_SECONDS = 0.05
# In a crowd, each request first rests for this many times as long as the games are running late.
REST_TIMES = 10
MOST_WAITING = 1000
# What the middleware puts on a request, making reference cycles that a crowded process would keep.
REFERRING_BACK = ("user", "auser", "_messages")


class Pages(ASGIHandler):
    def __init__(self, capacity: Capacity) -> None:
        self.load_middleware(is_async=False)
        self.capacity, self.waiting, self.under_way = capacity, 0, 0
        self.turns = asyncio.Semaphore(AT_ONCE)
        threads = ThreadPoolExecutor(THREADS, thread_name_prefix="page")
        self.respond = sync_to_async(self._respond, thread_sensitive=False, executor=threads)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        self.under_way += 1
        try:
            await self.handle(scope, receive, send)
        finally:
            self.under_way -= 1

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        if self.waiting >= MOST_WAITING:
            return await query(busy_page)
        # Until it is answered: when every thread is stuck, turns still end and the wait moves on.
        self.waiting += 1
        try:
            return await self._in_turn(request)
        finally:
            self.waiting -= 1

    async def _in_turn(self, request: HttpRequest) -> HttpResponseBase:
        await self.turns.acquire()
        end_turn = cache(self.turns.release)  # only the first call counts
        try:
            if lateness := self.capacity.lateness():
                await asyncio.sleep(REST_TIMES * lateness)
            asyncio.get_running_loop().call_later(TURN_SECONDS, end_turn)
            return await self.respond(request)
        finally:
            end_turn()

    async def listen_for_disconnect(self, receive: Any) -> None:
        """Django's own raises, to the same effect, and the traceback is a reference cycle."""
        await receive()

    async def send_response(self, response: HttpResponseBase, send: Any) -> None:
        if not response.streaming:
            return await super().send_response(response, send)
        # A download goes on working as it is sent, so it gets a thread of its own.
        async with ThreadSensitiveContext():
            try:
                return await super().send_response(response, send)
            finally:
                await sync_to_async(connections.close_all)()

    def _respond(self, request: HttpRequest) -> HttpResponseBase:
        try:
            response = self.get_response(request)
        finally:
            close_old_connections()
        if not response.streaming:
            request.close()  # Django would delete a large upload on a thread that all pages share
            for name in REFERRING_BACK:
                vars(request).pop(name, None)
        return response

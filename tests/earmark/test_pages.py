"""The queue in front of Django's pages."""

import asyncio
import gc
import threading
import weakref

import pytest
from asgiref.sync import sync_to_async
from django.db import connections
from django.http import HttpResponse, StreamingHttpResponse

from earmark import pages
from game.live.capacity import Capacity

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.timeout(60)]


class Site:
    """Its view notes each path, and then waits until the gate is open."""

    def __init__(self):
        self.begun, self.gate = [], threading.Event()
        self.pages = pages.Pages(Capacity(10))
        self.pages.get_response = self.view

    def view(self, request):
        self.begun.append(request.path)
        self.gate.wait(30)
        return HttpResponse()

    async def visit(self, path):
        """Returns once the request is in the queue, or has been answered."""
        visit, before = Visit(self.pages, path), self.pages.waiting
        await until(lambda: self.pages.waiting > before or visit.sent)
        return visit


class Visit:
    def __init__(self, application, path):
        self.sent, self.inbox = [], asyncio.Queue()
        self.inbox.put_nowait({"type": "http.request"})
        scope = {"type": "http", "method": "GET", "path": path, "headers": []}
        self.task = asyncio.create_task(application(scope, self.inbox.get, self.send))

    async def send(self, message):
        self.sent.append(message)

    async def status(self):
        await self.task
        return self.sent[0]["status"]

    async def leave(self):
        self.inbox.put_nowait({"type": "http.disconnect"})
        await self.task


async def until(condition):
    while not condition():  # noqa: ASYNC110
        await asyncio.sleep(0.001)


@pytest.fixture(autouse=True)
def one_at_a_time(monkeypatch):
    monkeypatch.setattr(pages, "AT_ONCE", 1)
    monkeypatch.setattr(pages, "TURN_SECONDS", 100)
    monkeypatch.setattr(pages, "busy_page", lambda: HttpResponse(status=503))


def test_requests_go_in_order_and_whoever_leaves_gives_up_their_place_or_turn():
    async def run(site):
        visits = [await site.visit(f"/{number}") for number in range(5)]
        await until(lambda: site.begun)
        await visits[1].leave()
        assert site.begun == ["/0"]
        await visits[0].leave()
        await until(lambda: len(site.begun) == 2)
        site.gate.set()
        assert [await visit.status() for visit in visits[2:]] == [200] * 3
        assert (site.begun, site.pages.waiting) == (["/0", "/2", "/3", "/4"], 0)

    asyncio.run(run(Site()))


def test_slow_requests_let_others_start_and_the_queue_is_bounded_even_then(monkeypatch):
    for name, value in {"TURN_SECONDS": 0.001, "THREADS": 2, "MOST_WAITING": 4}.items():
        monkeypatch.setattr(pages, name, value)

    async def run(site):
        visits = [await site.visit(f"/{number}") for number in range(4)]
        await until(lambda: len(site.begun) == 2 and not site.pages.turns.locked())
        assert await (await site.visit("/late")).status() == 503
        site.gate.set()
        assert [await visit.status() for visit in visits] == [200] * 4
        # A turn that ran out and then ended was given back only once.
        await site.pages.turns.acquire()
        assert site.pages.turns.locked()

    asyncio.run(run(Site()))


def test_a_download_has_its_own_thread_and_leaves_no_connection_open_when_abandoned():
    used = []

    def read():
        connections["default"].ensure_connection()
        used.append(connections["default"])

    async def parts():
        for _ in range(2):
            await sync_to_async(read)()
            yield b"part"
        await asyncio.Event().wait()

    async def run(site):
        site.pages.get_response = lambda request: StreamingHttpResponse(parts())
        visits = [Visit(site.pages, "/download") for _ in range(2)]
        await until(lambda: len(used) == 4)
        assert len({id(each) for each in used if each.connection}) == 2
        for visit in visits:
            await visit.leave()
        assert not any(each.connection for each in used)

    asyncio.run(run(Site()))


@pytest.mark.parametrize("path", ["/", "/leaderboard/"])
def test_a_page_leaves_nothing_of_its_request_for_the_garbage_collector(path):
    requests, site = weakref.WeakSet(), pages.Pages(Capacity(10))
    respond = site.get_response

    def noting(request):
        requests.add(request)
        request.META["HTTP_HOST"] = "localhost"
        response = respond(request)
        gc.collect()  # what the template leaves goes in the next short pass
        return response

    async def visit():
        assert await Visit(site, path).status() == 200
        await until(lambda: not requests)  # its thread lets go a moment later

    site.get_response = noting
    gc.disable()
    try:
        asyncio.run(visit())
    finally:
        gc.enable()

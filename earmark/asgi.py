"""The ASGI application: pages and the API over HTTP, games over websockets."""

import os

from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "earmark.settings")
# It starts a thread for each request, so a health check never waits behind pages.
unqueued = get_asgi_application()

from channels.routing import ProtocolTypeRouter, URLRouter
from django.conf import settings
from django.urls import path

from discovery.counting import saving_counts
from earmark.body_limit import limiting_bodies
from earmark.collecting import Collector
from earmark.one_core import OneCore
from earmark.pages import Pages
from earmark.pauses import keep_pauses_short
from earmark.static_files import with_static_files
from earmark.warming import keep_warm
from game.live.asgi import Receive, Scope, Send
from game.live.audio_shortcut import with_audio_shortcut
from game.live.capacity import Capacity, turning_strangers_away
from game.live.consumer import play_sockets
from game.live.hub import Hub
from game.live.origin import same_origin_only
from game.live.readings import saving_readings
from game.live.tasks import repeating

hub, capacity = Hub(), Capacity(settings.MOST_PLAYERS)
in_turns = Pages(capacity)


async def lifespan(scope: Scope, receive: Receive, send: Send) -> None:
    await receive()
    collector = Collector(capacity.is_crowded, lambda: in_turns.under_way > 0)
    watching = repeating(capacity.take_pulse, OneCore(capacity.players).look, collector.look)
    async with hub.running(), watching, saving_counts(), saving_readings():
        keep_pauses_short()
        keep_warm(capacity.is_crowded)
        await send({"type": "lifespan.startup.complete"})
        await receive()
    await send({"type": "lifespan.shutdown.complete"})


async def http(scope: Scope, receive: Receive, send: Send) -> None:
    await (unqueued if scope["path"] == "/healthz" else pages)(scope, receive, send)


pages = turning_strangers_away(with_audio_shortcut(in_turns), capacity)
sockets = URLRouter([path("ws/play/", play_sockets(hub, capacity))])  # type: ignore[arg-type]
application = ProtocolTypeRouter(
    {
        "http": with_static_files(limiting_bodies(http)),
        "websocket": same_origin_only(sockets),
        "lifespan": lifespan,
    }
)

import asyncio
from types import SimpleNamespace

from accounts.models import User
from game.live import consumer
from game.live.messages import Attach, Beat
from game.models import Seat


def test_a_slow_host_gets_the_moves_though_a_second_search_for_it_failed(monkeypatch):
    holders, posted = ["there", ""], []

    async def locate(game_id):
        if len(holders) == 1:
            player._deliver({"type": "state"})
        return holders.pop(0)

    def post(process, letter):
        posted.append((process, type(letter.body)))

    monkeypatch.setattr(consumer, "ATTACH_AGAIN_SECONDS", 0.01)
    monkeypatch.setattr(Seat, "refresh_from_db", lambda seat: None)
    hub = SimpleNamespace(name="here", locate=locate, post=post)
    player = consumer.PlayConsumer(hub, None, User(), SimpleNamespace(tell=lambda message: None))
    player.seat = Seat(game_id=1, side=0)
    asyncio.run(player._attach(player.seat))
    player._post(Beat())
    assert (posted[0], posted[-1]) == (("there", Attach), ("there", Beat))

"""Which process runs a game.

A process has one lease, on all its games: its `Holder` row. It raises the row's pulse, and the
others delete a row whose pulse has stopped. No clock is compared with another.
"""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from django.db import connection
from django.db.models import F, QuerySet, TextField
from django.db.models.functions import Cast

from game.models import Event, Game, Holder
from game.rules.events import Event as RuleEvent
from game.rules.events import read_events
from jobs.prepared import prepared

# One statement, so that a process which freezes here holds no lock.
TAKE = """
    UPDATE game_game SET holder = %s, epoch = epoch + 1 WHERE id IN (
        SELECT id FROM game_game WHERE id IN ({games}) AND NOT finished
        AND (holder = %s OR holder NOT IN (SELECT name FROM game_holder))
        ORDER BY id {lock}
    ) RETURNING id, epoch
"""
END_SESSIONS = """
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE application_name = %s AND datname = current_database()
"""


@dataclass(frozen=True)
class Lease:
    game_id: int
    epoch: int
    history: list[RuleEvent]


def enrol(holder: str) -> None:
    Holder.objects.get_or_create(name=holder)


def renew(holder: str) -> dict[str, int]:
    """The pulse of every process. One that is missing has lost its lease."""
    Holder.objects.filter(name=holder).update(pulse=F("pulse") + 1)
    return dict(Holder.objects.values_list("name", "pulse"))


def release(holder: str) -> None:
    Holder.objects.filter(name=holder).delete()


def release_all() -> None:
    Holder.objects.all().delete()


def evict(holder: str, pulse: int) -> bool:
    """End a lease, unless it has been renewed since it showed this pulse."""
    with connection.cursor() as cursor:
        # The ORM would open a transaction, and this process could freeze in it too.
        cursor.execute("DELETE FROM game_holder WHERE name = %s AND pulse = %s", [holder, pulse])
        evicted: bool = cursor.rowcount == 1
        if evicted and connection.vendor == "postgresql":
            # A frozen process, or a machine that vanished, keeps its transactions' locks.
            cursor.execute(END_SESSIONS, [holder])
    return evicted


def take_many(game_ids: list[int], holder: str) -> list[Lease]:
    """Take those that are unfinished and held by no other, with all that has happened in them."""
    # In the order that a group commit locks them, or PostgreSQL would find a deadlock.
    lock = "FOR NO KEY UPDATE" if connection.vendor == "postgresql" else ""
    sql = TAKE.format(games=", ".join(["%s"] * len(game_ids)), lock=lock)
    with connection.cursor() as cursor:
        cursor.execute(sql, [holder, *game_ids, holder])
        epochs = dict(cursor.fetchall())
    # The new epoch is committed, so the last holder can add nothing after this read.
    stored = defaultdict(list)
    for game_id, text in _events(list(epochs)):
        stored[game_id].append(text)
    return [Lease(pk, epoch, read_events(stored[pk])) for pk, epoch in epochs.items()]


def holders_of(game_ids: list[int]) -> dict[int, str]:
    return dict(_holders(game_ids))


def history(game_id: int) -> list[RuleEvent]:
    return read_events([text for _, text in _events([game_id])])


def unheld() -> set[int]:
    """Unfinished games that no living process holds."""
    return {game_id for (game_id,) in _unheld()}


@prepared
def _events(game_ids: list[int]) -> QuerySet[Any, Any]:
    in_order = Event.objects.filter(game__in=game_ids).order_by("game", "number")
    return in_order.values_list("game", Cast("data", TextField()))


@prepared
def _holders(game_ids: list[int]) -> QuerySet[Any, Any]:
    return Game.objects.filter(pk__in=game_ids).values_list("pk", "holder")


@prepared
def _unheld() -> QuerySet[Any, Any]:
    running = Game.objects.filter(finished=False)
    return running.exclude(holder__in=Holder.objects.values("name")).values_list("pk")

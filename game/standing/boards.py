"""Who has the most points today, this week, ever, and in today's challenge. Days are UTC."""

import heapq
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache

from django.db.models import CharField, Exists, OuterRef, QuerySet, Sum, Value
from django.db.models.functions import Cast, Concat
from django.utils import timezone

from accounts.models import User
from accounts.names import friendly_name
from game.daily import todays_room
from game.models import Points, Seat
from game.rules.questions import A_VOICE
from game.standing.levels import Level, Progress
from tagging.cleaning.offensive import is_offensive
from tagging.lagging import lagging
from tagging.models import Annotator

BOARDS = {"day": "Today", "week": "This week", "all": "All time", "challenge": "Daily challenge"}
TOP = 25
# Older points are added up once in this many minutes, and newer ones on each request.
SETTLING_MINUTES = 10
# No transaction takes this long, so no point arrives with an earlier time than this ago.
LATEST_COMMIT = timedelta(minutes=1)


@dataclass(frozen=True)
class Row:
    place: int
    name: str
    points: int
    level: Level
    is_you: bool


@dataclass(frozen=True)
class Board:
    top: list[Row]
    # The viewer's row, wherever it is.
    yours: Row | None
    players: int


def board(which: str, viewer: User | None) -> Board:
    now = timezone.now()
    midnight = now.replace(hour=0, minute=0, second=0, microsecond=0)
    starts = {"day": midnight, "week": midnight - timedelta(days=now.weekday()), "all": None}
    if which == "challenge":
        totals = _challenge_scores(midnight)
    else:
        totals = _totals_since(starts[which], viewer)
    for distrusted in _distrusted().values_list("user", flat=True):
        totals.pop(distrusted, None)
    return _ranked(totals, viewer)


def is_unranked(user: User) -> bool:
    return _distrusted().filter(user=user).exists()


def _distrusted() -> QuerySet[Annotator]:
    return Annotator.objects.filter(weight__lt=A_VOICE)


def _totals_since(start: datetime | None, viewer: User | None) -> dict[int, int]:
    settled, older = _last_settling(start)
    totals = Counter(older)
    # Added up here, because grouping would tempt SQLite to read every user's whole history.
    newer = _ranked_points(max(start or settled, settled))
    for user, amount in newer.values_list("user", "amount"):
        totals[user] += amount
    # A guest who has just signed in brought old points to this account.
    if viewer:
        totals.pop(viewer.pk, None)
        totals.update(_by_user(_ranked_points(start).filter(user=viewer)))
    return totals


@lagging
def _last_settling(start: datetime | None) -> tuple[datetime, Mapping[int, int]]:
    end = (timezone.now() - LATEST_COMMIT).replace(second=0, microsecond=0)
    end -= timedelta(minutes=end.minute % SETTLING_MINUTES)
    return end, _settled_totals(start, end)


@lru_cache(maxsize=len(BOARDS))
def _settled_totals(start: datetime | None, end: datetime) -> Mapping[int, int]:
    return _by_user(_ranked_points(start).filter(created_at__lt=end))


def _ranked_points(start: datetime | None) -> QuerySet[Points]:
    points = Points.objects.filter(ranked=True)
    return points.filter(created_at__gte=start) if start else points


def _by_user(points: QuerySet[Points]) -> dict[int, int]:
    return dict(points.values_list("user").annotate(Sum("amount")))


def _challenge_scores(midnight: datetime) -> dict[int, int]:
    """From seats, because a game that runs past midnight pays on a day that it is not for."""
    paid = _ranked_points(midnight).filter(mode="daily")
    cause = Concat(Value("daily:"), Cast(OuterRef("game"), CharField()), Value(":"))
    seats = Seat.objects.filter(
        Exists(paid.filter(user=OuterRef("user"), cause__startswith=cause)),
        user__in=paid.values("user"),
        room=todays_room(),
    )
    return dict(seats.values_list("user", "score"))


def _ranked(totals: dict[int, int], viewer: User | None) -> Board:
    # With some to spare for accounts that have been deleted since their points settled.
    leaders = heapq.nlargest(2 * TOP, totals, key=lambda user: (totals[user], -user))
    users = User.objects.in_bulk(leaders)
    for deleted in {*leaders} - users.keys():
        del totals[deleted]
    shown = [users[pk] for pk in leaders if pk in users][:TOP]
    if viewer and viewer.pk in totals and viewer not in shown:
        shown.append(viewer)
    lifetime = _by_user(Points.objects.filter(user__in=shown))
    ahead = Counter(totals.values())
    rows = [
        Row(
            place=1 + sum(count for total, count in ahead.items() if total > totals[user.pk]),
            name=_public_name(user),
            points=totals[user.pk],
            level=Progress(lifetime.get(user.pk, 0)).level,
            is_you=user == viewer,
        )
        for user in shown
    ]
    return Board(rows[:TOP], next((row for row in rows if row.is_you), None), len(totals))


def _public_name(user: User) -> str:
    return friendly_name(user.username) if is_offensive(user.display_name) else user.display_name

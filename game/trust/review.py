"""What an admin needs in order to judge a player."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_

from django.db.models import Q, QuerySet

from accounts.models import User
from accounts.names import friendly_name, name_key
from game.models import TrustRecord
from tagging.models import Annotation, Annotator
from tagging.visibility import visible_annotations

TAGS_SAMPLED = 12
MOST_FOUND = 20


@dataclass(frozen=True)
class Review:
    player: Annotator
    record: TrustRecord
    latest_tags: list[str]


def reviews(players: Sequence[Annotator], admin: User) -> list[Review]:
    typed = visible_annotations(admin).exclude(origin=Annotation.Origin.PROMPTED)
    texts: dict[int, list[str]] = defaultdict(list)
    # One query, that still reads only the end of each player's history.
    latest = (typed.filter(annotator=player).order_by("-pk")[:TAGS_SAMPLED] for player in players)
    sampled = reduce(or_, (Q(pk__in=own) for own in latest), Q(pk__in=[]))
    rows = Annotation.objects.filter(sampled).order_by("-pk").values_list("annotator", "text")
    for player_id, text in rows:
        texts[player_id].append(text)
    return [
        Review(player, getattr(player, "trust", None) or TrustRecord(), texts[player.pk])
        for player in players
    ]


def players() -> QuerySet[Annotator]:
    people = Annotator.objects.filter(kind=Annotator.Kind.PLAYER)
    return people.select_related("user", "trust").order_by("-pk")


def flagged() -> QuerySet[Annotator]:
    return players().filter(trust__decision=TrustRecord.Decision.NONE).exclude(trust__reasons=[])


def decided() -> QuerySet[Annotator]:
    decisions = [TrustRecord.Decision.BANNED, TrustRecord.Decision.CLEARED]
    return players().filter(trust__decision__in=decisions)


def named(name: str) -> QuerySet[Annotator]:
    """Players whose username holds `name`, or guests whose name on the boards does."""
    if not (key := name_key(name)) or not key.isprintable():
        return players().none()
    accounts = User.objects.accounts()
    # A guest's name is computed, not stored.
    guests = players().filter(user__isnull=False).exclude(user__in=accounts)
    found = [
        pk
        for pk, username in guests.values_list("pk", "user__username").iterator()
        if key in name_key(friendly_name(username))
    ]
    return players().filter(Q(user__name_key__contains=key) | Q(pk__in=found[:MOST_FOUND]))

"""A user's place in the game's records."""

from typing import Any

from django.db.models import QuerySet

from accounts.models import User
from jobs.prepared import prepared
from jobs.small_writes import insert
from tagging.models import Annotator


def annotator_of(user: User) -> Annotator:
    if not (found := _rows_of(user.pk)):
        insert(Annotator, [{"user": user.pk, "kind": Annotator.Kind.PLAYER}], unless_there=True)
        found = _rows_of(user.pk)
    return Annotator.from_db("default", (), found[0])


@prepared
def _rows_of(user: int) -> QuerySet[Any, Any]:
    return Annotator.objects.filter(user=user).values_list()

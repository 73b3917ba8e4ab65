"""The recordings that the public game plays, which the site must credit."""

from array import array
from collections.abc import Sequence

from django.db.models import Exists, OuterRef, QuerySet

from accounts.models import Role
from tagging.lagging import lagging
from tagging.models import Clip, Track


def credited_tracks() -> QuerySet[Track]:
    playable = Clip.objects.filter(track=OuterRef("pk")).exclude(play_audio="")
    tracks = Track.objects.filter(collection__in_play=True, collection__may_hear=Role.PLAYER)
    return tracks.filter(Exists(playable), taken_down=False).order_by("pk")


@lagging
def credited_ids() -> Sequence[int]:
    """For finding a page. Its tracks must still be among `credited_tracks`."""
    return array("q", credited_tracks().values_list("pk", flat=True).iterator())

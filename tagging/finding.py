"""Finding clips by their credits."""

from django.db.models import Q, QuerySet

from tagging.artists import search_artists
from tagging.models import Clip, Track

STATES = {
    "in play": Clip.objects.in_play(),
    "without audio": Clip.objects.filter(play_audio=""),
    "withdrawn": Clip.objects.filter(withdrawn=True),
    "taken down": Clip.objects.filter(track__in=Track.objects.filter(taken_down=True)),
}


def search_clips(
    text: str = "", *, collection: int | None = None, artist: int | None = None, state: str = ""
) -> QuerySet[Clip]:
    """Those with the text in their title, artist, album or file name, in order of import."""
    clips = STATES.get(state, Clip.objects).all()
    if text:
        named = Q(title__icontains=text) | Q(album__icontains=text) | Q(file_name__icontains=text)
        tracks = Track.objects.filter(named | Q(artist__in=search_artists(text).values("pk")))
        clips = clips.filter(track__in=tracks)
    if collection:
        clips = clips.filter(track__collection=collection)
    if artist:
        clips = clips.filter(track__artist=artist)
    return clips.order_by("pk")

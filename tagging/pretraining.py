"""Keeping a pretrained model away from the music that it learned from, where the site can tell."""

from django.db.models import Q

from tagging.models import Dataset, Import, Track

# For each feature set, the formats in which its training data is published.
LEARNED_FROM = {"musicnn-mtt": ["magnatagatune"], "musicnn-msd": ["msd", "msd-terms"]}


def already_heard(dataset: Dataset) -> list[str]:
    """The feature sets whose training data is on this site, and shares an artist or a track."""
    tracks, heard = Track.objects.filter(collection__datasets=dataset), []
    for name, formats in LEARNED_FROM.items():
        imports = Import.objects.filter(format__in=formats, from_earmark=False)
        if collections := list(imports.values_list("collection", flat=True)):
            artists = Track.objects.filter(collection__in=collections).values("artist")
            if tracks.filter(Q(collection__in=collections) | Q(artist__in=artists)).exists():
                heard.append(name)
    return heard

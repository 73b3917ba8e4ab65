"""The clips of a dataset that taggers are trained and scored on."""

import numpy as np
from django.db.models import Exists, OuterRef, QuerySet

from tagging.cleaning.table import LabelTable
from tagging.datasets import label_table
from tagging.models import Clip, Dataset, Track


def usable_table(dataset: Dataset) -> LabelTable:
    """One missing file must not stop training, and all taggers must meet the same clips."""
    table = label_table(dataset)
    unheard = np.isin(table.clip_ids, unheard_clips(dataset))
    return table.rows(~unheard) if unheard.any() else table


def unheard_clips(dataset: Dataset) -> list[int]:
    """Clips without audio, where taggers go by the audio of the rest."""
    unheard = _without_audio(dataset)
    if not unheard.exists() or goes_by_given_features(dataset):
        return []
    has_audio = _clips_of(dataset).exclude(audio="").exists()
    return list(unheard.values_list("pk", flat=True)) if has_audio else []


def goes_by_given_features(dataset: Dataset) -> bool:
    """Whether its source's features cover all its clips, and its audio does not."""
    lacking = _clips_of(dataset).filter(given_features=None)
    return _without_audio(dataset).exists() and not lacking.exists()


def _without_audio(dataset: Dataset) -> QuerySet[Clip]:
    """Not as a join, which would visit each clip through its track."""
    tracks = Track.objects.filter(pk=OuterRef("track"), collection__datasets=dataset)
    return Clip.objects.filter(Exists(tracks), audio="")


def _clips_of(dataset: Dataset) -> QuerySet[Clip]:
    return Clip.objects.filter(track__collection__datasets=dataset)

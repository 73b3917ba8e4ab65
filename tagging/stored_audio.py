"""Clips' unlevelled audio, fetched in batches and read only when it is wanted."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.core.files.storage import default_storage

from jobs.batching import batches
from jobs.errors import Refusal
from tagging.analysis import Source
from tagging.models import Clip


class ClipAudio(NamedTuple):
    checksum: str
    name: str


def audio_of(clip_ids: Sequence[int]) -> list[ClipAudio]:
    found = {
        pk: ClipAudio(checksum, name)
        for batch in batches(clip_ids)
        for pk, checksum, name in Clip.objects.filter(pk__in=batch).values_list(
            "pk", "audio_checksum", "audio"
        )
    }
    return [found[pk] for pk in clip_ids]


class StoredAudio(Sequence[Source]):
    """The content of each clip's file. Only those that are being worked on are in memory."""

    def __init__(self, clips: Sequence[ClipAudio]) -> None:
        self.clips = clips

    def __len__(self) -> int:
        return len(self.clips)

    def __getitem__(self, index: Any) -> Any:
        if not (name := self.clips[index].name):
            return Refusal("It has no audio.")
        try:
            with default_storage.open(name) as file:
                return file.read()
        except FileNotFoundError:
            return Refusal("Its audio is missing from the site's storage.")

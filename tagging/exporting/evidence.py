"""What a version was made from: raw annotations and similarity judgements, under pseudonyms."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any

from django.db.models import QuerySet

from accounts.models import User
from jobs.batching import batches
from tagging.cleaning.contact import holds_contact
from tagging.exporting.labelled import View
from tagging.exporting.privacy import CACHED_TEXTS, pseudonyms, withheld_texts
from tagging.formats.delimited import as_text
from tagging.formats.source import Item
from tagging.models import Annotation, Annotator, Clip, Dataset, Listening, OddOneOut
from tagging.visibility import sealed_from

ANNOTATION_COLUMNS = (
    *("about", "subject", "annotator", "kind", "mode", "origin", "text", "value", "strength"),
)
SIMILARITY_COLUMNS = ("odd", "first", "second", "annotator")
COMPLETE = Listening.Mode.COMPLETE.value
REMOVED = "[removed]"
SUBJECTS_AT_ONCE = 200
JUDGEMENTS_AT_ONCE = 5000


class Evidence:
    """It reads a batch at a time, so no query stays open while a slow download waits."""

    def __init__(self, dataset: Dataset, viewer: User | None, view: View) -> None:
        self.dataset, self.viewer, self.view = dataset, viewer, view
        self.pseudonym = pseudonyms(dataset)
        self.imports = {None, *dataset.voices.get("imports", ())}
        self.silenced = set(dataset.voices.get("silenced", ()))

    @cached_property
    def items(self) -> dict[int, Item]:
        """The clips that are not sealed, by id."""
        view = self.view
        clips = zip(view.clip_ids.tolist(), view.labelled.items, view.sealed, strict=True)
        return {pk: item for pk, item, sealed in clips if not sealed}

    def annotations(self) -> Iterator[Sequence[Any]]:
        is_personal = withheld_texts(self.dataset, self.viewer)
        has_contact = lru_cache(CACHED_TEXTS)(holds_contact)
        for about, subjects, annotations in self._subjects():
            for batch in batches(list(subjects), SUBJECTS_AT_ONCE):
                said: dict[int, list[Sequence[Any]]] = {pk: [] for pk in batch}
                rows = annotations.filter(**{f"{about}__in": batch}).values_list(
                    *("pk", about, "annotator", "annotator__imported", "listening__heard"),
                    *("annotator__kind", "listening__mode", "origin", "text", "value", "strength"),
                )
                for _, pk, who, imported, heard, kind, mode, origin, text, *numbers in sorted(rows):
                    if heard is False or not self._counted(who, imported):
                        continue
                    test = is_personal if kind == Annotator.Kind.PLAYER else has_contact
                    # A source's own list may name its tags with anything, such as long numbers.
                    text = REMOVED if mode != COMPLETE and test(text) else as_text(text)
                    speaker = self.pseudonym(who)
                    said[pk].append(
                        (about, subjects[pk], speaker, kind, mode, origin, text, *numbers)
                    )
                for statements in said.values():
                    yield from statements

    def judgements(self) -> Iterator[tuple[int, int, int, str]]:
        """The ids of the odd clip and of the two alike, and who said so."""
        earlier = OddOneOut.objects.filter(created_at__lte=self.dataset.created_at).order_by("pk")
        rows = earlier.values_list(
            "pk", "odd", "first", "second", "annotator", "annotator__imported"
        )
        last = 0
        while batch := list(rows.filter(pk__gt=last)[:JUDGEMENTS_AT_ONCE]):
            last = batch[-1][0]
            for _, odd, first, second, who, imported in batch:
                if self.items.keys() >= {odd, first, second} and self._counted(who, imported):
                    first, second = sorted([first, second], key=lambda pk: self.items[pk].key)
                    yield odd, first, second, self.pseudonym(who)

    def similarity(self) -> Iterator[Sequence[str]]:
        for *clips, speaker in self.judgements():
            yield *(self.items[pk].file for pk in clips), speaker

    def odd_ones_out(self) -> list[tuple[str, str, str]]:
        items = self.items
        return sorted(
            (items[a].key, items[b].key, items[c].key) for a, b, c, _ in self.judgements()
        )

    def _counted(self, annotator: int, imported: int | None) -> bool:
        return imported in self.imports and annotator not in self.silenced

    def _subjects(self) -> Iterator[tuple[str, dict[int, str], QuerySet[Annotation]]]:
        """For clips, tracks and artists: those that may be spoken of, and what to call them."""
        earlier = Annotation.objects.filter(created_at__lte=self.dataset.created_at)
        yield "clip", {pk: item.file for pk, item in self.items.items()}, earlier

        tracks: dict[int, str] = {}
        artists: dict[int, str] = {}
        for batch in batches(list(self.items)):
            rows = Clip.objects.filter(pk__in=batch).values_list("pk", "track", "track__artist")
            for pk, track, artist in sorted(rows, key=lambda row: self.items[row[0]].key):
                tracks.setdefault(track, self.items[pk].file)
                if artist:
                    artists.setdefault(artist, as_text(self.items[pk].artist))
        # What is said of a track or an artist is sealed with any of its clips, here or elsewhere.
        for track, artist in sealed_from(self.viewer).values_list("track", "track__artist"):
            tracks.pop(track, None)
            artists.pop(artist, None)
        yield "track", tracks, earlier
        yield "artist", artists, earlier

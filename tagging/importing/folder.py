"""Importing audio. The collection's checksums are the only record of how far it has got."""

import hashlib
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from jobs.errors import Refusal
from jobs.runs import Run
from tagging.audio.cutting import Cutting
from tagging.audio.decoding import check_size, unreadable
from tagging.audio.isolation import in_isolation
from tagging.audio.preparing import PreparedFile, prepare_file, read_metadata
from tagging.collections import collection_settings
from tagging.formats.audio_files import FORMATS
from tagging.formats.source import Item
from tagging.importing.catalogue import Entry, stored_clip, write_entries
from tagging.importing.listing import Listing, list_audio
from tagging.importing.names import checked_collection, storable
from tagging.importing.pairing import pair_items
from tagging.importing.planning import TAKEN_DOWN, Plan, Planner
from tagging.models import Collection

SECONDS_PER_FILE = 300
# Small and frequent: the first clips can be played at once, and live games barely wait.
BATCH_CLIPS = 100
BATCH_SECONDS = 1.0


def import_audio(
    run: Run,
    folder: Path,
    *,
    collection: str,
    items: Sequence[Item] = (),
    licence: str = "",
    in_play: bool = True,
    private: bool = False,
    clips_per_track: int = 1,
    clip_seconds: float | None = None,
    blanks_clear: bool = True,
) -> dict[str, Any]:
    """Add a folder's audio, or one file, to a collection, with the items' credits and no labels.

    `licence`, `in_play` and `private` are as for `import_path`. Without `blanks_clear`, a credit,
    fold or split that an item lacks stays as it was.
    """
    name = checked_collection(collection)
    settings = collection_settings(licence, in_play=in_play, private=private)
    cutting = Cutting(clips_per_track, clip_seconds)
    run.progress("Looking for audio")
    work = _Import(run, list_audio(folder.absolute()), items, name, settings, cutting)
    work.blanks_clear = blanks_clear
    work.import_files()
    return work.report()


class _Import:
    blanks_clear = True

    def __init__(
        self,
        run: Run,
        listing: Listing,
        items: Sequence[Item],
        name: str,
        settings: dict[str, Any],
        cutting: Cutting,
    ) -> None:
        self.run, self.folder, self.cutting = run, listing.folder, cutting
        self.name, self.settings = name, settings
        self.files = pair_items(listing, items)
        self.skipped = listing.skipped
        self.planner = Planner(name, self.files)
        # Checksum to name, of the files that this run has come across; and the reverse for copies.
        self.seen: dict[str, str] = {}
        self.twins: dict[str, str] = {}
        self.clip_ids: dict[str, list[int]] = {}
        self.counts: Counter[str] = Counter()
        self.between_splits: set[int] = set()
        self.files_done = 0

    def import_files(self) -> None:
        batch: list[Entry] = []
        published_at = time.monotonic()
        with closing(in_isolation(self._tasks(), seconds_each=SECONDS_PER_FILE)) as outcomes:
            for plan, outcome in outcomes:
                try:
                    batch.append(self._entry(plan, outcome))
                except Refusal as refusal:
                    self._skip(plan.name, str(refusal))
                is_due = time.monotonic() - published_at > BATCH_SECONDS
                size = sum(max(len(entry.made), len(entry.plan.slots)) for entry in batch)
                if batch and (is_due or size >= BATCH_CLIPS):
                    self._publish(batch)
                    batch, published_at = [], time.monotonic()
                self._show_progress()
        for name, checksum in self.twins.items():
            self.skipped[name] = self._twin_reason(checksum)
        has_twins = any(map(self.planner.earlier_name, self.twins.values()))
        if not (batch or self.counts.total() or has_twins):
            raise self._nothing_to_import()
        self._publish(batch)

    def report(self) -> dict[str, Any]:
        counted = ("clips", "annotations", "given_audio", "already_there", "updated")
        return {
            "collection": self.name,
            **{key: self.counts[key] for key in counted},
            "skipped": [
                {"file": storable(name), "reason": storable(reason)}
                for name, reason in sorted(self.skipped.items())
            ],
            "notes": list(self._notes()),
            "clip_ids": self.clip_ids,
        }

    def _tasks(self) -> Iterator[tuple[Plan, Callable[[], PreparedFile]]]:
        # Files with an item come first, so that of two twins the one with credits is kept.
        for name, items in self.files.items():
            self._show_progress()
            path = self.folder / name
            try:
                plan = self.planner.plan(name, _checksum(path), items)
            except Refusal as refusal:
                self._skip(name, str(refusal))
                continue
            if self._is_twin(plan):
                self.twins[name] = plan.checksum
                self.files_done += 1
                continue
            self.seen.setdefault(plan.checksum, name)
            if wanting := [slot for slot in plan.slots if not slot.is_filled]:
                spans = tuple({slot.span for slot in wanting if slot.span})
                yield plan, partial(prepare_file, path, replace(self.cutting, spans=spans))
            elif items:
                # A cell may have been cleared, and then the file's own tag applies again.
                yield plan, partial(read_metadata, path)
            else:
                self.counts["already_there"] += 1
                self.files_done += 1

    def _is_twin(self, plan: Plan) -> bool:
        """A copy under another name, unless a source says that it is a clip in its own right."""
        if plan.recording != plan.checksum or any(slot.held for slot in plan.slots):
            return False
        earlier = self.planner.earlier_name(plan.checksum)
        return plan.checksum in self.seen or earlier not in (None, storable(plan.name))

    def _entry(self, plan: Plan, outcome: PreparedFile | Refusal) -> Entry:
        if isinstance(outcome, Refusal):
            raise outcome
        if any(clip.audio_checksum in self.planner.taken_down for clip in outcome.clips):
            raise Refusal(TAKEN_DOWN)
        if outcome.faults:
            self.skipped[plan.name] = " ".join(outcome.faults)
        return Entry(plan, outcome.metadata, [stored_clip(plan, clip) for clip in outcome.clips])

    def _publish(self, batch: list[Entry]) -> None:
        with self.run.writing():
            # This locks the row, so that two imports into one collection take turns.
            collection, _ = Collection.objects.update_or_create(self.settings, name=self.name)
            written = write_entries(collection, batch, blanks_clear=self.blanks_clear)
        self.counts += written.counts
        self.clip_ids |= written.clip_ids
        self.between_splits |= written.between_splits
        self.files_done += len(batch)

    def _skip(self, name: str, reason: str) -> None:
        self.skipped[name] = reason
        self.files_done += 1

    def _show_progress(self) -> None:
        self.run.progress("Importing", self.files_done, len(self.files))

    def _twin_reason(self, checksum: str) -> str:
        earlier = self.planner.earlier_name(checksum)
        if not earlier and self.seen[checksum] in self.skipped:
            return self.skipped[self.seen[checksum]]
        return f"The collection already has this file, as {earlier or self.seen[checksum]}."

    def _nothing_to_import(self) -> Refusal:
        # Its name alone, since the rest of an archive's or an upload's path is temporary.
        folder = storable(self.folder.name)
        if not self.skipped:
            return Refusal(f"{folder} holds no {FORMATS} files.")
        name, reason = next(iter(self.skipped.items()))
        first = storable(f"{len(self.skipped)} skipped, starting with {name}: {reason}")
        return Refusal(f"Nothing in {folder} can be imported; {first}")

    def _notes(self) -> Iterator[str]:
        if filled := self.counts["given_audio"]:
            yield f"Clips that came without audio and now have it: {filled:,}."
        if self.counts["already_there"] and self.cutting != Cutting():
            yield "Files that were already there keep their clips, and are not cut again."
        if torn := len(self.between_splits):
            yield (
                f"Clips whose artist is now in another split: {torn}. Later dataset versions "
                "leave them out, and earlier ones may have that artist on both sides."
            )


def _checksum(path: Path) -> str:
    try:
        check_size(path.stat().st_size)  # which also keeps pipes and devices from being opened
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise unreadable(error) from error

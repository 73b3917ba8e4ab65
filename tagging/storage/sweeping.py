"""Deleting stored files that nothing uses: one sweep marks a file, and a much later one deletes it.

The wait is counted from the mark and not from the file's own date. So it covers an import that
has yet to write its rows, a restore that has yet to load them, and a backup that still lists them.
"""

from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from itertools import compress

import numpy as np
from django.core.files.storage import default_storage
from django.utils import timezone

from jobs.batching import batches
from jobs.runs import Run
from tagging.files import stored_under
from tagging.files_in_use import files_in_use, known_folders
from tagging.models import UnusedFile
from tagging.storage.claiming import renew_claim

GRACE = timedelta(days=7)
NAMES_AT_ONCE = 20_000


class _InUse:
    """The names as hashes, at 8 bytes each. A collision can only spare a file."""

    def __init__(self) -> None:
        self.hashes = np.unique(np.fromiter(map(hash, files_in_use()), np.int64))

    def has(self, names: Sequence[str]) -> np.ndarray:
        asked = np.fromiter(map(hash, names), np.int64)
        return self.hashes.searchsorted(asked) < self.hashes.searchsorted(asked, "right")


def sweep_files(run: Run) -> dict[str, int]:
    began = timezone.now()
    run.progress("Listing the files in use")
    in_use, stored, unused = _InUse(), 0, 0
    for names in _pieces(name for folder in known_folders() for name in stored_under(folder)):
        run.progress("Looking for unused files", stored)
        found = list(compress(names, ~in_use.has(names)))
        run.write_in_turns("Marking unused files", found, _mark)
        stored, unused = stored + len(names), unused + len(found)
    renew_claim(run, most_are_used=unused <= stored / 2)
    deleted = 0
    for marks in _marks():
        used = in_use.has([mark.name for mark in marks])
        run.write_in_turns("Keeping files", list(compress(marks, used)), _unmark)
        for mark in compress(marks, ~used):
            if mark.since < began - GRACE:
                run.progress("Deleting unused files", deleted)
                deleted += _delete(run, mark)
    return {"files": deleted, "files_waiting": UnusedFile.objects.count()}


def _pieces(names: Iterable[str]) -> Iterator[list[str]]:
    # Earmark's own names are ASCII, and a database cannot hold every other.
    return batches(filter(str.isascii, names), NAMES_AT_ONCE)


def _marks() -> Iterator[list[UnusedFile]]:
    last = 0
    while marks := list(UnusedFile.objects.filter(pk__gt=last).order_by("pk")[:NAMES_AT_ONCE]):
        yield marks
        last = marks[-1].pk


def _mark(names: Sequence[str]) -> None:
    UnusedFile.objects.bulk_create((UnusedFile(name=name) for name in names), ignore_conflicts=True)


def _unmark(marks: Sequence[UnusedFile]) -> None:
    UnusedFile.objects.filter(pk__in=[mark.pk for mark in marks]).delete()


def _delete(run: Run, mark: UnusedFile) -> int:
    """One to a transaction, since a bucket may be slow. `store_as` waits for it."""
    with run.writing():
        if held := UnusedFile.objects.filter(pk=mark.pk).delete()[0]:
            default_storage.delete(mark.name)
    return held

"""A benchmark as the task that entries are given: opaque names, and no test label."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

import numpy as np
from django.core.files.storage import default_storage

from accounts.models import Role, User
from evaluation.benchmarks.parts import Part, part_of
from evaluation.entries.task import Examples, Task
from evaluation.models import Benchmark
from jobs.batching import batches
from tagging.cleaning.table import LabelTable
from tagging.exporting.labelled import sealed_among
from tagging.models import Clip, Collection
from tagging.splits import untaught
from tagging.visibility import may_download

# Enough that a player seldom meets one twice, and few enough to tag in minutes.
MOST_PLAY_CLIPS = 2000


@dataclass(frozen=True)
class Posed:
    task: Task
    # The id behind each name. It stays on the site.
    clip_ids: Mapping[str, int]


def pose(benchmark: Benchmark, *, downloader: User | None = None) -> Posed:
    """The task with all its audio, for the sandbox; or with what `downloader` may take away."""
    train, validation = (_labelled(benchmark, part) for part in (Part.TRAIN, Part.VALIDATION))
    test = part_of(benchmark, Part.TEST).clip_ids.tolist()
    others = Clip.objects.in_play().exclude(audio="")
    play = set(untaught(benchmark.dataset, others)) - set(test)
    ids = _named(benchmark, [*train.clip_ids.tolist(), *validation.clip_ids.tolist(), *test])
    play_ids = dict(sorted(_named(benchmark, play).items())[:MOST_PLAY_CLIPS])
    ids |= play_ids
    stored = _stored_audio(ids, downloader)

    def audio(name: str) -> bytes:
        with default_storage.open(stored[name]) as file:
            return file.read()

    task = Task(
        name=str(benchmark),
        tags=tuple(benchmark.tags),
        train=_examples(benchmark, train),
        validation=_examples(benchmark, validation),
        # Sorted by name, since the order of ids would show which clips are by one artist.
        test=tuple(sorted(_named(benchmark, test))),
        play=tuple(play_ids),
        files={name: name + PurePosixPath(file).suffix for name, file in stored.items()},
        audio=audio,
    )
    return Posed(task, ids)


def opaque_name(benchmark: Benchmark, clip_id: int) -> str:
    key = benchmark.secret.encode()
    # The letter keeps a spreadsheet from reading a name such as 12e4 as a number.
    return "c" + hashlib.blake2b(str(clip_id).encode(), key=key, digest_size=8).hexdigest()


def _named(benchmark: Benchmark, clip_ids: Iterable[int]) -> dict[str, int]:
    return {opaque_name(benchmark, pk): pk for pk in clip_ids}


def _labelled(benchmark: Benchmark, part: Part) -> LabelTable:
    """A clip can have been sealed since, by a correction of its artist. Then it has no labels."""
    table = part_of(benchmark, part)
    table.cells[sealed_among(benchmark.dataset, User(role=Role.RESEARCHER), table.clip_ids)] = 0
    return table


def _examples(benchmark: Benchmark, table: LabelTable) -> Examples:
    names = np.array(list(_named(benchmark, table.clip_ids.tolist())))
    order = np.argsort(names)
    groups = np.unique(table.groups[order], return_inverse=True)[1]
    return Examples(tuple(names[order].tolist()), table.truth[order], table.known[order], groups)


def _stored_audio(ids: Mapping[str, int], downloader: User | None) -> dict[str, str]:
    clips = Clip.objects.exclude(audio="")
    if downloader:
        offered = [one for one in Collection.objects.all() if may_download(downloader, one)]
        clips = clips.filter(track__collection__in=offered, track__taken_down=False)
    files = {
        pk: file
        for batch in batches(list(ids.values()))
        for pk, file in clips.filter(pk__in=batch).values_list("pk", "audio")
    }
    return {name: files[pk] for name, pk in ids.items() if pk in files}

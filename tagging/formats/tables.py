"""The tables that every export has, whatever its layout. Each is written a part at a time."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, repeat
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jobs import batching
from tagging.cleaning.table import Cell
from tagging.formats.columns import CREDITS, escaped
from tagging.formats.delimited import as_text
from tagging.formats.source import Features, Item, Labelled

# Small enough that a part of a table with thousands of tags is still a few megabytes.
ROWS_AT_ONCE = 256
# What finds a clip in its recording, for a reader who is not given the audio.
EXCERPT = ("checksum", "start", "end")
TAG_COLUMNS = ("tag", "category", "positives", "negatives", "unknown")


def csv_parts(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> Iterator[bytes]:
    """UTF-8 with commas. Other people's words must have been through `as_text`."""
    for part in batching.batches(chain([header], rows), ROWS_AT_ONCE):
        text = io.StringIO()
        csv.writer(text).writerows(part)
        yield text.getvalue().encode()


def blocks(rows: range) -> Iterator[slice]:
    return batching.blocks(rows, ROWS_AT_ONCE)


def tag_lists(
    names: Sequence[str], cells: NDArray[np.int8], *kinds: Cell
) -> Iterator[list[list[str]]]:
    """For each row, the names of its cells of each kind."""
    named = np.array(names, dtype=object)
    for block in blocks(range(len(cells))):
        for masks in zip(*(cells[block] == kind.value for kind in kinds), strict=True):
            yield [named[mask].tolist() for mask in masks]


def tag_counts(cells: NDArray[np.int8], kind: Cell) -> NDArray[np.int64]:
    counts = np.zeros(cells.shape[1], np.int64)
    for block in blocks(range(len(cells))):
        counts += np.count_nonzero(cells[block] == kind.value, axis=0)
    return counts


def tag_cells(tags: Sequence[str], cells: NDArray[np.int8]) -> Iterator[list[str]]:
    """For each row, its positives and its unknown tags, each joined with semicolons."""
    for lists in tag_lists([escaped(tag) for tag in tags], cells, Cell.POSITIVE, Cell.UNKNOWN):
        yield [as_text(";".join(names)) for names in lists]


def has_excerpts(labelled: Labelled) -> bool:
    """Whether any clip leaves without its audio. Only those name their track."""
    return any(item.track for item in labelled.items)


def excerpt_of(item: Item) -> tuple[str | None, float | None, float | None]:
    return (item.checksum or None, item.start, item.end) if item.track else (None, None, None)


def clip_columns(labelled: Labelled) -> list[str]:
    return [
        *("file", *CREDITS, "tags", "unknown_tags"),
        *(() if labelled.targets is None else ("targets",)),
        *(("simulated",) if labelled.simulated else ()),
        *(("clip_key", "track_key", *EXCERPT) if has_excerpts(labelled) else ()),
    ]


def clips_table(labelled: Labelled) -> Iterator[bytes]:
    """The `clips.csv` that import reads."""
    columns = clip_columns(labelled)
    credits_of, with_excerpts = attrgetter(*CREDITS), "clip_key" in columns
    lists = tag_cells(labelled.tags, labelled.cells)
    rows = (
        [
            item.file,
            *map(as_text, credits_of(item)),
            *tags,
            *targets,
            *(("yes",) if labelled.simulated else ()),
            *((item.key, item.track, *excerpt_of(item)) if with_excerpts else ()),
        ]
        for item, tags, targets in zip(labelled.items, lists, _target_cells(labelled), strict=True)
    )
    return csv_parts(columns, rows)


def _target_cells(labelled: Labelled) -> Iterator[list[str]]:
    """For each row, a cell such as "calm=0.75;loud=0.5", or no cell if the targets are binary."""
    if labelled.targets is None:
        yield from repeat([], len(labelled.items))
        return
    names = np.array([f"{escaped(tag)}=" for tag in labelled.tags], dtype=object)
    for block in blocks(range(len(labelled.items))):
        targets = labelled.targets[block]
        given = (targets > 0) & (labelled.cells[block] != Cell.UNKNOWN.value)
        pairs = iter(names[given.nonzero()[1]] + digits(targets[given]))
        yield from ([as_text(";".join(islice(pairs, count)))] for count in given.sum(axis=1))


def tags_table(labelled: Labelled) -> Iterator[bytes]:
    positive = tag_counts(labelled.cells, Cell.POSITIVE)
    unknown = tag_counts(labelled.cells, Cell.UNKNOWN)
    negative = len(labelled.items) - positive - unknown
    names, categories = map(as_text, labelled.tags), map(as_text, labelled.categories)
    rows = zip(names, categories, positive, negative, unknown, strict=True)
    return csv_parts(TAG_COLUMNS, rows)


def negatives_table(labelled: Labelled) -> Iterator[bytes]:
    """The negatives that people stated. Any other was assumed from their silence."""
    lists = tag_lists([as_text(tag) for tag in labelled.tags], labelled.cells, Cell.NEGATIVE)
    pairs = zip(labelled.items, lists, strict=True)
    return csv_parts(["file", "tag"], ((item.file, tag) for item, (tags,) in pairs for tag in tags))


def targets_table(labelled: Labelled, targets: NDArray[np.float32]) -> Iterator[bytes]:
    yield from csv_parts(["file", *map(as_text, labelled.tags)], [])
    for block in blocks(range(len(targets))):
        known = np.where(labelled.cells[block] == Cell.UNKNOWN.value, np.nan, targets[block])
        yield _numbers(labelled.items[block], known)


def features_table(items: Sequence[Item], features: Features) -> Iterator[bytes]:
    yield from csv_parts(["file", *map(as_text, features.columns)], [])
    for block in blocks(range(len(items))):
        yield _numbers(items[block], features.values[block])


def _numbers(items: Sequence[Item], values: NDArray[np.floating]) -> bytes:
    rows = zip(items, digits(values).tolist(), strict=True)
    return "".join(f"{item.file},{','.join(row)}\r\n" for item, row in rows).encode()


def digits(values: NDArray[np.floating]) -> NDArray[np.object_]:
    """Each number in the fewest digits that read back the same. NaN is an empty cell."""
    distinct, places = np.unique(values, return_inverse=True)
    texts = np.where(np.isnan(distinct), "", distinct.astype(str)).astype(object)
    return texts[places].reshape(values.shape)

"""Writing an AudioFolder whose metadata is Parquet, where tags are lists and text is as written."""

import posixpath
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from jobs.batching import blocks
from tagging.cleaning.table import Cell
from tagging.formats.columns import CREDITS
from tagging.formats.hub import folders
from tagging.formats.side_files import write_credits
from tagging.formats.source import Files, Labelled
from tagging.formats.spool import Spool
from tagging.formats.tables import EXCERPT, excerpt_of, has_excerpts

CELLS_PER_GROUP = 1_000_000
MOST_ROWS_PER_GROUP = 10_000


def write(labelled: Labelled) -> Files:
    for folder, rows in folders(labelled):
        yield f"{folder}/metadata.parquet", _parts(labelled, rows)
    yield from write_credits(labelled)


def _parts(labelled: Labelled, rows: range) -> Iterator[bytes]:
    with_excerpts = has_excerpts(labelled)
    size = min(MOST_ROWS_PER_GROUP, 1 + CELLS_PER_GROUP // (1 + len(labelled.tags)))
    spool = Spool()
    schema = _group(labelled, slice(0, 0), with_excerpts).schema
    with pq.ParquetWriter(spool, schema, compression="zstd") as writer:
        for block in blocks(rows, size):
            writer.write_table(_group(labelled, block, with_excerpts))
            yield spool.take()
    yield spool.take()


def _group(labelled: Labelled, block: slice, with_excerpts: bool) -> pa.Table:
    items, cells = labelled.items[block], labelled.cells[block]
    names = pa.array(labelled.tags, pa.string())
    unknown = cells == Cell.UNKNOWN.value
    columns = {
        "file_name": pa.array([posixpath.basename(item.file) for item in items], pa.string()),
        "tags": _lists(names, cells == Cell.POSITIVE.value),
        "unknown_tags": _lists(names, unknown),
        **{
            name: pa.array([getattr(item, name) for item in items], pa.string()) for name in CREDITS
        },
    }
    if labelled.targets is not None:
        values = pa.array(labelled.targets[block].ravel(), pa.float32(), mask=unknown.ravel())
        offsets = np.arange(len(items) + 1, dtype=np.int32) * len(labelled.tags)
        columns["targets"] = pa.ListArray.from_arrays(offsets, values)
    if with_excerpts:
        excerpts = [excerpt_of(item) for item in items]
        for place, kind in enumerate([pa.string(), pa.float64(), pa.float64()]):
            columns[EXCERPT[place]] = pa.array([excerpt[place] for excerpt in excerpts], kind)
    if labelled.simulated:
        columns["simulated"] = pa.array([True] * len(items), pa.bool_())
    return pa.table(columns)


def _lists(names: pa.Array, chosen: NDArray[np.bool_]) -> pa.ListArray:
    offsets = np.concatenate([[0], chosen.sum(axis=1).cumsum()]).astype(np.int32)
    return pa.ListArray.from_arrays(offsets, names.take(chosen.nonzero()[1]))

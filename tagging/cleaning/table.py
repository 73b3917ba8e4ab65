"""A dataset's labels: clips by tags, with each clip's split."""

from dataclasses import dataclass, fields
from enum import IntEnum
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from tagging.stored_arrays import as_npz, opened_npz

FORMAT = 1
# For work on a table that must not make a second one.
ROWS_AT_ONCE = 4096


class Cell(IntEnum):
    UNKNOWN = 0
    # Enough people listened and none said it, or a complete source left it out.
    ASSUMED_NEGATIVE = 1
    NEGATIVE = 2
    POSITIVE = 3


@dataclass(frozen=True, eq=False)
class LabelTable:
    """Every array has one row for each clip, in the order of `clip_ids`."""

    clip_ids: NDArray[np.int64]
    tags: tuple[str, ...]
    cells: NDArray[np.int8]
    splits: NDArray[np.str_]
    # Clips with one number share an artist, a track or their audio, and must not be parted.
    groups: NDArray[np.int64]
    # As the source gave them; "" where it gave none.
    folds: NDArray[np.str_]
    # One for each tag; "" where it has none.
    categories: tuple[str, ...] = ()
    # Clips by tags, from 0 to 1, unless the targets are binary. Three classes are 0, 0.5 and 1.
    targets: NDArray[np.float32] | None = None

    @property
    def truth(self) -> NDArray[np.bool_]:
        return self.cells == Cell.POSITIVE.value

    @property
    def known(self) -> NDArray[np.bool_]:
        return self.cells != Cell.UNKNOWN.value

    def part(self, split: str) -> "LabelTable":
        return self.rows(self.splits == str(split))

    def rows(self, rows: NDArray[np.bool_] | NDArray[np.int64]) -> "LabelTable":
        return LabelTable(
            clip_ids=self.clip_ids[rows],
            tags=self.tags,
            cells=self.cells[rows],
            splits=self.splits[rows],
            groups=self.groups[rows],
            folds=self.folds[rows],
            categories=self.categories,
            targets=None if self.targets is None else self.targets[rows],
        )


def write_table(table: LabelTable) -> bytes:
    """An `.npz` of plain arrays. One table always gives the same bytes."""
    return as_npz(
        FORMAT,
        compressed=True,
        clip_ids=table.clip_ids,
        tags=np.array(table.tags, dtype=str),
        cells=table.cells,
        splits=table.splits,
        groups=table.groups,
        folds=table.folds,
        categories=np.array(table.categories, dtype=str),
        targets=_packed(table.targets),
    )


def _packed(targets: NDArray[np.float32] | None) -> NDArray[Any]:
    """Three classes take a byte to a cell, as their number of halves. None has no axes."""
    if targets is None:
        return np.zeros((), np.uint8)
    halves = np.multiply(targets, 2, out=np.empty(targets.shape, np.uint8), casting="unsafe")
    blocks = (slice(row, row + ROWS_AT_ONCE) for row in range(0, len(targets), ROWS_AT_ONCE))
    return halves if all((halves[rows] / 2 == targets[rows]).all() for rows in blocks) else targets


def _unpacked(stored: NDArray[Any]) -> NDArray[np.float32] | None:
    if not stored.ndim:
        return None
    targets = np.divide(stored, 2, dtype=np.float32) if stored.dtype == np.uint8 else stored
    targets.flags.writeable = False
    return targets


def read_table(file: IO[bytes]) -> LabelTable:
    """The table that `write_table` wrote. Its arrays are read-only, so that it can be shared."""
    arrays = read_arrays(file, *(field.name for field in fields(LabelTable)))
    return LabelTable(
        tags=tuple(arrays.pop("tags").tolist()),
        categories=tuple(arrays.pop("categories").tolist()),
        targets=_unpacked(arrays.pop("targets")),
        **arrays,
    )


def read_arrays(file: IO[bytes], *names: str) -> dict[str, NDArray[Any]]:
    """Some of a table's arrays, for a reader that should not pay for the cells."""
    with opened_npz("This dataset", file, FORMAT) as stored:
        arrays = {name: stored[name] for name in names}
    for array in arrays.values():
        array.flags.writeable = False
    return arrays

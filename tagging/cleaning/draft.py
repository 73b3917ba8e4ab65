"""A dataset between two steps of its recipe."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from jobs.batching import blocks
from jobs.errors import Refusal
from tagging.cleaning.table import ROWS_AT_ONCE, Cell, LabelTable


@dataclass(frozen=True, eq=False)
class Draft:
    table: LabelTable
    # Clips by tags, as in `Labels`: the weight of evidence for a cell, and the same from 0 to 1.
    strengths: csr_array
    shares: csr_array
    # What the last step took away: for each tag, how many positives and why.
    dropped: Mapping[str, tuple[int, str]] = field(default_factory=dict)

    @cached_property
    def positives(self) -> csr_array:
        return positives_in(self.table.cells)

    @cached_property
    def counts(self) -> NDArray[np.intp]:
        """Each tag's positives."""
        return np.bincount(self.positives.indices, minlength=len(self.table.tags))

    def training_rows(self, choice: str) -> NDArray[np.intp]:
        """The only rows that a choice made for the whole table may look at."""
        if not len(rows := np.flatnonzero(self.table.splits == "train")):
            raise Refusal(
                f"This recipe takes {choice} from training clips, and no labelled clip is in train."
            )
        return rows

    def on_positives(self, values: csr_array) -> NDArray[np.float64]:
        """The value of each positive cell, in the order of `positives.nonzero()`."""
        if not self.positives.nnz:
            return np.empty(0)
        return values.sorted_indices()[self.positives.nonzero()].astype(np.float64)

    def unchanged(self) -> "Draft":
        return replace(self, dropped={}) if self.dropped else self

    def with_rows(self, kept: NDArray[np.bool_]) -> "Draft":
        if kept.all():
            return self
        rows = np.flatnonzero(kept)
        table = self.table.rows(kept)
        return replace(self, table=table, strengths=self.strengths[rows], shares=self.shares[rows])

    def without_tags(self, reasons: Mapping[int, str]) -> "Draft":
        """Leave out these columns, each for its reason."""
        if not reasons:
            return self.unchanged()
        old = self.table
        columns = [column for column in range(len(old.tags)) if column not in reasons]
        table = replace(
            old,
            tags=tuple(old.tags[column] for column in columns),
            categories=tuple(old.categories[column] for column in columns),
            cells=old.cells.take(columns, axis=1),
        )
        dropped = {old.tags[c]: (int(self.counts[c]), reason) for c, reason in reasons.items()}
        return Draft(table, self.strengths[:, columns], self.shares[:, columns], dropped)._pruned()

    def with_positives(self, kept: NDArray[np.bool_], reason: str) -> "Draft":
        """Make the other positives unknown: people agreed on them, so they are no negatives."""
        rows, columns = (axis[~kept] for axis in self.positives.nonzero())
        cells = self.table.cells.copy()
        cells[rows, columns] = Cell.UNKNOWN
        lost = enumerate(np.bincount(columns).tolist())
        dropped = {self.table.tags[column]: (count, reason) for column, count in lost if count}
        return replace(self, table=replace(self.table, cells=cells), dropped=dropped)._pruned()

    def _pruned(self) -> "Draft":
        """Without the clips that have no known cell."""
        return self.with_rows(self.table.cells.max(axis=1) != Cell.UNKNOWN.value)


def positives_in(cells: NDArray[np.int8]) -> csr_array:
    """Ones at the positive cells. Block by block, since a second table may not fit in memory."""
    parts = [csr_array((0, cells.shape[1]), dtype=np.float32)]
    for rows in blocks(len(cells), ROWS_AT_ONCE):
        block = cells[rows]
        # Finding them in a flat array is several times as fast as in rows and columns.
        found = np.unravel_index(np.flatnonzero(block == Cell.POSITIVE.value), block.shape)
        parts.append(csr_array((np.ones(len(found[0]), np.float32), found), block.shape))
    return vstack(parts, format="csr")

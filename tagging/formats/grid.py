"""What the readers of published sets share: clips by tags."""

import math
from array import array
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from jobs.errors import Refusal
from tagging.cleaning.table import Cell
from tagging.formats.line_checks import (
    fault,
)
from tagging.formats.source import Features, Item, Source, Statement

MOST_CELLS = 200 * 10**6
YES, NO, UNKNOWN = Cell.POSITIVE.value, Cell.ASSUMED_NEGATIVE.value, Cell.UNKNOWN.value
VALUES = {YES: 1.0, NO: 0.0, UNKNOWN: None}
SPELLINGS = {"1": YES, "0": NO, "1.0": YES, "0.0": NO, "true": YES, "false": NO, "?": UNKNOWN}


@dataclass(frozen=True, eq=False)
class Grid:
    """A complete set's labels. Arrays have a row for each item."""

    items: Sequence[Item]
    tags: Sequence[str]
    cells: NDArray[np.int8]
    # NaN where the source gives none.
    strengths: NDArray[np.float64] | None = None
    features: Features | None = None
    simulated: bool = False

    def __iter__(self) -> Iterator[Statement]:
        """A plain no goes without saying."""
        for row, item in enumerate(self.items):
            cells = self.cells[row]
            said = cells != NO
            if self.strengths is not None:
                said |= ~np.isnan(self.strengths[row])
            for column in np.flatnonzero(said).tolist():
                strength = math.nan if self.strengths is None else self.strengths.item(row, column)
                yield Statement(
                    item.key,
                    self.tags[column],
                    VALUES[cells.item(column)],
                    strength=None if math.isnan(strength) else strength,
                )

    def as_source(
        self,
        credit: str,
        *,
        counts: Mapping[str, int] | None = None,
        notes: Sequence[str] = (),
        odd_ones_out: Sequence[tuple[str, str, str]] = (),
    ) -> Source:
        figures = {
            "clips": len(self.items),
            "tags": len(self.tags),
            "positives": int(np.count_nonzero(self.cells == YES)),
            "artists": len({item.artist for item in self.items} - {""}),
            "features": len(self.features.columns) if self.features else 0,
            **(counts or {}),
        }
        return Source(
            "lists",
            self.items,
            self,
            vocabulary=self.tags,
            features=self.features,
            odd_ones_out=odd_ones_out,
            credit=credit,
            simulated=self.simulated,
            counts={name: figure for name, figure in figures.items() if figure},
            notes=notes,
        )


class Pairs:
    """Gathers a set that lists each clip's tags, without an object for every pair."""

    def __init__(self) -> None:
        self.items: list[Item] = []
        self.rows: dict[str, int] = {}
        self.columns: dict[str, int] = {}
        self._rows, self._columns = array("i"), array("i")
        self._cells, self._strengths = array("b"), array("d")

    def add_item(self, item: Item) -> int:
        """Its row. The first description of a key stands."""
        row = self.rows.setdefault(item.key, len(self.items))
        if row == len(self.items):
            self.items.append(item)
        return row

    def add(self, row: int, tag: str, cell: int = YES, strength: float = math.nan) -> None:
        self._rows.append(row)
        self._columns.append(self.columns.setdefault(tag, len(self.columns)))
        self._cells.append(cell)
        self._strengths.append(strength)

    def grid(self) -> Grid:
        cells = filled(len(self.items), len(self.columns), NO)
        at = np.asarray(self._rows), np.asarray(self._columns)
        cells[at] = self._cells
        strengths = None
        if not np.isnan(self._strengths).all():
            strengths = np.full(cells.shape, np.nan)
            strengths[at] = self._strengths
        return Grid(self.items, list(self.columns), cells, strengths)


def filled(clips: int, tags: int, cell: int) -> NDArray[np.int8]:
    if clips * tags > MOST_CELLS:
        raise Refusal(
            f"{clips:,} clips by {tags:,} tags is more than the {MOST_CELLS:,} cells that one "
            "import can hold; split the set."
        )
    return np.full((clips, tags), cell, dtype=np.int8)


def stacked(rows: Sequence[bytes], width: int) -> NDArray[np.int8]:
    return np.frombuffer(b"".join(rows), dtype=np.int8).reshape(len(rows), width)


def yes_or_no(path: Path, line: int, cells: Sequence[str]) -> bytes:
    """A row of 0 and 1, as a row of a grid."""
    try:
        return bytes(map(SPELLINGS.__getitem__, cells))
    except KeyError:
        return bytes(_spelt_out(path, line, cell) for cell in cells)


def _spelt_out(path: Path, line: int, cell: str) -> int:
    """A spreadsheet, NumPy or pandas may have saved the table again."""
    with suppress(KeyError, ValueError):
        return {0.0: NO, 1.0: YES}[float(cell)]
    if (known := SPELLINGS.get(cell.lower())) is None:
        raise fault(path, line, f"has {cell[:40]!r} where 0 or 1 is expected")
    return known

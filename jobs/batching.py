"""Working through many things a few at a time."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")

# Within what any database takes in one query.
VALUES_PER_QUERY = 900


def batches(values: Iterable[T], size: int = VALUES_PER_QUERY) -> Iterator[list[T]]:
    """Each is read only when it is asked for. The last may be shorter."""
    values = iter(values)
    while batch := list(islice(values, size)):
        yield batch


def blocks(rows: int | range, size: int) -> Iterator[slice]:
    """Slices that cover this many rows, or these, and stop where the rows do."""
    rows = range(rows) if isinstance(rows, int) else rows
    return (slice(start, min(start + size, rows.stop)) for start in rows[::size])


def blocks_of_cells(rows: int, width: int, cells: int) -> Iterator[slice]:
    """As many rows at a time as hold about this many cells."""
    return blocks(rows, max(cells // max(width, 1), 1))

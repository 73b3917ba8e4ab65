"""What the writers of published layouts share."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

import numpy as np

from jobs.batching import batches
from tagging.formats.delimited import as_text
from tagging.formats.grid import UNKNOWN, YES
from tagging.formats.source import Item, Labelled

ROWS_AT_ONCE = 1000
# No layout can hold all of these, and XML can hold none.
UNWRITABLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ufffe\uffff]+")


def distinct_names(texts: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """What a layout calls each tag or clip: one line, and unlike any other."""
    seen, names = set(taken), []
    for position, text in enumerate(texts, start=1):
        name = UNWRITABLE.sub(" ", text).strip()
        while not name or name in seen:
            name += f"_{position}"
        seen.add(name)
        names.append(name)
    return names


def in_parts(lines: Iterable[bytes]) -> Iterator[bytes]:
    return map(b"".join, batches(lines, ROWS_AT_ONCE))


def tab_separated(rows: Iterable[Iterable[str]], *, quote_all: bool = False) -> Iterator[bytes]:
    """One line for each row, safe to open in a spreadsheet."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", quoting=csv.QUOTE_ALL if quote_all else 0)
    for row in rows:
        writer.writerow(map(as_text, row))
        yield text.getvalue().encode()
        text.seek(0)
        text.truncate()


def seconds(value: float | None) -> str:
    return "" if value is None else repr(float(value)).removesuffix(".0")


def duration(item: Item) -> float:
    """Zero where the source never said."""
    return max(0.0, round((item.end or 0.0) - (item.start or 0.0), 6))


def positive_columns(labelled: Labelled, row: int) -> list[int]:
    return np.flatnonzero(labelled.cells[row] == YES).tolist()


def is_labelled(labelled: Labelled, row: int) -> bool:
    return bool((labelled.cells[row] != UNKNOWN).any())

"""Writing a `clips.csv` from rows, for tests that need one."""

import csv
import io
from collections.abc import Iterable
from typing import Any

from tagging.formats.clips_csv import COLUMNS, EXCERPT_COLUMNS, TAG_COLUMNS, ClipRow
from tagging.formats.columns import escaped
from tagging.formats.delimited import as_text

FIELDS = {"clip_key": "key", "track_key": "track"}


def row_for(file: str, *names: str, **fields: Any) -> ClipRow:
    return ClipRow(file, file, *names, **fields)


def write_clips_csv(rows: Iterable[ClipRow]) -> bytes:
    """UTF-8 with commas. Either every row has `tags` or none does."""
    rows = list(rows)
    labelled = {row.tags is not None for row in rows}
    if len(labelled) > 1:
        raise ValueError("A row without labels would read back as all negatives.")
    unused = set() if True in labelled else set(TAG_COLUMNS)
    if not any(row.simulated for row in rows):
        unused.add("simulated")
    if not any(row.has_own_key for row in rows):
        unused.update(EXCERPT_COLUMNS)
    if not any(row.targets for row in rows):
        unused.add("targets")
    columns = [column for column in COLUMNS if column not in unused]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(columns)
    writer.writerows([cell_of(row, column) for column in columns] for row in rows)
    return text.getvalue().encode()


def cell_of(row: ClipRow, column: str) -> str:
    value: Any = getattr(row, FIELDS.get(column, column))
    if column == "targets":
        value = tuple(f"{tag}={target!r}" for tag, target in value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple):
        value = ";".join(map(escaped, value))
    return "" if value is None else as_text(str(value))

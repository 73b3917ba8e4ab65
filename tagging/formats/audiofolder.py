"""Hugging Face AudioFolders: audio, with a `metadata` file beside it or in each split's folder."""

import json
import posixpath
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from jobs.errors import Refusal
from tagging.formats import clips_csv
from tagging.formats import columns as common
from tagging.formats.audio_files import is_shown
from tagging.formats.clips_csv import ClipRow, clip_row, columns_of, each_once, source_of
from tagging.formats.columns import Fault
from tagging.formats.delimited import from_text, heading, lines_of, readable, rows_of
from tagging.formats.export_tables import is_export
from tagging.formats.source import Source

NAMES = ("metadata.csv", "metadata.jsonl", "metadata.parquet")
# Beside the audio, in a split's folder, or in data/train and the like.
PLACES = ("", "*/", "*/*/")
# What other people call the tags, where there is no column of that name.
LABELS = ("labels", "label", "tag", "class")
MOST_PARQUET_CELLS = 10**8

Records = Iterator[tuple[str, Mapping[str, Any]]]


def recognises(path: Path) -> bool:
    """Many tables are called metadata.csv. This one has a `file_name` column."""
    tables = _tables(path) if path.is_dir() else [path] * (path.name.lower() in NAMES)
    try:
        return any(
            t.suffix.lower() != ".csv" or next(rows_of(t, header=_score), None) for t in tables
        )
    except Refusal:
        return True  # so that reading it says what is wrong


def read(path: Path) -> Source:
    folder, tables = (path, _tables(path)) if path.is_dir() else (path.parent, [path])
    if not tables:
        raise Refusal(f"{path.name} holds no {', '.join(NAMES[:-1])} or {NAMES[-1]}.")
    rows = each_once(row for table in tables for row in _rows(table, folder))
    if is_export(folder) and (table := clips_csv.table_in(folder)):
        exported = {row.file: row for row in clips_csv.clip_rows(table)}
        rows = [_completed(row, exported.get(row.file)) for row in rows]
    labelled = {row.tags is not None for row in rows}
    if len(labelled) > 1:
        # Its clips would become negatives for every tag.
        every = tuple({tag: None for row in rows for tag in row.tags or ()})
        rows = [replace(row, unknown_tags=every) if row.tags is None else row for row in rows]
    source = source_of(rows, folder)
    notes = [] if True in labelled else ["The metadata has no column named tags or label."]
    return replace(source, notes=[*source.notes, *notes])


def _completed(row: ClipRow, exported: ClipRow | None) -> ClipRow:
    """Our own metadata leaves credits, excerpts and targets to `clips.csv`. Edits to it hold."""
    if not exported:
        return row
    edited = {*(row.tags or ())} ^ {*(exported.tags or ())} | {*row.unknown_tags}
    return replace(
        exported,
        **{column: getattr(row, column) or getattr(exported, column) for column in common.CREDITS},
        tags=row.tags,
        unknown_tags=row.unknown_tags,
        targets=tuple(pair for pair in exported.targets if pair[0] not in edited),
        place=row.place,
    )


def _tables(folder: Path) -> list[Path]:
    for place in PLACES:
        found = [
            path
            for path in sorted(folder.glob(f"{place}[mM]etadata.*"))
            if path.name.lower() in NAMES and all(map(is_shown, path.relative_to(folder).parts))
        ]
        if found:
            # One to a folder, where it comes in several forms.
            return list({path.parent: path for path in reversed(found)}.values())[::-1]
    return []


def _rows(table: Path, folder: Path) -> Iterator[ClipRow]:
    name = table.relative_to(folder).as_posix()
    readers = {".jsonl": _json_records, ".parquet": _parquet_records}
    for where, record in readers.get(table.suffix.lower(), _csv_records)(table):
        with common.at(place := f"{where} of {name}"):
            row = _row(record, place, posixpath.dirname(name), table.parent.name)
        yield row


def _row(record: Mapping[str, Any], place: str, inside: str, folder_name: str) -> ClipRow:
    columns = zip(columns_of(record), record.values(), strict=True)
    given = {column: value for column, value in columns if column and column != "targets"}
    by_heading = {heading(name): value for name, value in record.items()}
    if "tags" not in given and (label := next((n for n in LABELS if n in by_heading), None)):
        given["tags"] = by_heading[label]
    row = clip_row({column: _cell(value) for column, value in given.items()}, place)
    file = posixpath.join(inside, row.file)
    folders = (*file.lower().split("/")[:-1], folder_name.lower())
    split = next(filter(None, map(common.SPLITS.get, folders)), "")
    return replace(
        row, key=row.key if row.has_own_key else file, file=file, split=row.split or split
    )


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return ";".join(common.escaped(_cell(tag)) for tag in value)
    if isinstance(value, dict):
        raise Fault("has an object where text or a list belongs")
    return "" if value is None else str(value).strip()


def _score(cells: list[str]) -> int:
    return sum(map(bool, cells)) if "filename" in map(heading, cells) else 0


def _csv_records(path: Path) -> Records:
    rows = rows_of(path, header=_score)
    if not (header := next(rows, None)):
        raise Refusal(f"{path.name} needs a header row with a column named file_name.")
    headings = common.without_trailing_blanks(header[1])
    for line, cells in rows:
        with common.at(f"line {line} of {path.name}"):
            common.check_width(cells, headings)
        yield f"line {line}", dict(zip(headings, map(from_text, cells), strict=False))


def _json_records(path: Path) -> Records:
    for line, text in enumerate(lines_of(path), start=1):
        if text.strip():
            try:
                record = json.loads(text)
            except (ValueError, RecursionError):
                record = None
            if not isinstance(record, dict):
                raise Refusal(f"Line {line} of {path.name} is cut short, or is not a JSON object.")
            yield f"line {line}", record


def _parquet_records(path: Path) -> Records:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with readable(path), pq.ParquetFile(path) as file:
            if file.metadata.num_rows * file.metadata.num_columns > MOST_PARQUET_CELLS:
                raise Refusal(f"{path.name} has more than {MOST_PARQUET_CELLS:,} cells.")
            records = (record for batch in file.iter_batches(1000) for record in batch.to_pylist())
            yield from ((f"row {number}", record) for number, record in enumerate(records, start=1))
    except (pa.ArrowException, UnicodeError, OverflowError) as error:
        raise Refusal(f"{path.name} is not a Parquet file, or is cut short.") from error

"""Tables with a header: a column to a tag, a row to a pair, or a list of tags to a clip."""

import math
import re
from array import array
from collections.abc import Iterable
from itertools import chain, compress, islice
from pathlib import Path

import numpy as np

from evaluation.entries.files.matrix import Matrix, check_size, of_pairs
from jobs.errors import Refusal
from tagging.formats import clips_csv
from tagging.formats.delimited import Row, from_text, heading, rows_of
from tagging.formats.line_checks import fault, of_width

CLIP = re.compile(r"(clip|track|song|file|audio|item|sample)(id|name|path)?|id|name|path")
# What pandas calls the column of row names, when it writes and when it has read it back.
INDEX = ("", "unnamed0")
VALUE = ("score", "affinity", "value", "probability", "prediction", "decision", "label")
WORDS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0, "": math.nan, "?": math.nan}
# Not "1,234", which may be a thousand times as much.
DECIMAL_COMMA = re.compile(r"(?![-+]?[1-9]\d{0,2},\d{3}$)[-+]?\d+,\d+(e[-+]?\d+)?")


def read_table(path: Path) -> Matrix | None:
    """None if the file has no header, and is not all numbers."""
    rows = rows_of(path, header=_header_score)
    if not (header := next(rows, None)):
        return _bare_numbers(path)
    cells = header[1]
    while not cells[-1]:
        cells.pop()
    headings = [heading(cell) for cell in cells]
    if "tags" in headings and "file" in clips_csv.columns_of(cells):
        return _lists(path)
    rows = ((line, of_width(path, line, row, len(cells))) for line, row in rows)
    first = list(islice(rows, 1))
    clip = _clip_column(headings, first[0][1] if first else [])
    if clip is not None and "tag" in headings:
        return _pairs(path, chain(first, rows), clip, headings)
    return _columns(path, chain(first, rows), clip, cells)


def _header_score(cells: list[str]) -> float:
    """A heading for the clips settles it. Otherwise it is the widest row of words alone."""
    filled = [cell for cell in cells if cell]
    if len(filled) > 1 and any(CLIP.fullmatch(heading(cell)) for cell in cells):
        return math.inf
    has_numbers = any(_number(cell) is not None for cell in filled)
    return 0 if has_numbers or len(filled) < 2 else len(filled)


def _clip_column(headings: list[str], first_row: list[str]) -> int | None:
    """By its heading or its text. Further along, numbers under "song" or "sample" are a tag's."""
    is_text = [_number(cell) is None for cell in first_row] or [False] * len(headings)
    start = int(headings[0] in INDEX)
    for column, name in enumerate(headings):
        if CLIP.fullmatch(name) and (column <= start or is_text[column] or name.endswith("id")):
            return column
    return 0 if start or is_text[0] else None


def _columns(path: Path, rows: Iterable[Row], clip: int | None, header: list[str]) -> Matrix:
    headings = [heading(cell) for cell in header]
    artist = headings.index("artist") if "artist" in headings else None
    is_tag = [at not in (clip, artist) and bool(header[at]) for at in range(len(header))]
    is_tag[0] &= headings[0] not in INDEX
    clips, artists, values = [], [], array("d")
    for line, cells in rows:
        if clip is not None and not cells[clip]:
            raise fault(path, line, "names no clip")
        clips.append(from_text(cells[clip or 0]))
        artists.append(cells[artist or 0])
        values.extend(_numbers(path, line, list(compress(cells, is_tag))))
        check_size(path.name, len(values))
    return Matrix(
        path.name,
        np.asarray(values).reshape(len(clips), sum(is_tag)),
        clips=None if clip is None else clips,
        tags=[from_text(tag) for tag in compress(header, is_tag)],
        artists=None if artist is None else artists,
    )


def _pairs(path: Path, rows: Iterable[Row], clip: int, headings: list[str]) -> Matrix:
    """With a value for each pair, all must be there. Without, the listed pairs are a yes."""
    tag, value = headings.index("tag"), [name in VALUE for name in headings]
    if sum(value) != min(len([name for name in headings if name not in INDEX]) - 2, 1):
        raise Refusal(f"{path.name} has a row to a tag, so it needs one column named score.")
    clips: dict[str, int] = {}
    tags: dict[str, int] = {}
    said: dict[tuple[int, int], float] = {}
    for line, cells in rows:
        if not (cells[clip] and cells[tag]):
            raise fault(path, line, "lacks its clip or its tag")
        row = clips.setdefault(from_text(cells[clip]), len(clips))
        column = tags.setdefault(from_text(cells[tag]), len(tags))
        (number,) = _numbers(path, line, list(compress(cells, value))) or [1.0]
        if (earlier := said.setdefault((row, column), number)) is not number and earlier != number:
            raise fault(path, line, "repeats an earlier clip and tag with another number")
        check_size(path.name, len(clips) * len(tags))
    values = np.full((len(clips), len(tags)), np.nan)
    if said:
        values[*zip(*said, strict=True)] = list(said.values())
    return of_pairs(path.name, values, list(clips), list(tags), is_sparse=set(said.values()) == {1})


def _lists(path: Path) -> Matrix:
    """The `clips.csv` that imports and exports use."""
    rows = clips_csv.clip_rows(path)
    tags = sorted({tag for row in rows for tag in (*(row.tags or ()), *row.unknown_tags)})
    columns = {tag: column for column, tag in enumerate(tags)}
    check_size(path.name, len(rows) * len(tags))
    values = np.zeros((len(rows), len(tags)))
    for cells, row in zip(values, rows, strict=True):
        cells[[columns[tag] for tag in row.tags or ()]] = 1
        cells[[columns[tag] for tag in row.unknown_tags]] = np.nan
    clips, artists = [row.file or row.key for row in rows], [row.artist for row in rows]
    return Matrix(path.name, values, clips, tags, artists, is_sparse=True)


def _bare_numbers(path: Path) -> Matrix | None:
    values, width = array("d"), 0
    for line, cells in rows_of(path):
        if not width and any(_number(cell) is None for cell in cells):
            return None
        width = width or len(cells)
        values.extend(_numbers(path, line, of_width(path, line, cells, width)))
        check_size(path.name, len(values))
    return Matrix(path.name, np.asarray(values).reshape(-1, width or 1))


def _numbers(path: Path, line: int, cells: list[str]) -> list[float]:
    try:
        return [float(cell) for cell in cells]
    except ValueError:
        numbers = [_number(cell) for cell in cells]
    if None in numbers:
        cell = cells[numbers.index(None)]
        raise fault(path, line, f"has {cell[:40]!r} where a number such as 0.5 is expected")
    return [number for number in numbers if number is not None]


def _number(cell: str) -> float | None:
    cell = cell.lower()
    try:
        return float(cell.replace(",", ".") if DECIMAL_COMMA.fullmatch(cell) else cell)
    except ValueError:
        return WORDS.get(cell)

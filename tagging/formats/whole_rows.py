"""The named columns of a published table, whose every row must be whole."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jobs.errors import Refusal
from tagging.formats.delimited import Row, heading, rows_of
from tagging.formats.line_checks import of_width


def columns_of(path: Path, *names: str, **options: Any) -> Iterator[Row]:
    """Each row's line, and its cells under `names`."""
    wanted = [heading(name) for name in names]
    rows = rows_of(path, header=lambda cells: set(wanted) <= set(map(heading, cells)), **options)
    if not (header := next(rows, None)):
        raise Refusal(f"{path.name} needs a header with the columns {', '.join(names)}.")
    headings = [heading(cell) for cell in header[1]]
    places = [headings.index(name) for name in wanted]
    width = max(column for column, name in enumerate(headings) if name) + 1
    for line, cells in rows:
        whole = of_width(path, line, cells, width)
        yield line, [whole[column] for column in places]

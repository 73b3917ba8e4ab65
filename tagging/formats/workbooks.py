"""The sheets of an xlsx file, as rows of text."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from jobs.errors import Refusal
from tagging.formats.unpacking import DAMAGE

FILLED_CELL = re.compile(
    rb"""<(?:\w+:)?c(?:\s[^<>]{0,200}?)?\sr\s*=\s*["']([A-Za-z]+)(\d+)["'][^<>]{0,200}(?<!/)>"""
)


def sheets(path: Path, most_bytes: int, most_cells: int) -> Iterator[tuple[str, list[list[str]]]]:
    """Each with its name. The limits are on the unzipped file and on one sheet."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with zipfile.ZipFile(path) as parts:
            if sum(part.file_size for part in parts.infolist()) > most_bytes:
                raise Refusal(
                    f"Once unzipped, {path.name} is larger than {most_bytes // 10**6:,} MB; "
                    "split it into several files."
                )
            if any(_reach(parts.read(part)) > most_cells for part in parts.infolist()):
                raise Refusal(
                    f"A sheet of {path.name} spans over {most_cells:,} cells; "
                    "clear any stray cell far from the table, or save it as CSV."
                )
        with CalamineWorkbook.from_path(path) as book:
            for name in book.sheet_names:
                sheet = book.get_sheet_by_name(name, load_merged_cells=False)
                yield name, [list(map(_shown, cells)) for cells in sheet.to_python(False)]
    except Refusal:
        raise  # it is a ValueError too
    except (*DAMAGE, RuntimeError, CalamineError) as error:
        raise Refusal(f"{path.name} is not an xlsx workbook, or is cut short.") from error


def _reach(sheet: bytes) -> int:
    """Rows times columns. Asked first, as the workbook's reader aborts when it lacks memory."""
    rows, columns = 0, set()
    for cell in FILLED_CELL.finditer(sheet):
        rows = max(rows, int(cell[2]))
        columns.add(cell[1][:8].upper())
    numbers = (sum((c - 64) * 26**at for at, c in enumerate(name[::-1])) for name in columns)
    return rows * max(numbers, default=0)


def _shown(value: object) -> str:
    """A workbook keeps every number as a float, even a clip's id."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).strip()

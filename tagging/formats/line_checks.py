"""Checking a line of a published set, with refusals that name it."""

import math
from collections.abc import Collection
from pathlib import Path

from jobs.errors import Refusal
from tagging.formats.delimited import rows_of


def place(path: Path, line: int) -> str:
    return f"line {line} of {path.name}"


def fault(path: Path, line: int, what: str) -> Refusal:
    return Refusal(f"Line {line} of {path.name} {what}.")


def of_width(path: Path, line: int, cells: list[str], width: int) -> list[str]:
    """The row, without the empty cells that a spreadsheet adds at its end."""
    if len(cells) < width or any(cells[width:]):
        cause = "; the file may be cut short" if len(cells) < width else ""
        raise fault(path, line, f"has {len(cells)} values where {width} are expected{cause}")
    return cells[:width]


def number(path: Path, line: int, cell: str) -> float:
    try:
        if math.isfinite(value := float(cell)):
            return value
    except ValueError:
        pass
    raise fault(path, line, f"has {cell[:40]!r} where a number such as 0.5 is expected")


def refuse_half_a_word(path: Path, line: int, last: str, others: Collection[str]) -> None:
    """For a file whose last word is found nowhere else in it, and so may be the start of one."""
    with path.open("rb") as file:
        file.seek(-1, 2)
        ends_its_line = file.read() in b"\r\n"
    if not ends_its_line and any(other.startswith(last) and other != last for other in others):
        raise fault(path, line, f"stops at {last!r}; the file seems to be cut short")


def listed_names(path: Path) -> dict[str, int]:
    """A file of one name a line, with each one's line."""
    lines: dict[str, int] = {}
    for line, cells in rows_of(path, separators="\t"):
        (name,) = of_width(path, line, cells, 1)
        if lines.setdefault(name, line) != line:
            raise fault(path, line, f"repeats {name!r} from line {lines[name]}")
    if not lines:
        raise Refusal(f"{path.name} is empty.")
    return lines

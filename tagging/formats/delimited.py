"""A CSV, TSV or xlsx file as numbered rows of trimmed cells."""

import csv
import gzip
import itertools
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from jobs.errors import Refusal
from tagging.formats.workbooks import sheets

MOST_BYTES = 10**9
# A workbook is read whole. This is its size once unzipped.
MOST_WORKBOOK_BYTES = 300 * 10**6
# A sheet takes memory for every cell up to its last filled one, however many are empty.
MOST_SHEET_CELLS = 5 * 10**7
LONGEST_LINE = 10**6
# In order of preference, where two fit equally well.
SEPARATORS = "\t,;|"
# How far down the header may be, under a title or notes.
HEADER_WITHIN_LINES = 50
SUFFIXES = (".csv", ".tsv", ".xlsx")

# Spreadsheets run a cell that starts like this, unless an apostrophe comes first. Text that has
# its own apostrophes there gets one more, so that the reader can always take one off.
FORMULA = re.compile(r"['\s]*[=+\-@]")
UNDECODED = re.compile(r"[\udc80-\udcff]")

# The default is 131,072, which the tags of one sealed clip can pass.
csv.field_size_limit(LONGEST_LINE)

Row = tuple[int, list[str]]
# How well these cells would do as the header. Zero: not at all.
HeaderScore = Callable[[list[str]], float]


def as_text(cell: str) -> str:
    """Marked so that a spreadsheet does not take it for a formula."""
    return f"'{cell}" if FORMULA.match(cell) else cell


def from_text(cell: str) -> str:
    """The inverse of `as_text`."""
    return cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell


def heading(cell: str) -> str:
    """Without case, spaces or punctuation, for comparing."""
    return re.sub(r"[\W_]", "", cell.casefold())


def text_of(path: Path, *, encoding: str = "utf-8-sig") -> str:
    """The whole file, with every line ending in a newline alone."""
    return "".join(lines_of(path, encoding=encoding)).replace("\r\n", "\n").replace("\r", "\n")


def lines_of(path: Path, *, encoding: str = "utf-8-sig") -> Iterator[str]:
    """Each line with its own ending, which may be CR, LF or both. A .gz file is unzipped."""
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    with (
        readable(path),
        opener(path, "rt", encoding=encoding, errors="surrogateescape", newline="") as file,
    ):
        yield from checked_lines(file, path.name)


def checked_lines(file: IO[str], name: str) -> Iterator[str]:
    size = 0
    for number, line in enumerate(iter(lambda: file.readline(LONGEST_LINE), ""), start=1):
        if "\0" in line or (not line.isascii() and UNDECODED.search(line)):
            raise Refusal(f'Line {number} of {name} is not UTF-8; save it as "CSV UTF-8".')
        if len(line) == LONGEST_LINE:
            raise Refusal(f"Line {number} of {name} has over {LONGEST_LINE - 1:,} characters.")
        if (size := size + len(line)) > MOST_BYTES:
            raise _too_large(name)
        yield line


@contextmanager
def readable(path: Path) -> Iterator[None]:
    """Refuse what is no file or is too large, and turn a failure to read it into a refusal."""
    try:
        if not path.is_file():
            raise Refusal(f"{path.name} is missing, a broken link, or not a regular file.")
        if path.stat().st_size > MOST_BYTES:
            raise _too_large(path.name)
        yield
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise Refusal(f"{path.name} is damaged or cut short.") from error
    except OSError as error:
        raise Refusal(f"{path.name} cannot be read: {error.strerror}.") from error


def rows_of(
    path: Path,
    *,
    separators: str = SEPARATORS,
    header: HeaderScore | None = None,
    quoted: bool = True,
    encoding: str = "utf-8-sig",
) -> Iterator[Row]:
    """The rows that are not empty, each with the line on which it starts. It streams.

    With `header`, the first row is the one near the top that scores highest, and whatever is above
    it or repeats it is left out. No rows come if none scores. Without `quoted`, a quotation mark
    is text like any other.
    """
    if path.suffix.lower() == ".xlsx":
        return _without_repeats(_sheet_rows(path, header), header)
    lines = lines_of(path, encoding=encoding)
    return rows_in(lines, path.name, separators=separators, header=header, quoted=quoted)


def rows_in(
    lines: Iterable[str],
    name: str,
    *,
    separators: str = SEPARATORS,
    header: HeaderScore | None = None,
    quoted: bool = True,
) -> Iterator[Row]:
    """As `rows_of`, for lines that come from elsewhere."""
    lines = iter(lines)
    top = list(itertools.islice(lines, HEADER_WITHIN_LINES))
    splits = {mark: [_loosely_split(line, mark, quoted) for line in top] for mark in separators}
    skip, separator = 0, max(separators, key=lambda mark: _regularity(splits[mark]))
    if header:
        scores = {
            (place, mark): header(splits[mark][place])
            for place in range(len(top))
            for mark in (separator, *separators)
        }
        if not any(scores.values()):
            return
        skip, separator = max(scores, key=scores.__getitem__)
    records = _records(itertools.chain(top[skip:], lines), name, skip, separator, quoted)
    yield from _without_repeats(records, header)


def _loosely_split(line: str, separator: str, quoted: bool) -> list[str]:
    try:
        cells: list[str] = next(_reader([line], separator, quoted, strict=False), [])
    except csv.Error:
        return []
    return [cell.strip() for cell in cells]


def _regularity(rows: Sequence[list[str]]) -> tuple[int, int]:
    """How many lines a separator splits, and how many of them into the same number of cells."""
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    return widths.total(), max(widths.values(), default=0)


def _reader(lines: Iterable[str], separator: str, quoted: bool, *, strict: bool) -> Any:
    quoting: Any = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    return csv.reader(
        lines, delimiter=separator, quoting=quoting, skipinitialspace=True, strict=strict
    )


def _records(
    lines: Iterable[str], name: str, skipped: int, separator: str, quoted: bool
) -> Iterator[Row]:
    # Strict, or one unclosed quote would swallow every later row.
    reader = _reader(lines, separator, quoted, strict=True)
    line = skipped + 1
    try:
        for cells in reader:
            yield line, list(map(str.strip, cells))
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise Refusal(f"Line {line} of {name} has a stray quote or an overlong cell.") from error


def _without_repeats(rows: Iterable[Row], header: HeaderScore | None) -> Iterator[Row]:
    filled = (row for row in rows if any(row[1]))
    if not header:
        yield from filled
    elif first := next(filled, None):
        yield first
        headings = [cell.casefold() for cell in first[1]]
        for row in filled:
            if row[1][0].casefold() != headings[0] or [c.casefold() for c in row[1]] != headings:
                yield row


def _sheet_rows(path: Path, header: HeaderScore | None) -> Iterator[Row]:
    """The one sheet that holds a table."""
    tables: dict[str, list[Row]] = {}
    with readable(path):
        for sheet, rows in sheets(path, MOST_WORKBOOK_BYTES, MOST_SHEET_CELLS):
            scores = [header(row) if header else any(row) for row in rows[:HEADER_WITHIN_LINES]]
            if any(scores):
                tables[sheet] = list(enumerate(rows, start=1))[scores.index(max(scores)) :]
    if len(tables) > 1:
        raise Refusal(
            f"{path.name} has tables on several sheets ({', '.join(tables)}); "
            "save each as a file of its own."
        )
    for table in tables.values():
        yield from table


def _too_large(name: str) -> Refusal:
    return Refusal(
        f"{name} is larger than {MOST_BYTES // 10**6:,} MB; split it into several files."
    )

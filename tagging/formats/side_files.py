"""Small tables beside an export, for what its published layout has no place for.

They hold the credits, the splits, the tags' exact spelling, the targets, and which cells are
unknown. With them every layout reads back whole.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np

from jobs.batching import blocks
from jobs.errors import Refusal
from tagging.formats.delimited import from_text, rows_of, text_of
from tagging.formats.grid import NO, UNKNOWN, YES, Grid, filled
from tagging.formats.layout_writing import ROWS_AT_ONCE, in_parts, seconds, tab_separated
from tagging.formats.line_checks import fault, number, of_width, place
from tagging.formats.source import Features, Files, Item, Labelled
from tagging.formats.tables import digits

CLIPS, TAGS, TARGETS = "earmark-clips.tsv", "earmark-tags.tsv", "earmark-targets.tsv"
CREDITS = "earmark-credits.txt"
ITEM_FIELDS = tuple(field.name for field in fields(Item) if field.name != "place")
SPLITS = ("train", "validation", "test")


def write(labelled: Labelled, ids: Sequence[str], names: Sequence[str]) -> Files:
    """`ids` and `names` are what the layout's own files call the clips and the tags."""
    categories = labelled.categories or [""] * len(names)
    tags = zip(names, labelled.tags, categories, strict=True)
    yield TAGS, in_parts(tab_separated([("name", "tag", "category"), *tags]))
    yield CLIPS, in_parts(tab_separated(_clip_rows(labelled, ids)))
    yield from write_credits(labelled)
    if labelled.targets is not None:
        yield TARGETS, in_parts(_target_lines(labelled, labelled.targets, ids, names))


def write_credits(labelled: Labelled) -> Files:
    if labelled.credits:
        yield CREDITS, [f"{credit}\n".encode() for credit in labelled.credits]


def _clip_rows(labelled: Labelled, ids: Sequence[str]) -> Iterator[Sequence[str]]:
    yield "id", *ITEM_FIELDS, "simulated", "positives", "unknown"
    marks = np.array([b"?" if cell == UNKNOWN else b"." for cell in range(YES + 1)])
    for name, item, cells in zip(ids, labelled.items, labelled.cells, strict=True):
        values = (getattr(item, field) for field in ITEM_FIELDS)
        mask = marks[cells].tobytes().decode()
        yield (
            name,
            *(value if isinstance(value, str) else seconds(value) for value in values),
            "yes" if labelled.simulated else "no",
            str(np.count_nonzero(cells == YES)),
            mask if "?" in mask else "",
        )


def _target_lines(
    labelled: Labelled, targets: np.ndarray, ids: Sequence[str], names: Sequence[str]
) -> Iterator[bytes]:
    yield from tab_separated([["id", *names]])
    starts = tab_separated([name] for name in ids)
    for rows in blocks(len(ids), ROWS_AT_ONCE):
        block = np.where(labelled.cells[rows] == UNKNOWN, np.float32("nan"), targets[rows])
        for row in digits(block).tolist():
            yield next(starts).removesuffix(b"\r\n") + "\t".join(["", *row]).encode() + b"\r\n"


def are_in(folder: Path) -> bool:
    return (folder / CLIPS).exists() or (folder / TAGS).exists()


def credit_in(folder: Path) -> str:
    """A source's terms follow its labels from site to site. One line for each source."""
    return text_of(folder / CREDITS).strip() if (folder / CREDITS).exists() else ""


@dataclass(frozen=True)
class Restored:
    grid: Grid
    # Each clip's key, by the name that the layout's own files give it.
    keys: dict[str, str]


def restore(found: Grid, folder: Path) -> Restored:
    """Join what a layout's own files gave with the tables beside them."""
    tags = _by(folder / TAGS, "name")
    clips = _by(folder / CLIPS, "id")
    rows = {name: row for row, name in enumerate(clips)}
    columns = {name: column for column, name in enumerate(tags)}
    if stray := next((item for item in found.items if item.key not in rows), None):
        raise Refusal(f"{CLIPS} lacks the clip on {stray.place}; it may be cut short.")
    if strange := next((tag for tag in found.tags if tag not in columns), None):
        raise Refusal(f"{TAGS} lacks the tag {strange!r}; add it, or look for a file cut short.")
    found_rows = np.array([rows[item.key] for item in found.items], dtype=int)
    cells = filled(len(rows), len(columns), NO)
    found_columns = np.array([columns[tag] for tag in found.tags], dtype=int)
    cells[np.ix_(found_rows, found_columns)] = found.cells
    items: dict[str, Item] = {}
    for row, (line, values) in enumerate(clips.values()):
        _mark_unknown(folder / CLIPS, line, values, cells[row])
        item = _item(folder / CLIPS, line, values)
        if items.setdefault(item.key, item) is not item:
            raise fault(folder / CLIPS, line, f"repeats the key {item.key!r}")
    features = None
    if found.features:
        features = Features(
            found.features.columns, np.full((len(rows), len(found.features.columns)), np.nan)
        )
        features.values[found_rows] = found.features.values
    grid = Grid(
        list(items.values()),
        [
            full_name(row.get("tag", name), row.get("category", ""))
            for name, (_, row) in tags.items()
        ],
        cells,
        _targets(folder / TARGETS, rows, list(tags), cells),
        features,
        simulated=any(values.get("simulated", "").lower() == "yes" for _, values in clips.values()),
    )
    return Restored(grid, dict(zip(clips, items, strict=True)))


def _by(path: Path, column: str) -> dict[str, tuple[int, dict[str, str]]]:
    """A table's rows with their lines, by one column."""
    rows = rows_of(path, header=lambda cells: column in map(str.lower, cells))
    if not (header := [cell.lower() for cell in next(rows, (0, []))[1] if cell]):
        raise Refusal(f"{path.name} needs a header row with a column named {column}.")
    found: dict[str, tuple[int, dict[str, str]]] = {}
    for line, cells in rows:
        cells = of_width(path, line, cells, len(header))
        values = {name: from_text(cell) for name, cell in zip(header, cells, strict=True) if cell}
        if (name := values.get(column, "")) in found:
            raise fault(path, line, f"repeats {name!r} from line {found[name][0]}")
        found[name] = line, values
    return found


def full_name(tag: str, category: str) -> str:
    # Or the tag's own hyphen would be taken for one of the three.
    gap = " " if tag.startswith("-") else ""
    return f"{category}---{gap}{tag}" if category else tag


def _item(path: Path, line: int, values: dict[str, str]) -> Item:
    given: dict[str, Any] = {name: values[name] for name in ITEM_FIELDS if name in values}
    for name in given.keys() & {"start", "end"}:
        given[name] = number(path, line, given[name])
    if "split" in given:
        given["split"] = given["split"].lower()
        if given["split"] not in SPLITS:
            raise fault(path, line, "has a split other than train, validation or test")
    return Item(**{"key": values.get("id", ""), **given}, place=place(path, line))


def _mark_unknown(path: Path, line: int, values: dict[str, str], cells: np.ndarray) -> None:
    stated, found = number(path, line, values.get("positives", "0")), np.count_nonzero(cells == YES)
    if found < stated:
        raise fault(
            path,
            line,
            f"counts {stated:g} positives for {values.get('id')!r} but the labels have {found}; a "
            "file is cut short or, if you edited the labels, the positives column should go",
        )
    if mask := values.get("unknown", ""):
        if len(mask) != len(cells) or mask.strip(".?"):
            raise fault(path, line, f'needs one "." or "?" for each of the {len(cells)} tags')
        cells[(np.frombuffer(mask.encode(), dtype="S1") == b"?") & (cells != YES)] = UNKNOWN


def _targets(
    path: Path, rows: dict[str, int], names: list[str], cells: np.ndarray
) -> np.ndarray | None:
    if not path.exists():
        return None
    table = rows_of(path, separators="\t")
    line, header = next(table, (1, []))
    if [from_text(cell) for cell in header[1:]] != names:
        raise fault(path, line, f"does not have the tags of {TAGS} in their order")
    targets, waiting = np.full(cells.shape, np.nan), dict(rows)
    for line, values in table:
        name, *values = of_width(path, line, values, len(header))
        if (row := waiting.pop(from_text(name), None)) is None:
            raise fault(path, line, f"repeats {name!r}, or {CLIPS} lacks it")
        targets[row] = [number(path, line, value) if value else math.nan for value in values]
    if waiting:
        raise fault(path, line, f"ends it without {next(iter(waiting))!r}; it may be cut short")
    targets[(targets == 0) & (cells != YES)] = np.nan
    return targets

"""Mulan's layout: an ARFF table, and an XML file that says which attributes are labels."""

import math
import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from xml.parsers import expat
from xml.sax.saxutils import quoteattr

import numpy as np

from jobs.errors import Refusal
from tagging.formats import cal500, side_files
from tagging.formats.arff_syntax import MISSING, Table, quoted, read_table
from tagging.formats.delimited import readable
from tagging.formats.folders import files_in, folder_of, names_at
from tagging.formats.grid import UNKNOWN, YES, Grid
from tagging.formats.layout_writing import distinct_names, in_parts
from tagging.formats.line_checks import fault, place
from tagging.formats.side_files import SPLITS
from tagging.formats.source import Features, Files, Item, Labelled, Source

FILE_NAME = re.compile(r"(?P<stem>.+?)(?:[-_](?P<split>train|validation|test))?\.arff")
EXPORTED_AS = "labels"
CREDITS = {
    "cal500": cal500.CREDIT,
    "emotions": "Emotions, by Konstantinos Trohidis, Grigorios Tsoumakas, George Kalliris and "
    'Ioannis Vlahavas, "Multilabel classification of music into emotions" (2008).',
}


def recognises(path: Path) -> bool:
    """CAL500's folder holds an ARFF too, but its own files say more."""
    return any(map(FILE_NAME.fullmatch, names_at(path))) and not cal500.recognises(path)


def read(path: Path) -> Source:
    """A file gives its own rows. A folder gives the whole table, or else all of its parts."""
    folder = folder_of(path)
    files = files_in(folder)
    stem, split = _chosen(path)
    parts = {
        found["split"] or "": files[name]
        for name in files
        if (found := FILE_NAME.fullmatch(name)) and found["stem"] == stem
    } or {"": path}
    labels = _labels(_xml_for(stem, files))
    if stem == EXPORTED_AS and side_files.are_in(folder):
        whole = folder / f"{EXPORTED_AS}.arff"
        table = read_table(whole, labels)
        grid = side_files.restore(_joined([("", whole, table)], labels), folder).grid
        if len(table.lines) < len(grid.items):
            raise Refusal(f"{whole.name} is cut short after {len(table.lines):,} rows.")
        return grid.as_source(side_files.credit_in(folder))
    wanted = [split] if split else [name for name in ("", *SPLITS) if name in parts]
    tables = [(name, parts[name], read_table(parts[name], labels)) for name in wanted]
    grid = _joined(tables, labels) if wanted[0] else _split_by_parts(tables, labels)
    if not grid.items:
        raise Refusal(f"{tables[0][1].name} has no rows after @data; it may be cut short.")
    unused = tables[0][2].unused
    source = grid.as_source(
        CREDITS.get(stem, f"The Mulan set {stem}."),
        counts={name: sum(item.split == name for item in grid.items) for name in SPLITS},
        notes=[f"Left out, as they are not numbers: {', '.join(unused)}."] if unused else [],
    )
    return replace(source, numbers_rows=True)


def _chosen(path: Path) -> tuple[str, str]:
    """The set's name, and the part of it that was asked for."""
    if not path.is_dir():
        found = FILE_NAME.fullmatch(path.name.lower())
        return (found["stem"], found["split"] or "") if found else (path.stem.lower(), "")
    stems = {found["stem"] for name in names_at(path) if (found := FILE_NAME.fullmatch(name))}
    if len(stems) != 1:
        held = f"several sets ({', '.join(sorted(stems))}); name one file" if stems else "no .arff"
        raise Refusal(f"{path.name} holds {held}.")
    return stems.pop(), ""


def _xml_for(stem: str, files: dict[str, Path]) -> Path:
    every = [path for name, path in files.items() if name.endswith(".xml")]
    if found := files.get(f"{stem}.xml", every[0] if len(every) == 1 else None):
        return found
    raise Refusal(f"An ARFF file needs {stem}.xml beside it, to say which attributes are labels.")


def _labels(path: Path) -> list[str]:
    """In the file's order. Mulan nests the labels of a hierarchy; all of them count."""
    labels: dict[str, None] = {}
    parser = expat.ParserCreate()

    def note_label(element: str, attributes: dict[str, str]) -> None:
        if element.rpartition(":")[2] == "label":
            if not attributes.get("name"):
                raise fault(path, parser.CurrentLineNumber, "has a label without a name")
            labels[attributes["name"]] = None

    def refuse_entity(*_: object) -> None:
        # One can expand without limit, or stand for another file.
        raise fault(path, parser.CurrentLineNumber, "declares an entity, which is not allowed")

    parser.StartElementHandler, parser.EntityDeclHandler = note_label, refuse_entity
    try:
        with readable(path), path.open("rb") as file:
            parser.ParseFile(file)
    except Refusal:
        raise
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise fault(path, parser.CurrentLineNumber, "is not valid XML, or is cut short") from error
    if not labels:
        raise Refusal(f"{path.name} names no labels.")
    return list(labels)


def _joined(tables: Sequence[tuple[str, Path, Table]], labels: list[str]) -> Grid:
    _refuse_unlike_columns(tables)
    items = [
        Item(f"{path.stem}-{row}", split=split, place=place(path, line))
        for split, path, table in tables
        for row, line in enumerate(table.lines, start=1)
    ]
    given = [table.features for _, _, table in tables if table.features]
    features = Features(given[0].columns, np.vstack([f.values for f in given])) if given else None
    return Grid(items, labels, np.vstack([t.cells for _, _, t in tables]), features=features)


def _split_by_parts(tables: Sequence[tuple[str, Path, Table]], labels: list[str]) -> Grid:
    """The whole table. Rows have no names, so a part's rows are found in it by their values."""
    _refuse_unlike_columns(tables)
    (_, whole_path, whole), *parts = tables
    grid = _joined(tables[:1], labels)
    items = list(grid.items)
    unclaimed: defaultdict[bytes, deque[int]] = defaultdict(deque)
    for row, values in enumerate(_row_values(whole) if parts else ()):
        unclaimed[values].append(row)
    for split, path, table in parts:
        for line, values in zip(table.lines, _row_values(table), strict=True):
            if not unclaimed[values]:
                raise fault(path, line, f"is not in {whole_path.name}, which may be cut short")
            row = unclaimed[values].popleft()
            items[row] = replace(items[row], split=split)
    left = next((item for item in items if not item.split), None)
    if left and {"train", "test"} <= {split for split, _, _ in parts}:
        raise Refusal(f"Neither train nor test has {left.place}; one of them may be cut short.")
    return replace(grid, items=items)


def _row_values(table: Table) -> Iterator[bytes]:
    for row, cells in enumerate(table.cells):
        yield cells.tobytes() + (table.features.values[row].tobytes() if table.features else b"")


def _refuse_unlike_columns(tables: Sequence[tuple[str, Path, Table]]) -> None:
    columns = [table.features.columns if table.features else [] for _, _, table in tables]
    for (_, path, _), own in zip(tables, columns, strict=True):
        if own != columns[0]:
            raise Refusal(f"{path.name} has other attributes than {tables[0][1].name}.")


def write(labelled: Labelled) -> Files:
    """Rows hold only numbers, which every reader of ARFF takes; the side files name them."""
    labels = distinct_names(labelled.tags)
    columns = distinct_names(labelled.features.columns if labelled.features else (), labels)
    header = [
        *(["% These labels come from a simulation."] if labelled.simulated else []),
        f"@relation {EXPORTED_AS}\n",
        *(f"@attribute {quoted(name)} numeric" for name in columns),
        *(f"@attribute {quoted(name)} {{0,1}}" for name in labels),
        "\n@data\n",
    ]
    xml = [
        '<?xml version="1.0" encoding="utf-8"?>',
        '<labels xmlns="http://mulan.sourceforge.net/labels">',
        *(f"<label name={quoteattr(name)}></label>" for name in labels),
        "</labels>\n",
    ]
    every_row = range(len(labelled.items))
    yield f"{EXPORTED_AS}.xml", ["\n".join(xml).encode()]
    yield f"{EXPORTED_AS}.arff", in_parts(_lines(labelled, header, every_row))
    for split in SPLITS:
        if rows := [row for row in every_row if labelled.items[row].split == split]:
            yield f"{EXPORTED_AS}-{split}.arff", in_parts(_lines(labelled, header, rows))
    yield from side_files.write(labelled, [f"{EXPORTED_AS}-{row + 1}" for row in every_row], labels)


def _lines(labelled: Labelled, header: list[str], rows: Sequence[int]) -> Iterator[bytes]:
    yield "\n".join(header).encode()
    texts = np.array([{UNKNOWN: b"?,", YES: b"1,"}.get(cell, b"0,") for cell in range(YES + 1)])
    for row in rows:
        values = labelled.features.values[row].tolist() if labelled.features else []
        features = "".join(f"{value if math.isfinite(value) else MISSING}," for value in values)
        yield (features.encode() + texts[labelled.cells[row]].tobytes())[:-1] + b"\n"

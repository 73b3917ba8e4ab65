"""MagnaTagATune: its three original tables, tables cut from them, and Jordi Pons's top-50 lists."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from jobs.errors import Refusal
from tagging.formats import side_files
from tagging.formats.delimited import from_text, heading, rows_of, text_of
from tagging.formats.folders import files_in, folder_of, names_at
from tagging.formats.grid import UNKNOWN, Grid, filled, stacked, yes_or_no
from tagging.formats.line_checks import fault, listed_names, number, of_width, place
from tagging.formats.magnatagatune_writer import ANNOTATIONS, CLIP_INFO, COMPARISONS, write
from tagging.formats.source import Item, Source

__all__ = ["read", "recognises", "write"]

SUBSET, INDEX = "annotations_subset.csv", "index_mtt.tsv"
TOP_50 = {"train_gt_mtt.tsv": "train", "val_gt_mtt.tsv": "validation", "test_gt_mtt.tsv": "test"}
NAMES = {ANNOTATIONS, CLIP_INFO, COMPARISONS, SUBSET, INDEX, *TOP_50}
LICENCE = "CC BY-NC-SA 3.0"
CREDIT = (
    "MagnaTagATune, by Edith Law, Kris West, Michael Mandel, Mert Bay and J. Stephen Downie "
    "(2009): tagged by players of TagATune, on music from Magnatune."
)
# The usual split goes by the audio's folder.
SPLITS = dict.fromkeys("0123456789ab", "train") | {"c": "validation"} | dict.fromkeys("def", "test")
AUDIO_NAME = re.compile(
    r"./(?P<artist>[^-]+)-(?P<album>[^-]*)-(?P<number>\d+)-(?P<title>.*)"
    r"-(?P<start>\d{1,6})-(?P<end>\d{1,6})\.\w+"
)
MOST_VOTES = 10**7


def recognises(path: Path) -> bool:
    return not NAMES.isdisjoint(names_at(path))


def read(path: Path) -> Source:
    """A table of labels gives its own clips. Any other file, or the folder, gives the whole set."""
    folder = folder_of(path)
    files = files_in(folder)
    tables = _label_tables(path, files)
    grid = _merged(
        [_top_50(t, files) if t.name.lower() in TOP_50 else _annotations(t) for t in tables]
    )
    credit, notes = CREDIT, []
    if side_files.are_in(folder):
        restored = side_files.restore(grid, folder)
        grid, keys, credit = restored.grid, restored.keys, side_files.credit_in(folder)
    else:
        if not grid.items:
            raise Refusal(f"{tables[0].name} has no clips; it may be cut short.")
        keys = {item.key: item.key for item in grid.items}
        if CLIP_INFO in files:
            grid = _described(grid, files[CLIP_INFO], tables[0])
    if any(table.name.lower() in TOP_50 for table in tables):
        credit += " Top-50 lists by Jordi Pons."
    judgements = list(_judgements(files[COMPARISONS])) if COMPARISONS in files else []
    kept = [(keys[a], keys[b], keys[c]) for a, b, c in judgements if keys.keys() >= {a, b, c}]
    if left_out := len(judgements) - len(kept):
        notes.append(f"{left_out:,} votes in {COMPARISONS} are on other clips, and were left out.")
    counts = {"odd_one_out_votes": len(kept)}
    return grid.as_source(credit, counts=counts, notes=notes, odd_ones_out=kept)


def _label_tables(path: Path, files: Mapping[str, Path]) -> list[Path]:
    name = path.name.lower()
    if not path.is_dir() and name not in (CLIP_INFO, COMPARISONS, INDEX):
        return [path]
    if name == INDEX:
        wanted = list(TOP_50)
    else:
        wanted = [ANNOTATIONS] if ANNOTATIONS in files else [*TOP_50, SUBSET]
    if tables := [files[name] for name in wanted if name in files]:
        return tables
    raise Refusal(f"MagnaTagATune needs {ANNOTATIONS}, or lists such as test_gt_mtt.tsv.")


def _table(path: Path, *needed: str) -> tuple[list[str], Iterator[tuple[int, list[str]]]]:
    """The header, and rows of its width."""
    wanted = set(map(heading, needed))
    rows = rows_of(path, header=lambda cells: wanted <= set(map(heading, cells)))
    if not (header := next(rows, (0, []))[1]):
        raise Refusal(f"{path.name} needs a header row with {' and '.join(needed)}.")
    while not header[-1]:
        header.pop()
    return header, ((line, of_width(path, line, cells, len(header))) for line, cells in rows)


def _records(path: Path, *needed: str) -> Iterator[tuple[int, dict[str, str]]]:
    header, rows = _table(path, *needed)
    headings = list(map(heading, header))
    for line, cells in rows:
        yield line, dict(zip(headings, map(from_text, cells), strict=True))


def _id(cell: str) -> str:
    """Pandas may have saved 2 as 2.0."""
    return cell.removesuffix(".0")


def _annotations(path: Path) -> Grid:
    header, rows = _table(path, "clip_id", "mp3_path")
    headings = list(map(heading, header))
    # From each end, so that a tag may be called "clip id" or "mp3 path".
    id_at, file_at = headings.index("clipid"), len(header) - 1 - headings[::-1].index("mp3path")
    columns = [at for at, name in enumerate(header) if name and at not in (id_at, file_at)]
    tags = [from_text(header[at]) for at in columns]
    if len(set(tags)) < len(tags):
        raise Refusal(f"{path.name} has more than one column for {max(tags, key=tags.count)!r}.")
    items, cells = [], []
    for line, row in rows:
        cells.append(yes_or_no(path, line, [row[at] for at in columns]))
        items.append(_item(path, line, _id(row[id_at]), from_text(row[file_at])))
    if items and items[-1].split and not re.search(r"\.\w{3,}$", items[-1].file):
        raise fault(path, line, "stops inside its mp3_path; the file seems to be cut short")
    return Grid(items, tags, stacked(cells, len(tags)))


def _top_50(path: Path, files: Mapping[str, Path]) -> Grid:
    if labels := files.get("tags.txt"):
        tags = list(listed_names(labels))
    elif labels := files.get("output_labels_mtt.txt"):
        tags = re.findall(r"'([^']+)'", text_of(labels))
    if not labels or INDEX not in files:
        raise Refusal(f"{path.name} needs {INDEX} and tags.txt beside it.")
    index = dict(of_width(files[INDEX], line, row, 2) for line, row in rows_of(files[INDEX]))
    items, cells = [], []
    for line, row in rows_of(path, separators="\t"):
        key, values = of_width(path, line, row, 2)
        if key not in index:
            raise fault(path, line, f"has clip {key[:40]}, which {INDEX} lacks")
        if not values.endswith("]"):
            raise fault(path, line, "stops inside its list; the file seems to be cut short")
        row = of_width(path, line, values.strip("[]").replace(" ", "").split(","), len(tags))
        cells.append(yes_or_no(path, line, row))
        items.append(replace(_item(path, line, key, index[key]), split=TOP_50[path.name.lower()]))
    return Grid(items, tags, stacked(cells, len(tags)))


def _item(path: Path, line: int, key: str, file: str) -> Item:
    """The audio's name gives the artist, and so keeps splits honest without clip_info."""
    if not key:
        raise fault(path, line, "has no clip_id")
    file = file.replace("\\", "/")
    split = SPLITS.get(file.partition("/")[0].lower(), "")
    if not (named := AUDIO_NAME.fullmatch(file)):
        return Item(key, file, split=split, place=place(path, line))
    artist, album, title = (
        " ".join(named[part].replace("_", " ").split()) for part in ("artist", "album", "title")
    )
    return Item(
        key,
        file,
        title=title,
        artist=artist,
        album=album,
        licence=LICENCE,
        split=split,
        track=f"{named['artist']}-{named['album']}-{named['number']}",
        start=float(named["start"]),
        end=float(named["end"]),
        place=place(path, line),
    )


def _merged(grids: Sequence[Grid]) -> Grid:
    """Each clip once. A tag that none of a clip's tables covers is unknown for it."""
    items: dict[str, Item] = {}
    for item in (item for grid in grids for item in grid.items):
        items.setdefault(item.key, item)
    rows = {key: row for row, key in enumerate(items)}
    tags = list(dict.fromkeys(tag for grid in grids for tag in grid.tags))
    cells = filled(len(rows), len(tags), UNKNOWN)
    for grid in grids:
        columns = np.array([tags.index(tag) for tag in grid.tags], dtype=int)
        for item, own in zip(grid.items, grid.cells, strict=True):
            first, row = items[item.key], cells[rows[item.key]]
            before = row[columns]
            if first is not item and (
                first.file != item.file or ((before != UNKNOWN) & (before != own)).any()
            ):
                raise Refusal(f"Clip {item.key} differs between {first.place} and {item.place}.")
            row[columns] = own
    return Grid(list(items.values()), tags, cells)


def _described(grid: Grid, path: Path, labels: Path) -> Grid:
    """The table also lists clips that were never tagged and have no audio. They are left out."""
    items = {item.key: item for item in grid.items}
    waiting, is_whole = dict(items), labels.name.lower() == ANNOTATIONS
    for line, row in _records(path, "clip_id", "artist"):
        if not (item := waiting.pop(_id(row["clipid"]), None)):
            if is_whole and row.get("mp3path") and _id(row["clipid"]) not in items:
                raise fault(path, line, f"has audio for a clip that {labels.name} lacks")
            continue
        start, end = (row.get(name) for name in ("segmentstart", "segmentend"))
        items[item.key] = replace(
            item,
            title=row.get("title", item.title),
            artist=row["artist"],
            album=row.get("album", item.album),
            source=row.get("url", ""),
            track=item.track or row.get("originalurl", ""),
            start=number(path, line, start) if start else item.start,
            end=number(path, line, end) if end else item.end,
        )
    for item in waiting.values():
        raise Refusal(f"{path.name} lacks the clip on {item.place}; it may be cut short.")
    return replace(grid, items=list(items.values()))


def _judgements(path: Path) -> Iterator[tuple[str, str, str]]:
    """One for each vote: the odd clip's id, then the other two."""
    total = 0
    columns = [f"clip{seat}_{part}" for part in ("id", "numvotes") for seat in (1, 2, 3)]
    for line, row in _records(path, *columns):
        a, b, c, *votes = (_id(row[heading(column)]) for column in columns)
        if len({a, b, c} - {""}) < 3:
            raise fault(path, line, "does not name three different clips")
        for judgement, cell in zip([(a, b, c), (b, a, c), (c, a, b)], votes, strict=True):
            count = number(path, line, cell)
            if count < 0 or count % 1 or (total := total + int(count)) > MOST_VOTES:
                raise fault(path, line, f"needs whole numbers of votes, {MOST_VOTES:,} at most")
            yield from [judgement] * int(count)

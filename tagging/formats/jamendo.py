"""MTG-Jamendo's tables: five columns, then one more for each of a track's tags."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from jobs.errors import Refusal
from tagging.formats import side_files
from tagging.formats.delimited import from_text, heading, rows_of
from tagging.formats.folders import files_in, folder_of
from tagging.formats.grid import Grid, Pairs
from tagging.formats.layout_writing import (
    UNWRITABLE,
    distinct_names,
    duration,
    in_parts,
    is_labelled,
    positive_columns,
    tab_separated,
)
from tagging.formats.line_checks import fault, number, place, refuse_half_a_word
from tagging.formats.side_files import SPLITS
from tagging.formats.source import Files, Item, Labelled, Source

HEADER = ("TRACK_ID", "ARTIST_ID", "ALBUM_ID", "PATH", "DURATION", "TAGS")
FILE_NAME = re.compile(
    r"(?P<subset>autotagging\w*|raw(?:_30s\w*)?)(?:-(?P<split>train|validation|test))?\.tsv"
)
EVERY_TAG = "autotagging"
FIRST_SPLIT = "splits/split-0"
# The set's own scripts need a category on every tag.
NO_CATEGORY = "other"
CREDIT = (
    "MTG-Jamendo, by Dmitry Bogdanov, Minz Won, Philip Tovstogan, Alastair Porter and Xavier Serra "
    "(2019). Tags by Jamendo uploaders; CC BY-NC-SA 4.0."
)


def recognises(path: Path) -> bool:
    return bool(_tables_under(path) if path.is_dir() else FILE_NAME.fullmatch(path.name.lower()))


def read(path: Path) -> Source:
    """A file gives its own tracks. A folder gives one subset's, split as in split-0."""
    folder = folder_of(path)
    if side_files.are_in(folder):
        grid = _tracks([folder / f"{EVERY_TAG}.tsv"])
        return side_files.restore(grid, folder).grid.as_source(side_files.credit_in(folder))
    subsets = _tables_under(folder)
    if not path.is_dir():
        grid = _tracks([path])
        if not _split(path):
            parts = [table for table in subsets.get(path.stem.lower(), []) if _split(table)]
            splits = {item.key: item.split for item in _tracks(parts).items}
            items = [replace(item, split=splits.get(item.key, "")) for item in grid.items]
            grid = replace(grid, items=items)
    elif EVERY_TAG in subsets or len(subsets) == 1:
        grid = _tracks(subsets.get(EVERY_TAG) or subsets.popitem()[1])
    else:
        held = f"several subsets ({', '.join(subsets)}); name one file"
        raise Refusal(f"{path.name} holds {held if subsets else 'no autotagging table'}.")
    if not grid.items:
        raise Refusal(f"{path.name} has no tracks; it may be cut short.")
    counts = {"albums": len({item.album for item in grid.items} - {""})}
    counts |= {split: sum(item.split == split for item in grid.items) for split in SPLITS}
    return grid.as_source(CREDIT, counts=counts)


def _tables_under(folder: Path) -> dict[str, list[Path]]:
    """By subset, for the repository, its data or splits folder, or one split's folder."""
    subsets: dict[str, list[Path]] = {}
    for within in (".", "split-0", FIRST_SPLIT, "data", f"data/{FIRST_SPLIT}"):
        for name, path in files_in(folder / within).items():
            if (found := FILE_NAME.fullmatch(name)) and name.startswith(EVERY_TAG):
                subsets.setdefault(found["subset"], []).append(path)
    return subsets


def _split(path: Path) -> str:
    found = FILE_NAME.fullmatch(path.name.lower())
    return found["split"] or "" if found else ""


def _tracks(tables: Sequence[Path]) -> Grid:
    """Each track once. A split's table leaves out rare tags, so a track has those of either."""
    pairs = Pairs()
    for path in tables:
        is_new = False
        for line, item, tags in _rows(path):
            row = pairs.add_item(item)
            if (first := pairs.items[row]) is not item:
                splits = {first.split, item.split} - {""}
                if (first.file, first.artist) != (item.file, item.artist) or len(splits) > 1:
                    raise fault(path, line, f"disagrees with {first.place} about {item.key}")
                pairs.items[row] = replace(first, split=first.split or item.split)
            is_new = bool(tags) and tags[-1] not in pairs.columns
            for tag in tags:
                pairs.add(row, tag)
        if is_new:
            refuse_half_a_word(path, line, tags[-1], pairs.columns)
    grid = pairs.grid()
    order = sorted(range(len(grid.tags)), key=grid.tags.__getitem__)
    return Grid(grid.items, sorted(grid.tags), grid.cells[:, order])


def _rows(path: Path) -> Iterator[tuple[int, Item, list[str]]]:
    wanted = list(map(heading, HEADER))
    rows = rows_of(path, header=lambda cells: list(map(heading, cells[: len(wanted)])) == wanted)
    if not next(rows, None):
        raise Refusal(f"{path.name} needs the header {' '.join(HEADER)}, in that order.")
    split = _split(path)
    for line, cells in rows:
        if len(cells) < 5 or not (cells[0] and cells[1]):
            raise fault(path, line, "lacks some of its first five values; it may be cut short")
        key, artist, album, file = map(from_text, cells[:4])
        tags = [from_text(cell) for cell in cells[5:] if cell]
        for tag in tags:
            if tag.count("---") != 1 or tag.endswith("---"):
                raise fault(path, line, f"has {tag[:80]!r} where one category---tag is expected")
        item = Item(
            key,
            file.replace("\\", "/"),
            artist=artist,
            album=album,
            split=split,
            start=0.0,
            end=number(path, line, cells[4]),
            place=place(path, line),
        )
        yield line, item, tags


def write(labelled: Labelled) -> Files:
    items = labelled.items
    tracks = _ids("track", [item.key for item in items])
    # Where the artist is unknown, each recording stands for one, as it does in the splits.
    artists = _ids("artist", [item.artist or ("", item.track or item.key) for item in items])
    albums = _ids("album", [item.album for item in items], within=artists)
    categories = labelled.categories or [""] * len(labelled.tags)
    names = distinct_names(
        f"{_one_part(category) or NO_CATEGORY}---{_one_part(tag) or '_'}"
        for category, tag in zip(categories, labelled.tags, strict=True)
    )

    def table(rows: Iterable[int]) -> Iterator[Sequence[str]]:
        yield HEADER
        for row in rows:
            # A row without tags would say that none applies.
            if is_labelled(labelled, row):
                tags = [names[column] for column in positive_columns(labelled, row)]
                length = str(duration(items[row]))
                yield tracks[row], artists[row], albums[row], items[row].file, length, *tags

    yield f"{EVERY_TAG}.tsv", in_parts(tab_separated(table(range(len(items)))))
    for split in SPLITS:
        if rows := [row for row, item in enumerate(items) if item.split == split]:
            yield f"{FIRST_SPLIT}/{EVERY_TAG}-{split}.tsv", in_parts(tab_separated(table(rows)))
    yield from side_files.write(labelled, tracks, names)


def _ids(kind: str, names: Sequence[object], within: Sequence[str] = ()) -> list[str]:
    """Such as track_0000948. The set's own are kept, and anything else is numbered."""
    if all(re.fullmatch(rf"{kind}_[0-9]+", str(name)) for name in names):
        return list(map(str, names))
    numbers: dict[object, int] = {}
    named = zip(within, names, strict=True) if within else names
    return [f"{kind}_{numbers.setdefault(name, len(numbers) + 1):07}" for name in named]


def _one_part(text: str) -> str:
    """So that "---" is found once, between the category and the tag."""
    return re.sub(r"-{3,}", "-", UNWRITABLE.sub(" ", text)).strip("- ")

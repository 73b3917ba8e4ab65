"""MIREX's audio tag classification files: `path`, `path tag`, or `path tag number`, with tabs."""

import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from jobs.errors import Refusal
from tagging.formats import side_files
from tagging.formats.audio_files import is_audio
from tagging.formats.delimited import as_text, from_text, heading, rows_of
from tagging.formats.folders import files_in, folder_of, names_at
from tagging.formats.grid import NO, UNKNOWN, YES, Grid, filled
from tagging.formats.layout_writing import distinct_names, in_parts, is_labelled, positive_columns
from tagging.formats.line_checks import fault, number, place, refuse_half_a_word
from tagging.formats.source import Files, Item, Labelled, Source

# MIREX fixes no names. These are the words in those that its own examples and entrants use.
OF_A_SET = re.compile(r".*(ground.?truth|(train|validation|test|extract(ion)?).?list).*\.txt")
OF_A_TAGGER = re.compile(r".*(binar(y|i[sz]ed)|affinit|mirex).*\.txt")
SPLIT = re.compile(r"(?<![a-z])(train|validation|test)")
# A path and a tag with something other than a tab between them.
UNSPLIT = re.compile(r"(?=.*?(?:[,;|]|\.\w{2,4} ))(?!.*\.[A-Za-z]\w{1,3}$).*")
PATH_HEADINGS = ("path", "file", "filename", "clip", "song")
CREDIT = "Labels in the layout of MIREX's audio tag classification task, from {}."


class Listing(NamedTuple):
    """One file. The matrices are paths by tags, each in the order in which it first appears."""

    paths: list[str]
    # Empty for a bare list of files.
    tags: list[str]
    # A pair that is not listed is 0, and one without a number is 1.
    values: np.ndarray
    listed: np.ndarray
    # Where each path first appears.
    lines: list[int]

    @property
    def is_binary(self) -> bool:
        return bool(((self.values == 0) | (self.values == 1)).all())


def parse(path: Path) -> Listing:
    """Any of the task's files: a file list, a train list, or a binary or affinity output."""
    paths: dict[str, int] = {}
    tags: dict[str, int] = {}
    first_lines: list[int] = []
    # One entry for each pair, packed, as there may be millions.
    lines, rows, columns, numbers = array("i"), array("i"), array("i"), array("d")
    ends_in_a_new_tag, without_number = False, 0
    for line, cells in _rows(path):
        rows.append(paths.setdefault(from_text(cells[0]).replace("\\", "/"), len(paths)))
        if len(paths) > len(first_lines):
            first_lines.append(line)
        if cells[1:]:
            tag = from_text(cells[1])
            ends_in_a_new_tag = tag not in tags and len(cells) == 2
            without_number = without_number if cells[2:] else line
            lines.append(line)
            columns.append(tags.setdefault(tag, len(tags)))
            numbers.append(number(path, line, cells[2]) if cells[2:] else 1.0)
    if ends_in_a_new_tag:
        refuse_half_a_word(path, line, tag, tags)
    listed = filled(len(paths), len(tags), 0).view(bool)
    values = np.zeros(listed.shape)
    if tags:
        at = np.asarray(rows), np.asarray(columns)
        listed[at], values[at] = True, numbers
        if (differs := values[at] != numbers).any():
            raise fault(path, lines[differs.argmax()], "is repeated later with another number")
    listing = Listing(list(paths), list(tags), values, listed, first_lines)
    if without_number and not listing.is_binary:
        raise fault(path, without_number, "has no affinity, unlike others; it may be cut short")
    return listing


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Either every row has a tag or none has."""
    first, has_tags = 0, False
    for line, cells in rows_of(path, separators="\t"):
        while not cells[-1]:
            cells.pop()
        if not first:
            if cells[1:] and heading(cells[0]) in PATH_HEADINGS and heading(cells[1]) == "tag":
                continue
            first, has_tags = line, len(cells) > 1
        if len(cells) > 3 or not all(cells):
            raise fault(path, line, "is not a path, a tag and at most one number")
        if has_tags != (len(cells) > 1):
            bare, other = (line, first) if has_tags else (first, line)
            raise fault(path, bare, f"has no tag, unlike line {other}: it is a title, or cut short")
        yield line, cells


def recognises(path: Path) -> bool:
    if path.is_dir():
        return any(map(OF_A_SET.fullmatch, names_at(path)))
    return any(names.fullmatch(path.name.lower()) for names in (OF_A_SET, OF_A_TAGGER))


def read(path: Path) -> Source:
    """One file, or a folder's lists and ground truth. Taggers' outputs beside them are left."""
    folder = folder_of(path)
    of_the_set = [file for name, file in files_in(folder).items() if OF_A_SET.fullmatch(name)]
    if side_files.are_in(folder) and path in (folder, *of_the_set):
        grid = _joined({file: parse(file) for file in of_the_set}, are_complete=True)
        return side_files.restore(grid, folder).grid.as_source(side_files.credit_in(folder))
    listings = {file: parse(file) for file in (of_the_set if path.is_dir() else [path])}
    for file, listing in listings.items():
        _refuse_lookalike(file, listing)
    grid = _joined(listings, are_complete=False)
    if not grid.items:
        raise Refusal(f"{path.name} lists no clips; a folder needs a train_list or ground_truth.")
    notes = [
        f"{file.name} holds affinities: those above {_threshold(listing):g} count as positive."
        for file, listing in listings.items()
        if not listing.is_binary
    ]
    return grid.as_source(CREDIT.format(", ".join(file.name for file in listings)), notes=notes)


def _refuse_lookalike(file: Path, listing: Listing) -> None:
    paths, tags, _, _, lines = listing
    if paths and not tags and all(map(UNSPLIT.fullmatch, paths)):
        raise fault(file, lines[0], "has no tab; MIREX puts one between a path and its tag")
    if tags and all(map(is_audio, tags)):
        raise fault(file, lines[0], "has the tag before the path; swap the columns")


def _threshold(listing: Listing) -> float:
    """Halfway for what look like probabilities, and the sign for margins."""
    return 0.5 if ((listing.values >= 0) & (listing.values <= 1)).all() else 0.0


def _joined(listings: dict[Path, Listing], *, are_complete: bool) -> Grid:
    """Unless complete, a clip that is only on a bare list, with no truth for it, is unknown."""
    items: dict[str, Item] = {}
    for file, listing in listings.items():
        split = _split(file)
        for name, line in zip(listing.paths, listing.lines, strict=True):
            if not (item := items.get(name)):
                audio = name if is_audio(name) else ""
                items[name] = Item(name, audio, split=split, place=place(file, line))
            elif split and not item.split:
                items[name] = replace(item, split=split)
            elif split and split != item.split:
                raise fault(file, line, f"has {name!r}, which is also a {item.split} clip")
    rows = {name: row for row, name in enumerate(items)}
    tags = sorted({tag for listing in listings.values() for tag in listing.tags})
    columns = {tag: column for column, tag in enumerate(tags)}
    cells = filled(len(rows), len(tags), NO if are_complete else UNKNOWN)
    labelled = {file: listing for file, listing in listings.items() if listing.tags}
    covered = {_split(file) for file in labelled} - {""}
    cells[[row for row, item in enumerate(items.values()) if item.split in covered]] = NO
    for listing in labelled.values():
        cells[[rows[name] for name in listing.paths]] = NO
    strengths = None
    for listing in labelled.values():
        at = np.ix_([rows[name] for name in listing.paths], [columns[tag] for tag in listing.tags])
        cells[at] = np.where(listing.values > _threshold(listing), np.int8(YES), cells[at])
        if not listing.is_binary:
            strengths = np.full(cells.shape, np.nan) if strengths is None else strengths
            strengths[at] = np.where(listing.listed, listing.values, strengths[at])
    return Grid(list(items.values()), tags, cells, strengths)


def _split(file: Path) -> str:
    found = SPLIT.search(file.name.lower())
    return found[1] if found else ""


def write(labelled: Labelled) -> Files:
    """What a MIREX entry is given, and the truth to score it by."""
    paths = _plain((item.file or item.key).replace("\\", "/") for item in labelled.items)
    names = _plain(labelled.tags)
    written = [as_text(path).encode() for path in paths]
    endings = [f"\t{as_text(name)}\n".encode() for name in names]

    def files(rows: Sequence[int]) -> Iterator[bytes]:
        return in_parts(written[row] + b"\n" for row in rows)

    def pairs(rows: Sequence[int]) -> Iterator[bytes]:
        return in_parts(
            written[row] + endings[column]
            for row in rows
            for column in positive_columns(labelled, row)
        )

    def rows_in(*splits: str) -> list[int]:
        return [row for row, item in enumerate(labelled.items) if item.split in splits]

    yield "extract_list.txt", files(range(len(paths)))
    yield "train_list.txt", pairs(rows_in("train", ""))
    for split in ("validation", "test"):
        if rows := rows_in(split):
            yield f"{split}_list.txt", files(rows)
            if any(is_labelled(labelled, row) for row in rows):
                yield f"{split}_ground_truth.txt", pairs(rows)
    yield from side_files.write(labelled, paths, names)


def _plain(texts: Iterable[str]) -> list[str]:
    """MIREX has no quoting, but spreadsheets and pandas would take a double quote for some."""
    return distinct_names(text.replace('"', "'") for text in texts)

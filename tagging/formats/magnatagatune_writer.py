"""A dataset as MagnaTagATune's tables: tab-separated, every field quoted, lines ending in CRLF."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from tagging.formats import side_files
from tagging.formats.grid import YES
from tagging.formats.layout_writing import (
    UNWRITABLE,
    distinct_names,
    in_parts,
    is_labelled,
    seconds,
    tab_separated,
)
from tagging.formats.source import Files, Labelled

ANNOTATIONS, CLIP_INFO = "annotations_final.csv", "clip_info_final.csv"
COMPARISONS = "comparisons_final.csv"
INFO_COLUMNS = (
    *("clip_id", "track_number", "title", "artist", "album", "url"),
    *("segmentStart", "segmentEnd", "original_url", "mp3_path"),
)
# A spreadsheet splits a file named .csv at commas or semicolons, so a cell can start there too.
FORMULA_WITHIN = re.compile(r"""(?<=[,;])(?=["\s]*[=+\-@])""")


def write(labelled: Labelled) -> Files:
    keys = [item.key for item in labelled.items]
    are_numbers = all(re.fullmatch(r"0|[1-9][0-9]*", key) for key in keys)
    ids = keys if are_numbers else [str(row + 1) for row in range(len(keys))]
    names = distinct_names(map(_harmless, labelled.tags), ("clip_id", "mp3_path"))
    yield ANNOTATIONS, in_parts(_annotation_lines(labelled, ids, names))
    yield CLIP_INFO, in_parts(_lines(_clip_info(labelled, ids)))
    if labelled.odd_ones_out:
        yield COMPARISONS, in_parts(_lines(_comparisons(labelled, ids)))
    yield from side_files.write(labelled, ids, names)


def _harmless(text: str) -> str:
    return FORMULA_WITHIN.sub("'", UNWRITABLE.sub(" ", text))


def _lines(rows: Iterable[Iterable[str]]) -> Iterator[bytes]:
    return tab_separated((map(_harmless, row) for row in rows), quote_all=True)


def _annotation_lines(labelled: Labelled, ids: Sequence[str], names: list[str]) -> Iterator[bytes]:
    """A clip with no known label is left out, as the original leaves out untagged ones."""
    yield from _lines([["clip_id", *names, "mp3_path"]])
    texts = np.array([b'"1"\t' if cell == YES else b'"0"\t' for cell in range(YES + 1)])
    for row, file in enumerate(_lines([item.file] for item in labelled.items)):
        if is_labelled(labelled, row):
            yield f'"{ids[row]}"\t'.encode() + texts[labelled.cells[row]].tobytes() + file


def _clip_info(labelled: Labelled, ids: Sequence[str]) -> Iterator[Sequence[str]]:
    yield INFO_COLUMNS
    for name, item in zip(ids, labelled.items, strict=True):
        times = seconds(item.start), seconds(item.end)
        yield name, "", item.title, item.artist, item.album, item.source, *times, "", item.file


def _comparisons(labelled: Labelled, ids: Sequence[str]) -> Iterator[Sequence[str]]:
    rows = {item.key: row for row, item in enumerate(labelled.items)}
    votes: defaultdict[tuple[int, ...], list[int]] = defaultdict(lambda: [0, 0, 0])
    for judgement in labelled.odd_ones_out:
        three = tuple(sorted(rows[key] for key in judgement))
        votes[three][three.index(rows[judgement[0]])] += 1
    yield [f"clip{seat}_{part}" for part in ("id", "numvotes", "mp3_path") for seat in (1, 2, 3)]
    for three, counts in sorted(votes.items()):
        files = (labelled.items[row].file for row in three)
        yield *(ids[row] for row in three), *map(str, counts), *files

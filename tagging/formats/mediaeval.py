"""MediaEval's Emotion and Theme Recognition truth: a NumPy matrix, with its columns in tags.txt."""

from pathlib import Path

import numpy as np

from jobs.errors import Refusal
from tagging.formats.folders import files_in, folder_of, names_at
from tagging.formats.grid import NO, YES, Grid, filled
from tagging.formats.line_checks import listed_names
from tagging.formats.numpy_files import arrays_in
from tagging.formats.source import Item, Source

TRUTH, TAGS = "groundtruth.npy", "tags.txt"
MOST_TRACKS = 10**6
CREDIT = (
    "MediaEval Emotion and Theme Recognition in Music, organised by Dmitry Bogdanov, Alastair "
    "Porter, Philip Tovstogan and Minz Won (2019). The tags are MTG-Jamendo's, by Jamendo "
    "uploaders; CC BY-NC-SA 4.0."
)


def recognises(path: Path) -> bool:
    return TRUTH in names_at(path)


def read(path: Path) -> Source:
    files = files_in(folder_of(path))
    if path.is_dir():
        path = files.get(TRUTH, path / TRUTH)
    if TAGS not in files:
        raise Refusal(f"{path.name} needs {TAGS} beside it, with one line for each column.")
    tags = list(listed_names(files[TAGS]))
    truth = arrays_in(path).get("", np.empty(0))
    if truth.ndim != 2 or truth.dtype.kind not in "biuf" or truth.shape[1] != len(tags):
        raise Refusal(f"{path.name} is not a matrix of tracks by the {len(tags)} tags of {TAGS}.")
    if not 0 < len(truth) <= MOST_TRACKS:
        raise Refusal(f"{path.name} must have from 1 to {MOST_TRACKS:,} rows.")
    cells = filled(len(truth), len(tags), NO)
    if (wrong := ((truth != 0) & (truth != 1)).any(axis=1)).any():
        raise Refusal(f"Row {wrong.argmax() + 1} of {path.name} has a value other than 0 or 1.")
    cells[truth == 1] = YES
    items = [
        Item(f"{path.stem}-{row}", place=f"row {row} of {path.name}")
        for row in range(1, len(truth) + 1)
    ]
    return Grid(items, tags, cells).as_source(CREDIT)

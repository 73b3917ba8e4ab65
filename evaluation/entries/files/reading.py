"""Choosing a file's reader, and taking from it what a benchmark asks for."""

import re
from collections.abc import Sequence
from itertools import compress
from pathlib import Path

import numpy as np

from evaluation.entries.files.arrays import read_arrays
from evaluation.entries.files.matrix import ABSENT, Matrix, of_pairs
from evaluation.entries.files.tables import read_table
from evaluation.entries.predictions import Predictions
from jobs.errors import Refusal
from jobs.versions import FORMAT_KEY, check_format
from tagging.formats import delimited, mirex, numpy_files

FORMAT = 1
VERSION_LINE = re.compile(rf"#\s*{FORMAT_KEY}\s*=\s*([0-9]{{1,9}})")


def read_matrix(path: Path) -> Matrix:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix in numpy_files.SUFFIXES:
        return read_arrays(path, FORMAT)
    if suffix != ".xlsx" and (stated := VERSION_LINE.match(next(delimited.lines_of(path), ""))):
        check_format(path.name, int(stated[1]), FORMAT)
    if suffix in delimited.SUFFIXES and not _is_headless(path) and (table := read_table(path)):
        return table
    listing = mirex.parse(path)
    if listing.paths and not listing.tags:
        raise Refusal(f"{path.name} has no tab between a clip and its tag; name a table .csv.")
    values = np.where(listing.listed, listing.values, np.nan)
    return of_pairs(path.name, values, listing.paths, listing.tags, is_sparse=True)


def read_predictions(
    path: Path,
    *,
    clips: Sequence[str],
    tags: Sequence[str],
    optional: Sequence[str] = (),
    decisions: Path | None = None,
) -> Predictions:
    """The rows of `clips`, then those of `optional` that it has. It keeps any tags of its own."""
    matrix = read_matrix(path)
    if matrix.clips is not None:
        clips = [*clips, *compress(optional, matrix.rows_for(optional) != ABSENT)]
    vocabulary = _vocabulary(matrix, tags)
    said = read_matrix(decisions) if decisions else matrix.decisions
    scores = matrix.arranged(clips, vocabulary)
    if said is None:
        decided = scores == 1 if matrix.is_binary else None
    else:
        decided = said.arranged_as_decisions(clips, vocabulary)
    return Predictions(tuple(clips), vocabulary, scores, decided)


def _vocabulary(matrix: Matrix, tags: Sequence[str]) -> tuple[str, ...]:
    """The asked-for tags that it speaks to, as the benchmark spells them, and then its others."""
    columns = matrix.columns_for(tags)
    is_spoken = (columns != ABSENT) | (matrix.is_sparse and (columns != ABSENT).any())
    others = np.setdiff1d(np.arange(matrix.values.shape[1]), columns)
    own = matrix.tags or ()
    return (*compress(tags, is_spoken), *(own[column] for column in others))


def _is_headless(path: Path) -> bool:
    """MIREX's `path<TAB>tag` under a table's suffix, whose first line would pass for a header."""
    if path.suffix.lower() != ".tsv":
        return False
    rows = delimited.rows_of(path, separators="\t")
    _, cells = next(rows, (0, []))
    return len(cells) == 2 and delimited.heading(cells[1]) != "tag"

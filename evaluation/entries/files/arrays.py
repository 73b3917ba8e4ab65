"""A bare matrix in a .npy file, or one with its names in a .npz file."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from evaluation.entries.files.matrix import Matrix, check_size
from jobs.errors import Refusal
from jobs.versions import FORMAT_KEY
from tagging.formats.numpy_files import arrays_in
from tagging.stored_arrays import check_npz

EXPECTED = "`scores`, with `clips` and `tags` to name its rows and columns"


def read_arrays(path: Path, newest_format: int) -> Matrix:
    arrays = arrays_in(path)
    check_npz(path.name, arrays, newest_format)
    arrays.pop(FORMAT_KEY, None)
    clips, tags, decisions = (arrays.pop(name, None) for name in ("clips", "tags", "decisions"))
    if len(arrays) != 1:
        raise Refusal(f"{path.name} must hold one matrix, {EXPECTED}.")
    values = _numbers(path, *arrays.values())
    matrix = Matrix(
        path.name,
        values,
        clips=_names(path, "clips", clips, len(values)),
        tags=_names(path, "tags", tags, values.shape[1]),
    )
    if decisions is None:
        return matrix
    if decisions.shape != values.shape:
        raise Refusal(f"In {path.name}, `decisions` does not have the shape of the scores.")
    return replace(matrix, decisions=replace(matrix, values=_numbers(path, decisions)))


def _numbers(path: Path, array: np.ndarray) -> np.ndarray:
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        found = f"{array.dtype} of shape {array.shape}"
        raise Refusal(f"{path.name} must hold numbers as clips by tags, and holds {found}.")
    check_size(path.name, array.size)
    return np.array(array, dtype=float)


def _names(path: Path, kind: str, names: np.ndarray | None, count: int) -> list[str] | None:
    if names is None:
        return None
    if names.shape != (count,):
        raise Refusal(f"In {path.name}, `{kind}` must list {count:,} names, to fit the scores.")
    if names.dtype.kind not in "Uiu":
        raise Refusal(f"In {path.name}, `{kind}` must be text: save it with `dtype=str`.")
    return np.char.strip(names.astype(str)).tolist()

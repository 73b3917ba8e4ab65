"""Plain arrays in an `.npz` that names its format's version. NumPy alone can read one."""

import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import IO, Any

import numpy as np

from jobs.versions import FIRST_FORMAT, FORMAT_KEY, check_format


def as_npz(version: int, *, compressed: bool = False, **arrays: Any) -> bytes:
    """The same arrays always give the same bytes."""
    file = io.BytesIO()
    (np.savez_compressed if compressed else np.savez)(file, format_version=version, **arrays)
    return file.getvalue()


@contextmanager
def opened_npz(what: str, file: IO[bytes], newest: int) -> Iterator[Mapping[str, np.ndarray]]:
    """An array is read only when it is asked for."""
    with np.load(file, allow_pickle=False) as arrays:
        check_npz(what, arrays, newest)
        yield arrays


def check_npz(what: str, arrays: Mapping[str, np.ndarray], newest: int) -> None:
    check_format(what, np.asarray(arrays.get(FORMAT_KEY, FIRST_FORMAT)).tolist(), newest)

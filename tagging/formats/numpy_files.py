"""Arrays from other people's .npy and .npz files. Nothing in them is unpickled."""

import sys
from pathlib import Path

import numpy as np

from jobs.errors import Refusal
from tagging.formats.delimited import MOST_BYTES, readable
from tagging.formats.unpacking import ZIP_STARTS

SUFFIXES = (".npy", ".npz")


def arrays_in(path: Path) -> dict[str, np.ndarray]:
    """By name, in lower case. A .npy file's one array is named ""."""
    with readable(path):
        try:
            return {name: _checked(array) for name, array in _loaded(path).items()}
        except (Refusal, PermissionError):
            raise
        except Exception as error:  # a header is Python source, and fails in as many ways
            raise Refusal(
                f"{path.name} is not a NumPy array of numbers or text, or is cut short."
            ) from error


def _checked(array: np.ndarray) -> np.ndarray:
    """NumPy takes any four bytes for a character, and Python then fails on them."""
    if array.dtype.kind == "U":
        codes = np.frombuffer(array.tobytes(), f"{array.dtype.byteorder}u4")
        if ((codes > sys.maxunicode) | ((codes >= 0xD800) & (codes <= 0xDFFF))).any():
            raise UnicodeError
    return array


def _loaded(path: Path) -> dict[str, np.ndarray]:
    with path.open("rb") as file:
        is_zip = file.read(4).startswith(ZIP_STARTS)  # `is_zipfile` can be fooled by the numbers
    if not is_zip:
        # Mapping never allocates what a header merely claims.
        return {"": np.lib.format.open_memmap(path, mode="r")}
    with np.load(path, allow_pickle=False) as stored:
        if sum(part.file_size for part in stored.zip.infolist()) > MOST_BYTES:
            raise Refusal(f"Once unzipped, {path.name} is over {MOST_BYTES // 10**6:,} MB.")
        return {name.lower(): np.asarray(stored[name]) for name in stored}

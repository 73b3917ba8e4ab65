"""The tags that people agreed on, by clip and by artist, in arrays that hold only those."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import IO

import numpy as np

from tagging.cleaning.arrays import matches, spans
from tagging.stored_arrays import as_npz, opened_npz

FORMAT = 1


@dataclass(frozen=True, eq=False)
class Agreed:
    tags: np.ndarray
    # Ascending. Each clip's marks run from its start to the next clip's.
    clip_ids: np.ndarray
    starts: np.ndarray
    # Each mark's tag, and how widely it was given, above 0 and up to 1.
    columns: np.ndarray
    strengths: np.ndarray
    # Each artist's profile at unit length, as (place in `artist_ids`, tag, weight).
    artist_ids: np.ndarray
    artist_rows: np.ndarray
    artist_columns: np.ndarray
    artist_weights: np.ndarray

    def profile(self, clip_ids: Sequence[int]) -> np.ndarray:
        """Each tag's mean strength, over those of these clips that have any tag."""
        rows = matches(np.array(clip_ids, np.int64), self.clip_ids)[1]
        counts = self.starts[rows + 1] - self.starts[rows]
        marks = spans(self.starts[rows], counts)[1]
        sums = np.bincount(self.columns[marks], self.strengths[marks], minlength=len(self.tags))
        return sums / max(1, int(np.count_nonzero(counts)))

    def artists_like(self, profile: np.ndarray, count: int) -> list[int]:
        """By cosine, nearest first. One who shares no tag is not among them."""
        products = profile[self.artist_columns] * self.artist_weights
        likeness = np.bincount(self.artist_rows, products, minlength=len(self.artist_ids))
        nearest = np.argsort(-likeness, kind="stable")[:count]
        return self.artist_ids[nearest[likeness[nearest] > 0]].tolist()

    def as_bytes(self) -> bytes:
        return as_npz(FORMAT, **vars(self))


def read_agreed(file: IO[bytes]) -> Agreed:
    with opened_npz("The count of people's tags", file, FORMAT) as arrays:
        return Agreed(**{field.name: arrays[field.name] for field in fields(Agreed)})


def agreed_from(
    tags: Sequence[str],
    clip_ids: np.ndarray,
    artists: np.ndarray,
    marks: tuple[np.ndarray, np.ndarray, np.ndarray],
) -> Agreed:
    """`marks` are rows (ascending), columns and strengths. `artists` is 0 for a clip with none."""
    rows, columns, strengths = marks
    credited = artists[rows] > 0
    artist_ids, owners = np.unique(artists[rows][credited], return_inverse=True)
    cells, cell_of = np.unique(owners * len(tags) + columns[credited], return_inverse=True)
    artist_rows, artist_columns = np.divmod(cells, max(1, len(tags)))
    sums = np.bincount(cell_of, strengths[credited])
    lengths = np.sqrt(np.bincount(artist_rows, sums**2))
    return Agreed(
        tags=np.array(tags, str),
        clip_ids=clip_ids,
        starts=np.searchsorted(rows, np.arange(len(clip_ids) + 1)),
        columns=columns.astype(np.int32),
        strengths=strengths.astype(np.float32),
        artist_ids=artist_ids,
        artist_rows=artist_rows.astype(np.int32),
        artist_columns=artist_columns.astype(np.int32),
        artist_weights=(sums / lengths[artist_rows]).astype(np.float32),
    )

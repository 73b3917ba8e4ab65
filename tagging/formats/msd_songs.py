"""The songs in the Million Song Dataset's HDF5 files, which hold one each or many."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import h5py
import numpy as np
from numpy.typing import NDArray

from jobs.errors import Refusal
from tagging.formats.audio_files import shown_under
from tagging.formats.source import Item

CREDIT = (
    "The Million Song Dataset (Bertin-Mahieux, Ellis, Whitman and Lamere 2011), with The Echo Nest "
    "and MusicBrainz contributors; for non-commercial research."
)
MOST_SONGS_IN_A_FILE = 2 * 10**6
# An hour of music has about 15,000 segments.
MOST_ROWS_OF_A_SONG = 10**6
SCALARS = ("tempo", "key", "loudness", "key_confidence", "mode")
COLUMNS = (
    *(
        f"{kind}_{statistic}_{place}"
        for kind in ("timbre", "pitch")
        for statistic in ("mean", "std")
        for place in range(1, 13)
    ),
    *SCALARS,
)


class Song(NamedTuple):
    item: Item
    # The Echo Nest's terms for the artist, with weights from 0 to 1.
    terms: dict[str, float]
    # MusicBrainz users' tags for the artist, with counts.
    tags: dict[str, float]
    # A value for each of `COLUMNS`.
    features: NDArray[np.float64]


def read_songs(path: Path) -> list[Song]:
    """Each song once, from a file or from every .h5 file under a folder."""
    files = sorted(shown_under(path, "*.[hH]5")) if path.is_dir() else [path]
    songs = {song.item.key: song for file in files for song in _songs_in(file)}
    if not songs:
        raise Refusal(f"{path.name} holds no songs in .h5 files.")
    return list(songs.values())


def _songs_in(path: Path) -> list[Song]:
    try:
        if not path.is_file():
            raise OSError
        with h5py.File(path, "r") as file:
            return list(_songs(file, path.name))
    except (OSError, RuntimeError) as error:
        raise Refusal(f"{path.name} is not an HDF5 file, or is cut short.") from error
    except (LookupError, ValueError, TypeError, AttributeError, OverflowError) as error:
        raise Refusal(f"{path.name} is not laid out as the Million Song Dataset is.") from error


def _songs(file: h5py.File, name: str) -> Iterator[Song]:
    groups = {group: _Group(file, group) for group in ("metadata", "analysis", "musicbrainz")}
    metadata, analysis, musicbrainz = groups.values()
    for row, (about, sound) in enumerate(zip(metadata.songs, analysis.songs, strict=True)):
        item = Item(
            _text(sound["track_id"]),
            title=_text(about["title"]),
            artist=_text(about["artist_name"]),
            album=_text(about["release"]),
            start=0.0,
            end=float(sound["duration"]),
            place=f"song {row + 1} of {name}",
        )
        features = [
            *_statistics(analysis.array("segments_timbre", row)),
            *_statistics(analysis.array("segments_pitches", row)),
            *(sound[scalar] for scalar in SCALARS),
        ]
        yield Song(
            item,
            metadata.weighted("artist_terms", "artist_terms_weight", row),
            musicbrainz.weighted("artist_mbtags", "artist_mbtags_count", row),
            np.array(features, dtype=np.float64),
        )


class _Group:
    """A table of songs, and arrays in which each song's part starts at its `idx_` value."""

    def __init__(self, file: h5py.File, name: str) -> None:
        self.group = _own(file, name)
        table = _own(self.group, "songs")
        if len(table) > MOST_SONGS_IN_A_FILE:
            raise Refusal(f"An HDF5 file may hold at most {MOST_SONGS_IN_A_FILE:,} songs.")
        self.songs = table[:]

    def array(self, name: str, row: int, index: str = "") -> NDArray[Any]:
        # The summary file has the tables and none of the arrays.
        if name not in self.group:
            return np.empty(0)
        stored, starts = _own(self.group, name), self.songs[f"idx_{index or name}"]
        end = starts[row + 1] if row + 1 < len(starts) else len(stored)
        if not 0 <= end - starts[row] <= MOST_ROWS_OF_A_SONG or stored.shape[1:] not in ((), (12,)):
            raise ValueError(name)
        return stored[starts[row] : end]

    def weighted(self, names: str, weights: str, row: int) -> dict[str, float]:
        pairs = zip(self.array(names, row), self.array(weights, row, names), strict=True)
        return {_text(name): float(weight) for name, weight in pairs}


def _own(group: h5py.Group, name: str) -> Any:
    """HDF5 can point into other files in three ways, and an upload must read none of them."""
    if not isinstance(group.get(name, getlink=True), h5py.HardLink):
        raise KeyError(name)
    member = group[name]
    if isinstance(member, h5py.Dataset) and (member.external or member.is_virtual):
        raise KeyError(name)
    return member


def _statistics(segments: NDArray[np.float64]) -> NDArray[np.float64]:
    if not len(segments):
        return np.full(24, np.nan)
    return np.concatenate([segments.mean(axis=0), segments.std(axis=0)])


def _text(stored: bytes) -> str:
    return stored.decode(errors="replace")

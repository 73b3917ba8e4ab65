"""Finding the clips that a source's rows are about."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from jobs.errors import Refusal
from tagging.formats.source import Item
from tagging.importing.names import artist_key, storable
from tagging.importing.paths import loosely, tails, without_extension

SAME_START_SECONDS = 0.05


class Known(NamedTuple):
    """A clip of the collection, or a file that is about to become one."""

    pk: int
    track: int
    file: str
    key: str = ""
    artist: str | None = None
    title: str = ""
    checksum: str = ""
    start: float = 0.0
    audio: str = ""
    fold: str = ""
    split: str = ""


@dataclass
class Matches:
    # By the item's key.
    found: dict[str, Sequence[Known]] = field(default_factory=dict)
    # For items that fit several tracks, those tracks' files.
    ambiguous: dict[str, list[str]] = field(default_factory=dict)


class _Rule(NamedTuple):
    """An item fits a clip if they have a name in common."""

    of_item: Callable[[Item], Iterable[Hashable]]
    of_clip: Callable[[Known], Iterable[Hashable]]
    is_exact: bool = False


def match(items: Sequence[Item], clips: Sequence[Known], *, adds_clips: bool) -> Matches:
    """Each item takes the first rule that fits, among the clips that no better rule gave away.

    A set that adds its own clips is matched more warily: its numbers are not our files' numbers,
    and two of its excerpts can share a title.
    """
    matches, waiting = Matches(), list(items)
    for rule in _rules(with_numbers=not adds_clips):
        if not (waiting and clips):
            break
        index = defaultdict(list)
        for clip in clips:
            if rule.is_exact or not adds_clips or clip.key in ("", clip.file):
                for name in rule.of_clip(clip):
                    index[name].append(clip)
        claims: dict[int, list[tuple[Item, list[Known]]]] = defaultdict(list)
        for item in waiting if index else ():
            fitting = next((index[name] for name in rule.of_item(item) if name in index), [])
            fitting = _narrowed(item, fitting)
            if adds_clips and any(_is_anothers(item, clip) for clip in fitting):
                continue
            if len({clip.track for clip in fitting}) > 1:
                matches.ambiguous[item.key] = sorted({clip.file for clip in fitting})
            elif fitting:
                claims[fitting[0].pk].append((item, fitting))
        taken: set[int] = set()
        for rivals in claims.values():
            if len(rivals) > 1 and not adds_clips:
                raise _named_twice(rivals[0][0], rivals[1][0])
            if len(rivals) == 1:
                item, fitting = rivals[0]
                matches.found[item.key] = fitting
                taken.update(clip.pk for clip in fitting)
        settled = matches.found.keys() | matches.ambiguous.keys()
        waiting = [item for item in waiting if item.key not in settled]
        clips = [clip for clip in clips if clip.pk not in taken]
    return matches


def files_to_be(names: Iterable[str]) -> list[Known]:
    return [Known(-number, -number, name) for number, name in enumerate(names, start=1)]


def place_of(item: Item) -> str:
    return f"{item.place[0].upper()}{item.place[1:]}" if item.place else "The source"


def _rules(*, with_numbers: bool) -> Iterator[_Rule]:
    yield _Rule(lambda item: [storable(item.key)], lambda clip: [clip.key], True)
    yield _Rule(lambda item: [item.file or item.key], lambda clip: [clip.file], True)
    yield _Rule(lambda item: [_path(item)], lambda clip: [loosely(clip.file)], True)
    yield _Rule(_excerpt, lambda clip: [(clip.checksum, round(clip.start, 1))], True)
    yield from _with_fewer_folders(lambda path: path)
    yield from _with_fewer_folders(without_extension)
    if with_numbers:
        yield _Rule(
            lambda item: _number(_path(item)),
            lambda clip: _number(posixpath.basename(without_extension(clip.file))),
        )
    yield _Rule(_credit, lambda clip: [_both(clip.artist or "", clip.title)])


def _with_fewer_folders(trim: Callable[[str], str]) -> Iterator[_Rule]:
    """One path must end with the other: dogs/1.wav may be 1.wav, but is not cats/1.wav."""
    yield _Rule(lambda item: [trim(_path(item))], lambda clip: tails(trim(loosely(clip.file))))
    yield _Rule(lambda item: tails(trim(_path(item))), lambda clip: [trim(loosely(clip.file))])


def _narrowed(item: Item, clips: list[Known]) -> list[Known]:
    if len(clips) < 2:
        return clips
    clips = [clip for clip in clips if clip.audio] or clips
    if (start := item.start) is None:
        return clips
    return [clip for clip in clips if abs(clip.start - start) < SAME_START_SECONDS] or clips


def _is_anothers(item: Item, clip: Known) -> bool:
    """Two sets may both number their clips from 1, and a recording may have other excerpts."""
    if clip.key == item.key:
        names = {posixpath.basename(without_extension(loosely(x.file))) for x in (item, clip)}
        return bool(item.file) and clip.file != clip.key and len(names) > 1
    return item.start is not None and not clip.audio and clip.key not in ("", clip.file)


def _path(item: Item) -> str:
    return loosely(item.file or item.key)


def _number(name: str) -> list[str]:
    """Without its leading zeros, or the ".0" that a data frame gives it."""
    digits = name.removesuffix(".0")
    return [digits.lstrip("0")] if digits.isdecimal() else []


def _excerpt(item: Item) -> list[tuple[str, float]]:
    return [(item.checksum, round(item.start or 0, 1))] if item.checksum else []


def _credit(item: Item) -> list[str]:
    """Also as one cell: "Artist - Title"."""
    if item.title:
        return [name] if (name := _both(item.artist, item.title)) else []
    return [key] if " - " in item.key and (key := artist_key(item.key)) else []


def _both(artist: str, title: str) -> str:
    return (
        f"{_artist_key(artist)}{artist_key(title) or title}"
        if _artist_key(artist) and title
        else ""
    )


_artist_key = lru_cache(maxsize=100_000)(artist_key)


def _named_twice(first: Item, second: Item) -> Refusal:
    return Refusal(
        f"{place_of(second)} names one clip twice, as {first.key!r} and {second.key!r}; "
        "write it the same way each time."
    )

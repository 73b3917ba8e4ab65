"""Telling which of a folder's audio files a source means by each of its paths."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from jobs.errors import Refusal
from tagging.audio.cutting import stated_span
from tagging.formats.source import Item
from tagging.importing.listing import NOT_AUDIO, Listing
from tagging.importing.paths import loosely, tails, without_extension


def pair_items(listing: Listing, items: Sequence[Item]) -> dict[str, list[Item]]:
    """Each file's items, in the items' order and then the rest. Those with no file are skipped."""
    root = f"{listing.folder.as_posix()}/"
    # An item that names no file may still have one that is named after it.
    paths = [posixpath.normpath(item.file or item.key).removeprefix(root) for item in items]
    found = find_files(listing.files, (path for path in paths if not _leads_outside(path)))
    others = {loosely(name): name for name in listing.other_files}
    paired: dict[str, list[Item]] = defaultdict(list)
    for item, path in zip(items, paths, strict=True):
        matches = found.get(path, [])
        if len(matches) == 1:
            paired[matches[0]].append(item)
        elif matches:
            listing.skipped[item.file or item.key] = f"It could mean {' or '.join(matches)}."
        elif not item.file:
            continue
        elif _leads_outside(path):
            listing.skipped[item.file] = "Its path leads outside the folder."
        elif other := others.get(loosely(path)):
            listing.skipped[other] = NOT_AUDIO
        else:
            listing.skipped[item.file] = "It is listed, but the file is missing."
    for name, its_items in paired.items():
        _refuse_repeats(name, its_items)
    return paired | {name: [] for name in listing.files if name not in paired}


def find_files(names: Sequence[str], paths: Iterable[str]) -> dict[str, list[str]]:
    """The names that each path can mean. It is only ever looked up, so it cannot lead elsewhere."""
    alike = defaultdict(list)
    for name in names:
        alike[loosely(name)].append(name)
    found = {}
    for path in paths:
        matches = alike.get(loosely(path), [])
        found[path] = [path] if path in matches else matches
    if lost := [path for path, matches in found.items() if not matches]:
        taken = {name for matches in found.values() for name in matches}
        found |= _moved([name for name in names if name not in taken], lost)
    return found


def _moved(names: Sequence[str], paths: Sequence[str]) -> dict[str, list[str]]:
    """Files that are in a folder further in or out, or in another format, if beyond doubt."""
    by_tail, by_whole = defaultdict(list), defaultdict(list)
    for name in names:
        own = _tails(name)
        by_whole[own[0]].append(name)
        for tail in own:
            by_tail[tail].append(name)
    found = {}
    for path in paths:
        whole, *shorter = _tails(path)
        matches = by_tail.get(whole) or next(filter(None, map(by_whole.get, shorter)), [])
        if len(matches) == 1:
            found[path] = matches
    claims = Counter(name for (name,) in found.values())
    return {path: matches for path, matches in found.items() if claims[matches[0]] == 1}


def _tails(path: str) -> list[str]:
    return tails(without_extension(loosely(path)))


def _refuse_repeats(name: str, items: Sequence[Item]) -> None:
    """Items can share a file only as parts of it with different starts."""
    starts = [span and span.start for span in (stated_span(one.start, one.end) for one in items)]
    if len(items) > 1 and (None in starts or len(set(starts)) < len(starts)):
        places = " and ".join(item.place or repr(item.file or item.key) for item in items[:2])
        raise Refusal(f"{name!r} is listed twice, without different starts and ends: {places}.")


def _leads_outside(path: str) -> bool:
    return path.startswith(("/", "../")) or path[1:3] in (":/", ":\\")

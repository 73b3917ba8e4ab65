"""The files in a folder, and which of them are taken for audio."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

FORMATS = "MP3, WAV, FLAC, Ogg, Opus, M4A or AIFF"
AUDIO = re.compile(r"\.(mp3|wave?|flac|og[ga]|opus|m4[ab]|aac|aif[fc]?)", re.IGNORECASE)


def is_shown(name: str) -> bool:
    return not name.startswith(".") and name != "__MACOSX"


def is_audio(name: str) -> bool:
    return bool(AUDIO.fullmatch(Path(name).suffix))


def shown_under(folder: Path, pattern: str = "*") -> Iterator[Path]:
    """What matches at any depth, unless hidden: macOS leaves a "._a.h5" beside "a.h5"."""
    found = folder.rglob(pattern)
    return (path for path in found if all(map(is_shown, path.relative_to(folder).parts)))


def files_under(
    folder: Path, avoiding: Sequence[Path] = (), on_error: Callable[[OSError], None] | None = None
) -> Iterator[str]:
    """Names relative to the folder, with forward slashes, in order. Links are followed."""
    for parent, folders, files in os.walk(folder, onerror=on_error, followlinks=True):
        here = Path(parent)
        # A link back up the tree would be walked for ever.
        avoided = {path.resolve() for path in (here, *here.parents, *avoiding)} if folders else ()
        folders[:] = sorted(
            name for name in folders if is_shown(name) and (here / name).resolve() not in avoided
        )
        inside = here.relative_to(folder)
        yield from ((inside / name).as_posix() for name in sorted(files) if is_shown(name))

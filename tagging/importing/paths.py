"""Comparing the paths in a source with the names of files and clips."""

import posixpath
import unicodedata

from tagging.formats.audio_files import AUDIO


def loosely(path: str) -> str:
    """As macOS and Windows compare names, since a table made there may rely on it."""
    folded = unicodedata.normalize("NFKC", path).casefold()
    return posixpath.normpath(folded.replace("\\", "/").strip())


def without_extension(path: str) -> str:
    stem, extension = posixpath.splitext(path)
    return stem if AUDIO.fullmatch(extension) else path


def tails(path: str) -> list[str]:
    """For "a/b/c": "a/b/c", "b/c" and "c"."""
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]

"""Finding a published set's files by name, in any letter case."""

from collections.abc import Collection
from pathlib import Path


def folder_of(path: Path) -> Path:
    return path if path.is_dir() else path.parent


def files_in(folder: Path) -> dict[str, Path]:
    """What is directly in the folder and not hidden, by its name in lower case."""
    found = sorted(folder.glob("[!.]*"))
    return {path.name.lower(): path for path in found}


def file_in(path: Path, name: str) -> Path | None:
    """The file of this name, in any letter case, in a folder or beside a file."""
    return files_in(folder_of(path)).get(name)


def names_at(path: Path) -> Collection[str]:
    """A file's name, or those in a folder, in lower case."""
    return files_in(path) if path.is_dir() else [path.name.lower()]

"""What an upload holds: at a glance, which is quick whatever its size, or unpacked."""

import io
import re
import shutil
import tarfile
import zipfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

from jobs.errors import Refusal
from tagging.formats.unpacking import (
    DAMAGE,
    ZIP_ENCRYPTED,
    ZIP_STARTS,
    TarStream,
    Unpacking,
    is_archive,
    shown_parts,
    zip_name,
)
from tagging.importing.names import storable

# Enough of a file to hold a manifest, or to find `predict` in.
HEAD_BYTES = 2**18
MOST_TOP_FILES = 200
MOST_ZIP_INDEX_BYTES = 20 * 10**6
# A tar has no index. One that is longer than this is left for the worker to read.
MOST_TAR_BYTES = 20 * 10**6
MOST_TAR_MEMBERS = 10_000


@dataclass(frozen=True)
class Contents:
    """Below the top folder, if everything lies in one."""

    # The start of each file that is in no subfolder, by its name.
    heads: dict[str, bytes]
    # The archive was too long to glance at, so nothing is known.
    is_unread: bool = False

    def may_define(self, name: str, function: str) -> bool:
        """Only importing a Python file could say for sure that it does."""
        head = self.heads[name]
        return len(head) == HEAD_BYTES or bool(
            re.search(rf"\b{function}\b|import \*".encode(), head)
        )


def glance(path: Path) -> Contents:
    if not is_archive(path):
        return Contents({path.name: _head(partial(path.open, "rb"))})
    try:
        with _ShortReads(io.FileIO(path)) as file:
            start = file.read(8)
            file.seek(0)
            is_zip = start.startswith(ZIP_STARTS)
            members = dict(_zip_members(file) if is_zip else _tar_members(file, start))
            return _top_of(members)
    except _TooLong:
        return Contents({}, is_unread=True)
    except Refusal as fault:
        raise Refusal(storable(f"{path.name} {fault}.")) from fault
    except NotImplementedError as error:
        raise Refusal(f"{path.name} is compressed in an unusual way; use a plain zip.") from error
    except (*DAMAGE, OSError) as error:
        raise Refusal(f"{path.name} is cut short or damaged, or is not a zip or tar.") from error


def unpack(path: Path, folder: Path, *, most_mb: float, tick: Callable[[], None]) -> Contents:
    """Make `folder`, and fill it with the upload's one file or with what its archive holds."""
    if is_archive(path):
        whole = folder.with_suffix(".whole")
        whole.mkdir()
        _extract(path, whole, most_mb, tick)
        top = list(whole.iterdir())
        if len(top) == 1 and top[0].is_dir():
            top[0].rename(folder)
            whole.rmdir()
        else:
            whole.rename(folder)
    else:
        folder.mkdir()
        shutil.copyfile(path, folder / path.name)
    files = {file.name: partial(file.open, "rb") for file in folder.iterdir() if file.is_file()}
    try:
        return _read(files)
    except Refusal as fault:
        raise Refusal(f"{path.name} {fault}.") from fault


def _extract(path: Path, folder: Path, most_mb: float, tick: Callable[[], None]) -> None:
    def progress(done: int, total: int) -> None:
        try:
            tick()
        except Exception as reason:  # or it would be reworded as a fault of the archive
            raise _Stopped from reason

    try:
        Unpacking(path, folder, most_mb / 1000, progress).unpack()
    except _Stopped as stop:
        raise stop.__cause__ or stop from None
    except Refusal as fault:
        # The advice to unpack it first is for admins who import music.
        raise Refusal(storable(f"{path.name} {str(fault).split('; unpack')[0]}.")) from fault


Opener = Callable[[], Any]


class _Stopped(Exception):
    pass


class _TooLong(Exception):
    pass


class _ShortReads(io.BufferedReader):
    """`zipfile` reads an index whole, and makes an object ten times the size of each row."""

    def read(self, size: int | None = -1) -> bytes:
        if (size or 0) > MOST_ZIP_INDEX_BYTES:
            raise Refusal("holds too many files")
        return super().read(size)


def _zip_members(file: IO[bytes]) -> Iterator[tuple[str, Opener]]:
    archive = zipfile.ZipFile(file)
    for member in archive.infolist():
        if member.flag_bits & ZIP_ENCRYPTED:
            raise Refusal("is encrypted")
        # `zipfile` expands the other kinds without a bound, however little is asked for.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise NotImplementedError
        if not member.filename.endswith(("/", "\\")):
            yield zip_name(member), partial(archive.open, member)


def _tar_members(file: IO[bytes], start: bytes) -> Iterator[tuple[str, Opener]]:
    stream: Any = TarStream(file, start)
    with tarfile.open(fileobj=stream, mode="r:") as archive:
        for count, member in enumerate(archive):
            if member.offset_data + member.size > MOST_TAR_BYTES or count > MOST_TAR_MEMBERS:
                raise _TooLong
            if member.isreg() and not member.issparse():
                head = _head(partial(archive.extractfile, member))
                yield member.name, partial(io.BytesIO, head)
    stream.check_end()


def _top_of(members: dict[str, Opener]) -> Contents:
    files = {parts: opener for name, opener in members.items() if (parts := shown_parts(name))}
    is_wrapped = len({parts[0] for parts in files}) == 1 and min(map(len, files)) > 1
    return _read({parts[-1]: file for parts, file in files.items() if len(parts) == 1 + is_wrapped})


def _read(files: Mapping[str, Opener]) -> Contents:
    if len(files) > MOST_TOP_FILES:
        raise Refusal(f"has more than {MOST_TOP_FILES} files outside any subfolder")
    # The names go into messages, and no entry starts from a file with an unprintable one.
    return Contents({name: _head(files[name]) for name in sorted(files) if name.isprintable()})


def _head(opener: Opener) -> bytes:
    with opener() as file:
        return file.read(HEAD_BYTES)

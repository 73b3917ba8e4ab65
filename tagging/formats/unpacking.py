"""Unpacking zip and tar files. Only plain files are written, and only inside one folder."""

import bz2
import gzip
import lzma
import re
import shutil
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from jobs.errors import Refusal
from tagging.formats.audio_files import is_shown

ARCHIVE = re.compile(r"\.(zip|tar|tar\.(gz|bz2|xz)|tgz|tbz2?|txz)\Z", re.IGNORECASE)
MOST_MEMBERS = 500_000
MOST_DEPTH = 32
# The database is on the same disk.
SPARE_DISK_BYTES = 200 * 10**6
CHUNK_BYTES = 2**20
# A plain tar starts with its first member's name, so these are more than "PK" and "BZh".
ZIP_STARTS = (b"PK\3\4", b"PK\5\6", b"PK\7\x08", b"PK00PK")
DECOMPRESSORS: dict[bytes, Callable[..., Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9]1AY&": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
ZIP_ENCRYPTED, ZIP_UTF8 = 0x1, 0x800
DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, ValueError),
    # From a length in a header that no machine could hold, and from a long chain of headers.
    *(OverflowError, RecursionError),
)


def is_archive(path: Path) -> bool:
    """By name: an xlsx file is a zip too, and a gzipped table is no tar."""
    return bool(ARCHIVE.search(path.name)) and not path.is_dir()


class Unpacking:
    """Its refusals continue a sentence that starts with the archive's name."""

    def __init__(
        self, path: Path, folder: Path, most_gb: float, progress: Callable[[int, int], object]
    ) -> None:
        """`progress` is told the megabytes that have been read, and how many there are."""
        self.path, self.folder, self.most_gb, self.progress = path, folder, most_gb, progress
        self.free_bytes = shutil.disk_usage(folder).free - SPARE_DISK_BYTES
        self.written = self.members = 0
        self.folders = {folder}

    def unpack(self) -> None:
        if not self.path.is_file():
            raise Refusal("is missing, or is not a regular file")
        self.size = self.path.stat().st_size
        try:
            with self.path.open("rb") as self.file:
                start = self.file.read(8)
                self.file.seek(0)
                if start.startswith(ZIP_STARTS):
                    self._unzip()
                else:
                    self._untar(start)
        except Refusal:
            raise  # it is a ValueError too
        except NotImplementedError as error:
            raise Refusal("is compressed in an unusual way; unpack it first") from error
        except (*DAMAGE, OSError) as error:
            # Decompressors report bad data as an OSError with no number.
            if isinstance(error, OSError) and error.errno:
                raise Refusal(f"cannot be unpacked: {error.strerror}") from error
            raise Refusal("is cut short or damaged, or is not a zip or tar archive") from error

    def _unzip(self) -> None:
        with zipfile.ZipFile(self.file) as archive:
            members = archive.infolist()
            if any(member.flag_bits & ZIP_ENCRYPTED for member in members):
                raise Refusal("is encrypted; unpack it with its password first")
            # The sizes that it declares may be false, but they let an honest one fail early.
            self._check_size(sum(member.file_size for member in members))
            for member in members:
                kind = stat.S_IFMT(member.external_attr >> 16)
                name = zip_name(member)
                target = self._target(name, is_plain=kind in (0, stat.S_IFREG, stat.S_IFDIR))
                if target and not name.endswith(("/", "\\")):
                    with archive.open(member) as content:
                        self._write(target, content)

    def _untar(self, start: bytes) -> None:
        stream: Any = TarStream(self.file, start)
        with tarfile.open(fileobj=stream, mode="r:") as archive:
            for member in archive:
                target = self._target(member.name, is_plain=member.isreg() or member.isdir())
                self._check_size(self.written + member.size)
                if member.isreg() and (content := archive.extractfile(member)):
                    self._write(target, content)
        stream.check_end()
        self._write(None, stream)  # a compressed stream's checksum comes last

    def _target(self, name: str, *, is_plain: bool) -> Path | None:
        """Where a member goes. None for hidden files, which no reader looks at."""
        self._count_member()
        if not (parts := shown_parts(name)):
            return None
        if not is_plain:
            raise Refusal(f"holds {name}, which is a link or a device; pack plain files only")
        if len(parts) > MOST_DEPTH:
            raise Refusal(f"has folders more than {MOST_DEPTH} deep")
        return self.folder.joinpath(*parts)

    def _write(self, target: Path | None, content: IO[bytes]) -> None:
        if not target:
            # To pass over it, a compressed tar has to expand it all the same.
            while chunk := content.read(CHUNK_BYTES):
                self._count_bytes(chunk)
            return
        try:
            self._make_folder(target.parent)
            with target.open("xb") as file:
                while chunk := content.read(CHUNK_BYTES):
                    self._count_bytes(chunk)
                    file.write(chunk)
        except FileExistsError as error:
            name = Path(error.filename).relative_to(self.folder)
            raise Refusal(f"holds {name} twice") from error

    def _make_folder(self, folder: Path) -> None:
        if folder not in self.folders:
            self._make_folder(folder.parent)
            self._count_member()  # an archive need not list its folders
            folder.mkdir(exist_ok=True)
            self.folders.add(folder)

    def _count_member(self) -> None:
        self.members += 1
        if self.members > MOST_MEMBERS:
            raise Refusal(f"holds more than {MOST_MEMBERS:,} files and folders")

    def _count_bytes(self, chunk: bytes) -> None:
        self.written += len(chunk)
        self._check_size(self.written)
        self.progress(self.file.tell() // 10**6, self.size // 10**6)

    def _check_size(self, size: int) -> None:
        if size > self.most_gb * 10**9:
            raise Refusal(f"expands to more than {self.most_gb:g} GB; unpack it first")
        if size > self.free_bytes:
            raise Refusal("expands to more than the free space on the server's disk")


class TarStream:
    """What `tarfile` reads through. Alone, it takes a cut between two members for the end."""

    def __init__(self, file: IO[bytes], start: bytes) -> None:
        opener = next((o for magic, o in DECOMPRESSORS.items() if re.match(magic, start)), None)
        self._stream = stream = opener(file) if opener else file
        self.seek, self.tell = stream.seek, stream.tell
        self.last_read = b""

    def read(self, size: int) -> bytes:
        # Content comes a chunk at a time, but a member's name and attributes come whole.
        if not 0 <= size <= 2 * CHUNK_BYTES:
            raise tarfile.ReadError
        self.last_read = self._stream.read(size)
        return self.last_read

    def check_end(self) -> None:
        if self.last_read != bytes(tarfile.BLOCKSIZE):
            raise EOFError


def shown_parts(name: str) -> tuple[str, ...]:
    """A member's folders and its own name. A hidden one has none."""
    parts = tuple(part for part in re.split(r"[/\\]", name) if part not in ("", "."))
    if ".." in parts or re.match(r"[/\\]|[A-Za-z]:[/\\]", name):
        raise Refusal(f"holds a path that leads outside its folder: {name}")
    return parts if all(map(is_shown, parts)) else ()


def zip_name(member: zipfile.ZipInfo) -> str:
    """macOS and Info-ZIP write names in UTF-8 without saying so."""
    if not member.flag_bits & ZIP_UTF8:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename

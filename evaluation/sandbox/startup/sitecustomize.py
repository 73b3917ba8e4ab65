"""Python runs this as it starts inside the sandbox, so that process pools and pip work there.

multiprocessing and joblib keep their locks in /dev/shm, which other programs share and the sandbox
forbids. This keeps them in the working folder. It is a convenience, and guards nothing.
"""

import _multiprocessing  # type: ignore[import-not-found]
import mmap
import os
import sys
from multiprocessing import heap
from typing import Any

SEMAPHORE_BYTES = 128
FOLDER = os.environ.get("TMPDIR", ".")
SystemLock: Any = _multiprocessing.SemLock


class FileLock(SystemLock):
    """The same lock, on a semaphore that lives in a mapped file."""

    name = None

    def __new__(cls, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> Any:
        lock = cls._mapped(kind, maxvalue, name, first_value=value)
        if unlink:
            _unlink(name)
            lock.name = None
        return lock

    @classmethod
    def _rebuild(cls, _handle: int, kind: int, maxvalue: int, name: str) -> Any:
        return cls._mapped(kind, maxvalue, name, first_value=None)

    @classmethod
    def _mapped(cls, kind: int, maxvalue: int, name: str, first_value: int | None) -> Any:
        import ctypes

        with open(_path(name), "r+b" if first_value is None else "x+b") as file:  # noqa: PTH123
            file.truncate(SEMAPHORE_BYTES)
            semaphore = ctypes.c_char.from_buffer(mmap.mmap(file.fileno(), SEMAPHORE_BYTES))
        if first_value is not None:
            ctypes.CDLL(None).sem_init(ctypes.byref(semaphore), True, first_value)
        # Given no name, this takes the address as it is.
        lock = super()._rebuild(ctypes.addressof(semaphore), kind, maxvalue, None)
        lock.name, lock.semaphore = name, semaphore
        return lock


def _path(name: str) -> str:
    return f"{FOLDER}/.semaphore-{name.lstrip('/')}"


def _unlink(name: str) -> None:
    os.unlink(_path(name))  # noqa: PTH108 (pathlib would slow every start)


def _is_not_forbidden(entry: str) -> bool:
    try:
        os.close(os.open(entry, os.O_RDONLY))
    except OSError as error:
        return not isinstance(error, PermissionError)
    return True


vars(_multiprocessing).update(SemLock=FileLock, sem_unlink=_unlink)
heap.Arena._dir_candidates = []  # type: ignore[attr-defined]
# An editable install leaves a forbidden folder on the path, and pip stops when it cannot list one.
sys.path[:] = filter(_is_not_forbidden, sys.path)
# joblib's workers watch their own memory through /proc if they find psutil, and die if refused.
if any(word.endswith("popen_loky_posix") for word in sys.orig_argv):
    sys.modules["psutil"] = None  # type: ignore[assignment]

"""Getting the makers' wheel, which holds musicnn's weights. It is read, never installed or run."""

import hashlib
import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from filelock import FileLock
from platformdirs import user_cache_path

from jobs.errors import Refusal

RELEASE = "musicnn==0.1.0"
WHEEL = "musicnn-0.1.0-py3-none-any.whl"
SHA256 = "f38a4890c648c1ddbb141c5d96d2b0a8cfcd36746002d896989f7b88beb65cfa"

# -P keeps a `pip.py` in the working folder from being run in its place.
PIP = (sys.executable, "-P", "-m", "pip", "--no-input", "--retries=1")
# With wheels only, pip runs none of the package's code.
DOWNLOAD = ("download", "--no-deps", "--only-binary=:all:", RELEASE)
MOST_SECONDS = 600
REMEDY = (
    f"run `pip download --no-deps {RELEASE}` on a machine that is online and set "
    "EARMARK_MUSICNN to the file that it saves"
)


def musicnn_wheel() -> Path:
    """The admin's copy, or else the one that this user's sites share, fetched on first use."""
    # A notebook has no settings.
    if own := settings.MUSICNN_PATH if settings.configured else os.environ.get("EARMARK_MUSICNN"):
        return _admins_copy(Path(own).expanduser())
    wheel = user_cache_path("earmark", appauthor=False) / WHEEL
    if _is_genuine(wheel):
        return wheel
    try:
        wheel.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(wheel.with_suffix(".lock")):
            if not _is_genuine(wheel):  # whoever held the lock may have fetched it
                _download(wheel)
    except OSError as error:
        raise Refusal(
            f"The musicnn weights cannot be kept in {wheel.parent} ({error.strerror}): {REMEDY}."
        ) from error
    return wheel


def _admins_copy(path: Path) -> Path:
    for wheel in (path, path / WHEEL):
        if _is_genuine(wheel):
            return wheel
    raise Refusal(f"EARMARK_MUSICNN ({path}) is not a readable copy of {WHEEL}: {REMEDY}.")


def _download(wheel: Path) -> None:
    # In the same folder, so that the wheel takes its name in one step, whole and checked.
    with tempfile.TemporaryDirectory(dir=wheel.parent) as folder:
        command = [*PIP, *DOWNLOAD, f"--dest={folder}"]
        with suppress(subprocess.TimeoutExpired):
            subprocess.run(command, capture_output=True, timeout=MOST_SECONDS)
        fetched = Path(folder) / WHEEL
        if not fetched.exists():
            raise Refusal(f"The musicnn weights could not be downloaded: {REMEDY}.")
        if not _is_genuine(fetched):
            raise Refusal(f"The musicnn download does not have the makers' checksum: {REMEDY}.")
        fetched.replace(wheel)


def _is_genuine(wheel: Path) -> bool:
    with suppress(OSError), wheel.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == SHA256
    return False

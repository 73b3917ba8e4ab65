"""Building a site once, and working on copies of it."""

import hashlib
import os
import shutil
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any, TypeVar

from benchmarks.interfaces.sites.sizes import Size
from earmark.site import open_site

T = TypeVar("T")

HERE = Path(__file__).parent
STAMP = "built-from"


def open_home(home: Path) -> None:
    """Whatever the environment names, this must reach no real site and send no mail."""
    os.environ.update(
        dict.fromkeys(("DATABASE_URL", "REDIS_URL", "EARMARK_S3_BUCKET"), ""),
        EARMARK_HOME=str(home),
        EARMARK_PUBLIC_URL="http://127.0.0.1",
        EARMARK_LOG_LEVEL="warning",
        EMAIL_URL="dummymail://",
    )
    open_site()


def on_site(home: Path, function: Callable[..., T], *arguments: Any) -> T:
    """In a process of its own, since Django opens one site to a process."""
    with ProcessPoolExecutor(1, get_context("spawn"), open_home, (home,)) as pool:
        return pool.submit(function, *arguments).result()


def kept_site(folder: Path, size: Size, seed: int) -> Path:
    """It is built again if the schema or the builder has changed."""
    from benchmarks.interfaces.sites.building import build

    home = folder / f"{size.name}-{seed}"
    stamp = home / STAMP
    if not stamp.exists() or stamp.read_text() != sources_digest():
        print(f"Building the {size.name} site", file=sys.stderr)
        if stamp.exists():
            shutil.rmtree(home)
        elif home.exists():
            sys.exit(f"{home} is in the way, and is not a site that this built.")
        began = time.monotonic()
        home.mkdir(parents=True)
        stamp.touch()
        on_site(home, build, size, seed)
        stamp.write_text(sources_digest())
        print(f"Built in {time.monotonic() - began:.0f} s", file=sys.stderr)
    return home


def sources_digest() -> str:
    sources = sorted([*HERE.glob("*.py"), *HERE.parents[2].glob("*/migrations/0*.py")])
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


def copy_site(home: Path, copy: Path) -> None:
    """Stored files never change, so those in its folders are linked."""

    def bring(source: str, target: str) -> None:
        (shutil.copy if Path(source).parent == home else os.link)(source, target)

    shutil.copytree(home, copy, copy_function=bring)
    # Or the first commit would wait for the whole copy to reach the disk.
    with (copy / "earmark.sqlite3").open("rb") as database:
        os.fsync(database.fileno())

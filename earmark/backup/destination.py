"""Files that appear whole or not at all, and only for their owner."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from jobs.errors import Refusal
from jobs.whole_files import replacing


@contextmanager
def new_file(path: Path, overwrite: bool = False) -> Iterator[IO[bytes]]:
    def check_name() -> None:
        if path.exists() and not path.is_file():
            raise Refusal(f"{path} is not a file; name one, such as site.tar.")
        if os.path.lexists(path) and not overwrite:
            raise Refusal(f"{path} already exists; choose another name, or pass --overwrite.")

    check_name()
    if not path.parent.is_dir():
        raise Refusal(f"There is no folder {path.parent}.")
    descriptor, partial = tempfile.mkstemp(".partial", ".earmark-", path.parent)
    with replacing(path, Path(partial)):
        with os.fdopen(descriptor, "wb") as file:
            yield file
        check_name()  # hours may have passed

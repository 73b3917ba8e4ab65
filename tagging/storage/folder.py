"""Files in a local folder, written so that a full disk or a power cut leaves none half made."""

import shutil
import time
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.files.move import file_move_safe
from django.core.files.storage import FileSystemStorage

from jobs.whole_files import replacing, sync

PARTIAL = ".partial"
# Should its writer only be frozen, the rename fails, so nothing points at the file.
UNTOUCHED_SECONDS = 600


class FolderStorage(FileSystemStorage):
    def __init__(self, **options: Any) -> None:
        super().__init__(allow_overwrite=True, **options)

    def _save(self, name: str, content: File) -> str:
        root, path = Path(self.location), Path(self.path(name))
        partial = root / PARTIAL / uuid.uuid4().hex
        partial.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path, partial):
            if hasattr(content, "temporary_file_path"):
                file_move_safe(content.temporary_file_path(), str(partial))
                partial.chmod(self.file_permissions_mode or 0o644)
                partial.touch()  # a slow upload's first file would look abandoned
            else:
                with partial.open("wb") as file:
                    file.writelines(content.chunks())
            path.parent.mkdir(parents=True, exist_ok=True)
        # Its folder's name is kept in the next one up, and so on.
        for folder in path.parent.relative_to(root).parents:
            sync(root / folder)
        return name

    def download(self, name: str, path: Path) -> None:
        try:
            path.hardlink_to(self.path(name))
        except OSError:  # it may be on another disk
            shutil.copyfile(self.path(name), path)

    def clear_partial_files(self) -> None:
        """Those whose writer was killed."""
        for partial in Path(self.location, PARTIAL).glob("*"):
            with suppress(FileNotFoundError):
                if time.time() - partial.stat().st_mtime > UNTOUCHED_SECONDS:
                    partial.unlink()

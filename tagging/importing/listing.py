"""Finding a folder's audio files."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from django.conf import settings

from jobs.errors import Refusal
from tagging.formats.audio_files import FORMATS, files_under, is_audio
from tagging.importing.names import storable
from tagging.importing.scratch import scratch_root

# Worth a line in the report, unlike cover art and notes: their owner expects to hear them.
OTHER_AUDIO = re.compile(
    r"\.(ac3|amr|ape|au|caf|ds[df]|m4p|midi?|mka|mp[24c]|ra|w64|webm|wma|wv)", re.IGNORECASE
)
NOT_AUDIO = f"The file is not {FORMATS}."


@dataclass
class Listing:
    folder: Path
    # Names are relative to the folder, with forward slashes.
    files: list[str] = field(default_factory=list)
    other_files: list[str] = field(default_factory=list)
    # Name to reason.
    skipped: dict[str, str] = field(default_factory=dict)


def list_audio(path: Path) -> Listing:
    """The audio in a folder and its subfolders, or one file alone."""
    # Path's own tests raise on an overlong name.
    if os.path.isdir(path):  # noqa: PTH112
        listing = Listing(path)
        names = list(_walk(listing))
    elif os.path.isfile(path):  # noqa: PTH113
        listing, names = Listing(path.parent), [path.name]
    else:
        raise Refusal(f"{storable(str(path))} is not a folder or a file.")
    for name in names:
        (listing.files if is_audio(name) else listing.other_files).append(name)
        if OTHER_AUDIO.fullmatch(Path(name).suffix):
            listing.skipped[name] = NOT_AUDIO
    return listing


def _walk(listing: Listing) -> Iterator[str]:
    def report(error: OSError) -> None:
        name = Path(error.filename).relative_to(listing.folder).as_posix()
        listing.skipped[name] = f"The folder cannot be read: {error.strerror}."

    # The site's own copies of the audio would come back as new clips. A notebook has no site.
    own = (Path(settings.MEDIA_ROOT), scratch_root()) if settings.configured else ()
    return files_under(listing.folder, own, report)

"""An export's version. It is in the Croissant file, which every layout has."""

import re
from contextlib import suppress
from pathlib import Path

from jobs.errors import Refusal
from jobs.versions import FIRST_FORMAT, check_format
from tagging.formats.delimited import text_of

FORMAT = 1
CROISSANT = "croissant.json"
MARK = {"schemaVersion": f"Earmark export {FORMAT}"}
MARKED = re.compile(r'"schemaVersion"\s*:\s*"Earmark export ([0-9]{1,9})"')


def check_export(folder: Path) -> None:
    """Any other folder passes, with someone else's Croissant file or none."""
    found = None
    with suppress(Refusal):
        found = MARKED.search(text_of(folder / CROISSANT))
    check_format("This export", int(found[1]) if found else FIRST_FORMAT, FORMAT)

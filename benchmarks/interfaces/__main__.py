"""Time every page, endpoint, socket message and command, on a small site and a large one.

Usage: python -m benchmarks.interfaces [--only PATTERN] [--keep FOLDER] [--seed N] [--long] [--json]

It fails if anything has no case, if a case gets the wrong answer, or if a page or an endpoint takes
over 200 ms, at first or usually, or makes more queries on the large site.
"""

import argparse
import json
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.interfaces import report
from benchmarks.interfaces.sites.keeping import copy_site, kept_site, on_site, open_home
from benchmarks.interfaces.sites.sizes import LARGE, SMALL


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks.interfaces", description=__doc__)
    add = parser.add_argument
    add("--only", metavar="PATTERN", type=re.compile, default="", help="the cases to time, by name")
    add("--keep", metavar="FOLDER", type=Path, help="build the sites here, or reuse them")
    add("--seed", type=int, default=0, help="of the sites and the inputs")
    add("--long", action="store_true", help="also run the commands that take minutes")
    add("--json", action="store_true")
    return parser.parse_args()


def main(asked: argparse.Namespace, scratch: Path) -> int:
    open_home(scratch / "empty")
    from benchmarks.interfaces import inventory, measuring

    if missing := inventory.without_a_case():
        sys.exit(f"Give these a case in benchmarks/interfaces/: {', '.join(missing)}.")
    if not any(asked.only.search(name) for case in measuring.CASES for name in case.names):
        sys.exit(f"No case's name matches {asked.only.pattern!r}.")
    timings = []
    for size in (SMALL, LARGE):
        copy = scratch / size.name / "home"
        copy_site(kept_site(asked.keep or scratch, size, asked.seed), copy)
        print(f"Timing the {size.name} site", file=sys.stderr)
        timings.append(on_site(copy, measuring.measure, size, asked.seed, asked.only, asked.long))
    rows = report.rows_of(*timings)
    not_timed = inventory.NOT_TIMED | ({} if asked.long else inventory.LEFT_FOR_LONG)
    if asked.json:
        print(json.dumps({"seed": asked.seed} | report.as_json(rows, not_timed)))
    else:
        print(*report.as_text(rows, not_timed), sep="\n")
    return any(row.flags for row in rows)


if __name__ == "__main__":
    asked = options()
    if asked.keep:
        asked.keep.mkdir(parents=True, exist_ok=True)
    # Beside the kept sites, so that the copies can link to their files.
    with TemporaryDirectory(prefix="timing-", dir=asked.keep) as folder:
        sys.exit(main(asked, Path(folder).resolve()))

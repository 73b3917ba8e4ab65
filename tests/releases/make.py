"""Store a small site made by this release: `python -m tests.releases.make`."""

import argparse
import json
import lzma
import os
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path
from typing import get_args

from earmark.site import open_site
from game.rules.events import Event
from tests.command import Command
from tests.releases.stored import CURRENT, PROJECT, contents_of, migration_digests, unpack_home

SECRET_KEY = "the-key-of-a-test-site-which-guards-nothing-and-is-no-secret"
KEPT = ("earmark.sqlite3", "secret-key", "files")
# These hold what running processes or clean-up have noted, and nothing of a user's.
MAY_BE_EMPTY = {"game.Holder", "game.MeterReading", "tagging.UnusedFile"}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replace", action="store_true", help="Only before it is released.")
    if not parser.parse_args().replace and CURRENT.exists():
        sys.exit(f"{CURRENT.name} is stored already; raise the version, or pass --replace.")
    with tempfile.TemporaryDirectory() as scratch:
        made = make(Path(scratch))
        shutil.rmtree(CURRENT, ignore_errors=True)
        shutil.copytree(made, CURRENT)
    print(f"{CURRENT}: {sum(path.stat().st_size for path in CURRENT.iterdir()):,} bytes")


def make(scratch):
    home, out = scratch / "home", scratch / "out"
    for folder in home, out:
        folder.mkdir()
    (home / "secret-key").write_text(SECRET_KEY)
    for name in list(os.environ):
        if name.startswith("EARMARK_") or name in ("DATABASE_URL", "REDIS_URL"):
            del os.environ[name]
    os.environ.update(EARMARK_HOME=str(home), EARMARK_LOG_LEVEL="warning")
    open_site()
    from django.db import connection

    from tests.releases.furnishing import furnish

    write_json(out / "keys.json", furnish(scratch, out))
    connection.cursor().execute("VACUUM")
    connection.close()

    Command(home, postgres="").json("backup", scratch / "backup.tar")
    (out / "backup.tar.xz").write_bytes(lzma.compress((scratch / "backup.tar").read_bytes()))
    with tarfile.open(out / "home.tar.xz", "w:xz") as archive:
        for name in KEPT:
            archive.add(home / name, name, filter=without_owner)
    packed = lzma.decompress((out / "home.tar.xz").read_bytes())
    for path in scratch, PROJECT, sys.prefix:
        assert f"{path}/".encode() not in packed, f"The site names {path}"

    unpack_home(out, scratch / "copy")
    expected = contents_of(out, Command(scratch / "copy", postgres=""))
    check_whole(expected)
    write_json(out / "expected.json", expected)
    write_json(out / "migrations.json", migration_digests())
    return out


def without_owner(member):
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return member


def check_whole(found):
    """A model or an event that is new since the last release must be furnished too."""
    assert (empty := {name for name, n in found["rows"].items() if not n}) <= MAY_BE_EMPTY, empty
    games = found["games"].values()
    kinds = {event.model_fields["kind"].default for event in get_args(Event)}
    assert not (unseen := kinds.difference(*(game["events"].split() for game in games))), unseen
    assert all({*game["stored"]} <= {*game["rebuilt"]} for game in games), games
    assert set(found["pages"].values()) == {200}, found["pages"]
    assert {state for _, state, _ in found["queued jobs"]} == {"done"}, found["queued jobs"]
    assert all(found.values()), [name for name, value in found.items() if not value]


def write_json(path, value):
    path.write_text(json.dumps(value, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()

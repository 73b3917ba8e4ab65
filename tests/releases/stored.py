"""The folder that each release leaves here."""

import hashlib
import json
import lzma
import subprocess
import sys
import tarfile
from pathlib import Path

from jobs.versions import VERSION

HERE = Path(__file__).parent
PROJECT = HERE.parents[1]
RELEASES = sorted(HERE.glob("[0-9]*"))
CURRENT = HERE / VERSION.removesuffix(".0")


def migration_digests():
    return {
        path.relative_to(PROJECT).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in sorted(PROJECT.glob("*/migrations/[0-9]*.py"))
    }


def unpack_home(release, home):
    with tarfile.open(release / "home.tar.xz") as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # from Python 3.11.4
        archive.extractall(home)


def restore_backup(release, site):
    backup = site.home.with_name("backup.tar")
    backup.write_bytes(lzma.decompress((release / "backup.tar.xz").read_bytes()))
    return site.json("restore", backup)


def contents_of(release, site):
    line = [sys.executable, "-m", "tests.releases.contents", release]
    read = subprocess.run(line, env=site.environment, cwd=PROJECT, capture_output=True, text=True)
    assert read.returncode == 0, read.stderr
    return json.loads(read.stdout)

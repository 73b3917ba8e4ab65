"""What every release stored still opens, whole. Never edit a release's folder to pass these."""

import json
import os
import re
import shutil
import sys

import pytest

from tests.command import Command
from tests.releases.stored import (
    CURRENT,
    PROJECT,
    RELEASES,
    contents_of,
    migration_digests,
    restore_backup,
    unpack_home,
)

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)

MIGRATION = """
from django.db import migrations, models

class Migration(migrations.Migration):
    dependencies = [("jobs", "{after}")]
    operations = [{operation}]
"""
# The first writes a foreign key, and the second alters its table.
LATER = {
    "9998_link": 'migrations.RunSQL("UPDATE jobs_job SET parent_id = id, title = upper(title)")',
    "9999_rename": 'migrations.RenameField("job", "title", "heading"), '
    'migrations.AddField("job", "owner", models.TextField(default="nobody"))',
}


def recorded(release, name):
    return json.loads((release / f"{name}.json").read_text(encoding="utf-8"))


def differences(expected, found, place=""):
    """A later release may add keys, and another machine may round otherwise."""
    if isinstance(expected, dict) and isinstance(found, dict):
        for key, value in expected.items():
            yield from differences(value, found.get(key, "nothing"), f"{place}/{key}")
    elif isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
        for index, pair in enumerate(zip(expected, found, strict=True)):
            yield from differences(*pair, f"{place}/{index}")
    elif found != (pytest.approx(expected, 1e-5) if isinstance(expected, float) else expected):
        yield f"{place}: {found!r}, and not {expected!r}"


def test_this_release_has_stored_a_site():
    assert CURRENT in RELEASES, "Run python -m tests.releases.make"


@each_release
def test_released_migrations_are_never_edited(release):
    assert list(differences(recorded(release, "migrations"), migration_digests())) == []


@each_release
def test_its_data_folder_opens_whole(release, tmp_path):
    unpack_home(release, tmp_path / "home")
    found = contents_of(release, Command(tmp_path / "home", postgres=""))
    assert list(differences(recorded(release, "expected"), found)) == []


@each_release
def test_its_backup_restores_whole(release, earmark):
    restored = restore_backup(release, earmark)
    assert (restored["missing_files"], restored["mended"]) == ([], {})
    assert list(differences(recorded(release, "expected"), contents_of(release, earmark))) == []


def test_a_later_release_restores_the_first_backup_and_this_one_then_refuses_the_site(
    earmark, tmp_path
):
    migrations = shutil.copytree(PROJECT / "jobs", tmp_path / "later" / "jobs") / "migrations"
    for name, operation in LATER.items():
        after = max(migrations.glob("[0-9]*.py")).stem
        (migrations / f"{name}.py").write_text(MIGRATION.format(after=after, operation=operation))
    later = Command(earmark.home, database=earmark.database)
    later.program = [sys.executable, "-P", "-m", "earmark"]
    later.environment["PYTHONPATH"] = f"{tmp_path / 'later'}{os.pathsep}{PROJECT}"

    restore_backup(RELEASES[0], later)
    expected = recorded(RELEASES[0], "expected")
    [(title, *_)] = expected["queued jobs"]
    waiting = earmark.rows("SELECT heading, owner FROM jobs_job WHERE state = 'waiting'")
    assert waiting == [(title.upper(), "nobody")]
    annotations = earmark.rows("SELECT count(*) FROM tagging_annotation")
    assert annotations == [(len(expected["annotations"]),)]

    for command in ("search", "low"), ("backup", tmp_path / "again.tar"):
        refused = earmark(*command)
        assert refused.returncode == 1
        assert re.fullmatch(r"[^\n]*Earmark[^\n]*; upgrade to \w+ it\.\n", refused.stderr)

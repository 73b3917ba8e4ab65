import errno
import json
import sys
from datetime import timedelta
from io import BytesIO

import pytest
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import OperationalError, connection
from django.utils import timezone

import jobs.migrations
from earmark.backup import database
from earmark.backup.placing import must_replace_key, replace_key
from earmark.backup.restoring import restore
from earmark.backup.schema import applied_migrations
from jobs.errors import Refusal
from jobs.models import Job
from jobs.runs import Run
from tagging.files import store, stored_under
from tagging.models import Clip, UnusedFile
from tagging.storage.claiming import CLAIM, is_claimed_by_another, resume_claim
from tagging.storage.sweeping import sweep_files
from tests.earmark.backup.conftest import backed_up, empty_the_site, packed, parts_of
from tests.factories import make_clip

pytestmark = pytest.mark.django_db(transaction=True)

NEXT_RELEASE = """
from django.db import migrations, models

class Migration(migrations.Migration):
    dependencies = [("jobs", "{last}")]
    operations = [
        migrations.RenameField("job", "title", "heading"),
        migrations.AddField("job", "loud", models.TextField(default="")),
        migrations.RunSQL("UPDATE jobs_job SET loud = upper(heading)", ""),
    ]
"""


@pytest.fixture
def archive(settings):
    """Of a site with two clips, which is then emptied."""
    for audio in b"one", b"two":
        make_clip(play_audio=store("play", audio, ".mp3"))
    whole = backed_up()
    empty_the_site(settings)
    return whole


def restored(archive, watcher=None, **options):
    return restore(Run(watcher), BytesIO(archive), **options)


def edited(archive, part, **changes):
    parts = parts_of(archive)
    return packed(parts | {part: json.dumps(json.loads(parts[part]) | changes).encode()})


def test_each_failure_leaves_nothing_and_it_can_be_run_again_but_only_once(archive):
    def fail(at, error):
        def watcher(step, *_):
            if step == at:
                raise error

        return watcher

    parts = parts_of(archive)
    del parts["rows/tagging_clip/000001.json.gz"]
    for damaged, watcher, error in [
        (archive[:-3000], None, Refusal),
        (packed(parts), None, Refusal),
        (archive, fail("Building indexes", KeyboardInterrupt), KeyboardInterrupt),
        (archive, fail("Making tables", OSError(errno.ENOSPC, "full")), OSError),
    ]:
        with pytest.raises(error):
            restored(damaged, watcher)
        assert (Clip.objects.count(), list(stored_under("play"))) == (0, [])

    store("play", b"one", ".mp3")  # as a killed restore would leave it
    restored(archive)
    with pytest.raises(Refusal, match="already holds data"):
        restored(archive)
    assert [clip.play_audio.read() for clip in Clip.objects.order_by("pk")] == [b"one", b"two"]


def test_a_failed_commit_takes_the_files_back(archive, monkeypatch):
    def fail():
        raise OperationalError("disk I/O error")

    with monkeypatch.context() as full:
        full.setattr(connection, "commit", fail)
        with pytest.raises(OperationalError):
            restored(archive)
    assert (Clip.objects.count(), list(stored_under("play"))) == (0, [])


def test_files_that_were_there_are_neither_replaced_nor_taken_back(archive):
    first, second = (name[6:] for name in parts_of(archive) if name.startswith("files/"))
    default_storage.save(first, BytesIO(parts_of(archive)[f"files/{first}"]))
    default_storage.save(second, BytesIO(b"another site's"))
    with pytest.raises(Refusal, match="has a different"):
        restored(archive)
    assert set(stored_under("play")) == {first, second}


def test_what_this_release_cannot_read_is_refused(archive):
    for part, changes, sentence in [
        ("manifest.json", {"format": 2, "earmark": "9.0", "migrations": 0}, "9.0, is from a newer"),
        ("manifest.json", {"migrations": [["jobs", "0099_later"]]}, "newer Earmark"),
        ("manifest.json", {"migrations": 0}, "cannot be read"),
        ("snapshot.json", {"tables": {}}, "tables are not those"),
    ]:
        with pytest.raises(Refusal, match=sentence):
            restored(edited(archive, part, **changes))


def test_another_key_in_the_environment_is_refused_unless_it_is_meant(
    archive, settings, monkeypatch
):
    settings.SECRET_KEY = "another"
    monkeypatch.setenv("EARMARK_SECRET_KEY", "another")
    with pytest.raises(Refusal, match="guests would lose"):
        restored(archive)
    assert restored(archive, new_key=True)["files"] == 2


def test_a_leaked_key_is_not_kept_and_a_replaced_one_is_not_lost(settings, tmp_path):
    settings.EARMARK_HOME, settings.SECRET_KEY = tmp_path, "first"
    with pytest.raises(Refusal, match="would keep the backup's key"):
        must_replace_key(b"first", new_key=True)
    replace_key(b"second")
    keys = {path.name: path.read_text() for path in tmp_path.glob("secret-key*")}
    assert keys == {"secret-key": "second", "secret-key.replaced": "first"}


def test_an_older_backup_takes_over_its_own_sites_storage_and_no_other():
    make_clip(play_audio=store("play", b"one", ".mp3"))
    unused = store("play", b"used later", ".mp3")
    sweep_files(Run())
    UnusedFile.objects.update(since=timezone.now() - timedelta(days=30))
    archive = backed_up()
    make_clip(play_audio=unused)
    sweep_files(Run())

    call_command("flush", interactive=False, verbosity=0)
    restored(archive)
    assert sweep_files(Run()) == {"files": 0, "files_waiting": 1}

    default_storage.save(CLAIM, BytesIO(b"0" * 32))
    resume_claim()
    assert is_claimed_by_another()


def test_the_next_release_backs_up_and_restores_a_site_of_this_one(settings, tmp_path, monkeypatch):
    Job.objects.create(title="kept")
    gone = Job.objects.create().pk
    Job.objects.filter(pk=gone).delete()
    make_clip(play_audio=store("play", b"one", ".mp3"))
    last = max(name for app, name in applied_migrations() if app == "jobs")
    (tmp_path / "9999_next.py").write_text(NEXT_RELEASE.format(last=last))
    monkeypatch.setattr(jobs.migrations, "__path__", [*jobs.migrations.__path__, str(tmp_path)])
    # Or the loader would read the package again, and forget its second folder.
    monkeypatch.setattr("django.db.migrations.loader.reload", lambda module: module)

    archive = backed_up()
    assert ("jobs", "9999_next") not in applied_migrations()
    empty_the_site(settings)
    assert restored(archive)["files"] == 1
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT heading, loud FROM jobs_job")
            assert cursor.fetchall() == [("kept", "KEPT")]
        assert database.last_id(Job) == gone
    finally:
        call_command("migrate", "jobs", last, verbosity=0)
        del sys.modules["jobs.migrations.9999_next"]

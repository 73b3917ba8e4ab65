import shutil

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from accounts.models import Role
from jobs.models import Job
from jobs.running import run_job
from tagging import uploads
from tagging.importing.scratch import scratch_root
from tagging.models import Annotation, Clip, Collection
from tagging.starting import start_upload
from tests.factories import make_user
from tests.tagging.audio.sounds import save, tone
from tests.tagging.importing.decoding_here import decoding_here  # noqa: F401

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("decoding_here")]
FORM = {"collection": "birds", "clips_per_track": 1, "labels": "on"}


@pytest.fixture
def admin(client, settings, tmp_path):
    settings.EARMARK_HOME, settings.MEDIA_ROOT = tmp_path / "home", tmp_path / "home/files"
    client.force_login(make_user(Role.ADMIN))
    return client


@pytest.fixture
def song(tmp_path):
    return save(tmp_path / "set/01 - Wren/a.wav", tone())


def file(name, content=b"x"):
    return SimpleUploadedFile(name, content)


def finished():
    run_job(Job.objects.latest("pk").pk)
    assert default_storage.listdir("uploads") == ([], [])
    assert not list(scratch_root().glob("*"))
    return Job.objects.latest("pk")


def test_several_files_import_as_a_folder_and_the_report_names_what_was_skipped(admin, song):
    table = file("clips.csv", b"file,tags\na.wav,calm;slow\n")
    files = [file("a.wav", song.read_bytes()), file("<b>.mp3", b""), table]
    url = admin.post("/manage/imports/", FORM | {"files": files, "private": "on"}).url
    assert "Waiting for a worker" in admin.get(url).text
    finished()
    report = admin.get(url).text
    assert "<dt>labels added</dt><dd>2</dd>" in report
    assert '&lt;b&gt;.mp3</bdi></th><td class="wide">The file is empty.' in report
    assert "1 new clip, 2 labels, some files skipped" in admin.get("/manage/imports/").text
    assert not Collection.objects.get().in_play
    assert not Clip.objects.public().exists()
    assert "?collection=birds#dataset" in report
    assert "Files with no artist" in report


@pytest.mark.parametrize("beside", [[], ["notes.txt"]])
def test_the_api_takes_an_archive_into_storage_that_has_no_paths(admin, song, settings, beside):
    memory = {"BACKEND": "django.core.files.storage.InMemoryStorage"}
    settings.STORAGES = {**settings.STORAGES, "default": memory}
    top = song.parents[2]
    shutil.make_archive(top / "packed", "gztar", top, "set")
    files = [file("set.tgz", (top / "packed.tar.gz").read_bytes()), *map(file, beside)]
    fields = {"collection": "birds", "folder_labels": "true", "files": files}
    assert admin.post("/api/imports/upload", fields).status_code == 202
    assert finished().result["clips"] == Clip.objects.in_play().count() == 1
    assert Annotation.objects.get().text == "Wren"


def test_an_upload_that_fails_says_why_and_is_deleted(admin):
    url = admin.post("/manage/imports/", FORM | {"files": file("set.zip", b"PK\3\4")}).url
    assert finished().state == "failed"
    assert "set.zip is cut short" in admin.get(url).text


def test_a_job_killed_after_it_deleted_its_upload_still_finishes(admin, song):
    start_upload([file("a.wav", song.read_bytes())], collection="birds")
    finished()
    Job.objects.update(state="waiting", due_at=Job.objects.get().created_at, result={})
    assert finished().result["clips"] == 1


def test_uploads_that_a_crash_left_are_deleted_and_waiting_ones_are_not(admin, monkeypatch):
    waiting, failed, lost = (start_upload([file("a.wav")], collection="birds") for _ in range(3))
    Job.objects.filter(pk=failed.pk).update(state="failed")
    lost.delete()
    for seconds, kept in ((3600, [waiting, lost]), (-1, [waiting])):
        monkeypatch.setattr(uploads, "ABANDONED_SECONDS", seconds)
        uploads.delete_spent_uploads()
        names = default_storage.listdir("uploads")[0]
        assert {f"uploads/{name}" for name in names} == {job.key for job in kept}


@pytest.mark.parametrize(
    ("names", "fields", "cause"),
    [
        (["a.mp3", "A.mp3"], {}, "Two of the files"),
        (["a.mp3", "b.mp3", "c.mp3"], {}, "GB at most"),
        (["a.mp3"], {"clip_seconds": 500}, "120"),
        (["a.mp3"], {"format": "nonsense"}, "nonsense"),
    ],
)
def test_the_page_and_the_api_refuse_alike_and_store_nothing(admin, settings, names, fields, cause):
    settings.UPLOAD_GB = 2e-9
    for url in ("/manage/imports/", "/api/imports/upload"):
        sent = FORM | fields | {"files": list(map(file, names))}
        assert cause in admin.post(url, sent, HTTP_ACCEPT="application/json").json()["detail"]
    assert not Job.objects.exists()
    assert not default_storage.exists("uploads")


def test_the_api_takes_so_many_files_and_only_from_admins(admin, settings):
    settings.DATA_UPLOAD_MAX_NUMBER_FILES = 1
    reply = admin.post("/api/imports/upload", FORM | {"files": [file("a.mp3"), file("b.mp3")]})
    assert "pack them" in reply.json()["detail"]
    admin.force_login(make_user(Role.RESEARCHER))
    assert admin.post("/api/imports/upload", FORM | {"files": file("a.mp3")}).status_code == 403

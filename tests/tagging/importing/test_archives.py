import gzip
import io
import stat
import tarfile
import zipfile

import pytest

from jobs.errors import Refusal
from jobs.runs import Run
from tagging.formats import unpacking
from tagging.importing.archives import is_archive, unpacked
from tagging.importing.scratch import clear_abandoned_scratch, scratch_folder, scratch_root

KINDS = ["zip", "tar", "tar.gz", "tar.bz2", "tar.xz"]
FILES = {"set/a.txt": b"first" * 200, "set/sub/é.txt": b"second"}


@pytest.fixture(autouse=True)
def leaving_nothing(settings, tmp_path):
    settings.EARMARK_HOME = tmp_path / "home"
    yield
    assert not list(scratch_root().glob("*"))
    assert not list(tmp_path.rglob("escaped*"))


def pack(folder, kind, files=FILES, **attributes):
    path = folder / f"pack.{kind}"
    if kind == "zip":
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in files.items():
                member = zipfile.ZipInfo(name)
                member.external_attr = attributes.get("mode", 0o644) << 16
                archive.writestr(member, content, zipfile.ZIP_DEFLATED)
        return path
    with tarfile.open(path, f"w:{kind[4:]}") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            for attribute, value in {"size": len(content), **attributes}.items():
                setattr(member, attribute, value)
            archive.addfile(member, io.BytesIO(content))
    return path


def contents(path):
    with unpacked(Run(), path) as folder:
        files = [file for file in folder.rglob("*") if file.is_file()]
        return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


@pytest.mark.parametrize("kind", KINDS)
def test_a_single_top_folder_is_stepped_into(tmp_path, kind):
    path = pack(tmp_path, kind, FILES | {"__MACOSX/set/._a.txt": b"x", "./.DS_Store": b"x"})
    assert is_archive(path)
    assert contents(path) == {"a.txt": b"first" * 200, "sub/é.txt": b"second"}
    assert contents(pack(tmp_path, kind, FILES | {"b": b""})).keys() == {*FILES, "b"}


def test_spreadsheets_and_compressed_tables_are_not_archives(tmp_path):
    assert not any(is_archive(tmp_path / name) for name in ("a.xlsx", "a.csv.gz", "a.jams.gz"))


@pytest.mark.parametrize("kind", ["zip", "tar"])
@pytest.mark.parametrize("name", ["../../escaped", "a/../../escaped", "..\\escaped", "{}/escaped"])
def test_no_path_leads_outside(tmp_path, kind, name):
    with pytest.raises(Refusal, match="leads outside"):
        contents(pack(tmp_path, kind, {name.format(tmp_path): b"x"}))


@pytest.mark.parametrize(
    ("kind", "attributes"),
    [
        ("zip", {"mode": stat.S_IFLNK}),
        *(
            ("tar", {"type": kind, "linkname": "../escaped"})
            for kind in (tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.CHRTYPE, tarfile.FIFOTYPE)
        ),
    ],
)
def test_links_and_devices_are_refused(tmp_path, kind, attributes):
    with pytest.raises(Refusal, match=r"a\.mp3, which is a link or a device"):
        contents(pack(tmp_path, kind, {"a.mp3": b""}, **attributes))


@pytest.mark.parametrize("kind", KINDS)
def test_it_cannot_expand_past_the_limits(tmp_path, kind, settings, monkeypatch):
    settings.UNPACKED_GB = 0.0001
    with pytest.raises(Refusal, match=r"more than 0\.0001 GB"):
        contents(pack(tmp_path, kind, {"a": bytes(60_000), ".hidden": bytes(60_000)}))
    monkeypatch.setattr(unpacking, "MOST_MEMBERS", 3)
    with pytest.raises(Refusal, match="more than 3 files and folders"):
        contents(pack(tmp_path, kind, {"a/b/c/d/e": b""}))


def test_sizes_that_an_archive_hides_are_counted_too(tmp_path, settings):
    settings.UNPACKED_GB = 0.0001
    padded = tmp_path / "padded.tgz"
    padded.write_bytes(gzip.compress(pack(tmp_path, "tar").read_bytes() + bytes(200_000)))
    with pytest.raises(Refusal, match="expands"):
        contents(padded)
    with pytest.raises(Refusal, match="damaged"):
        contents(pack(tmp_path, "tar.gz", {"n" * 3_000_000: b""}))
    path = pack(tmp_path, "zip", {"a": bytes(200_000)})
    true, false = (size.to_bytes(4, "little") for size in (200_000, 10))
    path.write_bytes(path.read_bytes().replace(true, false))
    with pytest.raises(Refusal, match="damaged"):
        contents(path)


@pytest.mark.parametrize("kind", KINDS)
def test_an_archive_that_is_cut_short_is_named_as_such(tmp_path, kind):
    whole = pack(tmp_path, kind).read_bytes()
    # A plain tar can be cut exactly between two members.
    for size in (0, 3, 100, 700, 1536) if kind == "tar" else (0, 3, 100, len(whole) - 3):
        (path := tmp_path / f"cut.{kind}").write_bytes(whole[:size])
        with pytest.raises(Refusal, match=f"cut.{kind} is cut short"):
            contents(path)


def test_an_encrypted_zip_is_named_as_such(tmp_path):
    path = pack(tmp_path, "zip")
    content = bytearray(path.read_bytes())
    content[content.index(b"PK\x01\x02") + 8] |= 1
    path.write_bytes(content)
    with pytest.raises(Refusal, match="is encrypted"):
        contents(path)


def test_one_file_cannot_replace_another(tmp_path):
    with pytest.raises(Refusal, match="holds a twice"):
        contents(pack(tmp_path, "tar", {"a": b"", "./a": b""}))


def test_what_a_killed_import_left_is_cleared_and_work_in_hand_is_not():
    with scratch_folder() as in_use:
        (abandoned := scratch_root() / "abandoned/set").mkdir(parents=True)
        clear_abandoned_scratch()
        assert (in_use.exists(), abandoned.parent.exists()) == (True, False)


@pytest.mark.parametrize("name", ["PKM live.txt", "BZh1.txt"])
def test_a_tar_whose_first_name_starts_like_another_format_is_a_tar(tmp_path, name):
    assert contents(pack(tmp_path, "tar", {name: b"first"})) == {name: b"first"}

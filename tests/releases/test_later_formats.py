"""Each reader refuses a later format alike, and reads a file that names none as the first."""

import io
import json

import numpy as np
import pytest

from discovery.rules.agreed import read_agreed
from evaluation.entries.files import read_matrix
from evaluation.entries.folder import read_task
from evaluation.entries.manifests import _parsed as read_manifest
from game.rules.events import Started, read_events
from jobs.errors import Refusal
from jobs.versions import check_format
from tagging.cleaning.recipefile import read_recipe
from tagging.cleaning.wordfile import WordFile
from tagging.features.onnx_models.settings import read_settings
from tagging.formats.croissant import croissant
from tagging.formats.export_version import MARK
from tagging.importing.choosing import read_path
from tagging.stored_arrays import as_npz


def toml(stated):
    return "".join(f"{key} = {value}\n" for key, value in stated.items())


def events(stated, _):
    started = Started(at=0, players=(1, 2), length=9).model_dump(exclude={"format_version"})
    return read_events([json.dumps(started | stated)])


def table(stated, folder):
    (folder / "p.csv").write_text(f"{'# ' * bool(stated)}{toml(stated)}clip,piano\na,0.5\n")
    return read_matrix(folder / "p.csv").values.tolist()


def arrays(stated, folder):
    np.savez(folder / "p.npz", scores=[[0.5]], **stated)
    return read_matrix(folder / "p.npz").values.tolist()


def export(stated, folder):
    (folder / "clips.csv").write_text("file,tags\na.wav,piano\n")
    for version in stated.values():
        mark = {key: f"{text[:-1]}{version}" for key, text in MARK.items()}
        (folder / "croissant.json").write_bytes(croissant(mark, {}, {}, {}))
    return read_path(folder, None, folder_labels=False).source.vocabulary


READERS = {
    "events": events,
    "table": table,
    "arrays": arrays,
    "export": export,
    "recipe": lambda stated, _: read_recipe(toml(stated)),
    "words": lambda stated, _: WordFile.parse(toml(stated)),
    "settings": lambda stated, _: read_settings(toml(stated).encode()),
    "manifest": lambda stated, _: read_manifest(json.dumps({"tags": ["a"], **stated}).encode(), ""),
}


@pytest.mark.parametrize("read", READERS.values(), ids=READERS)
def test_no_version_is_the_first_and_a_later_one_is_refused(read, tmp_path):
    assert read({}, tmp_path) == read({"format_version": 1}, tmp_path)
    with pytest.raises(Refusal, match=r"from a newer Earmark than .*; upgrade to use it\.?$"):
        read({"format_version": 2}, tmp_path)


def test_files_that_always_name_a_version_are_refused_alike(tmp_path):
    (tmp_path / "benchmark.json").write_text('{"format": 2, "name": "a@1", "tags": []}')
    for read, later in (read_task, tmp_path), (read_agreed, io.BytesIO(as_npz(2))):
        with pytest.raises(Refusal, match="from a newer Earmark"):
            read(later)


@pytest.mark.parametrize("found", [0, True, 1.0, "1", [1], None])
def test_a_version_is_a_whole_number(found):
    with pytest.raises(Refusal, match="whole number"):
        check_format("It", found, 1)

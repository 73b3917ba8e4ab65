import json
import traceback

import numpy as np
import onnx
import pytest

from evaluation.entries import running
from evaluation.entries.stages import SEALED
from evaluation.sandbox.running import Limits, run_sandboxed
from jobs.errors import Refusal
from tests.evaluation.entries.making import ARTIST, TAGS, packed, peak_model, ran, script, tone_task

TASK, TRUTH = tone_task()


def test_a_zip_of_mirex_files_gives_scores_and_decisions(tmp_path):
    affinity = "".join(f"/x/{clip}.wav\tloud\t{n}\n" for n, clip in enumerate(TASK.scored))
    files = {"out/affinity.txt": affinity, "out/binary.txt": f"/x/{TASK.scored[3]}.wav\tloud\n"}
    predictions = ran(packed(tmp_path / "entry.zip", files))
    assert predictions.scores[:, 0].tolist() == list(range(24))
    assert np.argwhere(predictions.decisions).tolist() == [[3, 0]]


def test_the_site_never_runs_an_entry_without_the_sandbox(tmp_path, monkeypatch):
    monkeypatch.setattr(running, "why_unavailable", lambda: "This kernel has no Landlock.")
    with pytest.raises(Refusal, match="no Landlock"):
        ran(script(tmp_path, "def predict(paths, tags): ..."))


def test_a_program_brings_wheels_modules_and_its_own_vocabulary(tmp_path):
    info = "brought-1.dist-info"
    wheel = {
        "brought.py": "WORD = 'dreamy'",
        f"{info}/METADATA": "Metadata-Version: 2.1\nName: brought\nVersion: 1\nRequires-Dist: x",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any",
        f"{info}/RECORD": "",
    }
    name = "brought-1-py3-none-any.whl"
    files = {
        f"mine/wheels/{name}": packed(tmp_path / name, wheel).read_bytes(),
        "mine/evaluation.py": "number = lambda path: int(path[-8:-5])",
        "mine/tagger.py": """
            import brought, evaluation
            def predict(paths, tags):
                scores = [-evaluation.number(path) for path in paths]
                late = {"smuggled": scores} if "/test/" in paths[0] else {}
                return late | {tags[0]: scores, brought.WORD: scores}
            """,
    }
    predictions = ran(packed(tmp_path / "entry.tar.gz", files))
    assert predictions.tags == ("loud", "dreamy")
    assert predictions.clips == (*TASK.scored, *TASK.play[:-1])
    assert predictions.scores[:, 1].tolist() == [-int(clip[1:]) for clip in predictions.clips]


def test_the_open_runs_have_no_test_audio_validation_label_or_artist(tmp_path):
    source = f"""
        import pathlib, numpy
        def look(paths):
            files = list(pathlib.Path(paths[0]).parents[1].rglob("*.*"))
            print(*files, *(file.read_text() for file in files if file.suffix == ".json"))
            assert not any({ARTIST.encode()!r} in file.read_bytes() for file in files)
        def fit(paths, labels, tags):
            look(paths)
            print("labels", labels.shape, "unknown", numpy.isnan(labels).sum())
            return lambda: 7
        def predict(paths, tags, model):
            look(paths)
            return numpy.full((len(paths), len(tags)), model())
        """
    told = []
    assert (ran(script(tmp_path, source), told).scores == 7).all()
    seen = " ".join(told)
    assert "labels (24, 3) unknown 1" in seen
    assert all(f"{clip}.flac" in seen for clip in TASK.validation.clips)
    assert not any(f"{clip}.flac" in seen for clip in TASK.test + TASK.play)


@pytest.mark.parametrize(
    "on_test_clips",
    [
        ["raise ValueError(paths)", "print(paths); os._exit(77)"],
        ["return [[float('nan')] * 3] * len(paths)", "print(paths); os._exit(0)"],
    ],
    ids=["crash", "bad answer"],
)
def test_failures_of_one_kind_on_test_clips_cannot_be_told_apart(tmp_path, on_test_clips):
    seen = []
    for line in on_test_clips:
        source = f"""
            import os
            def predict(paths, tags):
                if "/test/" in paths[0]:
                    {line}
                return [[0, 1, 2]] * len(paths)
            """
        told = []
        with pytest.raises(Refusal, match=SEALED[:36]) as refusal:
            ran(script(tmp_path, source), told)
        seen.append([*told, *traceback.format_exception(refusal.value)])
    assert seen[0] == seen[1]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("return [[1, 2]] * len(paths)", r"shape \(8, 2\); it must be \(8, 3\)"),
        (
            "return [[1, None, 3]] * len(paths)",
            f"clip '{TASK.validation.clips[0]}' and 'bright' is not a number",
        ),
        ("return [['high'] * 3] * len(paths)", "is not numbers.*'high'"),
        ("return {'a\\n': [1] * len(paths)}", "printable"),
        ("pass\nimport absent", "No module named 'absent'. Send a zip"),
        ("pass\npredict = None", r"entry.py has no function `predict\(paths, tags\)`"),
        ("pass\ndef fit(paths, labels, tags): ...", r"called as `predict\(paths, tags, model\)`"),
    ],
)
def test_a_programs_mistake_is_named(tmp_path, line, reason):
    with pytest.raises(Refusal, match=reason):
        ran(script(tmp_path, f"def predict(paths, tags):\n    {line}"))


def test_a_traceback_reaches_the_log(tmp_path):
    told = []
    with pytest.raises(Refusal, match="`predict` failed with ZeroDivisionError"):
        ran(script(tmp_path, "def predict(paths, tags):\n    return 1 / 0"), told)
    assert 'entry.py", line 2, in predict' in told[-1]
    assert told[-1].count("File ") == 1


def test_one_time_limit_covers_all_runs(tmp_path, monkeypatch):
    allowed = []

    def taking_a_minute(command, *, limits, **options):
        allowed.append(limits.seconds)
        outcome = run_sandboxed(command, limits=limits, **options)
        return type(outcome)(outcome.failure, outcome.log, 60)

    monkeypatch.setattr(running, "run_sandboxed", taking_a_minute)
    source = "def fit(*given): ...\ndef predict(paths, *rest): return [[1, 2, 3]] * len(paths)"
    with pytest.raises(Refusal, match="time limit of 100 seconds"):
        ran(script(tmp_path, source), limits=Limits(seconds=100))
    assert allowed == [100, 40]


def test_a_cancellation_while_unpacking_is_not_reworded(tmp_path):
    def cancel():
        raise Refusal("Cancelled.")

    with pytest.raises(Refusal, match=r"^Cancelled\.$"):
        ran(packed(tmp_path / "a.zip", {"a.py": "def predict(paths, tags): ..."}), tick=cancel)


def test_an_archive_cannot_expand_past_the_disk_limit(tmp_path):
    path = packed(tmp_path / "a.zip", {"a.py": "def predict(): ...", "zeros": bytes(2 * 10**6)})
    with pytest.raises(Refusal, match=r"a.zip expands to more than 0.001 GB\.$"):
        ran(path, limits=Limits(disk_mb=1))


# Each says that the first training pair's tag is on the first test clip, and nothing else.
EXTRACT, TRAIN = 'cp "$2" "$1/heard"', 'head -1 "$2" | cut -f2 > "$1/tag"'
CLASSIFY = 'grep -qFf "$2" "$1/heard" && head -1 "$2" | paste - "$1/tag" > "$4"'
IS_CD_AUDIO = (
    'python3 -c "import sys, wave; assert wave.open(sys.argv[1]).getparams()[:3] == (2, 2, 44100)"'
    ' "$(head -1 "$2")"'
)
THREE = {
    "extractFeatures.sh": f"#!/bin/sh\r\n{IS_CD_AUDIO} && {EXTRACT}\r\n",
    "Train.sh": TRAIN,
    "Classify.sh": CLASSIFY,
}
MODES = "#!/bin/sh\nmode=$1; shift\ncase $mode in\n-extract) {};;\n{};;\n*) exit 2;;\nesac"
AT_ONCE = f'{TRAIN}; set -- "$1" "$3" "$4" "$5"; {CLASSIFY}'


@pytest.mark.parametrize(
    "files",
    [
        THREE,
        {"algo": MODES.format(EXTRACT, f"-train) {TRAIN};;\n-classify) {CLASSIFY}")},
        {"algo": '#!/bin/sh\nexec bin/real "$@"'}
        | {"bin/real": MODES.format(EXTRACT, f"-TrainAndClassify) {AT_ONCE}")},
    ],
    ids=["three programs", "mode flags", "a wrapper that trains and classifies at once"],
)
def test_mirex_entries_run_unchanged_and_may_write_only_the_binary_file(tmp_path, files):
    predictions = ran(packed(tmp_path / "entry.zip", files))
    first = [TASK.validation.clips[0], min(TASK.test + TASK.play[:-1])]
    expected = [[predictions.clips.index(clip), 0] for clip in first]
    assert predictions.tags == TAGS
    assert np.argwhere(predictions.scores).tolist() == expected
    assert np.argwhere(predictions.decisions).tolist() == expected


def test_a_failing_mirex_program_is_named(tmp_path):
    told = []
    with pytest.raises(Refusal, match=r"`Train\.sh` failed with exit status 3"):
        ran(packed(tmp_path / "entry.zip", THREE | {"Train.sh": "echo no luck; exit 3"}), told)
    assert "no luck" in told[-1]


def test_a_bare_model_with_its_manifest_inside_tags_clips_shorter_than_its_window(tmp_path):
    manifest = json.dumps({"tags": ["loud", "big", "huge"], "pooling": "max"})
    onnx.save(peak_model(earmark=manifest), tmp_path / "model.onnx")
    predictions = ran(tmp_path / "model.onnx")
    assert predictions.tags == ("loud", "big", "huge")
    assert np.allclose(predictions.scores, predictions.scores[:, :1] * [1, 2, 3])
    assert (predictions.scores[:, 0] > 0.2).tolist() == [TRUTH[c][0] for c in predictions.clips]


@pytest.mark.parametrize(
    ("location", "reason"),
    [
        ("weights.bin", "gives 3 values in its output 'scores', but its manifest names 2 tags"),
        ("../validation.json", "leads outside its folder"),
    ],
)
def test_weights_are_loaded_only_from_the_archive_and_must_fit_the_tags(tmp_path, location, reason):
    model = peak_model()
    (weights,) = model.graph.initializer
    files = {"weights.bin": weights.raw_data, "manifest.toml": 'tags = ["a", "b"]\noutput="scores"'}
    onnx.external_data_helper.set_external_data(weights, location)
    weights.ClearField("raw_data")
    with pytest.raises(Refusal, match=reason):
        ran(packed(tmp_path / "model.zip", files | {"model.onnx": model.SerializeToString()}))

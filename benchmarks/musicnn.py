"""musicnn on a 30 s clip against the makers' TensorFlow code: `python -m benchmarks musicnn`.

Both go from one WAV file to each patch's tags, on one thread, with the model loaded.
The first run installs the makers' code in an environment of its own, which takes Python 3.11.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
from threadpoolctl import threadpool_info, threadpool_limits

from benchmarks.musicnn_peer import cpu_seconds
from tagging.audio.decoding import decode_mono
from tagging.learners.musicnn.network import Musicnn
from tagging.learners.musicnn.patches import RATE, patches_of
from tagging.learners.musicnn.vocabulary import MODEL_TAGS
from tagging.musicnn_weights import musicnn_wheel

CHECKOUT = Path(__file__).parents[1]
PEER_HOME = Path(os.environ.get("EARMARK_TENSORFLOW", CHECKOUT / ".venv/tensorflow"))
PEER_PACKAGES = [["tensorflow-cpu==2.15.1", "librosa==0.11.0"], ["--no-deps", "musicnn==0.1.0"]]
SECONDS = 30
TOLERANCE = 1e-4


def compare() -> dict[str, Any]:
    """Each model's times. The `ratio` at the top is the lower of the two."""
    # The settings say where the weights are; no site is opened.
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "earmark.settings")
    python = _peer_python()
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        clip = _write_clip(Path(folder) / "clip.wav")
        trials = [trial for onednn in "01" for trial in _peer_trials(python, clip, onednn)]
        models = {name: _compare_model(name, clip, trials) for name in MODEL_TAGS}
    return {
        "ratio": min(model["ratio"] for model in models.values()),
        "same_answer": all(model["largest_difference"] < TOLERANCE for model in models.values()),
        "blas_kernel": next((pool.get("architecture") for pool in threadpool_info()), None),
        **models,
    }


def _peer_python() -> Path:
    python, installed = PEER_HOME / "bin/python", PEER_HOME / "installed"
    if not installed.exists():
        maker = sys.executable if sys.version_info[:2] == (3, 11) else shutil.which("python3.11")
        if not maker:
            sys.exit("The makers' code needs python3.11 on the path.")
        print(f"Installing TensorFlow and musicnn in {PEER_HOME}", file=sys.stderr)
        subprocess.run([maker, "-m", "venv", PEER_HOME], check=True)
        for packages in PEER_PACKAGES:
            subprocess.run([python, "-m", "pip", "install", *packages], check=True, stdout=2)
        installed.touch()
    return python


def _compare_model(name: str, clip: Path, trials: list[dict[str, Any]]) -> dict[str, Any]:
    peer = min((one for one in trials if one["model"] == name), key=lambda one: one["seconds"])
    tag = partial(_taggram, Musicnn(musicnn_wheel(), name), clip)
    seconds = cpu_seconds(tag)
    return {
        "earmark_seconds": seconds,
        "peer_seconds": peer["seconds"],
        "ratio": peer["seconds"] / seconds,
        "largest_difference": float(np.abs(tag() - peer["taggram"]).max()),
        "peer_settings": {"batch": peer["batch"], "onednn": peer["onednn"]},
    }


def _taggram(model: Musicnn, clip: Path) -> np.ndarray:
    return model.layers(patches_of(decode_mono(clip, RATE))).taggram


def _write_clip(path: Path) -> Path:
    starters = sorted((CHECKOUT / "tagging/starter").glob("*.opus"))[:3]
    music = np.concatenate([decode_mono(starter, RATE) for starter in starters])
    soundfile.write(path, np.resize(music, SECONDS * RATE), RATE)
    return path


def _peer_trials(python: Path, clip: Path, onednn: str) -> list[dict[str, Any]]:
    """TensorFlow has two sets of CPU kernels, and chooses between them as it starts."""
    threads = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    # -P keeps this file from being imported in place of the makers' package.
    command = [python, "-P", Path(__file__).with_name("musicnn_peer.py"), clip]
    environment = os.environ | threads | {"TF_ENABLE_ONEDNN_OPTS": onednn}
    peer = subprocess.run(command, env=environment, capture_output=True, text=True)
    if peer.returncode:
        raise RuntimeError(f"The makers' code failed:\n{peer.stderr}")
    return [trial | {"onednn": onednn == "1"} for trial in json.loads(peer.stdout)]

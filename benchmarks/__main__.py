"""Earmark beside a peer on the same work: python -m benchmarks NAME [--json]

`ratio` is how many times as fast Earmark is. It fails if the two do not give the same answer.
"""

import argparse
import json
import shutil
import sys
from contextlib import redirect_stdout
from importlib import import_module
from typing import NamedTuple

from benchmarks.public_sets import DATA


class Comparison(NamedTuple):
    module: str
    work: str
    peer: str
    public_set: str = ""
    program: str = ""


COMPARISONS = {
    "features": Comparison("features", "A clip's frame features", "librosa"),
    "musicnn": Comparison("musicnn", "Tagging a clip", "musicnn's own code"),
    "svm": Comparison("svm", "Training an SVM for each tag", "scikit-learn"),
    "boosting": Comparison("boosting", "Boosting stumps for each tag", "LightGBM"),
    "hgmm": Comparison("hgmm", "Fitting a mixture for each tag", "scikit-learn", "emotify"),
    "bootstrap": Comparison("bootstrap", "Bootstrapping AUCs", "scikit-learn", "mediaeval2019"),
    "import": Comparison("audio_import", "Importing songs", "an ffmpeg script", program="ffmpeg"),
    "relay": Comparison(
        "relay", "Storing and relaying a tag", "the Channels tutorial", program="redis-server"
    ),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("name", choices=COMPARISONS)
    parser.add_argument("--json", action="store_true", help="print every figure, as one object")
    options = parser.parse_args()
    module, work, peer, public_set, program = COMPARISONS[options.name]
    if public_set and not (DATA / public_set).is_dir():
        sys.exit(f"This needs the public set {public_set}, in the folder EARMARK_TEST_DATA names.")
    if program and not shutil.which(program):
        sys.exit(f"This needs {program} on the path.")
    with redirect_stdout(sys.stderr):
        figures = import_module(f"benchmarks.{module}").compare()
    if options.json:
        print(json.dumps({"name": options.name, "work": work, "peer": peer, **figures}))
    else:
        print(f"{work}: {figures['ratio']:.1f} times as fast as {peer}.")
    if not figures["same_answer"]:
        sys.exit("The two did not give the same answer.")


if __name__ == "__main__":
    main()

"""Train a scikit-learn model on a downloaded benchmark, and write the file to submit.

python examples/predictions/make_predictions.py BENCHMARK_FOLDER predictions.csv
"""

import csv
import sys
from pathlib import Path

import numpy as np
import soundfile
import soxr
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def describe(path):
    """The log energy in 16 bands. Put your own features here."""
    samples, rate = soundfile.read(path, always_2d=True)
    samples = soxr.resample(samples.mean(axis=1), rate, 16_000)
    frames = np.resize(samples, (max(len(samples) // 1024, 1), 1024))
    power = (np.abs(np.fft.rfft(frames * np.hanning(1024))) ** 2).mean(axis=0)
    return np.log(np.add.reduceat(power, np.geomspace(3, 400, 16).astype(int)) + 1e-6)


def scores_for(features, labels, others):
    """One tag's scores for other clips, from those whose label is known. Put your model here."""
    known = labels != ""
    if not known.any():
        return np.zeros(len(others))
    model = make_pipeline(StandardScaler(), Ridge())
    return model.fit(features[known], labels[known].astype(int)).predict(others)


def main(folder, output):
    def lines(name):
        return (folder / name).read_text(encoding="utf-8").splitlines()

    audio = {path.stem: path for path in folder.glob("audio/*")}
    # train.csv has the columns clip and artist, then one for each tag: 1, 0, or empty for unknown.
    train = [row for row in csv.reader(lines("train.csv")[1:]) if row[0] in audio]
    if not train:
        sys.exit("This download has no training audio. Submit examples/program instead.")
    features = np.array([describe(audio[row[0]]) for row in train])

    # clips.txt lists those that must be tagged. The others give your tagger more to play on.
    clips = lines("clips.txt") + [clip for clip in lines("play.txt") if clip in audio]
    others = np.array([describe(audio[clip]) for clip in clips])
    columns = [scores_for(features, labels, others) for labels in np.array(train).T[2:]]
    with output.open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(["clip", *lines("tags.txt")])
        table.writerows(zip(clips, *columns, strict=True))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))

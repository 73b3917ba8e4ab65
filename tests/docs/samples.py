"""The inputs that the manual's examples name."""

import re

import soundfile

from tests.docs.pages import blocks
from tests.tones import labelled_tones

# The fewest whose test split has intervals.
CLIPS = 56


def make_samples(folder):
    tones = labelled_tones(folder.with_name("tones"), CLIPS)
    for number in range(CLIPS):
        kind, suffix = [("rain", "wav"), ("dog", "ogg")][number % 2]
        path = folder / f"recordings/{kind}/{number + 1:02}.{suffix}"
        path.parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(path, *soundfile.read(tones / f"{number}.wav"))
    samples, rate = soundfile.read(tones / "0.wav")
    soundfile.write(folder / "song.mp3", samples.tolist() * 5, rate)
    return folder


def lay_out(page, samples, folder):
    """The common samples, and each file that the page names and then shows."""
    folder.mkdir(parents=True)
    for sample in samples.iterdir():
        (folder / sample.name).symlink_to(sample)
    for block in blocks(page):
        is_its_name = re.compile(rf"[\w-]+\.{block.language}").fullmatch
        if names := [name for name in block.introduced_by if is_its_name(name)]:
            (folder / names[-1]).write_text(block.text)
    return folder

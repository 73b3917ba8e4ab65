"""`earmark import` beside one ffmpeg per file: python -m benchmarks import

That times full-length MP3s, made from the starter clips. For other audio, run
`python -m benchmarks.audio_import FOLDER...`.
"""

import json
import os
import re
import resource
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import av
from joblib import cpu_count

from tagging.audio.decoding import decode_mono
from tagging.audio.encoding import LAME_QUALITY, PLAY_BIT_RATE, PLAY_LUFS, PLAY_RATE

STARTER = sorted((Path(__file__).parent.parent / "tagging/starter").glob("*.opus"))
STARTER_CLIPS_PER_TRACK = 12
TRACKS = 60
CLIPS_COMPARED = 40
MOST_LU_APART = 1.0
MOST_SECONDS_APART = 0.1


class Excerpt(NamedTuple):
    source: Path
    start: float
    end: float
    is_whole: bool
    channels: int
    our_mp3: Path


def ffmpeg(*arguments: object) -> str:
    command = ["ffmpeg", "-nostdin", "-hide_banner", "-nostats", *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stderr


def on_each_core(work: Callable[[int], object], count: int) -> None:
    with ThreadPoolExecutor(cpu_count()) as pool:
        list(pool.map(work, range(count)))


def make_tracks(folder: Path, count: int) -> Path:
    """Four minutes each, as stereo MP3 at 44.1 kHz and 192 kbit/s."""

    def make(number: int) -> None:
        parts = [STARTER[(number + 7 * n) % len(STARTER)] for n in range(STARTER_CLIPS_PER_TRACK)]
        ffmpeg(
            *(word for part in parts for word in ("-i", part)),
            *("-filter_complex", f"concat=n={len(parts)}:v=0:a=1", "-ar", 44_100, "-ac", 2),
            *("-b:a", "192k", "-compression_level", 9, "-metadata", f"title=Track {number}"),
            folder / f"{number:03}.mp3",
        )

    folder.mkdir()
    on_each_core(make, count)
    return folder


def earmark_import(home: Path, folder: Path, collection: str) -> None:
    ours = {name: value for name, value in os.environ.items() if name != "DATABASE_URL"}
    command = [sys.executable, "-m", "earmark", "import", str(folder), "--no-labels"]
    subprocess.run(
        [*command, "--format", "folder", "--collection", collection],
        env=ours | {"EARMARK_HOME": str(home)},
        check=True,
        stdout=subprocess.DEVNULL,
    )


def excerpts_made(home: Path, folder: Path) -> list[Excerpt]:
    with closing(sqlite3.connect(home / "earmark.sqlite3")) as database:
        query = 'SELECT file_name, start, "end", audio, play_audio FROM tagging_clip ORDER BY id'
        rows = database.execute(query).fetchall()[1:]  # after the one that made the site
    excerpts = []
    for name, start, end, audio, play_audio in rows:
        source = folder / name
        is_whole = source.read_bytes() == (home / "files" / audio).read_bytes()
        with av.open(home / "files" / audio if not is_whole else source) as container:
            channels = container.streams.audio[0].channels
        excerpts.append(
            Excerpt(source, start, end, is_whole, channels, home / "files" / play_audio)
        )
    return excerpts


def peer(excerpt: Excerpt, out: Path) -> None:
    """The same two outputs. It is told where the excerpt is, and seeks straight to it."""
    if excerpt.is_whole:
        shutil.copyfile(excerpt.source, out.with_suffix(".kept"))
        seek, kept = [], []
    else:
        seek = ["-ss", excerpt.start, "-t", excerpt.end - excerpt.start]
        kept = ["-vn", "-sample_fmt", "s16", out.with_suffix(".flac")]
    # Mono is levelled as one channel, which is half the work, and copied only afterwards.
    levelling = f"loudnorm=I={PLAY_LUFS}:TP=-2:LRA=50:dual_mono=true,aresample={PLAY_RATE}"
    mono = ",aformat=channel_layouts=mono,pan=stereo|c0=c0|c1=c0"
    stereo = mono if excerpt.channels == 1 else ",aformat=channel_layouts=stereo"
    ffmpeg(
        *("-v", "error", "-threads", 1, "-filter_threads", 1, *seek, "-i", excerpt.source, *kept),
        *("-vn", "-map_metadata", -1, "-af", levelling + stereo, "-b:a", PLAY_BIT_RATE),
        *("-compression_level", LAME_QUALITY, out.with_suffix(".mp3")),
    )


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """Seconds on the clock, and of CPU in the processes that it started."""

    def now() -> tuple[float, float]:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.perf_counter(), usage.ru_utime + usage.ru_stime

    before = now()
    work()
    after = now()
    return round(after[0] - before[0], 2), round(after[1] - before[1], 2)


def lufs(path: Path) -> float:
    """By FFmpeg's meter, not by ours."""
    return float(
        re.findall(r"I:\s+(\S+) LUFS", ffmpeg("-i", path, "-af", "ebur128", "-f", "null", "-"))[-1]
    )


def compared(pairs: Sequence[tuple[Path, Path]]) -> dict[str, object]:
    loudness = [(lufs(ours), lufs(theirs)) for ours, theirs in pairs]
    ours, theirs = (statistics.median(side) for side in zip(*loudness, strict=True))
    apart = max(abs(len(decode_mono(a, 8000)) - len(decode_mono(b, 8000))) / 8000 for a, b in pairs)
    on_target = [
        sum(abs(value - PLAY_LUFS) <= MOST_LU_APART for value in side)
        for side in zip(*loudness, strict=True)
    ]
    return {
        "compared": len(pairs),
        "median_lufs": {"earmark": round(ours, 1), "ffmpeg": round(theirs, 1)},
        "within_1_lu_of_target": dict(zip(("earmark", "ffmpeg"), on_target, strict=True)),
        "most_seconds_apart": round(apart, 3),
        "same_answer": abs(ours - theirs) <= MOST_LU_APART and apart <= MOST_SECONDS_APART,
    }


def race(folder: Path) -> dict[str, object]:
    with tempfile.TemporaryDirectory() as scratch:
        home, first, out = (Path(scratch, name) for name in ("home", "first", "out"))
        for made in (first, out):
            made.mkdir()
        # Creating the site's database is no part of an import.
        shutil.copy(STARTER[0], first)
        earmark_import(home, first, "first")
        ours = timed(lambda: earmark_import(home, folder, "timed"))
        excerpts = excerpts_made(home, folder)
        count = len(excerpts)
        theirs = timed(lambda: on_each_core(lambda n: peer(excerpts[n], out / str(n)), count))
        sample = range(0, count, -(-count // CLIPS_COMPARED))
        return {
            "folder": folder.name,
            "clips": count,
            "cores": cpu_count(),
            "earmark_seconds": ours[0],
            "ffmpeg_seconds": theirs[0],
            "ratio": round(theirs[0] / ours[0], 2),
            "earmark_cpu_seconds": ours[1],
            "ffmpeg_cpu_seconds": theirs[1],
            **compared([(excerpts[n].our_mp3, out / f"{n}.mp3") for n in sample]),
        }


def compare() -> dict[str, object]:
    with tempfile.TemporaryDirectory() as scratch:
        return race(make_tracks(Path(scratch, "full-length"), TRACKS))


if __name__ == "__main__":
    for folder in sys.argv[1:]:
        print(json.dumps(race(Path(folder).absolute())), flush=True)

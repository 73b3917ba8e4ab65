"""Reading audio files, a block at a time so that their length does not matter."""

import io
import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np
import soundfile
import soxr
from av.container import InputContainer
from numpy.typing import NDArray

from jobs.errors import Refusal

# Frames by channels (one or two), with full scale at 1.
Samples = NDArray[np.float32]
# One stretch of mono sound, by sample rate.
AtRates = dict[int, NDArray[np.float32]]

MOST_BYTES = 4 * 10**9
MOST_HOURS = 3
HIGHEST_RATE = 768_000
# FFmpeg's converter takes no more.
MOST_CHANNELS = 64
BLOCK_FRAMES = 65_536

# FFmpeg goes by content, not by name, and some of its formats (playlists, concat scripts) name
# other files and URLs to open. It gets one open file, these formats and no protocol.
FFMPEG_LIMITS = {
    "format_whitelist": "aac,aiff,flac,matroska,mov,mp3,ogg,wav",
    "protocol_whitelist": "none",
}


@dataclass(frozen=True)
class Recording:
    """An open file. `blocks` can be read once, and yields at least one block or refuses."""

    rate: int
    # The file's own tags, under lower-case names.
    metadata: Mapping[str, str]
    blocks: Iterator[Samples]
    # Its length in seconds, without decoding it. This uses up `blocks`.
    measure: Callable[[], float] = float


def decode_mono(source: Path | bytes, rate: int) -> NDArray[np.float32]:
    """The whole file, unlevelled, as the mean of its channels at `rate` samples a second."""
    return decode_at_rates(source, [rate])[rate]


def decode_at_rates(source: Path | bytes, rates: Iterable[int]) -> AtRates:
    """`decode_mono` at each rate, from one pass through the file."""
    # These grow in place. Joining a list of blocks would need the memory twice over.
    buffers = {rate: bytearray() for rate in rates}
    for block in blocks_at_rates(source, buffers):
        for rate, samples in block.items():
            buffers[rate] += samples.tobytes()
    return {rate: np.frombuffer(buffer, np.float32) for rate, buffer in buffers.items()}


def blocks_at_rates(source: Path | bytes, rates: Iterable[int]) -> Iterator[AtRates]:
    """`decode_at_rates`, a block at a time. A block may be empty."""
    with open_recording(source) as recording:
        streams = {rate: soxr.ResampleStream(recording.rate, rate, 1) for rate in rates}
        for block in map(_mono, recording.blocks):
            yield {rate: stream.resample_chunk(block) for rate, stream in streams.items()}
    nothing = np.zeros(0, np.float32)
    yield {rate: stream.resample_chunk(nothing, last=True) for rate, stream in streams.items()}


def measure_seconds(source: Path) -> float:
    """How long the file is, by its packets. A header's word is often a guess from the bit rate."""
    with open_recording(source) as recording:
        return min(recording.measure(), MOST_HOURS * 3600)


@contextmanager
def open_recording(source: Path | bytes) -> Iterator[Recording]:
    """Open a file or its bytes. Any fault in it, now or while reading, becomes a `Refusal`."""
    try:
        with ExitStack() as stack:
            file = stack.enter_context(_open_file(source))
            check_size(file.seek(0, io.SEEK_END))
            recording = _open_decoder(file, stack)
            if not 0 < recording.rate <= HIGHEST_RATE:
                raise Refusal(f"The sample rate must be at most {HIGHEST_RATE:,} Hz.")
            yield replace(recording, blocks=_checked_blocks(recording))
    except (av.FFmpegError, soundfile.SoundFileError) as error:
        raise Refusal("The file is damaged, or is not audio in a known format.") from error
    except OSError as error:
        raise unreadable(error) from error


def check_size(size: int) -> None:
    if not size:
        raise Refusal("The file is empty.")
    if size > MOST_BYTES:
        raise Refusal(f"The file is larger than {MOST_BYTES // 10**9} GB.")


def unreadable(error: OSError) -> Refusal:
    return Refusal(f"The file cannot be read: {error.strerror}.")


def _open_file(source: Path | bytes) -> BinaryIO:
    return io.BytesIO(source) if isinstance(source, bytes) else source.open("rb")


class _Nameless:
    """A file without its name, which FFmpeg would take as a hint.

    Stored bytes have no name, and must decode just as the file that they came from did.
    """

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.read = file.read
        self.tell = file.tell

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        try:
            return self._file.seek(offset, whence)
        except (OSError, ValueError):
            return -1  # a damaged header pointed outside the file, which is FFmpeg's to handle


def _open_decoder(file: BinaryIO, stack: ExitStack) -> Recording:
    file.seek(0)
    try:
        container = av.open(
            _Nameless(file), "r", container_options=FFMPEG_LIMITS, metadata_errors="replace"
        )
    except av.FFmpegError:
        # FFmpeg is three times as fast on Opus, but stricter about Ogg headers than players are.
        file.seek(0)
        if file.read(4) != b"OggS":
            raise
        file.seek(0)
        return _from_libsndfile(stack.enter_context(soundfile.SoundFile(file)))
    return _from_ffmpeg(stack.enter_context(container))


def _from_libsndfile(sound: soundfile.SoundFile) -> Recording:
    def blocks() -> Iterator[Samples]:
        while len(block := sound.read(BLOCK_FRAMES, dtype="float32", always_2d=True)):
            yield block

    return Recording(
        sound.samplerate, sound.copy_metadata(), blocks(), lambda: sound.frames / sound.samplerate
    )


def _from_ffmpeg(container: InputContainer) -> Recording:
    if not container.streams.audio:
        raise Refusal("The file holds no audio.")
    stream = container.streams.audio[0]
    frames = _intact_frames(container)
    # The header's rate can differ from the decoder's, as it does in HE-AAC.
    if (first := next(frames, None)) is None:
        raise Refusal("The file holds no audio.")
    if first.layout.nb_channels > MOST_CHANNELS:
        raise Refusal(f"The file has more than {MOST_CHANNELS} channels.")

    def measure() -> float:
        rest = sum(packet.duration or 0 for packet in container.demux(stream))
        return first.samples / first.sample_rate + float(rest * (stream.time_base or 0))

    # Ogg keeps its tags on the stream, and the other formats on the container.
    tags = {**stream.metadata, **container.metadata}
    return Recording(
        first.sample_rate,
        {name.lower(): value for name, value in tags.items()},
        _uniform_blocks(itertools.chain([first], frames), like=first),
        measure,
    )


def _intact_frames(container: InputContainer) -> Iterator[av.AudioFrame]:
    for packet in container.demux(container.streams.audio[0]):
        try:
            yield from packet.decode()
        except av.InvalidDataError:
            continue  # as players do: many real MP3s have a bad frame, or a stray tag at the end


def _uniform_blocks(frames: Iterator[av.AudioFrame], like: av.AudioFrame) -> Iterator[Samples]:
    """Files joined end to end can change rate or channels part-way. Follow the first part."""
    for _, part in itertools.groupby(
        frames, lambda frame: (frame.sample_rate, frame.layout.name, frame.format.name)
    ):
        converter = av.AudioResampler("flt", like.layout, like.sample_rate)
        for long_frame in itertools.chain(_joined(part), [None]):
            for frame in converter.resample(long_frame):
                yield frame.to_ndarray().reshape(frame.samples, -1).astype(np.float32)


def _joined(frames: Iterator[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    """Converting each 20 ms frame by itself would cost as much as decoding it."""
    queue = av.AudioFifo()
    for frame in frames:
        frame.pts = None
        queue.write(frame)
        if queue.samples >= BLOCK_FRAMES and (joined := queue.read()):
            yield joined
    if rest := queue.read():
        yield rest


def _checked_blocks(recording: Recording) -> Iterator[Samples]:
    frames = 0
    for block in recording.blocks:
        frames += len(block)
        if frames > MOST_HOURS * 3600 * recording.rate:
            raise Refusal(f"The file is longer than {MOST_HOURS} hours.")
        if not np.isfinite(block).all():
            raise Refusal("The file is damaged: some of its samples are not numbers.")
        yield _at_most_stereo(block)
    if not frames:
        raise Refusal("The file holds no audio.")


def _at_most_stereo(block: Samples) -> Samples:
    """Keep the front pair apart and share out the rest, leaving the mean of all channels as is."""
    channels = block.shape[1]
    if channels <= 2:
        return block
    return (2 * block[:, :2] + block[:, 2:].sum(axis=1, keepdims=True)) / np.float32(channels)


def _mono(block: Samples) -> NDArray[np.float32]:
    return (block[:, 0] + block[:, -1]) / np.float32(2)

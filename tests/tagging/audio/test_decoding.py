import io

import av
import numpy as np
import pytest
import soundfile
import soxr
from mutagen.ogg import OggPage

from jobs.errors import Refusal
from tagging.audio import decoding
from tagging.audio.decoding import decode_mono, open_recording
from tests.tagging.audio.sounds import CODECS, load, pitch, save, tone


@pytest.mark.parametrize("suffix", [*CODECS, ".ogg"])
def test_each_format_gives_its_sound_and_its_tags(tmp_path, suffix):
    stereo = np.tile(tone(440, 2, 48_000), 2)
    path = save(tmp_path / f"a{suffix}", stereo, 48_000, title="Æther", artist="Björk")
    samples = decode_mono(path, 16_000)
    assert samples.dtype == np.float32
    assert len(samples) == pytest.approx(32_000, abs=400)
    assert pitch(samples, 16_000) == pytest.approx(440, abs=1)
    assert samples.std() == pytest.approx(0.3 / 2**0.5, rel=0.06)
    assert np.array_equal(samples, decode_mono(path.read_bytes(), 16_000))
    with open_recording(path) as recording:
        assert (recording.metadata["title"], recording.metadata["artist"]) == ("Æther", "Björk")


@pytest.mark.parametrize("suffix", [".wav", ".aiff"])
@pytest.mark.parametrize(
    ("channels", "rate", "subtype"),
    [
        (1, 4000, "PCM_U8"),
        (2, 44_100, "FLOAT"),
        (3, 11_025, "PCM_32"),
        (6, 192_000, "PCM_24"),
        (8, 8000, "PCM_16"),
        (11, 16_000, "DOUBLE"),
        (64, 8000, "PCM_16"),
    ],
)
def test_any_rate_and_channel_count_matches_libsndfile(tmp_path, suffix, channels, rate, subtype):
    path = tmp_path / f"a{suffix}"
    soundfile.write(path, np.random.default_rng(0).uniform(-1, 1, (rate, channels)), rate, subtype)
    mean = soundfile.read(path, dtype="float32", always_2d=True)[0].mean(axis=1)
    assert decode_mono(path, 16_000) == pytest.approx(soxr.resample(mean, rate, 16_000), abs=1e-5)


def test_surround_flac_and_vorbis_are_the_mean_of_their_channels(tmp_path):
    for name in ("a.flac", "a.ogg"):
        soundfile.write(tmp_path / name, np.hstack([tone(100 * n) for n in range(1, 9)]), 8000)
        mean = soundfile.read(tmp_path / name)[0].mean(axis=1)
        assert decode_mono(tmp_path / name, 8000)[:7000] == pytest.approx(mean[:7000], abs=1e-4)


def test_an_ogg_that_ffmpeg_refuses_is_read_all_the_same(tmp_path):
    file = io.BytesIO(save(tmp_path / "a.ogg", tone(), title="Padded").read_bytes())
    first_page = OggPage(file)
    first_page.packets[0] += b"\0"  # Vorbis ignores what follows a header's last field
    padded = first_page.write() + file.read()
    with pytest.raises(av.FFmpegError):
        av.open(io.BytesIO(padded))
    assert pitch(decode_mono(padded, 8000), 8000) == 440
    with open_recording(padded) as recording:
        assert recording.metadata["title"] == "Padded"


def test_mp3s_joined_end_to_end_keep_their_pitch_and_length(tmp_path):
    first = save(tmp_path / "1.mp3", np.tile(tone(300, 2, 44_100), 2), 44_100, title="One")
    second = save(tmp_path / "2.mp3", tone(700, 2, 22_050), 22_050, title="Two")
    samples, rate = load(first.read_bytes() + second.read_bytes())
    assert samples.shape[1] == 2
    assert len(samples) / rate == pytest.approx(4, abs=0.2)
    assert pitch(samples[-rate:, 0], rate) == pytest.approx(700, abs=2)


def test_a_broadcast_can_rearrange_the_same_number_of_channels():
    content = io.BytesIO()
    for layout in ("3.0", "2.1"):
        frame = av.AudioFrame.from_ndarray(np.tile(tone().T, (3, 1)), "fltp", layout)
        frame.sample_rate = 8000
        with av.open(content, "w", format="adts") as container:
            stream = container.add_stream("aac", 8000, layout=layout)
            container.mux(stream.encode(frame) + stream.encode(None))
    assert len(decode_mono(content.getvalue(), 8000)) / 8000 == pytest.approx(2, abs=0.4)


@pytest.mark.parametrize("suffix", [".mp3", ".wav", ".flac", ".opus", ".aiff"])
def test_a_download_that_was_cut_short_gives_what_arrived(tmp_path, suffix):
    content = save(tmp_path / f"a{suffix}", tone(440, 6, 16_000), 16_000).read_bytes()
    samples = decode_mono(content[: len(content) * 3 // 4], 8000)
    assert 3 < len(samples) / 8000 < 5


def wav(samples, subtype="FLOAT", rate=8000):
    file = io.BytesIO()
    soundfile.write(file, np.array(samples, float), rate, subtype, format="WAV")
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "empty"),
        (wav([], "PCM_16"), "no audio"),
        (b"<html>Not found</html>", "not audio"),
        (b"OggS" + bytes(200), "damaged"),
        (wav([0.1, np.nan, np.inf]), "not numbers"),
        (wav([0.1] * 100, rate=10**6), "sample rate"),
        (wav([[0.1] * 65] * 100), "64 channels"),
        (wav([0.1] * 11_000, rate=1), "longer than 3 hours"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_reason(content, reason):
    with pytest.raises(Refusal, match=reason):
        decode_mono(content, 8)


def test_a_missing_or_huge_file_is_refused(tmp_path, monkeypatch):
    with pytest.raises(Refusal, match="No such file"):
        decode_mono(tmp_path / "gone.mp3", 8000)
    monkeypatch.setattr(decoding, "MOST_BYTES", 10)
    with pytest.raises(Refusal, match="larger than"):
        decode_mono(wav([0.1] * 100), 8000)

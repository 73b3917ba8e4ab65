import h5py
import numpy as np
import pytest

from jobs.errors import Refusal
from tagging.formats import msd, msd_terms
from tagging.formats.msd_songs import SCALARS


def table(**columns):
    return np.rec.fromarrays(list(map(np.array, columns.values())), names=list(columns))


def save_two_songs(folder):
    with h5py.File(folder / "songs.h5", "w") as file:
        names = dict.fromkeys(("title", "artist_name", "release"), (b"One", b"Two"))
        file["metadata/songs"] = table(**names, idx_artist_terms=[0, 2])
        file["metadata/artist_terms"] = [b"pop rap", b"pop", b"spoken word"]
        file["metadata/artist_terms_weight"] = [1.0, 0.8, 1.0]
        file["analysis/songs"] = table(
            track_id=[b"TR1", b"TR2"],
            **dict.fromkeys(("duration", *SCALARS), (1.0, 2.0)),
            **dict.fromkeys(("idx_segments_timbre", "idx_segments_pitches"), (0, 2)),
        )
        for name in ("timbre", "pitches"):
            file[f"analysis/segments_{name}"] = np.repeat([[1.0], [5.0], [7.0]], 12, axis=1)
        file["musicbrainz/songs"] = table(idx_artist_mbtags=[0, 0])
    return folder / "songs.h5"


@pytest.fixture
def two_songs(tmp_path):
    return save_two_songs(tmp_path)


def genres(source):
    return {each.subject: each.text for each in source.statements if each.value}


def test_real_files_give_their_artists_genres(public_data):
    source = msd.read(public_data("msd"))
    by_artist = {item.artist: genres(source).get(item.key) for item in source.items}
    assert (len(source.items), len(source.vocabulary)) == (26, 9)
    assert np.isfinite(source.features.values).all()
    assert [by_artist[name] for name in ("Kanye West", "R.E.M.", "W.A.S.P.", "Kofi")] == [
        f"genre---{name}" for name in ("hip hop", "rock", "metal", "soul and reggae")
    ]


def test_the_hidden_files_that_macos_leaves_are_passed_over(two_songs):
    two_songs.with_name("._songs.h5").write_bytes(b"\0\5\x16\7")
    assert [item.key for item in msd.read(two_songs.parent).items] == ["TR1", "TR2"]


def test_a_file_of_many_songs_gives_each_its_own_part_of_the_arrays(two_songs):
    source = msd.read(two_songs)
    assert source.features.values[:, [0, 12]].tolist() == [[3, 2], [7, 0]]
    assert genres(source) == {"TR1": "genre---hip hop"}
    assert [each.value for each in source.statements if each.subject == "TR2"] == [None] * 9
    terms = [(each.subject, each.strength) for each in msd_terms.read(two_songs).statements]
    assert terms == [("TR1", 1), ("TR1", 0.8), ("TR2", 1)]


def test_a_table_beside_the_songs_replaces_the_shipped_one(two_songs):
    two_songs.with_name("Genres.csv").write_text("Term;Genre\nSpoken-Word;speech\npop;pop\n")
    assert genres(msd.read(two_songs)) == {"TR1": "genre---pop", "TR2": "genre---speech"}


def test_a_file_that_is_cut_short_is_named(two_songs):
    two_songs.write_bytes(two_songs.read_bytes()[:3000])
    with pytest.raises(Refusal, match=r"songs\.h5 is not an HDF5 file, or is cut short"):
        msd.read(two_songs)


def test_a_file_cannot_make_the_reader_open_another(two_songs):
    secret = two_songs.with_name("secret")
    secret.write_bytes(b"rock" * 3)
    with h5py.File(two_songs, "a") as file:
        del file["metadata/artist_terms"]
        file.create_dataset("metadata/artist_terms", (3,), "S4", external=[(secret, 0, 12)])
    with pytest.raises(Refusal, match="not laid out"):
        msd_terms.read(two_songs)
